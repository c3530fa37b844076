//! Searching for connections and stations, in the simulation's calm world, as the timetable grows.

use anyhow::ensure;
use berth_sim::{World, in_virtual_time};
use serde_json::Value;

use crate::{
    demand::succeed,
    metering::{Cost, compare, metered},
    report::{Report, Target},
    timetable::{Timetable, station_name},
};

const STOPS: usize = 20;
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

/// Each by an instance that remembers nothing, and with at least one result.
async fn cost_of(world: &World, lines: &[String]) -> anyhow::Result<Cost> {
    let asking = async {
        for line in lines {
            world.recycle();
            let page = succeed(async || world.ask("", line, &Value::Null).await).await?;
            ensure!(page["items"][0].is_object(), "{line} found nothing");
        }
        Ok(())
    };
    Ok(metered(world, asking).await?.1)
}

/// From one end of a line to one end of another that crosses it, on a day with another after it. The trains elsewhere
/// run through the same junction.
async fn connections(trains_a_day: usize, elsewhere: usize) -> anyhow::Result<Cost> {
    let timetable = Timetable::new(1).await?;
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
    cost_of(&timetable.world, &[search]).await
}

/// A third of the lines have eight trains, and the rest one.
async fn suggestions(stations: usize) -> anyhow::Result<Cost> {
    let timetable = Timetable::new(1).await?;
    let names: Vec<String> = (0..stations).map(station_name).collect();
    for (line, names) in names.chunks(STOPS).enumerate() {
        let trains = if line % 3 == 0 { 8 } else { 1 };
        timetable.add_line(&format!("line{line}"), names, 0, trains).await?;
    }
    let lines = TYPED.map(|query| format!("GET /v1/stations?q={query}&limit={SUGGESTIONS}"));
    cost_of(&timetable.world, &lines).await
}
