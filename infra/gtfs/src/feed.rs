//! A feed in memory, reduced to what selling needs.
//!
//! Rows become the records of `gtfs-structures`, but one at a time and with only the columns in use. Its own reader
//! holds every file at once, unpacks without limit, and gives up on a whole feed for a wrong route colour.

mod calendar;
mod column;
mod source;
mod stations;
mod table;
mod tidy;
mod trips;

use std::collections::BTreeMap;
use std::path::Path;

use chrono::NaiveDate;
use chrono_tz::Tz;
use gtfs_structures::{Agency, FeedInfo};

use self::calendar::{Calendar, naive_date};
use self::column::{Column, Form};
use self::source::Source;
pub(crate) use self::stations::Station;
use self::stations::Stations;
use self::table::Table;
pub(crate) use self::trips::{Call, Trip};
use crate::{Checked, Error};

const AGENCIES: Table = Table::new(
    "agency.txt",
    &[
        Column::required("agency_timezone"),
        Column::unused("agency_name"),
        Column::unused("agency_url"),
    ],
);
const INFO: Table = Table::new(
    "feed_info.txt",
    &[
        Column::optional("feed_start_date").of(Form::Date),
        Column::optional("feed_end_date").of(Form::Date),
        Column::unused("feed_publisher_name"),
        Column::unused("feed_publisher_url"),
        Column::unused("feed_lang"),
    ],
);

/// A GTFS feed.
pub struct Feed {
    /// The zone that all of the feed's times are in.
    pub(crate) zone: Tz,
    pub(crate) calendar: Calendar,
    pub(crate) stations: Stations,
    pub(crate) trips: BTreeMap<String, Checked<Trip>>,
    pub(crate) start_date: Option<NaiveDate>,
    pub(crate) end_date: Option<NaiveDate>,
    pub(crate) warnings: Vec<String>,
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
        let mut warnings = Vec::new();
        let zone = agency_zone(&mut source)?;
        let calendar = Calendar::read(&mut source)?;
        let stations = Stations::read(&mut source, zone)?;
        let trips = trips::read(&mut source, &stations, &mut warnings)?;
        let mut info = None;
        INFO.read_if_present(&mut source, |_, row: Checked<FeedInfo>| info = Some(row))?;
        let info = info
            .and_then(|row| row.map_err(|fault| warnings.push(fault)).ok())
            .unwrap_or_default();
        let [start_date, end_date] = [info.start_date, info.end_date].map(|date| naive_date(date?).ok());
        Ok(Self {
            zone,
            calendar,
            stations,
            trips,
            start_date,
            end_date,
            warnings,
        })
    }
}

fn agency_zone(source: &mut Source) -> Result<Tz, Error> {
    let mut found: Option<Checked<Tz>> = None;
    AGENCIES.read(source, |_, agency: Checked<Agency>| {
        let zone = agency.and_then(|agency| parse_zone(&agency.timezone));
        found = Some(found.take().unwrap_or(zone.clone()).and_then(|first| match zone? {
            zone if zone == first => Ok(first),
            other => Err(format!(
                "all agencies must share one agency_timezone, but there are {first} and {other}"
            )),
        }));
    })?;
    found
        .unwrap_or(Err("it names no agency".to_owned()))
        .map_err(|detail| AGENCIES.error(detail))
}

fn parse_zone(name: &str) -> Checked<Tz> {
    name.parse()
        .map_err(|_| format!("{name:?} is not a time zone such as Europe/Paris"))
}
