//! Promise 11: the buyer of an exchange never has both tickets and never neither, and the money adds up over a chain.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Run,
    money::{all_recorded, each_refund, has_paybacks},
    past::{Life, Version},
    reservation::{Bargain, Item, Receipt, Refund, Reservation},
};

/// One reservation took the place of another.
struct Swap<'a> {
    bargain: &'a Bargain,
    old_before: &'a Reservation,
    old_after: &'a Reservation,
    new: &'a Reservation,
}

fn confirmation(life: &Life) -> Option<&Version> {
    life.0.iter().find(|version| version.reservation.is_paid())
}

/// `None` unless the write that confirmed the new one also wrote the old one.
fn swap<'a>(run: &'a Run, confirmed: &'a Version) -> Option<Swap<'a>> {
    let bargain = confirmed.reservation.exchange.as_ref()?;
    let mut steps = run.past.lives.get(&bargain.replaces)?.steps();
    let (old_before, after) = steps.find(|(_, after)| after.transaction == confirmed.transaction)?;
    Some(Swap {
        bargain,
        old_before,
        old_after: &after.reservation,
        new: &confirmed.reservation,
    })
}

impl Swap<'_> {
    /// The old one gave up every unused item, and those are the ones that the new one was credited with.
    fn is_whole(&self) -> bool {
        let is_unused = |item: &Item| item.remains() && item.used_at.is_none();
        let mut items = self.old_before.all_items().zip(self.old_after.all_items()).enumerate();
        let is_right = |(index, (was, is)): (usize, (&Item, &Item))| {
            is.exchanged == self.bargain.items.contains(&index) && !is_unused(is) && (is_unused(was) || !is.exchanged)
        };
        let parties = (self.old_after.segments()).map(|old| old.items.iter().filter(|item| item.exchanged).count());
        self.old_before.state == "confirmed"
            && self.old_after.replaced_by() == Some(&self.new.id)
            && self.old_after.state == "exchanged"
            && items.all(is_right)
            && parties.max() == Some(self.new.items.len())
    }

    /// What Berth has earned by it: the fee, and its share of a surplus. An error if any term is not the old ticket's.
    fn earnings(&self, run: &Run) -> Result<u64, String> {
        let old = self.old_after;
        let given_up = || {
            let items = old
                .segments()
                .flat_map(|train| train.items.iter().map(move |item| (train, item)));
            items.filter(|(_, item)| item.exchanged)
        };
        let credit: u64 = given_up().map(|(_, item)| item.amount).sum();
        let fees = given_up().map(|(train, _)| run.log(&train.sale).last_edition().terms().exchange_fee);
        let percent = given_up().filter_map(|(train, _)| train.terms.fee_percent).max();
        if self.new.segments().any(|train| train.terms.fee_percent < percent) {
            return Err("has easier refund terms than the old one".to_owned());
        }

        // Only a delay or a cancellation waives the fees.
        let is_waived = self.bargain.fee == 0 && may_be_disrupted(run, old);
        let fee = if is_waived { 0 } else { fees.sum() };
        let percent = percent.filter(|_| !is_waived).unwrap_or(0);
        let price = self.new.all_items().map(|item| item.amount).sum::<u64>() + fee;
        let own = self.new.own_payments().filter(|receipt| receipt.applied);
        let paid: u64 = own.map(|receipt| receipt.payment.amount).sum();
        if paid != price.saturating_sub(credit) {
            return Err(format!("cost {paid}, at a price of {price} and a credit of {credit}"));
        }
        Ok(fee + credit.saturating_sub(price) * percent / 100)
    }
}

fn may_be_disrupted(run: &Run, reservation: &Reservation) -> bool {
    let mut logs = reservation.segments().map(|segment| run.log(&segment.sale));
    logs.any(|log| log.cancelling.is_some() || log.changes.iter().any(|change| change.edition.delay_minutes > 0))
}

/// The write that confirms the new reservation ends the old one, and no other write does.
pub(super) fn both_or_neither(run: &Run, broken: &mut Vec<String>) {
    for (booking, life) in run.trips() {
        let name = &booking.story.name;
        let confirmed = confirmation(life).filter(|_| booking.replaces.is_some());
        if confirmed.is_some_and(|confirmed| !swap(run, confirmed).is_some_and(|swap| swap.is_whole())) {
            broken.push(format!(
                "promise 11: {name} was confirmed, and the old tickets were not all given up for it"
            ));
        }

        let is_exchanged = |version: &&Version| version.reservation.all_items().any(|item| item.exchanged);
        if let Some(ending) = life.0.iter().find(is_exchanged) {
            let successor = ending.reservation.replaced_by().and_then(|id| run.past.lives.get(id));
            if successor.and_then(confirmation).map(|new| new.transaction) != Some(ending.transaction) {
                broken.push(format!("promise 11: {name} was exchanged for nothing"));
            }
        }
    }
}

/// Of a scan, a refund and an exchange that race for one item, the winner stands.
pub(super) fn nothing_is_undone(run: &Run, broken: &mut Vec<String>) {
    let fate = |item: &Item| [item.used_at.is_some(), item.fee_kept.is_some(), item.exchanged];
    for (booking, life) in run.trips() {
        let name = &booking.story.name;
        let mut items =
            (life.steps()).flat_map(|(before, after)| before.all_items().zip(after.reservation.all_items()));
        if items.any(|(was, is)| fate(was).into_iter().zip(fate(is)).any(|(was, is)| was && !is)) {
            broken.push(format!(
                "promise 11: a scan, a refund or an exchange of {name} was undone"
            ));
        }

        let last: Vec<&Item> = life.last().all_items().collect();
        let mut admissions = booking.story.scans.iter().filter(|scan| scan.result() == "admitted");
        if admissions.any(|scan| last[scan.item].used_at.is_none() || last[scan.item].exchanged)
            || last.iter().any(|item| item.exchanged && item.fee_kept.is_some())
        {
            broken.push(format!("promise 11: {name} was exchanged, and also used or refunded"));
        }
    }
}

/// Promise 5, over all the reservations of one traveller.
pub(super) fn money(run: &Run, broken: &mut Vec<String>) {
    let mut travellers = BTreeMap::<&str, Vec<&Life>>::new();
    for (booking, life) in run.trips() {
        let mut report = |fault: String| broken.push(format!("promise 5: {}: {fault}", booking.story.name));
        all_recorded(&booking.story, life, run.account, &mut report);
        each_refund(life.last(), run, &mut report);
        travellers.entry(&booking.story.buyer).or_default().push(life);
    }
    for (name, lives) in travellers {
        if let Err(fault) = adds_up(run, &lives) {
            broken.push(format!("promise 5: {name}: {fault}"));
        }
    }
}

/// What is kept of all their payments is the fares of the tickets that they have, and the fees that the terms allow.
fn adds_up(run: &Run, lives: &[&Life]) -> Result<(), String> {
    let reservations = || lives.iter().map(|life| life.last());
    let refunds: Vec<&Refund> = reservations().flat_map(|reservation| &reservation.refunds).collect();
    let receipts = || reservations().flat_map(Reservation::own_payments);
    let kept = receipts().map(|receipt| left_of(run, receipt, &refunds));
    let kept = kept.sum::<Result<u64, String>>()?;
    // What others gave back is gone whatever the terms say, and lowers the credit of an exchange.
    if receipts().any(|receipt| has_paybacks(run.account, &receipt.payment.id)) {
        return Ok(());
    }

    let mut earned = 0;
    for confirmed in lives.iter().filter_map(|life| confirmation(life)) {
        let id = &confirmed.reservation.id;
        let by_exchanging = swap(run, confirmed).map_or(Ok(0), |swap| swap.earnings(run));
        earned += by_exchanging.map_err(|fault| format!("{id} {fault}"))?;
        earned += fares_and_fees(run.past.lives[id].last())?;
    }
    if kept == earned {
        Ok(())
    } else {
        Err(format!("{kept} is kept, and {earned} was earned: {refunds:?}"))
    }
}

fn fares_and_fees(reservation: &Reservation) -> Result<u64, String> {
    let mut total = 0;
    for segment in reservation.segments() {
        for item in segment.items.iter().filter(|item| !item.exchanged) {
            let buyers_fee = item.amount * segment.terms.fee_percent.unwrap_or(100) / 100;
            total += match item.fee_kept {
                Some(fee) if fee != 0 && fee != buyers_fee => return Err(format!("a fee of {fee} was kept")),
                fee => fee.unwrap_or(item.amount),
            };
        }
    }
    Ok(total)
}

/// The part of a payment that has not gone back and is not owed, whichever reservations its refunds are in.
fn left_of(run: &Run, receipt: &Receipt, refunds: &[&Refund]) -> Result<u64, String> {
    let id = &receipt.payment.id;
    let total = |states: &[&str]| -> u64 {
        let states: BTreeSet<&str> = states.iter().copied().collect();
        let those =
            (refunds.iter()).filter(|refund| refund.payment_id == *id && states.contains(refund.state.as_str()));
        those.map(|refund| refund.amount).sum()
    };
    let done = total(&["done"]);
    let at_provider = run.account.paid_back(id);
    match receipt.payment.amount.checked_sub(done + total(&["due", "failed"])) {
        Some(left) if done == at_provider && (receipt.applied || left == 0) => Ok(left),
        _ => Err(format!(
            "the provider has paid back {at_provider} of {:?}, and the books have {refunds:?}",
            receipt.payment
        )),
    }
}
