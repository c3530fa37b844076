//! `berth sale delay`.

use anyhow::{anyhow, ensure};
use berth_domain::{LocalTime, SaleId};
use clap::value_parser;
use serde_json::json;

use super::{
    change::{self, Options},
    current, entries, stops,
};
use crate::api::Api;

const MINUTES_A_YEAR: i64 = 366 * 24 * 60;

#[derive(clap::Args)]
pub(crate) struct Args {
    id: SaleId,

    /// How much later than the times that it has now; earlier if negative
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = value_parser!(i64).range(-MINUTES_A_YEAR..=MINUTES_A_YEAR))]
    minutes: i64,

    /// The first stop whose times move: its index, name or code [default: the first]
    #[arg(long, value_name = "STOP")]
    from: Option<String>,

    #[command(flatten)]
    options: Options,
}

pub(super) async fn run(api: &Api, args: Args, json: bool) -> anyhow::Result<()> {
    let sale = current(api, &args.id).await?;
    let first = stops::find(&sale, args.from.as_deref().unwrap_or("0"))?;

    let mut stops = entries(&sale["stops"]).to_vec();
    let mut has_times = false;
    for stop in &mut stops[first..] {
        for field in ["arrives_at", "departs_at"] {
            if let Some(time) = stop[field].as_str() {
                stop[field] = moved(time, args.minutes)?.into();
                has_times = true;
            }
        }
    }
    ensure!(has_times, "{} has no times to move from stop {first} on", args.id);
    change::apply(api, &args.id, &sale, json!({"stops": stops}), &args.options, json).await
}

/// Keeps the offset, and the way that it is spelled.
fn moved(time: &str, minutes: i64) -> anyhow::Result<String> {
    let moved = LocalTime::try_from(time.to_owned()).and_then(|time| time.plus_seconds(minutes * 60));
    moved
        .map(String::from)
        .map_err(|why| anyhow!("cannot move {time}: a time {why}"))
}
