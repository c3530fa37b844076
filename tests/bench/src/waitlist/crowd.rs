//! A crowd joins one list at the moment of selling out, and is served when every hold expires at once.

use std::time::Duration;

use anyhow::{bail, ensure};
use berth_runtime::Function;
use berth_sim::{World, in_virtual_time};
use berth_store::ListId;
use futures_util::{TryStreamExt, stream::FuturesUnordered};
use tokio::time::{Instant, sleep, sleep_until};

use super::{SALE, hold_all, join, with_a_list};
use crate::{
    demand::{self, Wish},
    metering::check_partitions,
    report::{
        Report,
        Target::{self, AtLeast, AtMost},
        percentile,
    },
    wave::HOLD,
};

/// A tenth above the target.
const ARRIVALS_A_SECOND: f64 = 2200.0;
/// Time enough for the order writer and the publisher.
const SETTLING: Duration = Duration::from_secs(10);
const MAX_WAVE_SECONDS: u32 = 600;

pub(crate) fn run(report: &mut Report, size: usize) -> anyhow::Result<()> {
    in_virtual_time(async {
        let world = World::new(0).await?;
        let wiring = world.wiring(Function::Admin);
        world.deliver_as_deployed();
        demand::define(&wiring, SALE, &with_a_list(demand::goods(size))).await?;
        sleep(SETTLING).await;
        hold_all(&world, &wiring, &Wish::unit(SALE), size).await?;
        sleep(SETTLING).await;

        join_all(report, &world, size).await?;
        sleep(HOLD).await;
        report.modelled(
            &format!("{size} holds due at once: seconds from the tick to the last offer"),
            serve_all(&world).await?,
            AtMost(60.0),
        );
        sleep(SETTLING).await;
        demand::audit(&wiring, SALE, 2 * size).await
    })
}

/// They arrive evenly, whether or not those before them have been served.
async fn join_all(report: &mut Report, world: &World, size: usize) -> anyhow::Result<()> {
    let wiring = world.wiring(Function::Admin);
    world.cloud.take_furthest_ahead();
    world.cloud.take_usage();
    let started = Instant::now();
    let arrive = async |number: usize| {
        let arrival = started + Duration::from_secs_f64(number as f64 / ARRIVALS_A_SECOND);
        sleep_until(arrival).await;
        join(world, &wiring, &Wish::unit(SALE), size + number).await?;
        anyhow::Ok((started.elapsed().as_secs_f64(), arrival.elapsed().as_secs_f64()))
    };
    let joins: FuturesUnordered<_> = (0..size).map(arrive).collect();
    let (mut joined_after, mut waits): (Vec<f64>, Vec<f64>) = joins.try_collect().await?;
    sleep(SETTLING).await;

    let what = format!("{size} joins of one list");
    let usage: berth_sim::cloud::Usage = world.cloud.take_usage().into_values().sum();
    let mut add = |name, value, target| report.modelled(&format!("{what}: {name}"), value, target);
    add(
        "joins a second",
        size as f64 / percentile(&mut joined_after, 1.0),
        AtLeast(2000.0),
    );
    add(
        "milliseconds until 99 % have their 201",
        1000.0 * percentile(&mut waits, 0.99),
        Target::None,
    );
    add("write units of one", usage.write_units / size as f64, Target::None);
    add("read units of one", usage.read_units / size as f64, Target::None);
    check_partitions(report, &what, world);
    Ok(())
}

/// Ticks once a minute. Returns the seconds from the first tick until nobody waits.
async fn serve_all(world: &World) -> anyhow::Result<f64> {
    let store = world.wiring(Function::Admin).engine().store;
    let list = ListId::new(&SALE.parse()?, "standard");
    let started = Instant::now();
    for second in 0..MAX_WAVE_SECONDS {
        if second % 60 == 0 {
            ensure!(world.tick().await, "a sweep failed or timed out");
        }
        sleep(Duration::from_secs(1)).await;
        if store.line(&list, None, 1).await?.is_empty() {
            return Ok(started.elapsed().as_secs_f64());
        }
    }
    bail!("some still waited after {MAX_WAVE_SECONDS} seconds")
}
