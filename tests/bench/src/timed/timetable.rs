//! Reading a generated national feed, and planning one day of it.

use std::{fs, path::Path, process::Command, time::Instant};

use anyhow::{anyhow, ensure};
use berth_gtfs::{Days, Feed, Template};
use serde_json::json;

use crate::report::{Report, Target};

const TRIPS: usize = 10_000;
const CALLS_A_TRIP: usize = 20;
pub(super) const DAY: &str = "2030-06-03";
pub(super) const TEMPLATE: &str = "template.json";

/// Writes a feed, with three stations for every ten trips, and its template.
pub(super) fn generate(folder: &Path, trips: usize) -> std::io::Result<()> {
    let stations = CALLS_A_TRIP.max(trips * 3 / 10);
    let class =
        json!({"id": "second", "carriages": [{"name": "1", "seats": 80, "layout": "AB_CD"}], "fare_per_km": 12});
    let template = json!({"kind": "train", "currency": "EUR", "opens_at": "2030-01-01T00:00:00Z", "classes": [class]});
    fs::write(folder.join(TEMPLATE), template.to_string())?;

    let write = |name: &str, header: &str, rows: String| fs::write(folder.join(name), format!("{header}\n{rows}"));
    let stop = |n: usize| {
        // The stations lie along rows that run east and west in turn, so that each is near the next.
        let row = n / 60;
        let column = if row.is_multiple_of(2) { n % 60 } else { 59 - n % 60 };
        format!(
            "s{n},Station {n},{},{}\n",
            47.0 + row as f64 * 0.15,
            6.0 + column as f64 * 0.15
        )
    };
    let call = |n: usize| {
        let trip = n / CALLS_A_TRIP;
        let place = n % CALLS_A_TRIP;
        let minutes = 300 + trip % 1100 + place * 13;
        let time = format!("{}:{:02}:00", minutes / 60, minutes % 60);
        format!(
            "t{trip},{time},{time},s{},{place}\n",
            trip * 7 % (stations - CALLS_A_TRIP + 1) + place
        )
    };
    write(
        "agency.txt",
        "agency_name,agency_url,agency_timezone",
        "Rail,https://rail.example,Europe/Berlin\n".to_owned(),
    )?;
    write(
        "routes.txt",
        "route_id,route_short_name,route_long_name,route_type",
        "r,IC,Intercity,2\n".to_owned(),
    )?;
    write(
        "calendar_dates.txt",
        "service_id,date,exception_type",
        "day,20300603,1\n".to_owned(),
    )?;
    write(
        "stops.txt",
        "stop_id,stop_name,stop_lat,stop_lon",
        (0..stations).map(stop).collect(),
    )?;
    write(
        "trips.txt",
        "route_id,service_id,trip_id",
        (0..trips).map(|trip| format!("r,day,t{trip}\n")).collect(),
    )?;
    let header = "trip_id,arrival_time,departure_time,stop_id,stop_sequence";
    write("stop_times.txt", header, (0..trips * CALLS_A_TRIP).map(call).collect())
}

/// Runs in a process of its own, and prints its peak memory.
pub(crate) fn plan(folder: &Path) -> anyhow::Result<()> {
    let template = Template::parse(&fs::read(folder.join(TEMPLATE))?)?;
    let feed = Feed::read(folder)?;
    let day = DAY.parse()?;
    let plan = feed.plan(&template, Days::new(day, day)?, &[])?;
    let sales = plan
        .day(day, Vec::new())
        .runs(None)
        .try_fold(0, |sales, run| run.sale.map(|_| sales + 1))
        .map_err(|reason| anyhow!(reason))?;
    ensure!(sales == TRIPS, "{sales} sales were planned");
    println!("{}", super::peak_megabytes("self")?);
    Ok(())
}

pub(crate) fn run(report: &mut Report) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    generate(folder.path(), TRIPS)?;
    let started = Instant::now();
    let output = Command::new(std::env::current_exe()?)
        .arg("--plan-feed")
        .arg(folder.path())
        .output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let seconds = started.elapsed().as_secs_f64();
    let megabytes = String::from_utf8(output.stdout)?.trim().parse()?;
    report.measured(
        "Feed of 10,000 trips and 200,000 stop times: one day planned, s",
        seconds,
        Target::AtMost(10.0),
    );
    report.measured(
        "Feed of 10,000 trips and 200,000 stop times: peak memory, MB",
        megabytes,
        Target::AtMost(500.0),
    );
    Ok(())
}
