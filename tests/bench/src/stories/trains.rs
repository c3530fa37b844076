//! The trains that are watched and searched: two lines that cross, with half of every train sold.

use std::sync::Arc;

use anyhow::{Context, ensure};
use berth_runtime::Function;
use berth_sim::World;
use serde_json::{Value, json};

use crate::{
    demand::{self, LEGS},
    timetable::{Timetable, station_name},
};

pub(super) const FIRST_TRAIN: &str = "line0-0-0";
/// Where the lines cross.
pub(super) const JUNCTION: usize = LEGS / 2;
const LINES: usize = 2;
const CARRIAGES: usize = 10;
const SEATS: usize = 64 * CARRIAGES;

pub(super) fn station(line: usize, stop: usize) -> String {
    let line = if stop == JUNCTION { 0 } else { line };
    station_name(line * (LEGS + 1) + stop)
}

pub(super) async fn running(days: i32, trains_a_day: usize) -> anyhow::Result<Arc<World>> {
    let timetable = Timetable::new(CARRIAGES).await?;
    let mut ids = Vec::new();
    for line in 0..LINES {
        let stations: Vec<String> = (0..=LEGS).map(|stop| station(line, stop)).collect();
        let line = format!("line{line}");
        for day in 0..days {
            timetable.add_line(&line, &stations, day, trains_a_day).await?;
            ids.extend((0..trains_a_day).map(|number| format!("{line}-{day}-{number}")));
        }
    }

    sell_half(&timetable.world).await?;
    copy_seats(&timetable.world, &ids)?;
    Ok(timetable.world)
}

async fn sell_half(world: &World) -> anyhow::Result<()> {
    let wiring = world.wiring(Function::Admin);
    let mut sold = 0;
    for (number, wish) in demand::journeys(FIRST_TRAIN, SEATS, 0).iter().enumerate() {
        if world.call(wish.call(&wiring, number, true)?).await.outcome() == "won" {
            sold += wish.leg_count();
        }
        if 2 * sold >= SEATS * LEGS {
            return Ok(());
        }
    }
    anyhow::bail!("the demand did not fill half of a train")
}

/// Selling every train would take many minutes, and public reads look at nothing but the seats.
fn copy_seats(world: &World, trains: &[String]) -> anyhow::Result<()> {
    let partition = |item: &Value| item["pk"]["S"].as_str().unwrap_or_default().to_owned();
    let mut seats = world.cloud.scan();
    seats.retain(|item| partition(item).starts_with("seats#"));
    seats.first().context("no seat is stored")?;

    for train in trains {
        for seat in &seats {
            let mut copy = seat.clone();
            copy["pk"]["S"] = partition(seat).replace(FIRST_TRAIN, train).into();
            let reply = world.cloud.directly("PutItem", json!({"Item": copy}));
            ensure!(reply.status == 200, "a seat was not copied: {}", reply.body);
        }
    }
    Ok(())
}
