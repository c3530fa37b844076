//! Sales and refusals a second behind one HTTP server. Designs take turns, and each figure is a median.

use std::{sync::Arc, time::Instant};

use anyhow::ensure;
use berth_local::{Backend, Gateway, Instance, Tokens, Wiring};
use berth_runtime::Function;

use super::{StandIns, client};
use crate::{
    baselines::{self, Design, Redis},
    demand::{self, Wish},
    report::{
        Report,
        Target::{self, AtLeast},
        percentile,
    },
};

/// A sell-out lasts a second or two, so one round is at the mercy of whatever else the machine does.
const ROUNDS: u64 = 11;
const CONNECTIONS: usize = 16;
const REFUSALS: usize = 40_000;

/// Serves Berth, or a baseline, for `count` requests. Returns the statuses and the seconds taken.
async fn time(
    wiring: &Wiring,
    design: Option<&Design>,
    wishes: &[Wish],
    count: usize,
    keyed: bool,
) -> anyhow::Result<(Vec<(usize, u16)>, f64)> {
    let backend = match design {
        Some(design) => baselines::backend(design.clone(), wiring.clone()),
        None => Backend::berth(wiring),
    };
    let listener = Gateway::listen(0)?;
    let requests = client::requests(wiring, wishes, keyed)?;
    let address = listener.local_addr()?;
    let server = tokio::spawn(Gateway::new(backend, Tokens::new(&wiring.keys, wiring.clock.clone())?).serve(listener));
    let started = Instant::now();
    let statuses = client::flood(address, &requests, count, CONNECTIONS).await?;
    let seconds = started.elapsed().as_secs_f64();
    server.abort();
    Ok((statuses, seconds))
}

async fn sales_a_second(design: Option<Design>, seed: u64) -> anyhow::Result<f64> {
    let wiring = StandIns::new().await?.wiring;
    let wishes = demand::journeys("s", 640, seed);
    demand::define(&wiring, "s", &demand::train(640)).await?;
    // The floor refuses nobody, so it gets as many requests as the train has sales.
    let count = if matches!(design, Some(Design::BareCalls(_))) {
        1750
    } else {
        wishes.len()
    };
    let (statuses, seconds) = time(&wiring, design.as_ref(), &wishes, count, true).await?;
    let won: Vec<&Wish> = statuses
        .iter()
        .filter(|(_, status)| *status == 202)
        .map(|(place, _)| &wishes[*place])
        .collect();
    match design {
        None => demand::audit(&wiring, "s", won.len()).await?,
        Some(Design::ReadAll { .. }) => {
            baselines::audit_seats(&wiring, won.iter().map(|wish| wish.leg_count()).sum()).await?
        }
        Some(_) => ensure!(won.len() == count, "bare calls failed"),
    }
    Ok(won.len() as f64 / seconds)
}

async fn answers_a_second(wiring: &Wiring, design: Option<&Design>, keyed: bool, expected: u16) -> anyhow::Result<f64> {
    let (statuses, seconds) = time(wiring, design, &demand::units("s", 1000), REFUSALS, keyed).await?;
    ensure!(
        statuses.iter().all(|(_, status)| *status == expected),
        "not every answer was {expected}"
    );
    Ok(REFUSALS as f64 / seconds)
}

fn medians<const N: usize>(rounds: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|place| percentile(&mut rounds.iter().map(|round| round[place]).collect::<Vec<_>>(), 0.5))
}

pub(crate) async fn run(report: &mut Report) -> anyhow::Result<()> {
    let mut rounds = Vec::new();
    for seed in 0..ROUNDS {
        let bare = Design::BareCalls(Arc::default());
        let read_all = Design::ReadAll { seats: 640 };
        rounds.push([
            sales_a_second(None, seed).await?,
            sales_a_second(Some(bare), seed).await?,
            sales_a_second(Some(read_all), seed).await?,
        ]);
    }
    let [berth, bare, read_all] = medians(&rounds);
    report.measured("640 seats: sales a second", berth, Target::None);
    report.measured(
        "640 seats: times the bare store calls' rate",
        berth / bare,
        AtLeast(0.8),
    );
    report.measured("640 seats: times read-all's rate", berth / read_all, AtLeast(3.5));
    refusals(report).await
}

async fn refusals(report: &mut Report) -> anyhow::Result<()> {
    let wiring = StandIns::new().await?.wiring;
    demand::define(&wiring, "s", &demand::goods(1)).await?;
    demand::units("s", 1)[0]
        .call(&wiring, usize::MAX, true)?
        .send(&Instance::new(Function::Sell, &wiring).router)
        .await;
    let redis = Redis::start().await?.map(Arc::new);

    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let mut round = [
            answers_a_second(&wiring, None, true, 409).await?,
            answers_a_second(&wiring, None, false, 409).await?,
            answers_a_second(&wiring, Some(&Design::Empty), false, 200).await?,
            0.0,
            0.0,
        ];
        if let Some(redis) = &redis {
            let design = Design::RedisLua(redis.clone());
            redis.command(&["SET", "s", &REFUSALS.to_string()]).await?;
            round[3] = answers_a_second(&wiring, Some(&design), true, 202).await?;
            round[4] = answers_a_second(&wiring, Some(&design), true, 409).await?;
        }
        rounds.push(round);
    }
    demand::audit(&wiring, "s", 1).await?;

    let [keyed, berth, empty, redis_wins, redis_refusals] = medians(&rounds);
    report.measured("Keyed sold-out refusals a second", keyed, Target::None);
    report.measured("Keyless sold-out refusals a second", berth, Target::None);
    report.measured(
        "Keyless refusals: times the empty route's rate",
        berth / empty,
        AtLeast(0.5),
    );
    if redis.is_some() {
        report.measured(
            "Keyed refusals: times Redis + Lua's rate",
            keyed / redis_refusals,
            AtLeast(0.5),
        );
        report.measured(
            "Keyless refusals: times Redis + Lua's rate",
            berth / redis_refusals,
            AtLeast(1.0),
        );
        report.measured("Redis + Lua: wins a second", redis_wins, Target::None);
    } else {
        eprintln!("Redis + Lua is skipped: redis-server is not installed");
    }
    Ok(())
}
