//! Each trip with its calls in order.

use std::collections::{BTreeMap, BTreeSet};

use super::row::Row;
use super::source::Source;
use super::stations::{StationKey, Stations};
use super::table::Table;
use crate::warnings::{Kind, Warnings};
use crate::{Checked, Error};

const TRIPS: Table = Table::new(
    "trips.txt",
    &["trip_id", "route_id", "service_id"],
    &["trip_short_name", "trip_headsign"],
);
const STOP_TIMES: Table = Table::new(
    "stop_times.txt",
    &["trip_id", "stop_sequence", "stop_id"],
    &[
        "arrival_time",
        "departure_time",
        "pickup_type",
        "drop_off_type",
        "shape_dist_traveled",
        "location_id",
        "location_group_id",
        "start_pickup_drop_off_window",
        "end_pickup_drop_off_window",
    ],
)
.long();
const FREQUENCIES: Table = Table::new("frequencies.txt", &["trip_id"], &[]);
const TRANSFERS: Table = Table::new("transfers.txt", &[], &["from_trip_id", "to_trip_id", "transfer_type"]).long();

/// The `pickup_type` or `drop_off_type` that bars it. A stop that is made on request is still a stop.
const NOT_AVAILABLE: u8 = 1;
/// The `transfer_type` for which passengers stay on board.
const IN_SEAT: u8 = 4;

pub(crate) type Trips = BTreeMap<String, Checked<Trip>>;

#[derive(PartialEq)]
pub(crate) struct Trip {
    pub(crate) route: String,
    pub(crate) service: String,
    pub(crate) short_name: Option<String>,
    pub(crate) headsign: Option<String>,
    /// The trips that its vehicle runs on as, with its passengers.
    pub(crate) continues_as: BTreeSet<String>,
    /// A fault here is reported only for the days that the trip runs on.
    pub(crate) calls: Checked<Vec<Call>>,
}

/// A row of `stop_times.txt`.
#[derive(PartialEq)]
pub(crate) struct Call {
    sequence: u32,
    pub(crate) station: StationKey,
    /// Seconds from the start of the service day.
    pub(crate) arrival: Option<u32>,
    pub(crate) departure: Option<u32>,
    pub(crate) board: bool,
    pub(crate) alight: bool,
    /// It has a pickup window and no time, so no seat can be sold for it.
    pub(crate) on_demand: bool,
    /// Infinite if the feed's value is no distance, which matters only where it sets fares.
    pub(crate) shape_distance: Option<f32>,
}

pub(super) fn read(source: &mut Source, stations: &Stations) -> Result<Trips, Error> {
    let mut trips = Trips::new();
    TRIPS.read(source, |row| {
        let mut trip = Trip::new(row);
        if trips.get(row.key()).is_some_and(|earlier| *earlier != trip) {
            trip = Err("trips.txt has different rows for it".to_owned());
        }
        trips.insert(row.key().to_owned(), trip);
    })?;
    read_calls(source, stations, &mut trips)?;

    FREQUENCIES.read_if_present(source, |row| {
        if let Some(Ok(trip)) = trips.get_mut(row.key()) {
            trip.calls = Err("it is run by frequency (frequencies.txt), not as one train a day".to_owned());
        }
    })?;
    TRANSFERS.read_extra(source, |row| {
        if row.choice("transfer_type", 0..=5)? == Some(IN_SEAT)
            && let Some(Ok(trip)) = trips.get_mut(row.required("from_trip_id")?)
        {
            trip.continues_as.insert(row.required("to_trip_id")?.to_owned());
        }
        Ok(())
    })?;
    Ok(trips)
}

fn read_calls(source: &mut Source, stations: &Stations, trips: &mut Trips) -> Result<(), Error> {
    let mut warnings = Warnings::default();
    STOP_TIMES.read(source, |row| {
        let example = format_args!("line {} (trip {:?})", row.line, row.key());
        let Some(trip) = trips.get_mut(row.key()) else {
            return warnings.add(Kind::StrayStopTime, example);
        };
        let is_an_area = row.text("location_id").or(row.text("location_group_id")).is_some();
        if is_an_area || has_window(row) {
            warnings.add(Kind::OnDemandRow, example);
        }
        if !is_an_area && let Ok(trip) = trip {
            trip.change_calls(|calls| Call::new(row, stations).map(|call| calls.push(call)));
        }
    })?;
    source.warnings.absorb(warnings);

    for trip in trips.values_mut().flatten() {
        trip.change_calls(put_in_order);
    }
    Ok(())
}

fn has_window(row: &Row) -> bool {
    let start = row.text("start_pickup_drop_off_window");
    start.or(row.text("end_pickup_drop_off_window")).is_some()
}

fn put_in_order(calls: &mut Vec<Call>) -> Checked<()> {
    calls.sort_by_key(|call| call.sequence);
    calls.dedup();
    calls.shrink_to_fit();
    match calls.windows(2).find(|pair| pair[0].sequence == pair[1].sequence) {
        Some(pair) => Err(format!(
            "stop_times.txt has different rows for its stop_sequence {}",
            pair[0].sequence
        )),
        None => Ok(()),
    }
}

impl Trip {
    fn new(row: &Row) -> Checked<Self> {
        Ok(Self {
            route: row.required("route_id")?.to_owned(),
            service: row.required("service_id")?.to_owned(),
            short_name: row.owned("trip_short_name"),
            headsign: row.owned("trip_headsign"),
            continues_as: BTreeSet::new(),
            calls: Ok(Vec::new()),
        })
    }

    /// The first fault stays.
    fn change_calls(&mut self, change: impl FnOnce(&mut Vec<Call>) -> Checked<()>) {
        if let Ok(calls) = &mut self.calls
            && let Err(fault) = change(calls)
        {
            self.calls = Err(fault);
        }
    }
}

impl Call {
    fn new(row: &Row, stations: &Stations) -> Checked<Self> {
        let shape_distance = row.number("shape_dist_traveled", 0.0..=1e9);
        Ok(Self {
            sequence: row.whole("stop_sequence")?.ok_or_else(|| row.lacks("stop_sequence"))?,
            station: stations.key(row.required("stop_id")?)?,
            arrival: row.time("arrival_time")?,
            departure: row.time("departure_time")?,
            board: row.choice("pickup_type", 0..=3)? != Some(NOT_AVAILABLE),
            alight: row.choice("drop_off_type", 0..=3)? != Some(NOT_AVAILABLE),
            on_demand: has_window(row),
            shape_distance: shape_distance.unwrap_or(Some(f32::INFINITY)),
        })
    }

    pub(crate) fn is_served(&self) -> bool {
        self.board || self.alight
    }

    /// One time stands for both.
    pub(crate) fn reached(&self) -> Option<u32> {
        self.arrival.or(self.departure)
    }

    pub(crate) fn left(&self) -> Option<u32> {
        self.departure.or(self.arrival)
    }
}
