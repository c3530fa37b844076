//! Listing one day's trains, in the simulation's calm world, as more days are stored.

use anyhow::ensure;
use berth_domain::Timestamp;
use berth_runtime::Function;
use berth_sim::{OPERATOR, START, World, in_virtual_time, sales};
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::{
    demand::{self, succeed},
    report::{Report, Target::AtMost},
};

const TRAINS_A_DAY: usize = 20;
const DAYS: i32 = 4;
const LISTED_DAY: i32 = 3;

struct Cost {
    read_units: f64,
    seconds: f64,
}

pub(crate) fn run(report: &mut Report) -> anyhow::Result<()> {
    let few = in_virtual_time(list_one_of(DAYS))?;
    let many = in_virtual_time(list_one_of(10 * DAYS))?;
    let mut add = |name, ratio| {
        let name = format!("Ten times the days stored: {name} to list one day's trains, ratio");
        report.modelled(&name, ratio, AtMost(1.3));
    };
    add("units", many.read_units / few.read_units);
    add("time", many.seconds / few.seconds);
    Ok(())
}

fn departure(day: i32) -> Timestamp {
    START.plus_seconds(day * 86_400)
}

/// By an instance that remembers no sale.
async fn list_one_of(days: i32) -> anyhow::Result<Cost> {
    let world = World::new(0).await?;
    let wiring = world.wiring(Function::Admin);
    for day in 1..=days {
        let stops = [
            json!({"name": "Here", "departs_at": departure(day)}),
            json!({"name": "There", "arrives_at": departure(day).plus_seconds(3600)}),
        ];
        let train = sales::train(1, 64, 1, &json!({"stops": stops}));
        for number in 0..TRAINS_A_DAY {
            demand::define(&wiring, &format!("train-{number}-day-{day}"), &train).await?;
        }
    }

    let line = format!("GET /v1/admin/sales?date={:.10}", departure(LISTED_DAY).to_string());
    world.cloud.take_usage();
    let started = Instant::now();
    let list = succeed(async || world.ask(OPERATOR, &line, &Value::Null).await).await?;
    let listed = list["items"].as_array().map_or(0, Vec::len);
    ensure!(listed == TRAINS_A_DAY, "{listed} of {TRAINS_A_DAY} trains were listed");
    Ok(Cost {
        read_units: world.cloud.take_usage().values().map(|usage| usage.read_units).sum(),
        seconds: started.elapsed().as_secs_f64(),
    })
}
