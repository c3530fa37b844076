//! Holds that all expire at once, in the simulation's calm world, with Stripe's rate limits on.

use std::time::Duration;

use anyhow::{Context, ensure};
use berth_domain::Timestamp;
use berth_runtime::Function;
use berth_sim::{
    World,
    cloud::{CHORES, Depth},
    in_virtual_time,
};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;
use tokio::time::{Instant, sleep, sleep_until};

use crate::{
    demand::{self, succeed},
    report::{
        Report,
        Target::{self, AtMost},
    },
};

const AT_ONCE: usize = 400;
pub(crate) const HOLD: Duration = Duration::from_secs(1800);
/// Buyers open their checkouts this long after winning, so that every session outlives its hold.
const HESITATION: Duration = Duration::from_secs(600);
/// Longer than a session lasts, and than Berth waits for its event.
const SESSION: Duration = Duration::from_secs(2400);
const MAX_WAVE_SECONDS: u32 = 1800;

pub(crate) fn run(report: &mut Report, holds: usize) -> anyhow::Result<()> {
    in_virtual_time(async {
        let world = World::new(0).await?;
        world.deliver();
        let last_won_at = world.stripe.without_limits(hold_all(&world, holds)).await?;
        world.stripe.take_traffic();

        let seconds = release_all(&world, last_won_at).await?;
        let repeated = world.cloud.take_repeated_chores();
        end_sessions(&world).await?;
        let traffic = world.stripe.take_traffic();
        let peak = traffic.values().map(|endpoint| endpoint.peak).max().unwrap_or(0);
        let calls: usize = traffic.values().map(|endpoint| endpoint.calls).sum();

        let mut add = |name, value, target| report.modelled(&format!("{holds} open checkouts: {name}"), value, target);
        add("seconds from the tick to the last release", seconds, AtMost(120.0));
        add(
            "most calls in a second to one of Stripe's endpoints",
            peak as f64,
            AtMost(25.0),
        );
        add("reservations queued twice", repeated as f64, AtMost(0.0));
        add("calls to Stripe until all are closed", calls as f64, Target::None);
        demand::audit(&world.wiring(Function::Admin), "s", holds).await
    })
}

/// Lets every hold expire, and ticks once a minute. Returns the seconds from the first tick until all are released.
pub(crate) async fn release_all(world: &World, last_won_at: Instant) -> anyhow::Result<f64> {
    sleep_until(last_won_at + HOLD).await;
    let all_due_at = world.clock.now();
    let started = Instant::now();
    for second in 0..MAX_WAVE_SECONDS {
        if second % 60 == 0 {
            ensure!(world.tick().await, "a sweep failed or timed out");
        }
        sleep(Duration::from_secs(1)).await;
        if world.cloud.depth(CHORES) == Depth::default() && !is_any_due(world, all_due_at).await? {
            ensure!(world.cloud.dead_letters().is_empty(), "chores went to the dead letters");
            return Ok(started.elapsed().as_secs_f64());
        }
    }
    anyhow::bail!("holds were left after {MAX_WAVE_SECONDS} seconds")
}

async fn is_any_due(world: &World, by: Timestamp) -> anyhow::Result<bool> {
    let store = world.wiring(Function::Admin).engine().store;
    for shard in 0..store.due_shards().await? {
        if store.first_due(shard).await?.is_some_and(|due_at| due_at <= by) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Every buyer wins a unit, opens a checkout and walks away. Returns when the last hold was won.
async fn hold_all(world: &World, holds: usize) -> anyhow::Result<Instant> {
    let wiring = world.wiring(Function::Admin);
    demand::define(&wiring, "s", &demand::goods(holds)).await?;
    let win = async |(number, wish): (usize, &demand::Wish)| {
        let sell = wish.call(&wiring, number, true)?;
        let buyer = sell.identity.clone().context("a buyer has no token")?.sub;
        let won = succeed(async || world.call(sell.clone()).await).await?;
        let id = won["id"].as_str().context("a win has no id")?;
        anyhow::Ok((buyer, format!("POST /v1/reservations/{id}/checkout")))
    };
    let wishes = demand::units("s", holds);
    let wins = stream::iter(wishes.iter().enumerate()).map(win);
    let checkouts: Vec<_> = wins.buffer_unordered(AT_ONCE).try_collect().await?;

    let last_won_at = Instant::now();
    sleep(HESITATION).await;
    let open = async |(buyer, line): &(String, String)| {
        succeed(async || world.ask(buyer, line, &Value::Null).await)
            .await
            .map(drop)
    };
    let opened = stream::iter(&checkouts).map(open).buffer_unordered(AT_ONCE);
    opened.try_collect::<()>().await?;
    Ok(last_won_at)
}

/// The sessions that nobody closed end by themselves, and their events must leave nothing due.
async fn end_sessions(world: &World) -> anyhow::Result<()> {
    sleep(SESSION).await;
    let announce = async |event: Value| succeed(async || world.webhook(&event).await).await.map(drop);
    let events = stream::iter(world.stripe.take_endings()).map(announce);
    events.buffer_unordered(AT_ONCE).try_collect::<()>().await?;
    ensure!(
        !is_any_due(world, Timestamp::MAX).await?,
        "work is left after every session ended"
    );
    Ok(())
}
