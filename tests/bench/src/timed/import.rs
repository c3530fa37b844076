//! The real `berth import` against all of `berth dev`, beside the bare writes of what it stores.

use std::{collections::HashMap, path::Path, time::Instant};

use anyhow::ensure;
use aws_sdk_dynamodb::types::{AttributeValue, PutRequest, WriteRequest};
use berth_local::{Options, Storage, System};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;
use tempfile::TempDir;
use tokio::process::Command;

use super::timetable;
use crate::report::{Report, Target, percentile};

const ROUNDS: usize = 3;
/// As many as the import sends.
const CALLS_AT_ONCE: usize = 8;
/// The most that one call takes.
const ITEMS_A_BATCH: usize = 25;
/// Without a limit, the embedded database loads the rest of the table for each page.
const ITEMS_A_PAGE: i32 = 1000;

type Item = HashMap<String, AttributeValue>;

/// In seconds, but for `items`.
struct Round {
    first: f64,
    again: f64,
    bare: f64,
    items: usize,
}

/// With its database on disk.
async fn dev() -> anyhow::Result<(System, TempDir)> {
    let folder = tempfile::tempdir()?;
    let options = Options {
        storage: Storage::Folder(folder.path().to_owned()),
        ..Options::default()
    };
    Ok((System::start(options).await?, folder))
}

/// The seconds that it takes. All trips must end up under `count` in its summary.
async fn import(berth: &Path, system: &System, feed: &Path, count: &str, trips: usize) -> anyhow::Result<f64> {
    let mut command = Command::new(berth);
    command.args(["import", "gtfs"]).arg(feed);
    command.arg("--template").arg(feed.join(timetable::TEMPLATE));
    command.args(["--first-day", timetable::DAY, "--last-day", timetable::DAY]);
    command.args(["--update", "--json", "--url", &format!("http://{}", system.address)]);

    let started = Instant::now();
    let output = command.env_remove("BERTH_TOKEN").output().await?;
    let seconds = started.elapsed().as_secs_f64();
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let summary: Value = serde_json::from_slice(&output.stdout)?;
    ensure!(summary[count] == trips, "{} sales were {count}", summary[count]);
    Ok(seconds)
}

async fn all_items(system: &System) -> anyhow::Result<Vec<Item>> {
    let scan = system.wiring.dynamodb.scan().table_name(&system.wiring.resources.table);
    let pages = scan.into_paginator().page_size(ITEMS_A_PAGE);
    Ok(pages.items().send().try_collect().await?)
}

/// The floor: each item is written once, in full batches, with no read, condition or transaction.
async fn write_bare(system: &System, items: &[Item]) -> anyhow::Result<f64> {
    let table = &system.wiring.resources.table;
    let write = async |batch: &[Item]| {
        let mut writes = Vec::new();
        for item in batch {
            let put = PutRequest::builder().set_item(Some(item.clone())).build()?;
            writes.push(WriteRequest::builder().put_request(put).build());
        }
        let call = system.wiring.dynamodb.batch_write_item().request_items(table, writes);
        let left = call.send().await?.unprocessed_items.unwrap_or_default();
        ensure!(left.is_empty(), "some bare writes were not made");
        Ok(())
    };
    let started = Instant::now();
    let calls = stream::iter(items.chunks(ITEMS_A_BATCH)).map(write);
    calls.buffered(CALLS_AT_ONCE).try_collect::<()>().await?;
    Ok(started.elapsed().as_secs_f64())
}

async fn round(berth: &Path, feed: &Path, trips: usize) -> anyhow::Result<Round> {
    let (system, _folder) = dev().await?;
    let first = import(berth, &system, feed, "created", trips).await?;
    let items = all_items(&system).await?;
    let again = import(berth, &system, feed, "unchanged", trips).await?;
    system.stop().await;

    let (system, _folder) = dev().await?;
    let bare = write_bare(&system, &items).await?;
    system.stop().await;
    Ok(Round {
        first,
        again,
        bare,
        items: items.len(),
    })
}

pub(crate) async fn run(report: &mut Report, binaries: Option<&Path>, trips: usize) -> anyhow::Result<()> {
    let folder = match binaries {
        Some(folder) => folder.to_owned(),
        None => super::build(&["-p", "berth", "--bin", "berth"])?,
    };
    let feed = tempfile::tempdir()?;
    timetable::generate(feed.path(), trips)?;
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        rounds.push(round(&folder.join("berth"), feed.path(), trips).await?);
    }

    let mut row = |name: &str, figure: &dyn Fn(&Round) -> f64, target| {
        let median = percentile(&mut rounds.iter().map(figure).collect::<Vec<_>>(), 0.5);
        report.measured(&format!("Import of {trips} trips: {name}"), median, target);
    };
    row("s", &|round| round.first, Target::None);
    row(
        "items stored for each",
        &|round| round.items as f64 / trips as f64,
        Target::None,
    );
    row(
        "times the bare writes' rate",
        &|round| round.bare / round.first,
        Target::AtLeast(0.34),
    );
    row(
        "times faster when nothing has changed",
        &|round| round.first / round.again,
        Target::AtLeast(5.0),
    );
    Ok(())
}
