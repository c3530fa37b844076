//! What one sale, one purchase and one refusal use.

use std::{collections::BTreeMap, time::Duration};

use anyhow::ensure;
use berth_local::Call;
use berth_runtime::Function;
use berth_sim::{World, cloud::Usage, in_virtual_time};
use tokio::time::sleep;

use crate::{
    demand,
    report::{
        Report,
        Target::{self, AtMost},
    },
};

/// Time enough for the order writer or the publisher.
const SETTLING: Duration = Duration::from_millis(100);

struct Cost {
    sell: Usage,
    all: Usage,
    /// Those of its write units that went to the feed.
    of_events: f64,
}

async fn cost(world: &World, call: Call, expected: &str) -> anyhow::Result<Cost> {
    world.cloud.take_usage();
    world.cloud.take_write_units_by_key();
    let answer = world.call(call).await;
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
        of_events: world.cloud.take_write_units_by_key().remove("feed").unwrap_or_default(),
    })
}

/// The targets are for the write units, the read units and the messages of one.
pub(crate) fn report_purchases(
    report: &mut Report,
    what: &str,
    usage: &BTreeMap<Function, Usage>,
    purchases: usize,
    [most_written, most_read, most_sent]: [f64; 3],
) {
    let all: Usage = usage.values().copied().sum();
    let publisher = usage.get(&Function::Publisher).copied().unwrap_or_default();
    let mut add =
        |name, total: f64, target| report.modelled(&format!("{what}: {name}"), total / purchases as f64, target);
    add("write units", all.write_units, AtMost(most_written));
    add("read units", all.read_units, AtMost(most_read));
    add("write units of the publisher", publisher.write_units, Target::None);
    add("read units of the publisher", publisher.read_units, Target::None);
    add("messages", all.queue_calls as f64, AtMost(most_sent));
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
        report_purchases(report, "A lone purchase", &buy(1).await?, 1, [24.0, 9.0, 2.0]);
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
            sale.all.write_units - sale.of_events,
            AtMost(9.0),
        );
        report.modelled("One sale: write units of its event, alone", sale.of_events, AtMost(1.0));
        report.modelled(
            "One sale through to its order: read units",
            sale.all.read_units,
            AtMost(8.0),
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
        Ok(())
    })
}
