//! Promise 8: the feed tells of every step that was committed, and of nothing else. Webhooks get all of the feed.
//!
//! What should have been told is worked out from the versions that were stored, without a look at their outbox. An
//! event must equal that in every field, which also leaves it no room for personal data.

use std::collections::{BTreeMap, BTreeSet};

use berth_domain::Timestamp;
use serde_json::{Value, json};

use super::{
    Run,
    past::{Life, Version},
    reservation::{Item, Reservation},
};
use crate::fleet::MAX_SKEW_MILLIS;

/// No function runs for longer between deciding on a step and its commit.
const MAX_STEP_SECONDS: i32 = 90;

/// What one write has to tell.
struct Step<'a> {
    version: &'a Version,
    /// Each event's type, and the id of its refund.
    events: Vec<(String, Option<String>)>,
}

fn steps(life: &Life) -> Vec<Step<'_>> {
    let later = life.steps().map(|(before, version)| (Some(before), version));
    let all = [(None, life.first())].into_iter().chain(later);
    // `sale.deleted` tells of all that deleting does.
    let is_deletion = |before: Option<&Reservation>, after: &Reservation| {
        after.is_remains() && before.is_none_or(|before| !before.is_remains())
    };
    all.filter(|(before, version)| !is_deletion(*before, &version.reservation))
        .map(|(before, version)| Step {
            version,
            events: events_between(before, &version.reservation),
        })
        .collect()
}

fn events_between(before: Option<&Reservation>, after: &Reservation) -> Vec<(String, Option<String>)> {
    let mut kinds = Vec::new();
    if before.is_none_or(|before| before.state != after.state) && after.state != "refunded" {
        kinds.push(after.state.as_str());
    }
    if let Some(before) = before {
        let refunded = |item: &&Item| item.fee_kept.is_some();
        if after.all_items().filter(refunded).count() > before.all_items().filter(refunded).count() {
            kinds.push("refunded");
        }
        let used = |item: &&Item| item.used_at.is_some();
        if after.all_items().filter(used).count() > before.all_items().filter(used).count() {
            kinds.push("checked_in");
        }
        if has_other_people(before, after) || (before.is_live() && has_moved(before, after)) {
            kinds.push("changed");
        }
    }

    let mut events: Vec<_> = kinds.iter().map(|kind| (format!("reservation.{kind}"), None)).collect();
    for (number, (id, refund)) in after.identified_refunds().enumerate() {
        let was = before.and_then(|before| before.refunds.get(number));
        if was.is_none_or(|was| was.state != refund.state) {
            events.push((format!("refund.{}", refund.state), Some(id)));
        }
    }
    events
}

fn has_other_people(before: &Reservation, after: &Reservation) -> bool {
    let mut items = before.items.iter().zip(&after.items);
    before.contact != after.contact || items.any(|(old, new)| old.passenger != new.passenger)
}

fn has_moved(before: &Reservation, after: &Reservation) -> bool {
    let mut items = before.all_items().zip(after.all_items());
    let mut segments = before.segments().zip(after.segments());
    let travels_on = before.state == after.state && after.state != "exchanged";
    items.any(|(old, new)| old.slot != new.slot || old.moves != new.moves)
        || segments.any(|(old, new)| old.calls != new.calls)
        || (travels_on && before.is_disrupted() != after.is_disrupted())
}

/// Each event once. One that came again must have come unchanged.
pub(super) fn distinct<'a>(run: &'a Run) -> Vec<&'a Value> {
    let mut seen = BTreeSet::new();
    let events = run.journal.events.iter();
    events.filter(|event| seen.insert(event.to_string())).collect()
}

/// Whether it is exactly this event, with the time of this commit.
pub(super) fn tells(event: &Value, kind: &str, data: Value, committed_at: Timestamp) -> bool {
    let times = committed_at.plus_seconds(-MAX_STEP_SECONDS)..=committed_at.plus_millis(MAX_SKEW_MILLIS as i64);
    let timestamp = serde_json::from_value(event["timestamp"].clone());
    timestamp.is_ok_and(|timestamp| times.contains(&timestamp))
        && *event == json!({"id": event["id"], "type": kind, "timestamp": event["timestamp"], "data": data})
}

pub(super) fn of_reservations(run: &Run, broken: &mut Vec<String>) {
    let mut untrue = distinct(run);
    untrue.retain(|event| !event["data"]["reservation"].is_null() && event["data"]["entry"].is_null());

    for life in run.past.lives.values().filter(|life| life.last().block.is_none()) {
        let mut told = 0;
        for Step { version, events } in steps(life) {
            let Reservation { id, state, .. } = &version.reservation;
            let sale = &version.reservation.sale;
            // The events of one step may come in any order.
            let sequences = told + 1..=told + events.len();
            told += events.len();
            let mut free: BTreeSet<usize> = sequences.collect();

            for (kind, refund) in events {
                let find = |sequence: &usize| {
                    let mut data = json!({"sale": sale, "reservation": id, "state": state, "sequence": sequence});
                    if let Some(refund) = &refund {
                        data["refund"] = refund.as_str().into();
                    }
                    let is_it = |event: &&Value| {
                        event["data"] == data && tells(event, &kind, data.clone(), version.committed_at)
                    };
                    Some((*sequence, untrue.iter().position(is_it)?))
                };
                match free.iter().find_map(find) {
                    Some((sequence, place)) => {
                        free.remove(&sequence);
                        untrue.swap_remove(place);
                    }
                    None => broken.push(format!("promise 8: {kind} of {id} is missing, as one of {free:?}")),
                }
            }
        }
    }
    broken.extend(untrue.iter().map(|event| format!("promise 8: no step matches {event}")));
}

pub(super) fn of_sales(run: &Run, broken: &mut Vec<String>) {
    let mut untrue = distinct(run);
    untrue.retain(|event| event["data"]["reservation"].is_null() && event["data"]["entry"].is_null());

    for (sale, changes) in &run.past.sale_changes {
        for (revision, change) in changes.iter().enumerate() {
            let data = json!({"sale": sale, "revision": revision});
            let is_it = |event: &&Value| tells(event, change.kind, data.clone(), change.committed_at);
            match untrue.iter().position(is_it) {
                Some(place) => drop(untrue.swap_remove(place)),
                None => broken.push(format!("promise 8: {} is missing, with {data}", change.kind)),
            }
        }
    }
    broken.extend(
        untrue
            .iter()
            .map(|event| format!("promise 8: no change matches {event}")),
    );
}

/// A receiver tells a repeat by its id.
pub(super) fn ids(run: &Run, broken: &mut Vec<String>) {
    let mut ids = BTreeSet::new();
    for event in distinct(run) {
        if !event["id"].as_str().is_some_and(|id| ids.insert(id)) {
            broken.push(format!("promise 8: {event} has no id of its own"));
        }
    }
}

/// Whoever reads a reservation on hearing of a step finds that step, and on hearing `confirmed` finds the tickets.
pub(super) fn never_early(run: &Run, broken: &mut Vec<String>) {
    for (id, life) in &run.past.lives {
        let Some(appended) = run.past.appended.get(id) else {
            continue;
        };
        let steps = steps(life);
        let commits: Vec<usize> = (steps.iter())
            .flat_map(|step| step.events.iter().map(|_| step.version.commit))
            .collect();
        for (commit, event) in appended {
            let step = commits.get(event.sequence.wrapping_sub(1));
            if step.is_none_or(|step| commit < step) {
                broken.push(format!("promise 8: {event:?} was in the feed before its commit"));
            }
            let shows_tickets = run.past.ordered(life).is_some_and(|(ordered, _)| ordered < *commit);
            // The reservations of a deleted sale cannot be read at all.
            let is_gone = run.past.was_deleted_before(&life.last().sale, *commit);
            if event.kind == "reservation.confirmed" && !shows_tickets && !is_gone {
                broken.push(format!(
                    "promise 8: {event:?} was in the feed before its tickets showed"
                ));
            }
        }
    }
}

pub(super) fn webhooks(run: &Run, broken: &mut Vec<String>) {
    let feed = &run.journal.events;
    let by_id: BTreeMap<_, _> = feed.iter().map(|event| (event["id"].as_str(), event)).collect();
    for subscription in &run.journal.subscriptions {
        let url = &subscription.url;
        for event in subscription.missing(feed) {
            broken.push(format!("webhook: {url} never got {event}"));
        }
        for (id, body) in &subscription.accepted {
            if by_id.get(&Some(id.as_str())) != Some(&body) || !subscription.wants(body) {
                broken.push(format!("webhook: {url} got {body} as {id}"));
            }
        }
    }
}
