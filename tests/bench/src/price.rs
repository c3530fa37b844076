//! What one sale, one purchase and one refusal use, and what a million of each would cost.

use std::{collections::BTreeMap, time::Duration};

use anyhow::ensure;
use berth_local::Call;
use berth_runtime::Function;
use berth_sim::{World, cloud::Usage, in_virtual_time};
use tokio::time::{Instant, sleep};

use crate::{
    demand,
    report::{
        Report,
        Target::{self, AtMost},
    },
};

// US dollars for a million, in us-east-1, without the free tier.
const API_REQUESTS: f64 = 1.00;
const INVOCATIONS: f64 = 0.20;
const WRITE_UNITS: f64 = 0.625;
const READ_UNITS: f64 = 0.125;
const QUEUE_CALLS: f64 = 0.40;
/// For a million seconds of a 512 MB function on arm64.
const FUNCTION_SECONDS: f64 = 13.3334 * 0.5;
/// The model has no CPU time, so each invocation is given this much.
const COMPUTE: Duration = Duration::from_millis(2);
/// A message is received, handled and deleted in batches of ten.
const BATCH: f64 = 10.0;
/// Time enough for the order writer or the publisher.
const SETTLING: Duration = Duration::from_millis(100);

struct Cost {
    sell: Usage,
    all: Usage,
    time: Duration,
}

async fn cost(world: &World, call: Call, expected: &str) -> anyhow::Result<Cost> {
    world.cloud.take_usage();
    let started = Instant::now();
    let answer = world.call(call).await;
    let time = started.elapsed();
    ensure!(
        answer.outcome() == expected,
        "expected {expected}, and got {}",
        answer.body
    );
    sleep(SETTLING).await;
    let usage = world.cloud.take_usage();
    Ok(Cost {
        sell: usage.get(&Function::Sell).copied().unwrap_or_default(),
        all: usage.into_values().sum(),
        time,
    })
}

/// For a million buyers, each of whom calls expose-url and then sell.
fn dollars(Cost { all, time, .. }: &Cost) -> f64 {
    let orders = all.queue_calls as f64;
    let seconds = (*time + 2 * COMPUTE).as_secs_f64() + orders * 0.025 / BATCH;
    2.0 * API_REQUESTS + (2.0 + orders / BATCH) * INVOCATIONS + seconds * FUNCTION_SECONDS + storage_dollars(all)
}

/// For a million times this use of DynamoDB and SQS.
fn storage_dollars(usage: &Usage) -> f64 {
    let queue_calls = usage.queue_calls as f64 * (1.0 + 2.0 / BATCH);
    usage.write_units * WRITE_UNITS + usage.read_units * READ_UNITS + queue_calls * QUEUE_CALLS
}

/// `most` is the target for the write and the read units of one.
pub(crate) fn report_purchases(
    report: &mut Report,
    what: &str,
    usage: &BTreeMap<Function, Usage>,
    purchases: usize,
    [most_written, most_read]: [f64; 2],
) {
    let all: Usage = usage.values().copied().sum();
    let publisher = usage.get(&Function::Publisher).copied().unwrap_or_default();
    let mut add =
        |name, total: f64, target| report.modelled(&format!("{what}: {name}"), total / purchases as f64, target);
    add("write units", all.write_units, AtMost(most_written));
    add("read units", all.read_units, AtMost(most_read));
    add("write units of the publisher", publisher.write_units, Target::None);
    add("read units of the publisher", publisher.read_units, Target::None);
    add("messages", all.queue_calls as f64, AtMost(2.0));
    add(
        "US dollars a million, for DynamoDB and SQS",
        storage_dollars(&all),
        Target::None,
    );
}

pub(crate) fn run(report: &mut Report) -> anyhow::Result<()> {
    sale_and_refusal(report)?;
    purchase(report)
}

/// A win, its order and its payment, with nobody to share a batch with.
fn purchase(report: &mut Report) -> anyhow::Result<()> {
    in_virtual_time(async {
        let world = World::new(0).await?;
        let wiring = world.wiring(Function::Admin);
        world.deliver();
        demand::define(&wiring, "s", &demand::goods(64)).await?;
        let buy = async |number| {
            let won = demand::win(&world, demand::Wish::unit("s").call(&wiring, number, true)?).await?;
            sleep(SETTLING).await;
            demand::pay(&world, &won).await?;
            sleep(SETTLING).await;
            anyhow::Ok(world.cloud.take_usage())
        };
        // The first warms the instances.
        buy(0).await?;
        report_purchases(report, "A lone purchase", &buy(1).await?, 1, [27.0, 6.0]);
        Ok(())
    })
}

fn sale_and_refusal(report: &mut Report) -> anyhow::Result<()> {
    in_virtual_time(async {
        let world = World::new(0).await?;
        let wiring = world.wiring(Function::Admin);
        world.deliver();
        demand::define(&wiring, "s", &demand::goods(64)).await?;
        let request = |number, keyed| demand::Wish::unit("s").call(&wiring, number, keyed);
        for number in 0..63 {
            cost(&world, request(number, true)?, "won").await?;
        }

        // The block is at its fullest, and so at its dearest to read. The instance has just read the settings.
        world.recycle();
        cost(&world, request(0, true)?, "won").await?;
        let sale = cost(&world, request(63, true)?, "won").await?;
        report.modelled(
            "One sale: round trips in a row before the 202",
            sale.sell.calls as f64,
            AtMost(3.0),
        );
        report.modelled(
            "One sale: write units before the 202",
            sale.sell.write_units,
            AtMost(7.0),
        );
        report.modelled("One sale: read units before the 202", sale.sell.read_units, AtMost(2.0));
        report.modelled(
            "One sale through to its order: write units",
            sale.all.write_units,
            AtMost(13.0),
        );
        report.modelled(
            "One sale through to its order: read units",
            sale.all.read_units,
            AtMost(6.0),
        );

        cost(&world, request(64, false)?, "sold_out").await?;
        let keyless = cost(&world, request(65, false)?, "sold_out").await?;
        let keyed = cost(&world, request(66, true)?, "sold_out").await?;
        let stolen = Call {
            identity: request(68, true)?.identity,
            ..request(67, true)?
        };
        report.modelled(
            "Warm sold-out refusal: store calls without a key",
            keyless.all.calls as f64,
            AtMost(0.0),
        );
        report.modelled(
            "Warm sold-out refusal: store calls with a key",
            keyed.all.calls as f64,
            AtMost(1.0),
        );
        report.modelled(
            "Bad URL: store calls",
            cost(&world, stolen, "bad_url").await?.all.calls as f64,
            AtMost(0.0),
        );
        report.modelled("US dollars for a million sales", dollars(&sale), Target::None);
        report.modelled(
            "US dollars for a million refusals with a key",
            dollars(&keyed),
            Target::None,
        );
        Ok(())
    })
}
