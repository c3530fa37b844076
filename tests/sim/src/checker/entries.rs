//! An entry of a waiting list is made once and ends once, as its buyer and the feed were told.

use serde_json::{Value, json};

use super::{
    Run,
    events::{distinct, tells},
    lists::{Entry, EntryWrite},
};
use crate::journal::Story;

fn entries_of<'a>(run: &'a Run, story: &Story) -> impl Iterator<Item = &'a Entry> {
    run.lists.entries.values().filter(|entry| entry.is_for(&story.name))
}

/// However often it is repeated, a join makes one entry, and every answer shows a state that it had then.
pub(super) fn as_told(run: &Run, broken: &mut Vec<String>) {
    for story in run.journal.stories.iter().filter(|story| !story.joins.is_empty()) {
        let entries: Vec<&Entry> = entries_of(run, story).collect();
        if entries.len() > 1 {
            broken.push(format!("promise 10: {} joined {} times", story.name, entries.len()));
        }
        let all = story.joins.iter().chain(&story.entry_news);
        for told in all.filter(|told| told.answer.status < 300) {
            let body = &told.answer.body;
            let is_true = entries.first().is_some_and(|entry| {
                let mut steps = entry.steps().filter(|step| step.committed_at <= told.answered_at);
                let is_it = |EntryWrite { waiter, .. }: &EntryWrite| {
                    body["id"] == waiter.id
                        && body["state"] == waiter.state
                        && body["reservation"] == json!(waiter.reservation)
                };
                steps.any(is_it) && (body["state"] != "waiting" || entry.waited(told.answered_at, told.sent_at))
            });
            if !is_true {
                broken.push(format!(
                    "promise 10: {} was told of {body}, which was not so",
                    story.name
                ));
            }
        }
    }
}

/// An offer is one hold, made in the write that ends its entry. Nothing else gives a waiter one.
pub(super) fn end_once(run: &Run, broken: &mut Vec<String>) {
    for story in run.journal.stories.iter().filter(|story| !story.joins.is_empty()) {
        let steps: Vec<&EntryWrite> = entries_of(run, story).flat_map(Entry::steps).collect();
        let states: Vec<&str> = steps.iter().map(|step| step.waiter.state.as_str()).collect();
        if !matches!(
            states[..],
            [] | ["waiting"] | ["waiting", "offered" | "left" | "lapsed"]
        ) {
            broken.push(format!("promise 10: the entry of {} was {states:?}", story.name));
        }

        let offers = steps.iter().filter(|step| step.waiter.state == "offered");
        let offers: Vec<_> = offers
            .map(|step| (step.waiter.reservation.as_ref(), step.committed_at))
            .collect();
        let holds = run.wins_of(story).map(|life| life.first());
        let holds: Vec<_> = holds
            .map(|hold| (Some(&hold.reservation.id), hold.committed_at))
            .collect();
        if offers != holds {
            broken.push(format!(
                "promise 10: {} was offered {offers:?}, and got {holds:?}",
                story.name
            ));
        }

        if let Some(ending) = steps.get(1).filter(|ending| !has_cause(run, story, ending)) {
            let (state, reason) = (&ending.waiter.state, &ending.waiter.reason);
            broken.push(format!(
                "promise 10: {} has {state} ({reason:?}) without cause",
                story.name
            ));
        }
    }
}

fn has_cause(run: &Run, story: &Story, ending: &EntryWrite) -> bool {
    let at = ending.committed_at;
    match ending.waiter.reason.as_deref().unwrap_or(&ending.waiter.state) {
        "offered" => true,
        "left" => story.asked_to_leave_at.is_some_and(|asked_at| asked_at <= at),
        "closed" => run
            .log(story.class.sale)
            .ending()
            .is_some_and(|asked| asked.sent_at <= at),
        "limit_reached" => story.class.limit > 0,
        "passenger_conflict" => story.class.real_name,
        "erased" => run.journal.may_be_erased_by(&story.buyer, at),
        _ => false,
    }
}

/// An erasure reaches every entry that its buyer had.
pub(super) fn erased(run: &Run, broken: &mut Vec<String>) {
    for erasure in &run.journal.erasures {
        for (id, entry) in &run.lists.entries {
            let is_left = entry.last().buyer == erasure.buyer && run.log(&entry.last().sale).deleting.is_none();
            if is_left && entry.0[0].committed_at < erasure.asked.sent_at {
                broken.push(format!("erasure: entry {id} of {} is left", erasure.buyer));
            }
        }
    }
}

/// Promise 8, for entries.
pub(super) fn have_their_events(run: &Run, broken: &mut Vec<String>) {
    let mut untrue = distinct(run);
    untrue.retain(|event| !event["data"]["entry"].is_null());

    for EntryWrite { committed_at, waiter } in run.lists.entries.values().flat_map(Entry::steps) {
        let kind = match waiter.state.as_str() {
            "waiting" => "waitlist.joined".to_owned(),
            state => format!("waitlist.{state}"),
        };
        let mut data = json!({"sale": waiter.sale, "entry": waiter.id, "class": waiter.class});
        if let Some(reservation) = &waiter.reservation {
            data["reservation"] = reservation.as_str().into();
        }
        let is_it = |event: &&Value| event["data"] == data && tells(event, &kind, data.clone(), *committed_at);
        match untrue.iter().position(is_it) {
            Some(place) => drop(untrue.swap_remove(place)),
            None => broken.push(format!("promise 8: {kind} is missing, with {data}")),
        }
    }
    broken.extend(
        untrue
            .iter()
            .map(|event| format!("promise 8: no entry's step matches {event}")),
    );
}
