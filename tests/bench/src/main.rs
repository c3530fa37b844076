//! Runs Berth beside its baselines and holds the results against the targets.

mod bare;
mod baselines;
mod cancelling;
mod ceiling;
mod demand;
mod events;
mod fares;
mod journeys;
mod listing;
mod metering;
mod modelled;
mod office;
mod opening;
mod price;
mod report;
mod search;
mod stories;
mod timed;
mod timetable;
mod waitlist;
mod wave;

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};
use report::Report;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Modelled: the calls and units of one sale and one refusal
    Costs,
    /// Modelled: the storefront's recorded stories in dollars, in a crowd behind CloudFront
    Stories,
    /// Modelled: the same stories with no CDN and empty caches
    ColdStories,
    /// Modelled: the price of a few purchases, which `cargo test` checks
    QuickStories,
    /// Modelled: transactions a sale, packing and rate on trains and a small drop
    Contention,
    /// Modelled: ten times the seats or sales
    Scale,
    /// Modelled: 100,000 units sold out, and then expiring at once
    Stock,
    /// Modelled: the most sales a second on a new table and at the default quota, beside counters
    Ceiling,
    /// Modelled: the same with a raised quota
    Raised,
    /// Modelled: holds with open checkouts expiring at once, under Stripe's rate limits
    Wave,
    /// Modelled: cancelling a paid train and a large paid sale, and listing one day of many
    Changes,
    /// Modelled: the feed in a rush of purchases, and reading it at ten times the events
    Events,
    /// Modelled: look-ups and check-ins
    Office,
    /// Modelled: a quota that every buyer asks for
    Quota,
    /// Modelled: a train with and without protected carriages
    Protect,
    /// Modelled: connections and station suggestions, as the timetable grows
    Search,
    /// Modelled: a crowd joins a waiting list, and is served by a wave of expiries
    Joining,
    /// Modelled: an offer at ten times the waiters
    Offers,
    /// Modelled: scripts poll a sold-out train, with a list and without
    Scripts,
    /// Modelled: a train whose buyers accept a seat change
    SeatChanges,
    /// Modelled: two crowds that buy two trains in opposite order
    TwoTrains,
    /// Modelled: an opening's crowd under the storefront's timing rules. Needs Node.js 20
    Opening,
    /// Measured: sales and refusals a second
    Rates,
    /// Measured: crowds that arrive within a second
    Crowds,
    /// Measured: the sell function's cold start and memory
    Lambda,
    /// Measured: planning a national timetable
    Timetable,
    /// Measured: importing a day of it into `berth dev`, and then again
    Import,
}

/// Berth's benchmark. Use a release build.
#[derive(Parser)]
struct Args {
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Fail if a target is missed
    #[arg(long)]
    check: bool,
    /// Run only these parts
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// How many holds expire in `wave`
    #[arg(long, default_value_t = 100_000)]
    holds: usize,
    /// How many paid units are cancelled in `changes`, and how many units are sold in `quota`
    #[arg(long, default_value_t = 100_000)]
    units: usize,
    /// How many buy in `events`
    #[arg(long, default_value_t = 50_000)]
    buyers: usize,
    /// How many of them arrive in a second
    #[arg(long, default_value_t = 10_000.0)]
    buyers_a_second: f64,
    /// How many tickets are checked in `office`
    #[arg(long, default_value_t = 5000)]
    tickets: usize,
    /// How many trips there are in `import`
    #[arg(long, default_value_t = 10_000)]
    trips: usize,
    /// How many join, and how many holds expire, in `joining`
    #[arg(long, default_value_t = 10_000)]
    joins: usize,
    /// How many wait on the longer list in `offers`
    #[arg(long, default_value_t = 100_000)]
    waiters: usize,
    /// A folder with release builds of `sell`, `bare-sell` and `berth` [default: build them]
    #[arg(long, value_name = "DIR")]
    binaries: Option<PathBuf>,
    /// The benchmark calls itself with this, so that a feed's memory is measured alone
    #[arg(long, hide = true)]
    plan_feed: Option<PathBuf>,
}

fn main() -> anyhow::Result<ExitCode> {
    let args = Args::parse();
    if let Some(feed) = &args.plan_feed {
        return timed::timetable::plan(feed).map(|()| ExitCode::SUCCESS);
    }
    let mut report = Report::new(!args.json);
    let real_time = || tokio::runtime::Builder::new_multi_thread().enable_all().build();
    for part in Part::value_variants()
        .iter()
        .filter(|part| args.only.is_empty() || args.only.contains(part))
    {
        match part {
            Part::Costs => price::run(&mut report)?,
            Part::Stories => stories::in_a_crowd(&mut report)?,
            Part::ColdStories => stories::cold(&mut report)?,
            Part::QuickStories => stories::quick(&mut report)?,
            Part::Contention => modelled::contention(&mut report)?,
            Part::Scale => modelled::scale(&mut report)?,
            Part::Stock => modelled::stock(&mut report)?,
            Part::Ceiling => ceiling::within_default_quota(&mut report)?,
            Part::Raised => ceiling::with_raised_quota(&mut report)?,
            Part::Wave => wave::run(&mut report, args.holds)?,
            Part::Changes => {
                cancelling::train(&mut report)?;
                cancelling::goods(&mut report, args.units)?;
                listing::run(&mut report)?;
            }
            Part::Events => {
                events::reading(&mut report)?;
                events::rush(&mut report, args.buyers, args.buyers_a_second)?;
            }
            Part::Office => office::run(&mut report, args.tickets)?,
            Part::Quota => fares::quota(&mut report, args.units)?,
            Part::Protect => fares::protection(&mut report)?,
            Part::Search => search::run(&mut report)?,
            Part::Joining => waitlist::crowd::run(&mut report, args.joins)?,
            Part::Offers => waitlist::length::run(&mut report, args.waiters)?,
            Part::Scripts => waitlist::scripts::run(&mut report)?,
            Part::SeatChanges => journeys::seat_changes(&mut report)?,
            Part::TwoTrains => journeys::opposite_crowds(&mut report)?,
            Part::Opening => opening::run(&mut report)?,
            Part::Rates => real_time()?.block_on(timed::rates::run(&mut report))?,
            Part::Crowds => real_time()?.block_on(timed::crowds::run(&mut report))?,
            Part::Lambda => real_time()?.block_on(timed::lambda::run(&mut report, args.binaries.clone()))?,
            Part::Timetable => timed::timetable::run(&mut report)?,
            Part::Import => {
                real_time()?.block_on(timed::import::run(&mut report, args.binaries.as_deref(), args.trips))?
            }
        }
    }
    if args.json {
        println!("{}", serde_json::to_string_pretty(&report)?);
    }
    Ok(if args.check && report.has_miss() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}
