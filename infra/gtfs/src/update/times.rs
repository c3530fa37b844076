//! The times of a train that both the feed and the operator may have moved.
//!
//! A time that the feed has not changed stays as the operator has it. One that it has changed is taken as published,
//! since a railway's feed often catches up with a delay that was entered by hand, and adding the two would send
//! passengers to a train that has left. The operator's delay goes on top only of a correction, or where the train
//! would otherwise arrive before it has left.

use berth_domain::{LocalTime, sale::Stop};

use crate::Checked;
use crate::moment::Moment;

/// One arrival or departure: as last imported, as planned, and as the sale has it.
type Versions = [Option<LocalTime>; 3];

/// Gives the stops their times, and says whether one of the operator's was replaced.
pub(super) fn merge(stops: &mut [Stop], timetables: [&[Stop]; 3], is_correction: bool) -> Checked<bool> {
    let mut overrides = set(stops, timetables, is_correction)?;
    let served = stops.iter().filter(|stop| is_served(stop));
    if !served.flat_map(times).map(LocalTime::instant).is_sorted() {
        overrides = set(stops, timetables, true)?;
    }
    keep_unserved_in_order(stops);
    Ok(overrides)
}

fn set(stops: &mut [Stop], timetables: [&[Stop]; 3], keeps_delays: bool) -> Checked<bool> {
    let mut overrides = false;
    for (index, stop) in stops.iter_mut().enumerate() {
        let arrivals = timetables.map(|stops| stops.get(index)?.arrives_at);
        let departures = timetables.map(|stops| stops.get(index)?.departs_at);
        for (time, versions) in [(&mut stop.arrives_at, arrivals), (&mut stop.departs_at, departures)] {
            let (merged, replaced) = one(versions, keeps_delays)?;
            *time = merged;
            overrides |= replaced;
        }
    }
    Ok(overrides)
}

fn one([last, planned, current]: Versions, keeps_delay: bool) -> Checked<(Option<LocalTime>, bool)> {
    if planned == last || planned == current {
        return Ok((current, false));
    }
    if let [Some(last), Some(planned), Some(current)] = [last, planned, current].map(|time| time.map(Moment::of)) {
        let has_only_a_new_offset = planned.instant == last.instant || planned.clock() == last.clock();
        if keeps_delay || has_only_a_new_offset {
            let delayed = planned.plus_seconds(current.seconds_since(last));
            return Ok((Some(delayed.local_time()?), false));
        }
    }
    Ok((planned, current != last))
}

/// A stop that is not served keeps its times for the tickets that name it, as far as the stops around it allow.
pub(super) fn keep_unserved_in_order(stops: &mut [Stop]) {
    let mut earliest: Option<LocalTime> = None;
    for index in 0..stops.len() {
        let later = stops[index..].iter().filter(|stop| is_served(stop));
        let latest = later.flat_map(times).next();
        let stop = &mut stops[index];
        let may_move = !is_served(stop);
        for time in [&mut stop.arrives_at, &mut stop.departs_at].into_iter().flatten() {
            let too_early = earliest.filter(|earliest| time.instant() < earliest.instant());
            let too_late = latest.filter(|latest| time.instant() > latest.instant());
            if let Some(bound) = too_early.or(too_late).filter(|_| may_move) {
                *time = on_the_same_clock(bound, *time);
            }
            earliest = Some(*time);
        }
    }
}

fn on_the_same_clock(time: LocalTime, other: LocalTime) -> LocalTime {
    let moment = Moment {
        offset: Moment::of(other).offset,
        ..Moment::of(time)
    };
    moment.local_time().unwrap_or(time)
}

fn is_served(stop: &Stop) -> bool {
    stop.board || stop.alight
}

fn times(stop: &Stop) -> impl Iterator<Item = LocalTime> {
    stop.arrives_at.into_iter().chain(stop.departs_at)
}
