//! An erasure reaches every copy of a buyer, or says which reservations it had to leave. The look-ups follow.

use serde_json::Value;

use super::{Run, past::Life, reservation::Reservation};
use crate::journal::Story;

fn is_in_use(story: &Story, reservation: &Reservation) -> bool {
    let mut refunds = reservation.refunds.iter();
    reservation.state == "held"
        || refunds.any(|refund| matches!(refund.state.as_str(), "due" | "failed"))
        || (story.class.is_train() && reservation.is_live())
}

pub(super) fn reach_all(run: &Run, broken: &mut Vec<String>) {
    for erasure in &run.journal.erasures {
        let asked = &erasure.asked;
        let Some(job) = run.stored.job(asked) else {
            broken.push(format!("job: {} is not stored", asked.answer.body));
            continue;
        };
        let ended_at = run.past.jobs_ended_at[&job.id];
        for (story, life) in run.wins().filter(|(story, _)| story.buyer == erasure.buyer) {
            let is_gone = life.last().is_erased() || run.log(story.class.sale).deleting.is_some();
            if is_gone || asked.sent_at < life.first().committed_at {
                continue;
            }
            let is_failed = job.failed.iter().any(|failure| failure.reservation == life.last().id);
            let had_cause = life.during(asked.sent_at, ended_at).any(|then| is_in_use(story, then));
            if !is_failed || !had_cause {
                broken.push(format!(
                    "erasure: {} is left, is in `failed`: {is_failed}, and was in use: {had_cause}",
                    story.name
                ));
            }
        }
    }
}

pub(super) fn leave_nothing(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins() {
        let Some((before, erasing)) = life.steps().find(|(_, after)| after.reservation.is_erased()) else {
            continue;
        };
        if is_in_use(story, before) || !run.journal.may_be_erased_by(&story.buyer, erasing.committed_at) {
            broken.push(format!("erasure: {} should have been left", story.name));
        }
        for item in run.items.iter().filter(|item| tells_of(item, story, life)) {
            broken.push(format!("erasure: {} is still in {item}", story.name));
        }
    }
}

/// Whether an item has one of the wish's passengers or emails, or ties its reservation to its buyer or a document.
fn tells_of(item: &Value, story: &Story, life: &Life) -> bool {
    let text = ["pk", "sk", "doc"]
        .map(|name| item[name]["S"].as_str().unwrap_or_default())
        .join(" ");
    let name = &story.name;
    let names = [format!("\"{name}\""), format!("\"{name} renamed"), format!("\"{name}@")];
    let ties = [
        format!("\"{}\"", story.buyer),
        "passenger#".to_owned(),
        "\"hash\"".to_owned(),
    ];
    // An entry may be newer than the erasure that reached its offer. Entries have a rule of their own.
    let is_tied = !text.contains(" waiter#") && ties.iter().any(|tie| text.contains(tie));
    names.iter().any(|name| text.contains(name)) || (text.contains(&life.last().id) && is_tied)
}

/// A reservation is under its reference, and under its email if it has one. One that is gone is under nothing.
pub(super) fn look_ups(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins() {
        let reservation = life.last();
        let mut right = Vec::new();
        if run.log(story.class.sale).deleting.is_none() {
            right.extend(reservation.contact["email"].is_string().then_some("email"));
            right.push("reference");
        }
        let entries = run.stored.look_ups.iter().filter(|(id, _)| *id == reservation.id);
        let mut found: Vec<&str> = entries.map(|(_, kind)| kind.as_str()).collect();
        found.sort_unstable();
        if found != right {
            broken.push(format!("look-up: {} is under {found:?}, not {right:?}", story.name));
        }
    }
}
