//! What a train is known by when its `trip_id` has changed: its stations and its times.
//!
//! Marks are kept in sales' records, so the scheme must not change.

use berth_domain::sale::Stop;
use serde::{Deserialize, Serialize};

use crate::course::Visit;
use crate::digest;
use crate::moment::Moment;

/// Two trains of one day that share any of these are the same train.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Marks {
    /// The stations' ids with every time as the feed writes it. It outlasts a new name and new time-zone rules.
    by_ids: Option<String>,
    /// The stations' names with the instants of setting out and arriving. It outlasts new ids for the stations.
    by_instants: Option<String>,
    /// The same with the time on the clock, which is what stays when the agency's zone gets new rules.
    by_clocks: Option<String>,
}

impl Marks {
    /// The surest first.
    pub(crate) const KINDS: [fn(&Self) -> Option<&str>; 3] = [
        |marks| marks.by_ids.as_deref(),
        |marks| marks.by_instants.as_deref(),
        |marks| marks.by_clocks.as_deref(),
    ];

    /// Of a trip whose service day starts at this moment.
    pub(crate) fn of_trip(visits: &[Visit], start: Moment) -> Self {
        let local = |visit: &Visit, seconds: u32| start.plus_seconds(seconds.into()).shown_in(&visit.station.zone);
        let leaves = visits.first().and_then(|visit| Some(local(visit, visit.call.left()?)));
        let arrives = visits
            .last()
            .and_then(|visit| Some(local(visit, visit.call.reached()?)));
        let stops = visits.iter().filter(|visit| visit.call.is_served());
        Self {
            by_ids: Some(timetable(visits)),
            ..Self::by_names(stops.map(|visit| &visit.station.name), leaves.zip(arrives))
        }
    }

    /// Of a sale that has no record.
    pub(crate) fn of_sale(stops: &[Stop]) -> Self {
        let first = stops.iter().position(|stop| stop.board).unwrap_or(0);
        let last = stops.iter().rposition(|stop| stop.alight).unwrap_or(0);
        let stops = stops.get(first..=last).unwrap_or_default();
        let leaves = stops.first().and_then(|stop| stop.departs_at).map(Moment::of);
        let arrives = stops.last().and_then(|stop| stop.arrives_at).map(Moment::of);
        let served = stops.iter().filter(|stop| stop.board || stop.alight);
        Self::by_names(served.map(|stop| &stop.name), leaves.zip(arrives))
    }

    fn by_names<'a>(names: impl Iterator<Item = &'a String>, ends: Option<(Moment, Moment)>) -> Self {
        let Some(ends) = ends.map(<[Moment; 2]>::from) else {
            return Self::default();
        };
        let names: Vec<&String> = names.collect();
        Self {
            by_ids: None,
            by_instants: Some(digest::of(&(&names, ends.map(|end| end.instant.as_second())))),
            by_clocks: Some(digest::of(&(&names, ends.map(|end| end.clock().to_string())))),
        }
    }

    pub(crate) fn agree_with(&self, other: &Self) -> bool {
        let agree = |kind: &fn(&Self) -> Option<&str>| kind(self).is_some() && kind(self) == kind(other);
        Self::KINDS.iter().any(agree)
    }
}

/// The same for two trips that stop at the same stations at the same times.
pub(crate) fn timetable(visits: &[Visit]) -> String {
    let stops = visits.iter().enumerate().filter(|(_, visit)| visit.call.is_served());
    let stops = stops.map(|(index, Visit { call, station })| {
        let reached = call.reached().filter(|_| index > 0);
        let left = call.left().filter(|_| index + 1 < visits.len());
        (&station.id, reached, left)
    });
    digest::of(&stops.collect::<Vec<_>>())
}
