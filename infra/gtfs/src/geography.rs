//! Straight lines between stations, and the stations that cannot be where the feed puts them.

use crate::course::Visit;
use crate::feed::{Call, Station};

const EARTH_RADIUS_METRES: f64 = 6_371_008.8;
/// No train in service averages more between two stops.
const MAX_KM_AN_HOUR: f64 = 400.0;
/// Timetables round to the minute, so a leg may take this much longer than they say.
const ROUNDING_SECONDS: f64 = 60.0;
/// Within this of 0,0 there is only sea.
const NULL_ISLAND_DEGREES: f64 = 0.1;
/// A stop nearer than this to a neighbour is never called far off.
const NEAR_METRES: f64 = 20_000.0;
/// A train may well run up a branch and back, but not one this long.
const LONGEST_BRANCH_METRES: f64 = 300_000.0;

/// The haversine formula.
pub(crate) fn metres_between(a: &Station, b: &Station) -> f64 {
    let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
    let narrowing = a.latitude.to_radians().cos() * b.latitude.to_radians().cos();
    let angle = haversine(b.latitude - a.latitude) + narrowing * haversine(b.longitude - a.longitude);
    2.0 * EARTH_RADIUS_METRES * angle.sqrt().min(1.0).asin()
}

pub(crate) fn is_too_fast(metres: f64, seconds: u32) -> bool {
    metres / (f64::from(seconds) + ROUNDING_SECONDS) * 3.6 > MAX_KM_AN_HOUR
}

/// For each visit, what is wrong with its station's position, if anything.
pub(crate) fn misplaced(visits: &[Visit]) -> Vec<Option<&'static str>> {
    let at_zero = |visit: &Visit| visit.station.latitude.hypot(visit.station.longitude) < NULL_ISLAND_DEGREES;
    let placed: Vec<Visit> = visits.iter().copied().filter(|visit| !at_zero(visit)).collect();
    let mut far_off = (0..placed.len()).map(|index| is_far_off(&placed, index));
    let verdict = |visit| {
        if at_zero(visit) {
            Some("at 0,0")
        } else {
            far_off.next()?.then_some("far off its route")
        }
    };
    visits.iter().map(verdict).collect()
}

fn is_far_off(visits: &[Visit], index: usize) -> bool {
    match index {
        _ if visits.len() < 3 => false,
        0 => is_stray_end(visits, 0),
        _ if index == visits.len() - 1 => is_stray_end(visits, index - 1),
        _ => is_detour(visits, index),
    }
}

/// Whether the way through a stop is many times the way past it, and too long for the timetable or for any branch.
fn is_detour(visits: &[Visit], index: usize) -> bool {
    let [before, here, after] = [index - 1, index, index + 1].map(|place| visits[place].station);
    let there = metres_between(before, here);
    let back = metres_between(here, after);
    let past = metres_between(before, after);
    if there.min(back) < NEAR_METRES || there + back < 3.0 * past {
        return false;
    }

    let seconds = seconds_around(visits, index - 1, index + 1);
    let leaves_no_time = seconds.is_some_and(|time| is_too_fast(there + back, time) && !is_too_fast(past, time));
    let is_a_return_trip = before.id == after.id;
    leaves_no_time || (there.min(back) > LONGEST_BRANCH_METRES && there + back > 5.0 * past && !is_a_return_trip)
}

/// Whether the first or last leg, which starts at this index, dwarfs the rest of the route and cannot be run in time.
fn is_stray_end(visits: &[Visit], leg: usize) -> bool {
    let length = |pair: &[Visit]| metres_between(pair[0].station, pair[1].station);
    let end = length(&visits[leg..]);
    let rest = visits.windows(2).map(length).sum::<f64>() - end;
    let too_fast = seconds_around(visits, leg, leg + 1).is_some_and(|seconds| is_too_fast(end, seconds));
    too_fast && end > LONGEST_BRANCH_METRES && end > 5.0 * rest
}

/// The most time that the train can have between two visits.
fn seconds_around(visits: &[Visit], from: usize, to: usize) -> Option<u32> {
    let left = visits[..=from]
        .iter()
        .rev()
        .map(|visit| visit.call)
        .find_map(Call::left)?;
    let reached = visits[to..].iter().map(|visit| visit.call).find_map(Call::reached)?;
    reached.checked_sub(left)
}
