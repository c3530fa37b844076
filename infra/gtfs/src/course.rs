//! The way that a trip takes, on any day: where it stops for passengers, when, and how far along.

use crate::distance::{self, Doubt, Unit};
use crate::feed::{Call, Feed, Station, Trip};
use crate::schedule::{self, Dwell};
use crate::{Checked, geography};

const MAX_STOPS: usize = berth_domain::MAX_LEGS as usize + 1;
/// With its passing points.
const MAX_CALLS: usize = 5000;

/// A call with its station.
#[derive(Clone, Copy)]
pub(crate) struct Visit<'a> {
    pub(crate) call: &'a Call,
    pub(crate) station: &'a Station,
}

/// A visit with what has been worked out for it.
pub(crate) struct Halt<'a> {
    pub(crate) call: &'a Call,
    pub(crate) station: &'a Station,
    pub(crate) dwell: Dwell,
    /// From the first stop.
    pub(crate) metres: f64,
}

pub(crate) struct Course<'a> {
    /// Two at least.
    pub(crate) halts: Vec<Halt<'a>>,
    pub(crate) doubt: Option<Doubt>,
}

impl<'a> Course<'a> {
    pub(crate) fn of(feed: &'a Feed, trip: &'a Trip, unit: Option<Unit>) -> Checked<Self> {
        let mut visits = visits(feed, trip)?;
        let stops = visits.iter().filter(|visit| visit.call.is_served()).count();
        check_count(stops)?;

        // A passing point makes the straight lines truer, unless it is in the wrong place.
        let mut misplaced = geography::misplaced(&visits).into_iter();
        visits.retain(|visit| misplaced.next().flatten().is_none() || visit.call.is_served());

        let starts_the_trip = trip.calls.iter().flatten().next() == Some(visits[0].call);
        let (metres, doubt) = distance::measure(&visits, unit, starts_the_trip)?;
        let mut halts = halts(&visits, &metres)?;
        halts.retain(|halt| halt.call.is_served());
        Ok(Self { halts, doubt })
    }
}

/// From where passengers first board to where they last alight, so without the runs from and to a depot. The
/// passing points between are among them.
pub(crate) fn visits<'a>(feed: &'a Feed, trip: &'a Trip) -> Checked<Vec<Visit<'a>>> {
    let calls = trip.calls.as_deref().map_err(String::clone)?;
    if calls.len() > MAX_CALLS {
        return Err(format!("it has more than {MAX_CALLS} rows in stop_times.txt"));
    }
    let calls: Vec<&Call> = calls.iter().filter(|call| !call.on_demand).collect();
    check_count(calls.len().min(MAX_STOPS))?;
    let first = calls.iter().position(|call| call.board);
    let last = calls.iter().rposition(|call| call.alight);
    let (first, last) = first
        .zip(last)
        .filter(|(first, last)| first < last)
        .ok_or("its stops allow no journey: none boards before one alights")?;

    let mut visits = Vec::new();
    for call in &calls[first..=last] {
        match feed.stations.get(call.station) {
            Ok(station) => visits.push(Visit { call, station }),
            Err(fault) if call.is_served() => return Err(fault),
            Err(_) => {}
        }
    }
    Ok(visits)
}

pub(crate) fn halts<'a>(visits: &[Visit<'a>], metres: &[f64]) -> Checked<Vec<Halt<'a>>> {
    let dwells = schedule::dwells(visits, metres)?;
    let halts = visits.iter().zip(dwells).zip(metres);
    let halts = halts.map(|((&Visit { call, station }, dwell), &metres)| Halt {
        call,
        station,
        dwell,
        metres,
    });
    Ok(halts.collect())
}

pub(crate) fn check_count(stops: usize) -> Checked<()> {
    if (2..=MAX_STOPS).contains(&stops) {
        Ok(())
    } else {
        Err(format!("a sale needs 2 to {MAX_STOPS} stops, and it has {stops}"))
    }
}
