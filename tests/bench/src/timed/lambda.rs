//! The real `sell` binary under Lambda's runtime API: its cold start and its memory.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};

use anyhow::{Context, ensure};
use berth_local::Wiring;
use serde_json::{Value, json};

use super::{StandIns, build, peak_megabytes, runtime_api::Process};
use crate::{
    demand::{self, LEGS, Wish},
    report::{Report, Target, percentile},
};

const FUNCTIONS: [&str; 8] = [
    "-p",
    "berth-bench",
    "-p",
    "berth-sell",
    "--bin",
    "sell",
    "--bin",
    "bare-sell",
];
const STARTS: usize = 21;
const SALES: usize = 10_000;
const REQUESTS_A_SALE: usize = 10;

fn event(wiring: &Wiring, sale: &str, number: usize) -> anyhow::Result<Value> {
    let call = Wish::unit(sale).call(wiring, number, number.is_multiple_of(2))?;
    Ok(call.event())
}

/// The process runs on the real clock, so these trains have no times.
fn timeless(mut train: Value) -> Value {
    train["stops"] = (0..=LEGS)
        .map(|index| json!({"name": format!("Stop {index}")}))
        .collect();
    train
}

pub(crate) async fn run(report: &mut Report, binaries: Option<PathBuf>) -> anyhow::Result<()> {
    let folder = binaries.map_or_else(|| build(&FUNCTIONS), Ok)?;
    let mut stand_ins = StandIns::new().await?;
    stand_ins.wiring.clock = berth_engine::Clock::system();
    let stand_ins = Arc::new(stand_ins);
    demand::define(&stand_ins.wiring, "s", &timeless(demand::train(640))).await?;

    let mut sell = Vec::new();
    let mut bare = Vec::new();
    for number in 0..STARTS {
        for (name, millis) in [("sell", &mut sell), ("bare-sell", &mut bare)] {
            let event = event(&stand_ins.wiring, "s", number)?;
            let started = Instant::now();
            let mut process = Process::start(&folder.join(name), &stand_ins)?;
            ensure!(process.invoke(&event).await? == 202, "{name} did not sell");
            millis.push(started.elapsed().as_secs_f64() * 1000.0);
        }
    }
    demand::audit(&stand_ins.wiring, "s", STARTS).await?;
    let sell = percentile(&mut sell, 0.5);
    let bare = percentile(&mut bare, 0.5);
    report.measured("sell: process start to first 202, ms", sell, Target::None);
    report.measured(
        "sell: cold start, times a bare function's",
        sell / bare,
        Target::AtMost(1.3),
    );
    let peak = memory(&folder.join("sell"), &stand_ins).await?;
    report.measured(
        "sell: peak memory after 100,000 requests over 10,000 sales, MB",
        peak,
        Target::AtMost(48.0),
    );
    Ok(())
}

/// Every sale has one seat or unit, and one in five is a train.
async fn memory(binary: &Path, stand_ins: &Arc<StandIns>) -> anyhow::Result<f64> {
    let wiring = &stand_ins.wiring;
    let mut train = timeless(demand::train(64));
    train["classes"][0]["carriages"][0]["seats"] = 1.into();
    let goods = demand::goods(1);
    let mut process = Process::start(binary, stand_ins)?;
    for sale in 0..SALES {
        let id = format!("m{sale}");
        demand::define(wiring, &id, if sale % 5 == 0 { &train } else { &goods }).await?;
        for number in 0..REQUESTS_A_SALE {
            let status = process
                .invoke(&event(wiring, &id, sale * REQUESTS_A_SALE + number)?)
                .await?;
            ensure!(
                status == if number == 0 { 202 } else { 409 },
                "request {number} for {id} got {status}"
            );
        }
    }
    peak_megabytes(&process.child.id().context("the function has ended")?.to_string())
}
