//! `berth import gtfs`: defines the sales that a feed and a template come to, and brings those that exist up to date.
//!
//! All that it knows of earlier imports is kept with the sales, and changes together with them. So an import may be
//! stopped at any point and repeated, from any machine.

mod missing;
mod outcome;
mod passengers;
mod server;
mod summary;
mod train;
mod update;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, anyhow, bail};
use berth_gtfs::{Day, Days, Feed, Plan, Template};
use clap::value_parser;
use futures_util::{StreamExt, stream};
use indicatif::ProgressBar;
use jiff::civil::Date;

use self::server::Access;
use self::summary::Summary;
use crate::api::Api;
use crate::consent::Consent;
use crate::{input, output, wrong_usage};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Create or update one sale for each trip and service day of a GTFS feed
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
    first_day: Date,

    /// The last service day, included
    #[arg(long, value_name = "DATE", value_parser = input::day)]
    last_day: Date,

    /// Import only this trip_id; may be repeated
    #[arg(long = "trip", value_name = "ID")]
    trips: Vec<String>,

    /// Apply what has changed since the last import to the sales that exist
    #[arg(long)]
    update: bool,

    /// Cancel the sales whose trip has gone from the feed, and refund their tickets
    #[arg(long)]
    cancel_missing: bool,

    #[command(flatten)]
    consent: Consent,

    /// Report what would happen and change nothing
    #[arg(long)]
    dry_run: bool,

    /// How many sales are worked on at once
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u16).range(1..=100))]
    concurrency: u16,

    /// Refuse a feed whose timetable files unpack to more than this
    #[arg(long, value_name = "MIB", default_value_t = Feed::DEFAULT_MAX_MIB, value_parser = value_parser!(u32).range(1..))]
    max_mib: u32,
}

/// One run of the command.
struct Import<'a> {
    api: &'a Api,
    access: Access,
    args: &'a Args,
    plan: &'a Plan<'a>,
}

pub(crate) async fn run(Command::Gtfs(args): Command, api: &Api, json: bool) -> anyhow::Result<()> {
    let days = Days::new(args.first_day, args.last_day).map_err(wrong_usage)?;
    let template = Template::parse(&input::json(&args.template)?)
        .with_context(|| format!("cannot use the template {}", args.template.display()))?;
    let feed = Feed::read_within(&args.feed, args.max_mib)
        .with_context(|| format!("cannot read the feed {}", args.feed.display()))?;
    let plan = feed.plan(&template, days, &args.trips)?;
    let mut summary = Summary::new(&args, json);
    for warning in plan.warnings() {
        summary.warn(warning);
    }

    let import = Import {
        api,
        access: Access::find(api, &args, &mut summary).await,
        args: &args,
        plan: &plan,
    };
    let must_ask = args.cancel_missing && !args.dry_run && !args.consent.yes;
    let agreed = if must_ask {
        Some(import.ask_to_cancel().await?)
    } else {
        None
    };

    let ended = tokio::select! {
        biased;
        Ok(()) = tokio::signal::ctrl_c() => Err(anyhow!("interrupted")),
        ended = import.all_days(agreed.as_ref(), &mut summary) => ended,
    };
    summary.warn_of_the_rest();
    summary.print(ended.is_ok())?;
    if let Err(cause) = ended {
        bail!("{cause:#}; the same command will carry on from here");
    }
    summary.check_cancellations()
}

impl Import<'_> {
    /// In order, so that the nearest days are on sale first. `agreed` has the only sales that may be cancelled, if the
    /// operator was asked.
    async fn all_days(&self, agreed: Option<&BTreeSet<String>>, summary: &mut Summary) -> anyhow::Result<()> {
        let label = if self.args.dry_run { "Checking" } else { "Importing" };
        let bar = output::progress(label, self.plan.count() as u64);
        for date in self.plan.days.iter() {
            let day = self.day(date).await?;
            self.all_trains(&day, &bar, summary).await?;
            // These come second, so that a passenger who is refunded finds the new trains on sale.
            self.all_missing(&day, agreed, summary).await?;
        }
        Ok(())
    }

    async fn all_trains(&self, day: &Day<'_>, bar: &ProgressBar, summary: &mut Summary) -> anyhow::Result<()> {
        let date = day.date;
        let next = if day.needs_the_next() {
            Some(self.day(date.tomorrow()?).await?)
        } else {
            None
        };

        // In order, so that the summary is the same on every run.
        let mut outcomes = stream::iter(day.runs(next.as_ref()))
            .map(|run| async move { (run.trip, self.train(run).await) })
            .buffered(self.args.concurrency.into());
        while let Some((trip, outcome)) = outcomes.next().await {
            let outcome = outcome.with_context(|| format!("stopped at trip {trip} on {date}"))?;
            summary.add(trip, date, outcome)?;
            bar.inc(1);
            // A run that needs no request never waits, and would otherwise not let an interrupt through.
            tokio::task::coop::consume_budget().await;
        }
        Ok(())
    }
}
