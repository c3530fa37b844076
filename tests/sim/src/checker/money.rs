//! Promise 5: every payment ends in tickets or in exactly one refund.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    Run,
    stored::{Reservation, Stored},
};
use crate::{journal::Story, stripe::Account};

pub(super) fn check(run: &Run, broken: &mut Vec<String>) {
    let Run {
        journal,
        stored,
        account,
        ..
    } = run;
    for story in &journal.stories {
        for reservation in stored.of(story) {
            let mut report =
                |fault: String| broken.push(format!("promise 5: {} ({}): {fault}", story.name, reservation.id));
            let sessions = account
                .sessions
                .values()
                .filter(|session| session["metadata"]["berth_reservation"] == reservation.id);
            let by_card = sessions
                .filter(|session| session["payment_status"] == "paid")
                .filter_map(|session| {
                    Some((
                        session["payment_intent"]["id"].as_str()?.to_owned(),
                        session["amount_total"].as_u64()?,
                    ))
                });
            let mut taken: Vec<_> = story.cash.iter().cloned().chain(by_card).collect();
            let mut recorded: Vec<_> = reservation
                .payments
                .iter()
                .map(|seen| (seen.payment.id.clone(), seen.payment.amount))
                .collect();
            taken.sort();
            recorded.sort();
            if taken != recorded {
                report(format!("{taken:?} were paid, and {recorded:?} are recorded"));
            }
            outcomes(story, reservation, &mut report);
            refunds(reservation, stored, account, &mut report);
        }
    }

    let tickets: Vec<_> = stored
        .reservations
        .iter()
        .flat_map(|held| &held.items)
        .filter_map(|item| item.ticket.as_ref())
        .collect();
    if tickets.iter().collect::<BTreeSet<_>>().len() != tickets.len() {
        broken.push("promise 5: two items have the same ticket".to_owned());
    }
}

fn outcomes(story: &Story, reservation: &Reservation, report: &mut impl FnMut(String)) {
    let applied = reservation.payments.iter().filter(|receipt| receipt.applied).count();
    if applied != usize::from(matches!(reservation.state.as_str(), "confirmed" | "refunded")) {
        report(format!(
            "it is {} after {applied} payments were applied",
            reservation.state
        ));
    }
    for item in &reservation.items {
        let fair_fee = item
            .fee_kept
            .is_none_or(|fee| fee == 0 || fee == item.amount * story.offer.fee_percent / 100);
        if item.ticket.is_some() != (applied > 0 && item.fee_kept.is_none()) || !fair_fee {
            report(format!(
                "an item has ticket {:?} and fee {:?}",
                item.ticket, item.fee_kept
            ));
        }
    }
    let kept: u64 = reservation
        .items
        .iter()
        .map(|item| item.fee_kept.unwrap_or(item.amount))
        .sum();
    for receipt in &reservation.payments {
        let id = &receipt.payment.id;
        let amount = receipt.payment.amount;
        let back: Vec<u64> = reservation
            .refunds
            .iter()
            .filter(|refund| refund.payment_id == *id)
            .map(|refund| refund.amount)
            .collect();
        if !(if receipt.applied {
            back.iter().sum::<u64>() + kept == amount
        } else {
            back == [amount]
        }) {
            report(format!("payment {id} of {amount} has refunds {back:?}"));
        }
    }
}

/// A refund was paid by the provider exactly once, or it is on the operator's list and was not.
fn refunds(reservation: &Reservation, stored: &Stored, account: &Account, report: &mut impl FnMut(String)) {
    for (number, refund) in reservation.refunds.iter().enumerate() {
        let id = format!("{}-r{number}", reservation.id);
        let sent = account
            .refunds
            .iter()
            .filter(|sent| sent["metadata"]["berth_refund"] == id);
        let sent: Vec<&Value> = sent.map(|sent| &sent["amount"]).collect();
        let listed = stored.listed_refunds.contains(&id);
        let sound = match (refund.provider.as_str(), refund.state.as_str()) {
            ("stripe", "done") => sent == [&Value::from(refund.amount)] && !listed,
            ("stripe", "failed") | ("manual", "due") => sent.is_empty() && listed,
            _ => false,
        };
        if !sound {
            report(format!(
                "refund {number} is {}, was sent as {sent:?}, and is listed: {listed}",
                refund.state
            ));
        }
    }
}
