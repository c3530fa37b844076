//! Sell-outs in the simulation's calm world: 5 ms reads, 8 ms writes, 15 ms transactions, 10 ms sends,
//! conflicts and partition limits. Each seller is an instance of its own and starts cold.

use std::{cell::RefCell, sync::Arc, time::Duration};

use anyhow::ensure;
use axum::Router;
use berth_runtime::Function;
use berth_sim::{Answer, World, cloud::Usage, in_virtual_time};
use futures_util::{StreamExt, TryStreamExt, stream};
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use serde_json::Value;
use tokio::time::{Instant, sleep};

use crate::{
    baselines::{self, Design},
    demand::{self, LEGS, Wish},
    metering::{self, Cost, weighted},
    report::{
        Report,
        Target::{self, AtLeast, AtMost},
    },
};

/// Packing varies by tenths of a point with the demand and with who wins each race, so those figures are the mean of this many.
pub(crate) const SEEDS: u64 = 30;
const MAX_REPEATS: usize = 100;

#[derive(Default)]
pub(crate) struct Run {
    requests: f64,
    pub(crate) won: Vec<Wish>,
    /// What each of those cost.
    pub(crate) amounts: Vec<u64>,
    /// How many of them change seats on the way.
    pub(crate) changing_seats: usize,
    until_last_win: Duration,
    time_in_requests: Duration,
    /// By the sell function.
    usage: Usage,
}

impl Run {
    pub(crate) fn transactions_a_sale(&self) -> f64 {
        self.usage.transactions as f64 / self.won.len() as f64
    }

    pub(crate) fn sales_a_second(&self) -> f64 {
        self.won.len() as f64 / self.until_last_win.as_secs_f64()
    }

    pub(crate) fn legs_sold(&self) -> usize {
        self.won.iter().map(Wish::leg_count).sum()
    }

    fn a_request(&self) -> Cost {
        Cost {
            units: weighted(&self.usage) / self.requests,
            seconds: self.time_in_requests.as_secs_f64() / self.requests,
        }
    }
}

/// Sends the wishes, so many at once. A buyer who is told `busy` repeats a tenth of a second later, and one whose
/// offer is sold out asks for the plain price at once.
pub(crate) async fn rush(
    world: &World,
    baseline: Option<&Router>,
    wishes: &[Wish],
    sellers: usize,
) -> anyhow::Result<Run> {
    rush_from(0, world, baseline, wishes, sellers).await
}

/// For a sale that has had buyers already.
pub(crate) async fn rush_from(
    first_buyer: usize,
    world: &World,
    baseline: Option<&Router>,
    wishes: &[Wish],
    sellers: usize,
) -> anyhow::Result<Run> {
    let wiring = world.wiring(Function::Admin);
    let started = Instant::now();
    let run = RefCell::new(Run {
        requests: wishes.len() as f64,
        ..Run::default()
    });
    world.cloud.take_usage();
    let buy = async |(number, wish): (usize, &Wish)| {
        let mut wish = wish.clone();
        let mut call = wish.call(&wiring, first_buyer + number, true)?;
        let arrived = Instant::now();
        for _ in 0..MAX_REPEATS {
            let answer = match baseline {
                Some(baseline) => Answer::read(call.clone().send(baseline).await).await,
                None => world.call(call.clone()).await,
            };
            if answer.outcome() == "sold_out" && wish.offer.take().is_some() {
                call = wish.call(&wiring, first_buyer + number, true)?;
                continue;
            }
            if !answer.is_transient() {
                ensure!(
                    matches!(answer.outcome(), "won" | "sold_out"),
                    "a buyer was told {}",
                    answer.body
                );
                let mut run = run.borrow_mut();
                run.time_in_requests += arrived.elapsed();
                if answer.status == 202 {
                    run.until_last_win = started.elapsed();
                    run.won.push(wish);
                    run.changing_seats += usize::from(answer.body.pointer("/items/0/moves/0").is_some());
                    run.amounts.extend(answer.body["amount"].as_u64());
                }
                break;
            }
            sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    };
    stream::iter(wishes.iter().enumerate())
        .map(buy)
        .buffer_unordered(sellers)
        .try_collect::<()>()
        .await?;
    Ok(Run {
        usage: world.cloud.take_usage().remove(&Function::Sell).unwrap_or_default(),
        ..run.into_inner()
    })
}

/// Defines every sale that is wished for, sells with the order writer running, and audits.
async fn sell_out(definition: &Value, wishes: &[Wish], sellers: usize, seed: u64) -> anyhow::Result<(Arc<World>, Run)> {
    let world = World::new(seed).await?;
    let wiring = world.wiring(Function::Admin);
    let sales: std::collections::BTreeSet<&str> = wishes.iter().map(|wish| wish.sale.as_str()).collect();
    for sale in &sales {
        demand::define(&wiring, sale, definition).await?;
    }
    world.deliver();
    let run = rush(&world, None, wishes, sellers).await?;
    demand::drain(&world).await?;
    for sale in sales {
        demand::audit(&wiring, sale, run.won.iter().filter(|wish| wish.is_on(sale)).count()).await?;
    }
    Ok((world, run))
}

pub(crate) fn berth(definition: &Value, wishes: &[Wish], sellers: usize, seed: u64) -> anyhow::Result<Run> {
    in_virtual_time(async { Ok(sell_out(definition, wishes, sellers, seed).await?.1) })
}

fn read_all(seats: usize, wishes: &[Wish], sellers: usize) -> anyhow::Result<Run> {
    in_virtual_time(async {
        let world = World::new(0).await?;
        let wiring = world.wiring(Function::Sell);
        let router = baselines::router(Design::ReadAll { seats }, wiring.clone());
        let run = rush(&world, Some(&router), wishes, sellers).await?;
        sleep(Duration::from_secs(10)).await;
        baselines::audit_seats(&wiring, run.legs_sold()).await?;
        Ok(run)
    })
}

pub(crate) fn contention(report: &mut Report) -> anyhow::Result<()> {
    let percent = |legs: usize| 100.0 * legs as f64 / (640 * LEGS) as f64;
    for (sellers, most) in [(16, 1.15), (100, 1.5)] {
        let mut transactions = 0.0;
        let mut filled = 0.0;
        let mut best = 0.0;
        for seed in 0..SEEDS {
            let wishes = demand::journeys("s", 640, seed);
            let run = berth(&demand::train(640), &wishes, sellers, seed)?;
            transactions += run.transactions_a_sale() / SEEDS as f64;
            filled += percent(run.legs_sold()) / SEEDS as f64;
            best += percent(demand::filled_by_head_count(&wishes, 640)) / SEEDS as f64;
        }
        report.modelled(
            &format!("640 seats, {sellers} sellers: transactions a sale"),
            transactions,
            AtMost(most),
        );
        report.modelled(
            &format!("640 seats, {sellers} sellers: seat-legs filled, %"),
            filled,
            Target::None,
        );
        report.modelled(
            &format!("640 seats, {sellers} sellers: points below selling by head count"),
            best - filled,
            AtMost(1.0),
        );
    }
    let read_all = read_all(640, &demand::journeys("s", 640, 0), 100)?;
    report.modelled(
        "640 seats, 100 sellers, read-all: seat-legs filled, %",
        percent(read_all.legs_sold()),
        Target::None,
    );
    report.modelled(
        "640 seats, 100 sellers, read-all: sales a second",
        read_all.sales_a_second(),
        Target::None,
    );

    let drop = berth(&demand::goods(50), &demand::units("s", 2000), 100, 0)?;
    report.modelled(
        "50 units, 2,000 requests, 100 at once: transactions a sale",
        drop.transactions_a_sale(),
        AtMost(6.0),
    );
    report.modelled(
        "50 units, 2,000 requests, 100 at once: units sold",
        drop.won.len() as f64,
        AtLeast(50.0),
    );

    let train = berth(&demand::train(1280), &demand::journeys("s", 1280, 0), 100, 0)?;
    report.modelled(
        "1,280 seats, 100 sellers: sales a second",
        train.sales_a_second(),
        AtLeast(2000.0),
    );
    Ok(())
}

fn compare(report: &mut Report, what: &str, small: &Run, large: &Run) {
    let what = format!("Ten times the {what}: a request");
    metering::compare(report, &what, small.a_request(), large.a_request());
}

pub(crate) fn scale(report: &mut Report) -> anyhow::Result<()> {
    let one = berth(&demand::train(640), &demand::journeys("s", 640, 0), 100, 0)?;
    compare(
        report,
        "seats (6,400)",
        &one,
        &berth(&demand::train(6400), &demand::journeys("s", 6400, 0), 100, 0)?,
    );
    let mut wishes: Vec<Wish> = (0..10)
        .flat_map(|number| demand::journeys(&format!("s{number}"), 640, number))
        .collect();
    wishes.shuffle(&mut StdRng::seed_from_u64(0));
    compare(
        report,
        "sales (10 trains)",
        &one,
        &berth(&demand::train(640), &wishes, 100, 0)?,
    );
    Ok(())
}

pub(crate) fn stock(report: &mut Report) -> anyhow::Result<()> {
    let small = berth(&demand::goods(10_000), &demand::units("s", 12_000), 400, 0)?;
    in_virtual_time(async {
        let (world, large) = sell_out(&demand::goods(100_000), &demand::units("s", 120_000), 400, 0).await?;
        ensure!(
            large.won.len() == 100_000,
            "only {} of 100,000 were sold",
            large.won.len()
        );
        compare(report, "stock (100,000)", &small, &large);
        report.modelled(
            "100,000 holds due at once: seconds from the tick to the last release",
            crate::wave::release_all(&world, Instant::now()).await?,
            AtMost(120.0),
        );
        demand::audit(&world.wiring(Function::Admin), "s", 100_000).await
    })
}
