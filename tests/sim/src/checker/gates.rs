//! Promise 9: a ticket is admitted once, and of a scan and a buyer's refund only one wins.

use std::collections::BTreeSet;

use super::{
    GRACE_SECONDS, Run,
    past::Life,
    reservation::{Item, Reservation},
};
use crate::journal::{Scan, Story};

/// A new ticket for another passenger does not make an item's second admission.
pub(super) fn admitted_once(run: &Run, broken: &mut Vec<String>) {
    for story in run.journal.all_stories() {
        let mut items = BTreeSet::new();
        for scan in story.scans.iter().filter(|scan| scan.result() == "admitted") {
            if !items.insert(scan.item) {
                broken.push(format!(
                    "promise 9: item {} of {} was admitted twice",
                    scan.item, story.name
                ));
            }
        }
    }
}

pub(super) fn told_the_truth(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins() {
        for scan in story.scans.iter().filter(|scan| !is_true(run, story, life, scan)) {
            broken.push(format!("promise 9: {} had no cause for {scan:?}", story.name));
        }
    }
}

fn is_true(run: &Run, story: &Story, life: &Life, scan: &Scan) -> bool {
    let log = run.log(story.class.sale);
    let exchange = &scan.exchange;
    let versions = life
        .0
        .iter()
        .filter(|version| version.committed_at <= exchange.answered_at);
    let Some(last) = versions.map(|version| &version.reservation).next_back() else {
        return false;
    };
    let item = &last.items[scan.item];
    let is_valid = |item: &Item| item.ticket.as_ref() == Some(&scan.code);

    match scan.result() {
        "admitted" => {
            let is_admission = |before: &Reservation, after: &Reservation| {
                let (was, is) = (&before.items[scan.item], &after.items[scan.item]);
                is_valid(was) && was.used_at.is_none() && is.used_at.is_some() && after.was_last_touched_by(&scan.gate)
            };
            let cancelled_at = log.cancelling.as_ref().map(|cancelling| cancelling.answered_at);
            let is_in_time = cancelled_at.is_none_or(|at| exchange.sent_at <= at.plus_seconds(GRACE_SECONDS));
            is_in_time
                && life
                    .steps()
                    .any(|(before, after)| is_admission(before, &after.reservation))
        }
        // A gate that lost the reply to its own admission must not turn its passenger away.
        "already_used" => {
            item.used_at.is_some() && !last.history.iter().any(|entry| entry.is("checked_in", &scan.gate))
        }
        "revoked" => !is_valid(item),
        "unknown" | "not_found" => log.may_be_deleted_by(exchange.answered_at),
        _ => false,
    }
}

pub(super) fn used_stays_used(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins() {
        for (before, version) in life.steps() {
            let after = &version.reservation;
            let is_buyers_refund = after.history.iter().skip(before.history.len()).any(|entry| {
                entry.event == "refunded" && entry.detail.as_ref().is_some_and(|why| why.contains("the buyer asked"))
            });
            for (was, is) in before
                .items
                .iter()
                .zip(&after.items)
                .filter(|(was, _)| was.used_at.is_some())
            {
                if is.used_at.is_none() {
                    broken.push(format!("promise 9: a used item of {} is unused again", story.name));
                }
                if is_buyers_refund && was.fee_kept != is.fee_kept {
                    broken.push(format!("promise 9: {} refunded a used item", story.name));
                }
            }
        }
    }
}

/// Whatever its result, and however often it was uploaded.
pub(super) fn offline_scans_are_recorded_once(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins() {
        let is_judged = |scan: &&Scan| !matches!(scan.result(), "unknown" | "not_found");
        for scan in story.scans.iter().filter(|scan| scan.is_offline).filter(is_judged) {
            let history = life.last().history.iter();
            let entries =
                history.filter(|entry| entry.is("checked_in", &scan.gate) || entry.is("scan_refused", &scan.gate));
            let count = entries.count();
            if count != 1 {
                broken.push(format!("promise 9: {} has {count} entries for {scan:?}", story.name));
            }
        }
    }
}

/// A passenger who is changed keeps the seat and gets a new ticket. No other ticket ever changes.
pub(super) fn renamed_tickets(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins() {
        for (before, version) in life.steps() {
            for (was, is) in before.items.iter().zip(&version.reservation.items) {
                let is_renamed = is.passenger.is_some() && was.passenger != is.passenger;
                let has_both = was.ticket.is_some() && is.ticket.is_some();
                if (has_both && is_renamed == (was.ticket == is.ticket))
                    || (is_renamed && was.slot.seat != is.slot.seat)
                {
                    broken.push(format!(
                        "renaming: {} went from {:?} to {:?}, and was renamed: {is_renamed}",
                        story.name, was.ticket, is.ticket
                    ));
                }
            }
        }
    }
}
