//! The station behind each `stop_id`. Passengers know the station, not its platforms.

use std::collections::HashMap;

use jiff::tz::TimeZone;

use super::parse_zone;
use super::row::Row;
use super::source::Source;
use super::table::Table;
use super::translations::Translations;
use crate::{Checked, Error};

const STOPS: Table = Table::new(
    "stops.txt",
    &["stop_id"],
    &[
        "stop_name",
        "stop_code",
        "stop_lat",
        "stop_lon",
        "stop_timezone",
        "parent_station",
    ],
);
/// A boarding area, its platform and their station.
const MAX_DEPTH: usize = 3;

pub(crate) struct Station {
    /// The `stop_id` of the station itself, whichever platform a train uses.
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) code: Option<String>,
    pub(crate) aliases: Vec<String>,
    pub(crate) zone: TimeZone,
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

/// A row of the file.
#[derive(PartialEq)]
struct Place {
    id: String,
    name: Option<String>,
    code: Option<String>,
    zone: Option<String>,
    position: Option<(f64, f64)>,
    parent: Option<String>,
}

type Places = HashMap<String, Checked<Place>>;

impl Stations {
    pub(super) fn read(source: &mut Source, agency_zone: &TimeZone) -> Result<Self, Error> {
        let mut places = Places::new();
        STOPS.read(source, |row| {
            let id = row.key();
            let mut place = Place::new(row);
            if places.get(id).is_some_and(|earlier| *earlier != place) {
                place = Err(format!("stops.txt has different rows for its stop {id:?}"));
            }
            places.insert(id.to_owned(), place);
        })?;
        let translations = Translations::read(source)?;

        let stations = places.keys().map(|id| station(id, &places, &translations, agency_zone));
        Ok(Self {
            stations: stations.collect(),
            keys: places.into_keys().zip((0..).map(StationKey)).collect(),
        })
    }

    pub(super) fn key(&self, id: &str) -> Checked<StationKey> {
        let key = self.keys.get(id).copied();
        key.ok_or_else(|| format!("its stop {id:?} is not in stops.txt"))
    }

    pub(crate) fn get(&self, key: StationKey) -> Checked<&Station> {
        self.stations[key.0].as_ref().map_err(String::clone)
    }
}

impl Place {
    fn new(row: &Row) -> Checked<Self> {
        let latitude = row.number("stop_lat", -90.0..=90.0)?;
        let longitude = row.number("stop_lon", -180.0..=180.0)?;
        Ok(Self {
            id: row.key().to_owned(),
            name: row.owned("stop_name"),
            code: row.owned("stop_code"),
            zone: row.owned("stop_timezone"),
            position: latitude.zip(longitude),
            parent: row.owned("parent_station"),
        })
    }
}

fn station(id: &str, places: &Places, translations: &Translations, agency_zone: &TimeZone) -> Checked<Station> {
    let lineage = outermost_first(id, places)?;
    let lacks = |columns: &str| format!("its stop {id:?} has no {columns}");
    let position = lineage.iter().find_map(|place| place.position);
    let (latitude, longitude) = position.ok_or_else(|| lacks("stop_lat and stop_lon"))?;
    let name = lineage.iter().find_map(|place| place.name.clone());
    let name = name.ok_or_else(|| lacks("stop_name"))?;

    // A platform's own code and zone never count, even where its station has none.
    let Place { id, code, zone, .. } = lineage[0];
    Ok(Station {
        id: id.clone(),
        code: code.clone(),
        aliases: translations.aliases(id, &name),
        name,
        zone: zone.as_deref().map_or_else(|| Ok(agency_zone.clone()), parse_zone)?,
        latitude,
        longitude,
    })
}

fn outermost_first<'a>(id: &str, places: &'a Places) -> Checked<Vec<&'a Place>> {
    let mut lineage = Vec::new();
    let mut next = Some(id);
    while let Some(current) = next {
        if lineage.len() == MAX_DEPTH {
            return Err(format!(
                "the parent_station of its stop {id:?} never leads to a station"
            ));
        }
        let place = places.get(current);
        let place = place.ok_or_else(|| format!("the parent_station {current:?} is not in stops.txt"))?;
        let place = place.as_ref().map_err(String::clone)?;
        lineage.insert(0, place);
        next = place.parent.as_deref();
    }
    Ok(lineage)
}
