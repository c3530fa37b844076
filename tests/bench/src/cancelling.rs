//! Cancelling paid sales, in the simulation's calm world.
//!
//! The payments are reported by the operator, which leaves a provider's rate limit aside: a sale counts as cancelled
//! once its job is done, and every fare is on the list of refunds.

use std::time::Duration;

use anyhow::{Context, ensure};
use berth_engine::{Cursor, Paging};
use berth_runtime::Function;
use berth_sim::{OPERATOR, World, in_virtual_time};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;
use tokio::time::{Instant, sleep};

use crate::{
    demand::{self, LEGS, Wish, succeed},
    modelled,
    report::{
        Report,
        Target::{AtLeast, AtMost},
    },
};

const SALE: &str = "s";
const TRAIN_SEATS: usize = 1280;
const AT_ONCE: usize = 400;
const LOOK_EVERY: Duration = Duration::from_millis(100);
const TICK_EVERY: Duration = Duration::from_secs(60);
const PATIENCE: Duration = Duration::from_secs(3600);

pub(crate) fn train(report: &mut Report) -> anyhow::Result<()> {
    let throughout = Wish::journey(SALE, 0..LEGS);
    in_virtual_time(async {
        let world = World::new(0).await?;
        world.deliver();
        sell_and_pay(&world, &demand::train(TRAIN_SEATS), &vec![throughout; TRAIN_SEATS]).await?;

        let seconds = Cancelling::start(&world).await?.seconds_until_done().await?;
        report.modelled("1,280 paid seats: seconds to cancel the train", seconds, AtMost(30.0));
        check_all_owed(&world, TRAIN_SEATS).await
    })
}

pub(crate) fn goods(report: &mut Report, units: usize) -> anyhow::Result<()> {
    in_virtual_time(async {
        let world = World::new(0).await?;
        world.deliver();
        sell_and_pay(&world, &demand::goods(units), &demand::units(SALE, units)).await?;
        let buyers = units.div_ceil(5);
        let alone = rate_of_another(&world, "before", buyers).await?;
        sleep(Duration::from_secs(10)).await;

        let cancelling = Cancelling::start(&world).await?;
        let meanwhile = async {
            cancelling.until(|job| job["done"] != 0).await?;
            let rate = rate_of_another(&world, "meanwhile", buyers).await?;
            ensure!(
                cancelling.job().await?["state"] == "running",
                "{units} units are too few for the job to outlast the other sale"
            );
            Ok(rate)
        };
        let (seconds, beside) = tokio::try_join!(biased; cancelling.seconds_until_done(), meanwhile)?;

        let mut add = |name, value, target| report.modelled(&format!("{units} paid units: {name}"), value, target);
        add("seconds to cancel the sale", seconds, AtMost(600.0));
        add(
            "another sale's rate meanwhile, %",
            100.0 * beside / alone,
            AtLeast(90.0),
        );
        check_all_owed(&world, units).await
    })
}

async fn sell_and_pay(world: &World, definition: &Value, wishes: &[Wish]) -> anyhow::Result<()> {
    let wiring = world.wiring(Function::Admin);
    demand::define(&wiring, SALE, definition).await?;
    let buy = async |(number, wish): (usize, &Wish)| {
        let won = demand::win(world, wish.call(&wiring, number, true)?).await?;
        demand::pay(world, &won).await.map(drop)
    };
    let purchases = stream::iter(wishes.iter().enumerate()).map(buy);
    purchases.buffer_unordered(AT_ONCE).try_collect::<()>().await?;

    // Lets the order writer finish, so that the job finds every reservation in the order book.
    sleep(Duration::from_secs(60)).await;
    Ok(())
}

/// Sales a second, from cold instances. There is stock to spare, so that no sell-out blurs the rate.
async fn rate_of_another(world: &World, sale: &str, buyers: usize) -> anyhow::Result<f64> {
    demand::define(&world.wiring(Function::Admin), sale, &demand::goods(100_000)).await?;
    world.recycle();
    let sellers = AT_ONCE.min(buyers.div_ceil(50));
    let run = modelled::rush(world, None, &demand::units(sale, buyers), sellers).await?;
    Ok(run.sales_a_second())
}

async fn check_all_owed(world: &World, fares: usize) -> anyhow::Result<()> {
    let wiring = world.wiring(Function::Admin);
    let store = wiring.engine().store;
    let mut owed = 0;
    let mut next = Some(Cursor::default());
    while let Some(cursor) = next {
        let page = store.owed_refunds(&Paging { cursor, limit: 1000 }).await?;
        owed += page.items.len();
        next = page.next;
    }
    ensure!(owed == fares, "{owed} of {fares} fares are owed back");
    demand::audit(&wiring, SALE, fares).await
}

struct Cancelling<'a> {
    world: &'a World,
    asked_at: Instant,
    /// The request that reads its job.
    line: String,
}

impl<'a> Cancelling<'a> {
    async fn start(world: &'a World) -> anyhow::Result<Self> {
        let asked_at = Instant::now();
        let cancel = format!("POST /v1/admin/sales/{SALE}/cancel");
        let job = succeed(async || world.ask(OPERATOR, &cancel, &Value::Null).await).await?;
        let id = job["id"].as_str().context("a job has no id")?;
        Ok(Self {
            world,
            asked_at,
            line: format!("GET /v1/admin/jobs/{id}"),
        })
    }

    async fn job(&self) -> anyhow::Result<Value> {
        succeed(async || self.world.ask(OPERATOR, &self.line, &Value::Null).await).await
    }

    async fn until(&self, is_reached: fn(&Value) -> bool) -> anyhow::Result<()> {
        while !is_reached(&self.job().await?) {
            ensure!(self.asked_at.elapsed() < PATIENCE, "a job did not end");
            sleep(LOOK_EVERY).await;
        }
        Ok(())
    }

    /// The timer ticks meanwhile, as it does when deployed.
    async fn seconds_until_done(&self) -> anyhow::Result<f64> {
        let timer = async {
            loop {
                sleep(TICK_EVERY).await;
                self.world.tick().await;
            }
        };
        tokio::select! {
            biased;
            done = self.until(|job| job["state"] == "done") => done?,
            () = timer => {}
        }
        Ok(self.asked_at.elapsed().as_secs_f64())
    }
}
