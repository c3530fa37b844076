//! Each trip with its calls in order.

use std::collections::{BTreeMap, HashMap};

use gtfs_structures::{PickupDropOffType, RawStopTime, RawTrip, Route};
use serde::de::IgnoredAny;

use super::column::{Column, Form};
use super::source::Source;
use super::stations::{StationKey, Stations};
use super::table::Table;
use crate::{Checked, Error};

const ROUTES: Table = Table::new(
    "routes.txt",
    &[
        Column::required("route_id"),
        Column::optional("route_short_name"),
        Column::fixed("route_type", "2"),
    ],
);
const TRIPS: Table = Table::new(
    "trips.txt",
    &[
        Column::required("trip_id"),
        Column::required("route_id"),
        Column::required("service_id"),
        Column::optional("trip_short_name"),
    ],
);
const ACCESS: Form = Form::OneOf(&["0", "1", "2", "3"]);
const STOP_TIMES: Table = Table::new(
    "stop_times.txt",
    &[
        Column::required("trip_id"),
        Column::required("stop_id"),
        Column::required("stop_sequence").of(Form::Whole),
        Column::optional("arrival_time").of(Form::Time),
        Column::optional("departure_time").of(Form::Time),
        Column::optional("pickup_type").of(ACCESS),
        Column::optional("drop_off_type").of(ACCESS),
        Column::lenient("shape_dist_traveled").of(Form::Number { min: 0.0, max: 1e9 }),
    ],
)
.long();
const FREQUENCIES: Table = Table::new("frequencies.txt", &[Column::required("trip_id")]);

#[derive(PartialEq)]
pub(crate) struct Trip {
    pub(crate) service: String,
    /// The route's short name.
    pub(crate) line: Option<String>,
    /// The train's number.
    pub(crate) number: Option<String>,
    /// A fault here is reported only for the days that the trip runs on.
    pub(crate) calls: Checked<Vec<Call>>,
}

/// A trip's visit to a station.
#[derive(PartialEq)]
pub(crate) struct Call {
    sequence: u32,
    pub(crate) station: StationKey,
    /// Seconds from the start of the service day.
    pub(crate) arrival: Option<u32>,
    pub(crate) departure: Option<u32>,
    pub(crate) board: bool,
    pub(crate) alight: bool,
    /// Infinite if the feed's value is no distance.
    pub(crate) shape_distance: Option<f32>,
}

pub(super) fn read(
    source: &mut Source,
    stations: &Stations,
    warnings: &mut Vec<String>,
) -> Result<BTreeMap<String, Checked<Trip>>, Error> {
    let mut trips = read_without_calls(source)?;
    let mut strays = 0_u64;
    let mut first_stray = None;
    STOP_TIMES.read(source, |id, row: Checked<RawStopTime>| match trips.get_mut(id) {
        Some(Ok(Trip { calls, .. })) => match (calls.as_mut(), row.and_then(|row| Call::new(&row, stations))) {
            (Ok(calls), Ok(call)) => calls.push(call),
            (Ok(_), Err(fault)) => *calls = Err(fault),
            (Err(_), _) => {}
        },
        Some(Err(_)) => {}
        None => {
            strays += 1;
            first_stray.get_or_insert_with(|| id.to_owned());
        }
    })?;
    if let Some(id) = first_stray {
        warnings.push(format!(
            "{strays} rows of stop_times.txt are of trips that trips.txt lacks, such as {id:?}"
        ));
    }
    for trip in trips.values_mut().flatten() {
        if let Ok(Err(fault)) = trip.calls.as_mut().map(put_in_order) {
            trip.calls = Err(fault);
        }
    }
    FREQUENCIES.read_if_present(source, |id, _: Checked<IgnoredAny>| {
        if let Some(Ok(trip)) = trips.get_mut(id) {
            trip.calls = Err("it is run by frequency (frequencies.txt), not as one train a day".to_owned());
        }
    })?;
    Ok(trips)
}

fn read_without_calls(source: &mut Source) -> Result<BTreeMap<String, Checked<Trip>>, Error> {
    let mut lines = HashMap::new();
    ROUTES.read(source, |id, route: Checked<Route>| {
        lines.insert(id.to_owned(), route.ok().and_then(|route| route.short_name));
    })?;
    let mut trips = BTreeMap::new();
    TRIPS.read(source, |id, row: Checked<RawTrip>| {
        let mut trip = row.map(|row| {
            let line = lines.get(&row.route_id);
            Trip {
                service: row.service_id,
                line: line.cloned().flatten(),
                number: row.trip_short_name,
                calls: line
                    .map(|_| Vec::new())
                    .ok_or_else(|| format!("its route {:?} is not in routes.txt", row.route_id)),
            }
        });
        if trips.get(id).is_some_and(|earlier| *earlier != trip) {
            trip = Err("trips.txt has different rows for it".to_owned());
        }
        trips.insert(id.to_owned(), trip);
    })?;
    Ok(trips)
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

impl Call {
    fn new(row: &RawStopTime, stations: &Stations) -> Checked<Self> {
        Ok(Self {
            sequence: row.stop_sequence,
            station: stations.key(&row.stop_id)?,
            arrival: row.arrival_time,
            departure: row.departure_time,
            // A stop that is made on request is still a stop.
            board: row.pickup_type != PickupDropOffType::NotAvailable,
            alight: row.drop_off_type != PickupDropOffType::NotAvailable,
            shape_distance: row.shape_dist_traveled,
        })
    }
}
