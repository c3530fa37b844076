//! The event feed in the simulation's calm world: how soon it has a rush's events, and what reading it costs.

use std::{collections::BTreeSet, time::Duration};

use anyhow::{Context, ensure};
use berth_domain::{
    Timestamp,
    event::Event,
    feed::{FEED_SHARDS, Page},
};
use berth_runtime::Function;
use berth_sim::{OPERATOR, World, in_virtual_time};
use futures_util::{TryStreamExt, stream::FuturesUnordered};
use serde_json::Value;
use tokio::time::{Instant, sleep, sleep_until};

use crate::{
    demand::{self, succeed},
    metering::{Cost, check_partitions, compare, metered},
    price,
    report::{
        Report,
        Target::{self, AtLeast, AtMost},
        percentile,
    },
};

/// So that payments and wins overlap for most of a short run.
const PAYING: Duration = Duration::from_millis(300);
const READ_EVERY: Duration = Duration::from_millis(100);
const PATIENCE: Duration = Duration::from_secs(50);

const FEW_PAGES: u64 = 80;
const PAGE_EVENTS: u64 = 20;

/// Buyers arrive evenly, whether or not those before them have been served, and each pays at once.
pub(crate) fn rush(report: &mut Report, buyers: usize, buyers_a_second: f64) -> anyhow::Result<()> {
    in_virtual_time(async {
        let world = World::new(0).await?;
        let wiring = world.wiring(Function::Admin);
        // There is stock to spare, so that no sell-out slows the rush.
        demand::define(&wiring, "s", &demand::goods(200_000.max(2 * buyers))).await?;
        world.deliver_as_deployed();
        sleep(Duration::from_secs(2)).await;
        world.cloud.take_usage();

        let started = Instant::now();
        let buy = async |(number, wish): (usize, &demand::Wish)| {
            sleep_until(started + Duration::from_secs_f64(number as f64 / buyers_a_second)).await;
            let won = demand::win(&world, wish.call(&wiring, number, true)?).await?;
            let won_at = Instant::now();
            sleep(PAYING).await;
            demand::pay(&world, &won).await?;
            anyhow::Ok(won_at)
        };
        let wishes = demand::units("s", buyers);
        let purchases: FuturesUnordered<_> = wishes.iter().enumerate().map(buy).collect();
        let (wins, mut delays) =
            tokio::try_join!(biased; purchases.try_collect::<Vec<_>>(), follow(&world, 2 * buyers))?;
        sleep(Duration::from_secs(2)).await;

        let mut won_after: Vec<f64> = wins.iter().map(|at| (*at - started).as_secs_f64()).collect();
        let middle = percentile(&mut won_after, 0.95) - percentile(&mut won_after, 0.05);
        let last_tenth = &mut delays[buyers * 18 / 10..].to_vec();
        let what = format!("{buyers} purchases");
        let mut add = |name, value, target| report.modelled(&format!("{what}: {name}"), value, target);
        add(
            "sales a second",
            0.9 * buyers as f64 / middle,
            AtLeast(0.99 * buyers_a_second),
        );
        add(
            "seconds until a reader has 99 % of the events",
            percentile(&mut delays, 0.99),
            AtMost(10.0),
        );
        add(
            "the same for the last tenth of them",
            percentile(last_tenth, 0.99),
            Target::None,
        );
        check_partitions(report, &what, &world);

        // The admin function only read the feed.
        let mut usage = world.cloud.take_usage();
        usage.remove(&Function::Admin);
        // Where a payment races with its order's mark, both sides may ask for its event.
        price::report_purchases(report, "A purchase in that rush", &usage, buyers, [27.0, 8.0, 2.1]);
        demand::audit(&wiring, "s", buyers).await
    })
}

/// The seconds from each of so many steps until one reader of the feed had its event, in order of the steps.
async fn follow(world: &World, steps: usize) -> anyhow::Result<Vec<f64>> {
    let mut place = "from=now".to_owned();
    let mut ids = BTreeSet::new();
    let mut delays = Vec::new();
    let mut heard_at = Instant::now();
    while ids.len() < steps {
        ensure!(
            heard_at.elapsed() < PATIENCE,
            "the feed has {} of {steps} events",
            ids.len()
        );
        let page = read(world, &format!("limit=1000&{place}")).await?;
        let events = page["items"].as_array().context("a page has no items")?;
        for event in events.iter().filter(|event| ids.insert(event["id"].to_string())) {
            let at: Timestamp = serde_json::from_value(event["timestamp"].clone())?;
            delays.push((at, world.clock.now().millis_since(at) as f64 / 1000.0));
            heard_at = Instant::now();
        }
        place = after(&page)?;
        if events.len() < 1000 {
            sleep(READ_EVERY).await;
        }
    }
    delays.sort_by_key(|(at, _)| *at);
    Ok(delays.into_iter().map(|(_, seconds)| seconds).collect())
}

async fn read(world: &World, query: &str) -> anyhow::Result<Value> {
    let line = format!("GET /v1/admin/events?{query}");
    succeed(async || world.ask(OPERATOR, &line, &Value::Null).await).await
}

fn after(page: &Value) -> anyhow::Result<String> {
    Ok(format!(
        "cursor={}",
        page["cursor"].as_str().context("a page has no cursor")?
    ))
}

pub(crate) fn reading(report: &mut Report) -> anyhow::Result<()> {
    let few = in_virtual_time(read_two_pages(FEW_PAGES))?;
    let many = in_virtual_time(read_two_pages(10 * FEW_PAGES))?;
    compare(report, "Ten times the events: the feed's first page", few[0], many[0]);
    compare(report, "Ten times the events: a page at a cursor", few[1], many[1]);
    Ok(())
}

/// The first page and the one after it, with so many stored pages in each shard.
async fn read_two_pages(stored: u64) -> anyhow::Result<[Cost; 2]> {
    let world = World::new(0).await?;
    let store = world.wiring(Function::Publisher).engine().store;
    for first in (0..stored).map(|number| number * PAGE_EVENTS) {
        for shard in 0..FEED_SHARDS {
            let appended_at = world.clock.now();
            let sale = "s".parse()?;
            let event = |number| Event::sale_created(&sale, appended_at.plus_millis(number as i64));
            let page = Page {
                first,
                appended_at,
                events: (0..PAGE_EVENTS).map(event).collect(),
            };
            ensure!(store.append_to_feed(shard, &page).await?, "a page was there already");
        }
    }

    let (first_page, first) = metered(&world, read(&world, "limit=100")).await?;
    let (next_page, next) = metered(&world, read(&world, &after(&first_page)?)).await?;
    for page in [first_page, next_page] {
        ensure!(
            page["items"].as_array().map(Vec::len) == Some(100),
            "a page is not full"
        );
    }
    Ok([first, next])
}
