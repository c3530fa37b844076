//! Once a retiming has settled, live reservations, itineraries and the journey search all show the last timetable.

use std::collections::BTreeSet;

use berth_domain::Timestamp;
use serde_json::{Value, json};

use super::{
    Run,
    reservation::{Item, Stop},
};

const DISRUPTING_MILLIS: i64 = 3_600_000;

pub(super) fn reservations(run: &Run, broken: &mut Vec<String>) {
    for (story, life, place) in run.segments() {
        let log = run.log(story.class.sale);
        let segments = [&life.first().reservation, life.last()].map(|reservation| reservation.segments().nth(place));
        let [Some(bought), Some(segment)] = segments else {
            continue;
        };
        if !story.class.is_train() || life.last().live_in(segment).next().is_none() || log.deleting.is_some() {
            continue;
        }

        let edition = log.last_edition();
        let stops = [story.legs.start, story.legs.end].map(|stop| Stop {
            name: edition.stop_name(stop),
            at: edition.stop_time(stop),
        });
        let travel = story.class.real_name.then(|| stops[0].at..stops[1].at);
        let is_far = |(old, new): (&Stop, &Stop)| new.at.millis_since(old.at).abs() >= DISRUPTING_MILLIS;
        let is_disrupted = bought.calls.iter().zip(&stops).any(is_far);

        let right = (&stops[..], Some(stops[0].at), travel, is_disrupted);
        let found = (
            &segment.calls[..],
            segment.terms.departs_at,
            segment.travel(),
            segment.disruption.is_some(),
        );
        if found != right {
            broken.push(format!("retiming: {} has {found:?}, not {right:?}", story.name));
        }
    }
}

/// Each document is held for exactly the times of its live reservations.
pub(super) fn itineraries(run: &Run, broken: &mut Vec<String>) {
    let mut right = BTreeSet::new();
    for reservation in &run.stored.reservations {
        for segment in reservation.segments() {
            let Some(travel) = segment.terms.travel else { continue };
            let journey = |document: &str| (document.to_owned(), reservation.id.clone(), travel);
            right.extend(reservation.live_in(segment).filter_map(Item::document).map(journey));
        }
    }
    for journey in right.symmetric_difference(&run.stored.journeys) {
        let fault = if right.contains(journey) { "lacks" } else { "still has" };
        broken.push(format!("retiming: an itinerary {fault} {journey:?}"));
    }
}

/// A train is found once, on the day on which it now leaves.
pub(super) fn searches(run: &Run, broken: &mut Vec<String>) {
    for (sale, log) in &run.journal.sales {
        let edition = log.last_edition();
        for search in &log.searches {
            let departs_at = edition.stop_time(search.from);
            let arrives_at = edition.stop_time(edition.terms().legs);
            let is_that_day = departs_at.to_string().starts_with(&search.date);
            let right = Vec::from_iter(is_that_day.then_some([departs_at, arrives_at]));

            let times = |journey: &Value| json!([journey["from"]["departs_at"], journey["to"]["arrives_at"]]);
            let found = serde_json::from_value::<Vec<[Timestamp; 2]>>(search.found.iter().map(times).collect());
            if found.ok().as_ref() != Some(&right) {
                broken.push(format!("retiming: {sale} should be {right:?} in {search:?}"));
            }
        }
    }
}
