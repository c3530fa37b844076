//! Promises 1, 4 and 6: who had which seat when.
//!
//! Clients cannot know the moment of a commit, only bounds on it. So a double sale is judged on when a
//! seat was certainly owned, and a false `sold_out` on when it was certainly free.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use berth_domain::Timestamp;

use super::{
    Run,
    stored::{Reservation, Seat, Stored},
};
use crate::{fleet::MAX_SKEW_MILLIS, journal::Story};

const NEVER: Timestamp = Timestamp::from_millis(i64::MAX);

pub(super) fn overlap<T: PartialOrd>(one: &Range<T>, other: &Range<T>) -> bool {
    one.start < other.end && other.start < one.end && !one.is_empty() && !other.is_empty()
}

/// From being told of a hold until it could first have been released, and the seats that it had then.
fn certainly_owned(story: &Story, stored: &Stored) -> Option<(Range<Timestamp>, BTreeSet<Seat>)> {
    let (told, _) = story
        .sightings()
        .filter(|(_, state)| *state == "held")
        .min_by_key(|(told, _)| told.answered_at)?;
    let expires_at: Timestamp = serde_json::from_value(told.answer.body["expires_at"].clone()).ok()?;
    let until = expires_at
        .plus_millis(-(MAX_SKEW_MILLIS as i64))
        .min(story.undone_at.unwrap_or(NEVER));
    // Only a late payment moves a reservation, and by then it has released all of its first seats.
    let reservation = stored.of(story).next()?;
    let indexes: Vec<usize> = match reservation.released.get(..story.quantity) {
        Some(first) => first.to_vec(),
        None => reservation.items.iter().map(|item| item.slot.seat).collect(),
    };
    let seats = indexes.into_iter().map(|index| reservation.seat(index)).collect();
    Some((told.answered_at..until, seats))
}

/// From first asking until being told that it had ended, and again from a payment that confirmed it.
fn possibly_owned(story: &Story, reservation: &Reservation) -> [Range<Timestamp>; 2] {
    let told = |states: &[&str]| {
        story
            .sightings()
            .filter(|(_, state)| states.contains(state))
            .map(|(told, _)| told.answered_at)
            .min()
            .unwrap_or(NEVER)
    };
    let asked_at = story.sells.iter().map(|sell| sell.sent_at).min().unwrap_or(NEVER);
    let paid_at = story
        .paid_at
        .filter(|_| reservation.payments.iter().any(|receipt| receipt.applied));
    [
        asked_at..told(&["expired", "cancelled", "refunded"]),
        paid_at.unwrap_or(NEVER)..told(&["refunded"]),
    ]
}

pub(super) fn one_owner(run: &Run, broken: &mut Vec<String>) {
    let stories = &run.journal.stories;
    let stored = &run.stored;
    let mut owners = BTreeMap::new();
    for reservation in &stored.reservations {
        for (seat, leg) in reservation
            .live()
            .flat_map(|item| reservation.legs().map(|leg| (item.slot.seat, leg)))
        {
            if let Some(other) = owners.insert((reservation.seat(seat), leg), &reservation.id) {
                broken.push(format!(
                    "promise 1: {other} and {} both own seat {seat}, leg {leg}",
                    reservation.id
                ));
                break;
            }
        }
    }

    let holds: Vec<_> = stories
        .iter()
        .filter_map(|story| Some((story, certainly_owned(story, stored)?)))
        .collect();
    for (place, (one, (time, seats))) in holds.iter().enumerate() {
        for (other, (other_time, other_seats)) in &holds[..place] {
            if overlap(&one.legs, &other.legs) && overlap(time, other_time) && !seats.is_disjoint(other_seats) {
                broken.push(format!(
                    "promise 1: {} and {} were told of the same seat at once",
                    one.name, other.name
                ));
            }
        }
    }
}

pub(super) fn sold_out(run: &Run, broken: &mut Vec<String>) {
    let holds: Vec<_> = run
        .wins()
        .map(|(story, reservation)| (reservation, possibly_owned(story, reservation)))
        .collect();
    for story in &run.journal.stories {
        for refused in story.sells.iter().filter(|sell| sell.answer.outcome() == "sold_out") {
            let window = refused.answered_at.plus_seconds(-2)..refused.answered_at.plus_millis(1);
            let in_the_way = holds.iter().filter(|(reservation, times)| {
                reservation.sale == story.offer.sale
                    && reservation.class == story.offer.class
                    && overlap(&reservation.legs(), &story.legs)
                    && times.iter().any(|time| overlap(time, &window))
            });
            let seats = |(held, _): &(&Reservation, _)| {
                held.items
                    .iter()
                    .map(|item| item.slot.seat)
                    .chain(held.released.clone())
                    .collect::<Vec<_>>()
            };
            let free = story
                .offer
                .seats
                .saturating_sub(in_the_way.flat_map(seats).collect::<BTreeSet<_>>().len());
            if free >= story.quantity {
                broken.push(format!(
                    "promise 4: {} was told sold_out at {} with {free} free",
                    story.name, refused.answered_at
                ));
            }
        }
    }
}

/// Every mask is exactly its live reservations' legs: nothing given up is kept, and nothing owned is free.
pub(super) fn returned(run: &Run, broken: &mut Vec<String>) {
    let stored = &run.stored;
    let mut owned: BTreeMap<_, u128> = stored.masks.keys().map(|seat| (seat.clone(), 0)).collect();
    for reservation in &stored.reservations {
        for item in reservation.live() {
            *owned.entry(reservation.seat(item.slot.seat)).or_default() |=
                reservation.legs().map(|leg| 1 << leg).sum::<u128>();
        }
    }
    for (seat, legs) in owned.iter().filter(|(seat, legs)| stored.masks.get(seat) != Some(legs)) {
        broken.push(format!(
            "promise 6: {seat:?} has mask {:?}, and its owners have {legs}",
            stored.masks.get(seat)
        ));
    }
}
