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

use self::summary::{Outcome, Summary, Warnings};
use crate::api::Api;
use crate::sale::{entries, text};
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

/// What a definition leaves out while it is empty.
const OPTIONAL: &[&str] = &[
    "description",
    "image_url",
    "metadata",
    "collect",
    "signed_tickets",
    "passenger_types",
    "exchangeable",
    "exchange_fee",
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
    #[arg(long, value_name = "DATE", value_parser = input::day)]
    first_day: NaiveDate,

    /// The last service day, included
    #[arg(long, value_name = "DATE", value_parser = input::day)]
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

    summary.warn_of_the_rest();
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
        Mode::Offline => Ok(Outcome::Created(Warnings::default())),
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
        let defined: Value = answer.json()?;
        let warnings = Warnings {
            sale: sale.id,
            texts: entries(&defined["warnings"]).iter().map(text).collect(),
        };
        return Ok(if answer.status == StatusCode::CREATED {
            Outcome::Created(warnings)
        } else {
            Outcome::Unchanged(warnings)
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
        return Ok(Outcome::Created(Warnings::default()));
    }
    let mut existing: Value = answer.json()?;
    if let Some(fields) = existing.as_object_mut() {
        // An earlier release has no such field, and lists every sale.
        fields.entry("listed").or_insert(true.into());
    }

    // Parsing fills in the defaults, as the server did.
    let planned = serde_json::to_value(Definition::parse(sale.definition.as_bytes())?)?;
    let fields = planned
        .as_object()
        .into_iter()
        .flatten()
        .map(|(field, _)| field.as_str());
    let mut fields = fields.chain(OPTIONAL.iter().copied());
    if fields.all(|field| ADJUSTABLE.contains(&field) || existing[field] == planned[field]) {
        return Ok(Outcome::Unchanged(Warnings::default()));
    }

    // The difference may be the operator's own. Only the server has the first definition to compare with, and
    // defining a sale that exists changes nothing.
    let was_edited = existing["revision"].as_u64().is_some_and(|revision| revision > 0);
    if was_edited && api.has_token().await {
        return define(api, sale).await;
    }
    Ok(Outcome::Changed(sale.id))
}
