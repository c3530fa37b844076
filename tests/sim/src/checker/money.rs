//! Promise 5: every payment ends in tickets or goes back once, and Berth's books agree with the provider's.

use std::collections::BTreeSet;

use super::{
    Run,
    past::{Life, Version},
    reservation::{Payment, Receipt, Refund, Reservation},
};
use crate::{
    journal::{Exchange, Story},
    stripe::Account,
};

pub(super) fn check(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins() {
        let reservation = life.last();
        let mut report =
            |fault: String| broken.push(format!("promise 5: {} ({}): {fault}", story.name, reservation.id));
        all_recorded(story, life, run.account, &mut report);
        tickets(story, reservation, &mut report);
        for receipt in &reservation.payments {
            adds_up(reservation, receipt, run, &mut report);
        }
        each_refund(reservation, run, &mut report);
    }
}

pub(super) fn distinct_tickets(run: &Run, broken: &mut Vec<String>) {
    let items = run.stored.reservations.iter().flat_map(|held| &held.items);
    let tickets: Vec<_> = items.filter_map(|item| item.ticket.as_ref()).collect();
    if tickets.iter().collect::<BTreeSet<_>>().len() != tickets.len() {
        broken.push("promise 5: two items have the same ticket".to_owned());
    }
}

/// Each request for an amount counts once, however often it was sent, and only within what was still kept.
pub(super) fn amounts_refunded(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins() {
        let total = |outcomes: &[&str]| -> u64 {
            let was_told = |click: &Exchange| outcomes.contains(&click.answer.outcome());
            let told = story
                .compensations
                .iter()
                .filter(|(_, clicks)| clicks.iter().any(was_told));
            told.map(|(amount, _)| amount).sum()
        };
        // One may have been recorded just before its sale was deleted.
        let asked = total(&["ok"])..=total(&["ok", "not_found"]);
        let given = life.last().goodwill;
        let is_too_much = |(before, after): (&Reservation, &Version)| {
            after.reservation.goodwill > before.goodwill.max(before.fares_and_fees())
        };
        if !asked.contains(&given) || life.steps().any(is_too_much) {
            broken.push(format!(
                "promise 5: {} was given {given}, and granted {asked:?}",
                story.name
            ));
        }
    }
}

pub(super) fn all_recorded(story: &Story, life: &Life, account: &Account, report: &mut impl FnMut(String)) {
    let reservation = life.last();
    let mut taken = story.cash.clone();
    let at_the_counter = story.counter_payment.clone();
    taken.extend(at_the_counter.map(|id| (id, life.first().reservation.fares())));
    for session in account.sessions.values() {
        if session["metadata"]["berth_reservation"] == reservation.id && session["payment_status"] == "paid" {
            let id = session["payment_intent"]["id"].as_str().unwrap_or_default();
            taken.push((id.to_owned(), session["amount_total"].as_u64().unwrap_or(0)));
        }
    }
    let payments = reservation.own_payments().map(|receipt| &receipt.payment);
    let mut recorded: Vec<_> = payments.map(|payment| (payment.id.clone(), payment.amount)).collect();
    // The first report of one that was returned may have been recorded before the sale was deleted.
    for payments in [&mut taken, &mut recorded] {
        payments.retain(|(id, _)| !story.returned_cash.contains(id));
    }
    taken.sort();
    recorded.sort();
    if taken != recorded {
        report(format!("{taken:?} were paid, and {recorded:?} are recorded"));
    }
}

fn tickets(story: &Story, reservation: &Reservation, report: &mut impl FnMut(String)) {
    let state = reservation.state.as_str();
    let applied = reservation.payments.iter().filter(|receipt| receipt.applied).count();
    if applied != usize::from(matches!(state, "confirmed" | "refunded")) {
        report(format!("it is {state} after {applied} payments were applied"));
    }
    for item in &reservation.items {
        let buyers_fee = item.amount * story.fee_percent() / 100;
        let fair_fee = item.fee_kept.is_none_or(|fee| fee == 0 || fee == buyers_fee);
        let is_valid = applied > 0 && item.fee_kept.is_none() && !reservation.is_remains();
        if item.ticket.is_some() != is_valid || !fair_fee {
            report(format!(
                "an item has ticket {:?} and fee {:?}",
                item.ticket, item.fee_kept
            ));
        }
    }
}

/// Whether the payment was ever refunded in the dashboard or disputed.
pub(super) fn has_paybacks(account: &Account, payment: &str) -> bool {
    let by_others = |refund: &serde_json::Value| refund["metadata"]["berth_refund"].is_null();
    account.disputes.contains_key(payment) || account.refunds_of(payment).any(by_others)
}

/// A deleted sale's books no longer follow what others give back.
pub(super) fn is_followed(run: &Run, sale: &str, payment: &str) -> bool {
    run.log(sale).deleting.is_none() || !has_paybacks(run.account, payment)
}

/// The buyer gets what they are entitled to. It is more only by what others gave back, and never more than they paid.
fn adds_up(reservation: &Reservation, receipt: &Receipt, run: &Run, report: &mut impl FnMut(String)) {
    let account = run.account;
    let Payment { id, amount, .. } = &receipt.payment;
    let refunds: Vec<&Refund> = reservation
        .refunds
        .iter()
        .filter(|refund| refund.payment_id == *id)
        .collect();
    let total = |states: &[&str]| -> u64 {
        let those = refunds.iter().filter(|refund| states.contains(&refund.state.as_str()));
        those.map(|refund| refund.amount).sum()
    };
    let done = total(&["done"]);
    let owed = total(&["due", "failed"]);
    let log = run.log(&reservation.sale);
    let by_hand = reservation
        .identified_refunds()
        .filter(|(refund_id, refund)| refund.payment_id == *id && log.settled.contains(refund_id));
    let at_provider = account.paid_back(id) + by_hand.map(|(_, refund)| refund.amount).sum::<u64>();
    if done != at_provider && is_followed(run, &reservation.sale, id) {
        report(format!(
            "the books have {done} of {id} as paid back, and the provider {at_provider}: {refunds:?}"
        ));
    }

    let kept = reservation.fares_and_fees().saturating_sub(reservation.goodwill);
    let entitled = if receipt.applied {
        amount.checked_sub(kept)
    } else {
        Some(*amount)
    };
    let Some(entitled) = entitled else {
        return report(format!("{kept} is kept of payment {id} of {amount}"));
    };
    let sent = account
        .refunds_of(id)
        .filter(|refund| refund["metadata"]["berth_refund"].is_string());
    let by_berth: u64 = sent.filter_map(|refund| refund["amount"].as_u64()).sum();
    let is_in_one_piece = receipt.applied || refunds.len() == 1 || has_paybacks(account, id);
    if done + owed < entitled || done + owed > *amount || by_berth + owed > entitled || !is_in_one_piece {
        report(format!(
            "{entitled} of payment {id} of {amount} should go back, and it has {refunds:?}"
        ));
    }
}

/// A refund was sent exactly once, or it is on the operator's list and was not, or the money went back another way.
pub(super) fn each_refund(reservation: &Reservation, run: &Run, report: &mut impl FnMut(String)) {
    for (id, refund) in reservation.identified_refunds() {
        let sent = run
            .account
            .refunds
            .iter()
            .filter(|sent| sent["metadata"]["berth_refund"] == id);
        let sent: Vec<u64> = sent.filter_map(|sent| sent["amount"].as_u64()).collect();
        let listed = run.stored.listed_refunds.contains(&id);
        let another_way = sent.is_empty() && has_paybacks(run.account, &refund.payment_id);
        let sound = match (refund.provider.as_str(), refund.state.as_str()) {
            ("stripe", "done") => (sent == [refund.amount] || another_way) && !listed,
            ("stripe", "reversed") => another_way && !listed,
            ("stripe", "failed") | ("manual", "due") => sent.is_empty() && listed,
            ("manual", "done") => run.log(&reservation.sale).settled.contains(&id) && !listed,
            _ => false,
        };
        if !sound {
            report(format!(
                "refund {id} is {refund:?}, was sent as {sent:?}, and is listed: {listed}"
            ));
        }
    }
}
