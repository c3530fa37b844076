//! Promise 7, what a deleted sale leaves behind, and that every job ends.

use serde_json::Value;

use super::{GRACE_SECONDS, Run, past::Life, stored::Row};
use crate::journal::{Exchange, Story};

/// Promise 7. That every fare then goes back, once, is promise 5.
pub(super) fn cancelled(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins() {
        let log = run.log(story.class.sale);
        let Some(cancelling) = &log.cancelling else { continue };
        let reservation = life.last();
        let mut report = |fault: &str| broken.push(format!("promise 7: {} ({}) {fault}", story.name, reservation.id));

        if reservation.state == "held" && log.deleting.is_none() {
            report("is still a hold");
        }
        if reservation.state == "confirmed" || reservation.items.iter().any(|item| item.ticket.is_some()) {
            report("keeps a fare or a valid ticket");
        }
        if has_late_fee(story, life, cancelling) {
            report("paid a fee for a refund that it asked for after the cancellation");
        }
    }
}

fn has_late_fee(story: &Story, life: &Life, cancelling: &Exchange) -> bool {
    let in_force_at = cancelling.answered_at.plus_seconds(GRACE_SECONDS);
    let mut charges = life
        .steps()
        .filter(|(before, after)| after.reservation.fees() > before.fees());
    charges.any(|(_, charge)| {
        let asked_at = story.refunds_asked_at.iter().rfind(|at| **at <= charge.sent_at);
        asked_at.is_none_or(|at| *at > in_force_at)
    })
}

pub(super) fn jobs_end(run: &Run, broken: &mut Vec<String>) {
    for job in run.stored.jobs.iter().filter(|job| !job.stages.is_empty()) {
        broken.push(format!("job: {job:?} did not end"));
    }
    for log in run.journal.sales.values() {
        // Deleting a sale takes the job that cancelled it along.
        let last = log.deleting.as_ref().or(log.cancelling.as_ref());
        for asked in log.reseat_jobs.iter().chain(last) {
            if run.stored.job(asked).is_none() {
                broken.push(format!("job: {} is not stored", asked.answer.body));
            }
        }
    }
}

pub(super) fn deleted(run: &Run, broken: &mut Vec<String>) {
    for (sale, _) in run.journal.sales.iter().filter(|(_, log)| log.deleting.is_some()) {
        let left = run.items.iter().filter(|item| belongs_to(item, sale));
        let (tombstones, others): (Vec<_>, Vec<_>) = left.partition(|item| item["sk"]["S"] == "settings");
        if tombstones.len() != 1 {
            broken.push(format!("deleting: {sale} has no tombstone"));
        }
        for item in others.into_iter().filter(|item| !may_stay(item)) {
            broken.push(format!("deleting: {sale} left {item}"));
        }
    }
}

fn belongs_to(item: &Value, sale: &str) -> bool {
    let [pk, sk, doc] = ["pk", "sk", "doc"].map(|name| item[name]["S"].as_str().unwrap_or_default());
    let is_in_key = pk.split('#').chain(sk.split('#')).any(|part| part == sale);
    is_in_key || doc.contains(&format!(r#""sale":"{sale}""#))
}

/// The ledger, the job that deleted it and remains without people stay. Other jobs, rate windows and the emptied
/// orders, directory pages and entries of lists expire by themselves.
fn may_stay(item: &Value) -> bool {
    let expires = item.get("ttl").is_some();
    match Row::read(item) {
        Some(Row::Job(job)) => job.kind == "delete_sale" || expires,
        Some(Row::Reservation(reservation)) => {
            let is_nameless = reservation.items.iter().all(|item| item.passenger.is_none());
            reservation.is_remains() && is_nameless && reservation.buyer == "deleted"
        }
        Some(Row::LedgerEntry(_)) => true,
        Some(_) => false,
        None => expires && (item["sk"]["S"] == "window" || is_emptied(item)),
    }
}

fn is_emptied(item: &Value) -> bool {
    match item["pk"]["S"].as_str().and_then(|pk| pk.split('#').next()) {
        Some("orders") => item.get("doc").is_none(),
        // A slow write may have added to it since.
        Some("directory") => true,
        _ => item["words"]["S"] == "",
    }
}
