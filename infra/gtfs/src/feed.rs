//! A feed in memory, reduced to what selling needs.

mod calendar;
mod routes;
mod row;
mod rows;
mod source;
mod stations;
mod table;
mod translations;
mod trips;

use std::collections::HashMap;
use std::path::Path;

use jiff::{civil::Date, tz::TimeZone};

use self::calendar::Calendar;
pub(crate) use self::routes::Route;
use self::source::Source;
pub(crate) use self::stations::Station;
use self::stations::Stations;
use self::table::Table;
use self::trips::Trips;
pub(crate) use self::trips::{Call, Trip};
use crate::warnings::Warnings;
use crate::{Checked, Error};

const AGENCIES: Table = Table::new("agency.txt", &["agency_timezone"], &[]);
const INFO: Table = Table::new("feed_info.txt", &[], &["feed_start_date", "feed_end_date"]);

/// A GTFS feed.
pub struct Feed {
    /// The zone that all of the feed's times are in.
    pub(crate) zone: TimeZone,
    pub(crate) calendar: Calendar,
    pub(crate) stations: Stations,
    pub(crate) routes: HashMap<String, Route>,
    pub(crate) trips: Trips,
    pub(crate) start_date: Option<Date>,
    pub(crate) end_date: Option<Date>,
    pub(crate) warnings: Warnings,
}

impl Feed {
    /// The most that the files in use may unpack to. Shapes, fares and other files are never opened.
    pub const DEFAULT_MAX_MIB: u32 = 1024;

    /// Reads a zip file or a folder.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::read_within(path, Self::DEFAULT_MAX_MIB)
    }

    /// Reads a zip file or a folder, with another limit than [`Self::DEFAULT_MAX_MIB`].
    pub fn read_within(path: &Path, max_mib: u32) -> Result<Self, Error> {
        let mut source = Source::open(path, max_mib)?;
        let zone = agency_zone(&mut source)?;
        let calendar = Calendar::read(&mut source)?;
        let stations = Stations::read(&mut source, &zone)?;
        let routes = routes::read(&mut source)?;
        let trips = trips::read(&mut source, &stations)?;

        let mut start_date = None;
        let mut end_date = None;
        INFO.read_extra(&mut source, |row| {
            start_date = row.date("feed_start_date")?;
            end_date = row.date("feed_end_date")?;
            Ok(())
        })?;
        Ok(Self {
            zone,
            calendar,
            stations,
            routes,
            trips,
            start_date,
            end_date,
            warnings: source.warnings,
        })
    }

    pub(crate) fn route(&self, trip: &Trip) -> Checked<&Route> {
        let route = self.routes.get(&trip.route);
        route.ok_or_else(|| format!("its route {:?} is not in routes.txt", trip.route))
    }

    /// Whether the day lies within the dates that the feed gives for itself.
    pub(crate) fn covers(&self, day: Date) -> bool {
        self.start_date.is_none_or(|start| start <= day) && self.end_date.is_none_or(|end| day <= end)
    }
}

fn agency_zone(source: &mut Source) -> Result<TimeZone, Error> {
    let mut first: Option<String> = None;
    let mut other = None;
    AGENCIES.read(source, |row| {
        if first.get_or_insert_with(|| row.key().to_owned()) != row.key() {
            other = Some(row.key().to_owned());
        }
    })?;
    let zone = match (first, other) {
        (Some(only), None) => parse_zone(&only),
        (Some(first), Some(other)) => Err(format!(
            "all agencies must share one agency_timezone, but there are {first} and {other}"
        )),
        (None, _) => Err("it names no agency".to_owned()),
    };
    zone.map_err(|detail| AGENCIES.error(detail))
}

fn parse_zone(name: &str) -> Checked<TimeZone> {
    let zone = TimeZone::get(name).ok().filter(|zone| !zone.is_unknown());
    zone.ok_or_else(|| format!("{name:?} is not a time zone such as Europe/Paris"))
}
