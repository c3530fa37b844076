//! Look-ups and check-ins in the simulation's calm world.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use berth_runtime::Function;
use berth_sim::{World, in_virtual_time};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::{
    demand::{self, succeed},
    metering::{Cost, check_partitions, compare, metered},
    report::{Report, Target::AtLeast},
};

const AT_ONCE: usize = 100;
/// Each scans its next ticket as soon as it has an answer.
const GATES: usize = 50;
/// How many reservations are looked up, and how many checked in, for a mean.
const SAMPLE: usize = 10;
/// Time enough for the order writer and the publisher.
const SETTLING: Duration = Duration::from_secs(3);

pub(crate) fn run(report: &mut Report, reservations: usize) -> anyhow::Result<()> {
    ensure!(
        reservations >= 10 * SAMPLE,
        "`office` needs {} tickets or more",
        10 * SAMPLE
    );
    let few = in_virtual_time(async {
        let (world, sold) = sell(reservations / 10).await?;
        sample(&world, &sold[..SAMPLE]).await
    })?;

    in_virtual_time(async {
        let (world, sold) = sell(reservations).await?;
        let (sampled, rest) = sold.split_at(SAMPLE);
        let many = sample(&world, sampled).await?;
        compare(report, "Ten times the reservations: a look-up", few[0], many[0]);
        compare(report, "Ten times the reservations: a check-in", few[1], many[1]);

        let what = format!("{reservations} tickets, {GATES} gates");
        world.cloud.take_furthest_ahead();
        let started = Instant::now();
        let scans = stream::iter(rest).map(|reservation| admit(&world, reservation));
        scans.buffer_unordered(GATES).try_collect::<()>().await?;
        let rate = rest.len() as f64 / started.elapsed().as_secs_f64();
        report.modelled(&format!("{what}: check-ins a second"), rate, AtLeast(1000.0));
        sleep(SETTLING).await;
        check_partitions(report, &what, &world);
        demand::audit(&world.wiring(Function::Admin), "s", reservations).await
    })
}

/// Paid reservations of one sale, each with an email and a ticket.
async fn sell(count: usize) -> anyhow::Result<(Arc<World>, Vec<Value>)> {
    let world = World::new(0).await?;
    let wiring = world.wiring(Function::Admin);
    demand::define(&wiring, "s", &demand::goods(100_000)).await?;
    world.deliver_as_deployed();

    let win = async |number: usize| {
        let mut call = demand::Wish::unit("s").call(&wiring, number, true)?;
        call.body = json!({"contact": {"email": format!("{number}@example.com")}})
            .to_string()
            .into();
        demand::win(&world, call).await
    };
    let holds: Vec<Value> = stream::iter(0..count).map(win).buffered(AT_ONCE).try_collect().await?;
    // Tickets show once the order is written.
    sleep(SETTLING).await;
    let payments = stream::iter(&holds).map(|hold| demand::pay(&world, hold));
    let sold = payments.buffered(AT_ONCE).try_collect().await?;
    sleep(SETTLING).await;
    Ok((world, sold))
}

/// What it costs to find these in every way, and to check them in.
async fn sample(world: &World, sold: &[Value]) -> anyhow::Result<[Cost; 2]> {
    let finding = async {
        for reservation in sold {
            for handle in ["/id", "/reference", "/buyer", "/contact/email", "/items/0/ticket"] {
                find(world, reservation, handle).await?;
            }
        }
        Ok(())
    };
    let admitting = async {
        for reservation in sold {
            admit(world, reservation).await?;
        }
        Ok(())
    };
    Ok([metered(world, finding).await?.1, metered(world, admitting).await?.1])
}

async fn find(world: &World, reservation: &Value, handle: &str) -> anyhow::Result<()> {
    let query = reservation.pointer(handle).and_then(Value::as_str);
    let line = format!(
        "GET /v1/admin/reservations?q={}",
        query.with_context(|| format!("no {handle}"))?
    );
    let found = succeed(async || world.ask("clerk", &line, &Value::Null).await).await?;
    ensure!(found["items"][0]["id"] == reservation["id"], "{line} gave {found}");
    Ok(())
}

async fn admit(world: &World, reservation: &Value) -> anyhow::Result<()> {
    let scan = json!({"ticket": reservation["items"][0]["ticket"]});
    let checked = succeed(async || world.ask("inspector", "POST /v1/admin/sales/s/check-ins", &scan).await).await?;
    ensure!(checked["result"] == "admitted", "a gate was told {checked}");
    Ok(())
}
