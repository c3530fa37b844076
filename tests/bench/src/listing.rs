//! Listing one day's trains, in the simulation's calm world, as more days are stored.

use anyhow::ensure;
use berth_domain::Timestamp;
use berth_runtime::Function;
use berth_sim::{OPERATOR, START, World, in_virtual_time, sales};
use serde_json::{Value, json};

use crate::{
    demand::{self, succeed},
    metering::{Cost, compare, metered},
    report::Report,
};

const TRAINS_A_DAY: usize = 20;
const DAYS: i32 = 4;
const LISTED_DAY: i32 = 3;

pub(crate) fn run(report: &mut Report) -> anyhow::Result<()> {
    let few = in_virtual_time(list_one_of(DAYS))?;
    let many = in_virtual_time(list_one_of(10 * DAYS))?;
    compare(report, "Ten times the days stored: listing one day's trains", few, many);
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
    let listing = succeed(async || world.ask(OPERATOR, &line, &Value::Null).await);
    let (list, cost) = metered(&world, listing).await?;
    let listed = list["items"].as_array().map_or(0, Vec::len);
    ensure!(listed == TRAINS_A_DAY, "{listed} of {TRAINS_A_DAY} trains were listed");
    Ok(cost)
}
