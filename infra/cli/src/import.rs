//! `berth import gtfs`: defines the sales that a feed and a template come to.
//!
//! It keeps no state. Defining a sale never changes one that exists, so an import may be stopped at any point and
//! repeated.

mod summary;

use std::path::PathBuf;
use std::pin::pin;

use anyhow::{Context, bail};
use berth_domain::Definition;
use berth_gtfs::{Days, Feed, Sale, Template};
use chrono::NaiveDate;
use clap::value_parser;
use futures_util::{StreamExt, stream};
use reqwest::{Method, StatusCode};
use serde_json::Value;

use self::summary::{Outcome, Summary};
use crate::api::Api;
use crate::{input, output, wrong_usage};

/// What an operator may change in a sale after defining it, so a difference there says nothing about the trip.
const ADJUSTABLE: [&str; 6] = [
    "opens_at",
    "closes_at",
    "spread_seconds",
    "challenge",
    "challenge_difficulty",
    "rate_limit",
];

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Create one sale for each trip and service day of a GTFS feed
    Gtfs(Args),
}

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A zip file or a folder
    feed: PathBuf,

    /// What a timetable lacks: a sale without stops, with `fare_per_km` in each class
    #[arg(long, value_name = "FILE")]
    template: PathBuf,

    /// The first service day, as 2030-06-03
    #[arg(long, value_name = "DATE", value_parser = day)]
    first_day: NaiveDate,

    /// The last service day, included
    #[arg(long, value_name = "DATE", value_parser = day)]
    last_day: NaiveDate,

    /// Import only this trip_id; may be repeated
    #[arg(long = "trip", value_name = "ID")]
    trips: Vec<String>,

    /// Report what would happen and change nothing
    #[arg(long)]
    dry_run: bool,

    /// How many sales are defined at once
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u16).range(1..=100))]
    concurrency: u16,

    /// Refuse a feed whose timetable files unpack to more than this
    #[arg(long, value_name = "MIB", default_value_t = Feed::DEFAULT_MAX_MIB, value_parser = value_parser!(u32).range(1..))]
    max_mib: u32,
}

fn day(text: &str) -> Result<NaiveDate, &'static str> {
    // Without the check on the year, 03-06-30 would be a day in the year 3.
    let has_year = text.bytes().take_while(u8::is_ascii_digit).count() >= 4;
    let day = ["%Y-%m-%d", "%Y%m%d"]
        .iter()
        .find_map(|format| NaiveDate::parse_from_str(text, format).ok());
    day.filter(|_| has_year).ok_or("expected a date such as 2030-06-03")
}

#[derive(Clone, Copy)]
enum Mode {
    Define,
    Compare,
    /// A dry run with no server to compare with.
    Offline,
}

pub(crate) async fn run(Command::Gtfs(args): Command, api: &Api, json: bool) -> anyhow::Result<()> {
    let days = Days::new(args.first_day, args.last_day).map_err(wrong_usage)?;
    let template = Template::parse(&input::json(&args.template)?)
        .with_context(|| format!("cannot use the template {}", args.template.display()))?;
    let feed = Feed::read_within(&args.feed, args.max_mib)
        .with_context(|| format!("cannot read the feed {}", args.feed.display()))?;
    let plan = feed.plan(&template, days, &args.trips)?;
    let mut summary = Summary::new(args.dry_run);
    plan.warnings().into_iter().for_each(|warning| summary.warn(warning));
    let mode = if !args.dry_run {
        Mode::Define
    } else if let Err(error) = api.get::<Value>("/v1/health").await {
        summary.warn(format!(
            "every sale is counted as new, for want of a server to compare with: {error:#}"
        ));
        Mode::Offline
    } else {
        Mode::Compare
    };

    let bar = output::progress(if args.dry_run { "Checking" } else { "Importing" }, plan.count() as u64);
    // In order, so that the summary is the same on every run and the nearest days are on sale first.
    let mut outcomes = stream::iter(plan.runs())
        .map(|run| async move {
            let outcome = match run.sale {
                Ok(sale) => import(api, sale, mode).await,
                Err(reason) => Ok(Outcome::Unsellable(reason)),
            };
            (run.trip, run.day, outcome)
        })
        .buffered(args.concurrency.into());
    let mut interrupt = pin!(tokio::signal::ctrl_c());
    let stopped = loop {
        tokio::select! {
            biased;
            Ok(()) = &mut interrupt => break Some("interrupted".to_owned()),
            next = outcomes.next() => match next {
                Some((trip, day, Ok(outcome))) => summary.add(trip, day, outcome),
                Some((trip, day, Err(error))) => break Some(format!("stopped at trip {trip} on {day}: {error:#}")),
                None => break None,
            },
        }
        bar.inc(1);
        // An offline run never waits, and would otherwise not let the interrupt through.
        tokio::task::coop::consume_budget().await;
    };
    drop(bar);

    summary.print(stopped.is_none(), json)?;
    match stopped {
        Some(cause) => bail!("{cause}; the same command will carry on from here"),
        None => Ok(()),
    }
}

async fn import(api: &Api, sale: Sale, mode: Mode) -> anyhow::Result<Outcome> {
    match mode {
        Mode::Define => define(api, sale).await,
        Mode::Compare => compare(api, sale).await,
        Mode::Offline => Ok(Outcome::Created),
    }
}

async fn define(api: &Api, sale: Sale) -> anyhow::Result<Outcome> {
    let answer = api
        .write(
            Method::PUT,
            &format!("/v1/admin/sales/{}", sale.id),
            sale.definition.into_bytes(),
        )
        .await?;
    let Some(problem) = answer.problem() else {
        return Ok(if answer.status == StatusCode::CREATED {
            Outcome::Created
        } else {
            Outcome::Unchanged
        });
    };
    match problem.code.as_deref() {
        Some("sale_exists") => Ok(Outcome::Changed(sale.id)),
        Some("invalid" | "too_large") => Ok(Outcome::Unsellable(problem.to_string())),
        _ => Err(problem.into()),
    }
}

async fn compare(api: &Api, sale: Sale) -> anyhow::Result<Outcome> {
    let answer = api
        .send(api.request(Method::GET, &format!("/v1/sales/{}", sale.id)))
        .await?;
    if answer.status == StatusCode::NOT_FOUND {
        return Ok(Outcome::Created);
    }
    let existing: Value = answer.json()?;
    // Parsing fills in the defaults, as the server did.
    let planned = serde_json::to_value(Definition::parse(sale.definition.as_bytes())?)?;
    let mut fields = planned.as_object().into_iter().flatten();
    let same = fields.all(|(field, value)| ADJUSTABLE.contains(&field.as_str()) || existing[field] == *value);
    Ok(if same {
        Outcome::Unchanged
    } else {
        Outcome::Changed(sale.id)
    })
}
