//! The station behind each `stop_id`. Passengers know the station, not its platforms.

use std::collections::HashMap;

use chrono_tz::Tz;
use gtfs_structures::Stop;

use super::column::{Column, Form};
use super::parse_zone;
use super::source::Source;
use super::table::Table;
use crate::{Checked, Error};

const STOPS: Table = Table::new(
    "stops.txt",
    &[
        Column::required("stop_id"),
        Column::optional("stop_name"),
        Column::optional("stop_code"),
        Column::optional("stop_lat").of(Form::Number { min: -90.0, max: 90.0 }),
        Column::optional("stop_lon").of(Form::Number {
            min: -180.0,
            max: 180.0,
        }),
        Column::optional("stop_timezone"),
        Column::optional("parent_station"),
    ],
);
/// A boarding area, its platform and their station.
const MAX_DEPTH: usize = 3;

pub(crate) struct Station {
    pub(crate) name: String,
    pub(crate) code: Option<String>,
    pub(crate) zone: Tz,
    pub(crate) latitude: f64,
    pub(crate) longitude: f64,
}

/// Stands for a `stop_id`, so that a stop time holds no text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct StationKey(usize);

pub(crate) struct Stations {
    keys: HashMap<String, StationKey>,
    stations: Vec<Checked<Station>>,
}

#[derive(PartialEq)]
struct Place {
    name: Option<String>,
    code: Option<String>,
    zone: Option<String>,
    position: Option<(f64, f64)>,
    parent: Option<String>,
}

impl Stations {
    pub(super) fn read(source: &mut Source, agency_zone: Tz) -> Result<Self, Error> {
        let mut places: HashMap<String, Checked<Place>> = HashMap::new();
        STOPS.read(source, |id, stop: Checked<Stop>| {
            let mut place = stop.map(|stop| Place {
                name: stop.name,
                code: stop.code,
                zone: stop.timezone,
                position: stop.latitude.zip(stop.longitude),
                parent: stop.parent_station,
            });
            if places.get(id).is_some_and(|earlier| *earlier != place) {
                place = Err(format!("stops.txt has different rows for its stop {id:?}"));
            }
            places.insert(id.to_owned(), place);
        })?;
        let stations = places.keys().map(|id| station(id, &places, agency_zone)).collect();
        let keys = places.keys().cloned().zip((0..).map(StationKey)).collect();
        Ok(Self { keys, stations })
    }

    pub(super) fn key(&self, id: &str) -> Checked<StationKey> {
        self.keys
            .get(id)
            .copied()
            .ok_or_else(|| format!("its stop {id:?} is not in stops.txt"))
    }

    pub(crate) fn get(&self, key: StationKey) -> Checked<&Station> {
        self.stations[key.0].as_ref().map_err(String::clone)
    }
}

fn station(id: &str, places: &HashMap<String, Checked<Place>>, agency_zone: Tz) -> Checked<Station> {
    let mut outermost_first: Vec<&Place> = Vec::new();
    let mut next = Some(id);
    while let Some(current) = next {
        if outermost_first.len() == MAX_DEPTH {
            return Err(format!(
                "the parent_station of its stop {id:?} never leads to a station"
            ));
        }
        let place = places
            .get(current)
            .ok_or_else(|| format!("the parent_station {current:?} is not in stops.txt"))?;
        let place = place.as_ref().map_err(String::clone)?;
        outermost_first.insert(0, place);
        next = place.parent.as_deref();
    }
    let lacks = |columns: &str| format!("its stop {id:?} has no {columns}");
    let places = || outermost_first.iter();
    let (latitude, longitude) = places()
        .find_map(|p| p.position)
        .ok_or_else(|| lacks("stop_lat and stop_lon"))?;
    Ok(Station {
        name: places()
            .find_map(|place| place.name.clone())
            .ok_or_else(|| lacks("stop_name"))?,
        code: places().find_map(|place| place.code.clone()),
        // A platform's own zone never counts, even where its station has none.
        zone: outermost_first[0].zone.as_deref().map_or(Ok(agency_zone), parse_zone)?,
        latitude,
        longitude,
    })
}
