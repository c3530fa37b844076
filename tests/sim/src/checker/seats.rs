//! Promises 1, 4 and 6: who had which seat when, by every version that each reservation and block has had.

use std::{collections::BTreeMap, ops::Range};

use berth_domain::Timestamp;
use serde_json::{Value, json};

use super::{Run, past::Tenure, quotas::left_throughout, stored::Seat, waiting::is_kept_for_the_list};
use crate::{
    fleet::MAX_SKEW_MILLIS,
    journal::{Exchange, Story},
};

pub(super) fn overlap<T: PartialOrd>(one: &Range<T>, other: &Range<T>) -> bool {
    one.start < other.end && other.start < one.end && !one.is_empty() && !other.is_empty()
}

pub(super) fn one_owner(run: &Run, broken: &mut Vec<String>) {
    for (seat, tenures) in &run.past.tenures {
        for (place, one) in tenures.iter().enumerate() {
            let clashes = |other: &&Tenure| overlap(&one.legs, &other.legs) && overlap(&one.commits, &other.commits);
            if let Some(other) = tenures[..place].iter().find(clashes) {
                broken.push(format!(
                    "promise 1: {} and {} owned {seat:?} at once",
                    one.owner, other.owner
                ));
            }
        }
    }
}

/// A seat keeps the name that it had when its carriage was added, and nobody is told of one that they never had.
pub(super) fn labels(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins().filter(|(story, _)| story.class.is_train()) {
        let label = |seat: usize| {
            let size = story.class.carriage_seats();
            let place = seat % size;
            let name = format!("{}{}", place / 4 + 1, ["A", "B", "C", "D"][place % 4]);
            json!([story.class.carriage_name(seat / size + 1), name])
        };
        let versions = life.0.iter().map(|version| &version.reservation.items);
        let had: Vec<Value> = versions
            .map(|items| items.iter().map(|item| label(item.slot.seat)).collect())
            .collect();
        for (told, _) in story.sightings() {
            let items = told.answer.body["items"].as_array().into_iter().flatten();
            let seats: Value = items.map(|item| json!([item["carriage"], item["seat"]])).collect();
            if !had.contains(&seats) {
                broken.push(format!(
                    "promise 1: {} was told of {seats}, and never had it",
                    story.name
                ));
            }
        }
    }
}

/// The seats that fit a wish, and were on sale and without an owner from `start` to `end`.
pub(super) fn free_throughout(run: &Run, story: &Story, start: Timestamp, end: Timestamp) -> Vec<usize> {
    let log = run.log(story.class.sale);
    let class = story.class.id;
    let window = start..end.plus_millis(1);
    // Protection ends by each instance's own clock.
    let slowest_clock = start.plus_millis(-(MAX_SKEW_MILLIS as i64));
    let is_on_sale = |index: &usize| {
        log.editions(start, end)
            .all(|edition| edition.sells(class, *index, story.legs.len(), slowest_clock))
    };
    let is_free = |index: &usize| {
        let seat = Seat::new(story.class.sale, class, *index);
        let mut tenures = run.past.tenures.get(&seat).into_iter().flatten();
        !tenures.any(|tenure| overlap(&tenure.legs, &story.legs) && overlap(&tenure.time, &window))
    };
    let seats = 0..log.last_edition().class(class).seats;
    seats.filter(is_on_sale).filter(is_free).collect()
}

pub(super) fn sold_out(run: &Run, broken: &mut Vec<String>) {
    let is_sold_out = |sell: &&Exchange| sell.answer.outcome() == "sold_out";
    let mut refusals = Vec::new();
    for story in &run.journal.stories {
        refusals.extend(story.sells.iter().filter(is_sold_out).map(|refused| (story, refused)));
    }
    for booking in &run.journal.bookings {
        for refused in booking.story.sells.iter().filter(is_sold_out) {
            let blamed = refused.answer.body["segment"].as_u64().unwrap_or(0);
            refusals.extend(booking.parts().nth(blamed as usize).map(|part| (part, refused)));
        }
    }

    for (story, refused) in refusals {
        let told_at = refused.answered_at;
        let since = told_at.plus_seconds(-2);
        let mut seats = free_throughout(run, story, since, told_at);
        seats.retain(|seat| !is_kept_for_the_list(run, story, *seat, since..told_at));
        let free = seats.len().min(left_throughout(run, story, since, told_at));
        if free >= story.quantity {
            broken.push(format!(
                "promise 4: {} was told sold_out at {told_at} with {free} free",
                story.name
            ));
        }
    }
}

/// Every mask is exactly its live reservations' legs: nothing given up is kept, and nothing owned is free.
pub(super) fn returned(run: &Run, broken: &mut Vec<String>) {
    let stored = &run.stored;
    let mut owned: BTreeMap<_, u128> = stored.masks.keys().map(|seat| (seat.clone(), 0)).collect();
    for reservation in stored.reservations.iter().filter(|stored| !stored.is_remains()) {
        for (seat, legs) in reservation.holdings() {
            *owned.entry(seat).or_default() |= legs.map(|leg| 1 << leg).sum::<u128>();
        }
    }
    for (seat, legs) in owned.iter().filter(|(seat, legs)| stored.masks.get(seat) != Some(legs)) {
        broken.push(format!(
            "promise 6: {seat:?} has mask {:?}, and its owners have {legs}",
            stored.masks.get(seat)
        ));
    }
}
