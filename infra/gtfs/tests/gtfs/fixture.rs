//! A line of three stations with one daily train, and ways to change it.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use berth_gtfs::{Days, Error, Existing, Feed, Sale, Template};
use serde_json::{Value, json};
use zip::write::{SimpleFileOptions, ZipWriter};

/// A Monday.
pub(crate) const DAY: &str = "2030-06-03";
pub(crate) const STOPS: &str = "stop_id,stop_name,stop_code,stop_lat,stop_lon,stop_timezone,parent_station";
const STOP_TIMES: &str =
    "trip_id,stop_sequence,stop_id,arrival_time,departure_time,pickup_type,drop_off_type,shape_dist_traveled";
const WEEKS: &str = "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date";

/// A trip, its day, and its sale or the reason that it has none.
pub(crate) type Planned = (String, String, Result<Sale, String>);

#[derive(Clone)]
pub(crate) struct Fixture {
    pub(crate) files: BTreeMap<&'static str, String>,
    pub(crate) template: Value,
}

impl Fixture {
    /// The stations lie on one meridian, where a degree is 111.195 km: A to B is one, B to C two.
    pub(crate) fn new() -> Self {
        let template = json!({
            "currency": "EUR",
            "opens_at": "2020-01-01T09:00:00+01:00",
            "classes": [{"id": "second", "carriages": [{"name": "1", "seats": 8}], "fare_per_km": 10}],
        });
        Self {
            files: BTreeMap::new(),
            template,
        }
        .zone("Europe/Paris")
        .file(
            "routes.txt",
            &["route_id,route_short_name,route_color", "r,Coast,not a colour"],
        )
        .file(
            "stops.txt",
            &[
                STOPS,
                "a,Alder,ALD,45,5,,",
                "b,\"Birch, \"\"Old\"\"\",BIR,46,5,,",
                "c,Cèdre,CED,48,5,,",
            ],
        )
        .file(
            "trips.txt",
            &["trip_id,route_id,service_id,trip_short_name", "t1,r,daily,101"],
        )
        .weeks(&["daily,1,1,1,1,1,1,1,20300101,20301231"])
        .calls(&[
            "t1,1,a,8:00:00,8:00:00",
            "t1,2,b,09:00:00,09:05:00",
            "t1,10,c,11:00:00,11:00:00",
        ])
    }

    pub(crate) fn file(mut self, name: &'static str, lines: &[&str]) -> Self {
        self.files.remove(name);
        self.append(name, lines)
    }

    pub(crate) fn append(mut self, name: &'static str, lines: &[&str]) -> Self {
        self.files
            .entry(name)
            .or_default()
            .extend(lines.iter().map(|line| format!("{line}\n")));
        self
    }

    pub(crate) fn without(mut self, name: &str) -> Self {
        self.files.remove(name);
        self
    }

    pub(crate) fn zone(self, zone: &str) -> Self {
        self.file("agency.txt", &["agency_name,agency_timezone", &format!("Rail,{zone}")])
    }

    pub(crate) fn weeks(self, rows: &[&str]) -> Self {
        self.file("calendar.txt", &[WEEKS]).append("calendar.txt", rows)
    }

    pub(crate) fn calls(self, rows: &[&str]) -> Self {
        self.file("stop_times.txt", &[STOP_TIMES]).more_calls(rows)
    }

    /// Each row is filled up with blank cells.
    pub(crate) fn more_calls(self, rows: &[&str]) -> Self {
        let commas = |row: &str| row.matches(',').count();
        rows.iter().fold(self, |fixture, row| {
            let blanks = ",".repeat(commas(STOP_TIMES).saturating_sub(commas(row)));
            fixture.append("stop_times.txt", &[&format!("{row}{blanks}")])
        })
    }

    /// Replaces the trips with these, each from Alder to Cèdre in three hours, setting out at this hour.
    pub(crate) fn trains(self, trains: &[(&str, u32)]) -> Self {
        let empty = self.file("trips.txt", &["trip_id,route_id,service_id"]).calls(&[]);
        trains.iter().fold(empty, |fixture, (id, hour)| {
            let calls = [
                format!("{id},1,a,,{hour}:00:00"),
                format!("{id},2,c,{}:00:00", hour + 3),
            ];
            fixture
                .append("trips.txt", &[&format!("{id},r,daily")])
                .more_calls(&[&calls[0], &calls[1]])
        })
    }

    /// Replaces text in a file, which must have it.
    #[track_caller]
    pub(crate) fn edit(mut self, name: &str, old: &str, new: &str) -> Self {
        let text = self.files.get_mut(name).unwrap();
        assert!(text.contains(old), "{name} has no {old:?}");
        *text = text.replace(old, new);
        self
    }

    /// Sets a field of the template.
    pub(crate) fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.template[field] = value.into();
        self
    }

    pub(crate) fn write(&self, folder: &Path) {
        fs::create_dir_all(folder).unwrap();
        self.files
            .iter()
            .for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    }

    /// A zip file with a copy of the feed in each of the folders.
    pub(crate) fn zipped(&self, folders: &[&str]) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (folder, (name, text)) in folders
            .iter()
            .flat_map(|folder| self.files.iter().map(move |file| (folder, file)))
        {
            zip.start_file(format!("{folder}{name}"), SimpleFileOptions::default())
                .unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    pub(crate) fn read(&self) -> Result<Feed, Error> {
        let folder = tempfile::tempdir().unwrap();
        self.write(folder.path());
        Feed::read(folder.path())
    }

    pub(crate) fn template(&self) -> Result<Template, berth_domain::Invalid> {
        Template::parse(self.template.to_string().as_bytes())
    }

    pub(crate) fn plan_of(&self, feed: &Feed, days: Days) -> Vec<Planned> {
        let template = self.template().unwrap();
        let plan = feed.plan(&template, days, &[]).unwrap();
        let mut runs: Vec<Planned> = Vec::new();
        for date in days.iter() {
            let day = plan.day(date, Vec::new());
            let next = plan.day(date.tomorrow().unwrap(), Vec::new());
            let next = day.needs_the_next().then_some(&next);
            runs.extend(
                day.runs(next)
                    .map(|run| (run.trip.to_owned(), date.to_string(), run.sale)),
            );
        }
        assert_eq!(runs.len(), plan.count());
        runs
    }

    pub(crate) fn plan(&self, first: &str, last: &str) -> Vec<Planned> {
        self.plan_of(&self.read().unwrap(), days(first, last))
    }

    pub(crate) fn warnings(&self, first: &str, last: &str) -> Vec<String> {
        self.read()
            .unwrap()
            .plan(&self.template().unwrap(), days(first, last), &[])
            .unwrap()
            .warnings()
    }

    /// The definition of the only sale of that day.
    pub(crate) fn sale(&self, day: &str) -> Value {
        let [(_, _, sale)] = self.plan(day, day).try_into().unwrap();
        json!(sale.unwrap().definition)
    }

    /// Why the only trip of [`DAY`] is skipped.
    pub(crate) fn fault(&self) -> String {
        let [(_, _, sale)] = self.plan(DAY, DAY).try_into().unwrap();
        sale.unwrap_err()
    }

    /// The one warning about [`DAY`].
    #[track_caller]
    pub(crate) fn warning(&self) -> String {
        let [warning] = self.warnings(DAY, DAY).try_into().unwrap();
        warning
    }

    /// The sales of a day, given these rows of the server's list, and the ids of those whose trip has gone.
    pub(crate) fn against(&self, day: &str, rows: &[Value], only: &[&str]) -> (Vec<Sale>, Vec<String>) {
        let feed = self.read().unwrap();
        let template = self.template().unwrap();
        let only: Vec<String> = only.iter().map(|id| id.to_string()).collect();
        let plan = feed.plan(&template, days(day, day), &only).unwrap();
        let day = plan.day(day.parse().unwrap(), rows.iter().map(existing).collect());
        let sales = day.runs(None).filter_map(|run| run.sale.ok()).collect();
        (sales, day.missing().into_iter().map(str::to_owned).collect())
    }

    /// What the server lists once [`DAY`] has been imported.
    pub(crate) fn imported(&self) -> Vec<Value> {
        let (sales, _) = self.against(DAY, &[], &[]);
        let row = |sale: &Sale| json!({"sale": sale.id, "cancelled": false, "last_import": sale.record, "first": sale.definition});
        sales.iter().map(row).collect()
    }
}

pub(crate) fn existing(row: &Value) -> Existing {
    serde_json::from_value(row.clone()).unwrap()
}

pub(crate) fn leg_fares(fixture: &Fixture) -> Value {
    fixture.sale(DAY)["classes"][0]["leg_fares"].take()
}

pub(crate) fn days(first: &str, last: &str) -> Days {
    Days::new(first.parse().unwrap(), last.parse().unwrap()).unwrap()
}

/// One field of each stop.
pub(crate) fn along(sale: &Value, field: &str) -> Value {
    sale["stops"]
        .as_array()
        .unwrap()
        .iter()
        .map(|stop| stop[field].clone())
        .collect()
}

#[track_caller]
pub(crate) fn assert_refused<T>(result: Result<T, impl ToString>, cause: &str) {
    let message = result
        .err()
        .unwrap_or_else(|| panic!("accepted in spite of {cause:?}"))
        .to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}
