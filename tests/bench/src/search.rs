//! Searching for connections and stations, in the simulation's calm world, as the timetable grows.

use std::sync::Arc;

use anyhow::ensure;
use berth_domain::{Definition, Timestamp};
use berth_engine::Engine;
use berth_runtime::Function;
use berth_sim::{World, in_virtual_time, sales};
use serde_json::{Value, json};

use crate::{
    demand::succeed,
    metering::{Cost, compare, metered},
    report::{Report, Target},
};

const STOPS: usize = 20;
/// 2030-06-03T05:00:00Z. A day's trains leave over the next 18 hours.
const FIRST_TRAIN: Timestamp = Timestamp::from_millis(1_906_693_200_000);
const SERVICE_SECONDS: usize = 18 * 3600;
/// What is typed on the way to a station's name, and as many suggestions as the storefront shows.
const TYPED: [&str; 8] = ["b", "be", "ber", "berma", "w", "west", "lin+w", "central"];
const SUGGESTIONS: usize = 8;

pub(crate) fn run(report: &mut Report) -> anyhow::Result<()> {
    let few = in_virtual_time(connections(20, 20))?;
    let many = in_virtual_time(connections(20, 200))?;
    compare(
        report,
        "Ten times the trains elsewhere: a search for connections",
        few,
        many,
    );
    report.modelled(
        "20 departures a day: a page of connections, read units",
        few.units,
        Target::None,
    );
    let busy = in_virtual_time(connections(500, 0))?;
    report.modelled(
        "500 departures a day: a page of connections, read units",
        busy.units,
        Target::None,
    );
    report.modelled(
        "500 departures a day: a page of connections, s",
        busy.seconds,
        Target::None,
    );

    let few = in_virtual_time(suggestions(300))?;
    let many = in_virtual_time(suggestions(3000))?;
    compare(report, "Ten times the stations: suggestions", few, many);
    let each = many.units / TYPED.len() as f64;
    report.modelled("3,000 stations: one suggestion, read units", each, Target::None);
    Ok(())
}

/// A world, and the one instance that defines its trains.
struct Timetable {
    world: Arc<World>,
    engine: Engine,
}

impl Timetable {
    async fn new() -> anyhow::Result<Self> {
        let world = World::new(0).await?;
        let engine = world.wiring(Function::Admin).engine();
        Ok(Self { world, engine })
    }

    /// Trains of 64 seats, spread over a day. Stops are ten minutes apart.
    async fn add_line(&self, line: &str, stations: &[String], day: i32, trains: usize) -> anyhow::Result<()> {
        for number in 0..trains {
            let leaves_at = FIRST_TRAIN.plus_seconds(day * 86_400 + (number * SERVICE_SECONDS / trains) as i32);
            let stop = |(index, name): (usize, &String)| json!({"name": name, "station": name, "departs_at": leaves_at.plus_seconds(600 * index as i32)});
            let stops: Vec<Value> = stations.iter().enumerate().map(stop).collect();
            let train = sales::train(1, 64, stops.len() - 1, &json!({"stops": stops}));
            let definition = Definition::parse(train.to_string().as_bytes())?;
            let id = format!("{line}-{day}-{number}").parse()?;
            berth_engine::define::define(&self.engine, &id, definition).await?;
        }
        Ok(())
    }

    /// Each by an instance that remembers nothing, and with at least one result.
    async fn cost_of(&self, lines: &[String]) -> anyhow::Result<Cost> {
        let asking = async {
            for line in lines {
                self.world.recycle();
                let page = succeed(async || self.world.ask("", line, &Value::Null).await).await?;
                ensure!(page["items"][0].is_object(), "{line} found nothing");
            }
            Ok(())
        };
        Ok(metered(&self.world, asking).await?.1)
    }
}

/// From one end of a line to one end of another that crosses it, on a day with another after it. The trains elsewhere
/// run through the same junction.
async fn connections(trains_a_day: usize, elsewhere: usize) -> anyhow::Result<Cost> {
    let timetable = Timetable::new().await?;
    let lines = [
        ("out", 0, trains_a_day),
        ("in", 0, trains_a_day),
        ("in", 1, trains_a_day),
        ("other", 0, elsewhere),
    ];
    for (line, day, trains) in lines {
        let mut stations: Vec<String> = (0..STOPS).map(|stop| format!("{line}{stop}")).collect();
        stations[STOPS / 2] = "Junction".to_owned();
        timetable.add_line(line, &stations, day, trains).await?;
    }
    let search = format!("GET /v1/connections?from=out0&to=in{}&date=2030-06-03", STOPS - 1);
    timetable.cost_of(&[search]).await
}

/// Names are spread evenly over the same syllables, so ten times the stations is ten times the matches.
fn station_name(number: usize) -> String {
    const SYLLABLES: [&str; 15] = [
        "ber", "lin", "ma", "dor", "ka", "sen", "to", "vil", "ha", "no", "pri", "gal", "ru", "fen", "sta",
    ];
    const QUARTERS: [&str; 7] = ["", " Central", "", "", " West", "", " Nord"];
    let syllable = |place: u32| SYLLABLES[number / SYLLABLES.len().pow(place) % SYLLABLES.len()];
    format!(
        "{}{}",
        [0, 1, 2].map(syllable).concat(),
        QUARTERS[number % QUARTERS.len()]
    )
}

/// A third of the lines have eight trains, and the rest one.
async fn suggestions(stations: usize) -> anyhow::Result<Cost> {
    let timetable = Timetable::new().await?;
    let names: Vec<String> = (0..stations).map(station_name).collect();
    for (line, names) in names.chunks(STOPS).enumerate() {
        let trains = if line % 3 == 0 { 8 } else { 1 };
        timetable.add_line(&format!("line{line}"), names, 0, trains).await?;
    }
    let lines = TYPED.map(|query| format!("GET /v1/stations?q={query}&limit={SUGGESTIONS}"));
    timetable.cost_of(&lines).await
}
