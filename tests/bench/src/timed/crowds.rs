//! Buyers who arrive evenly within one second, each on a new connection and with a key, for 500 units,
//! with the order writer and the sweeper running. Latency counts from the moment of arrival.

use std::{sync::Arc, time::Duration};

use berth_local::{Options, System};
use futures_util::future::try_join_all;
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep, sleep_until},
};

use super::client::{self, Connection};
use crate::{
    demand,
    report::{Report, Target, percentile},
};

const STOCK: usize = 500;
const MAX_REPEATS: usize = 10;

/// Both ends of each connection are files of this process. Buyers beyond that wait, on their own clock.
fn connections_allowed() -> usize {
    let limits = std::fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let files = limits.lines().find_map(|line| {
        line.strip_prefix("Max open files")?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    });
    files.unwrap_or(256_usize).min(40_000) * 2 / 5
}

pub(crate) async fn run(report: &mut Report) -> anyhow::Result<()> {
    for buyers in [100, 1000, 10_000] {
        let system = System::start(Options {
            clock: super::clock(),
            ..Options::default()
        })
        .await?;
        demand::define(&system.wiring, "s", &demand::goods(STOCK)).await?;
        let requests = client::requests(&system.wiring, &demand::units("s", buyers), true)?;
        let address = system.address;
        let opening = Instant::now();
        let room = Arc::new(Semaphore::new(connections_allowed()));
        let buy = |number: usize| {
            let requests = requests.clone();
            let room = room.clone();
            let arrival = opening + Duration::from_secs(1).mul_f64(number as f64 / buyers as f64);
            tokio::spawn(async move {
                sleep_until(arrival).await;
                let _room = room.acquire().await;
                let mut status = None;
                for _ in 0..MAX_REPEATS {
                    status = async { Connection::open(address).await?.send(&requests[number]).await }
                        .await
                        .ok();
                    if status != Some(503) {
                        break;
                    }
                    sleep(Duration::from_secs(1)).await;
                }
                (status, arrival.elapsed().as_secs_f64() * 1000.0)
            })
        };
        let (statuses, mut millis): (Vec<_>, Vec<_>) = try_join_all((0..buyers).map(buy)).await?.into_iter().unzip();

        for (name, share) in [("p50", 0.5), ("p90", 0.9), ("p99", 0.99)] {
            report.measured(
                &format!("{buyers} buyers in a second: {name}, ms"),
                percentile(&mut millis, share),
                Target::None,
            );
        }
        let count = |status| statuses.iter().filter(|seen| **seen == Some(status)).count();
        let astray = buyers - count(202) - count(409) + count(202).abs_diff(STOCK.min(buyers));
        report.measured(
            &format!("{buyers} buyers in a second: dropped, failed or wrongly answered"),
            astray as f64,
            Target::AtMost(0.0),
        );
        sleep(Duration::from_secs(2)).await;
        demand::audit(&system.wiring, "s", count(202)).await?;
    }
    Ok(())
}
