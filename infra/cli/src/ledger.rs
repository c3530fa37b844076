//! `berth ledger`: the money that moved on some local days, written page by page.
//!
//! A CSV file is one table, so that a reader finds only aligned rows and a column's sum counts nothing twice. Its
//! totals go to standard error, or with `--totals` into a table of their own.

mod period;
mod totals;

use anyhow::Context;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::{Value, json};

use self::{
    period::Period,
    totals::{Movement, Totals},
};
use crate::{
    api::Api,
    input,
    listing::{
        Column::{self, Code, Plain},
        Format, Listing,
    },
    output, wrong_usage,
};

const COLUMNS: &[Column] = &[
    Plain("id"),
    Plain("date"),
    Plain("at"),
    Plain("kind"),
    Plain("amount"),
    Plain("net"),
    Plain("currency"),
    Code("provider"),
    Code("payment_id"),
    Plain("reservation"),
    Plain("sale"),
    Code("by"),
    Plain("offer"),
    Plain("types"),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The first day, as 2030-06-03
    #[arg(long, value_name = "DATE", value_parser = input::day)]
    first_day: Date,

    /// The last day, included
    #[arg(long, value_name = "DATE", value_parser = input::day)]
    last_day: Date,

    /// The zone whose days they are, as Europe/Paris
    #[arg(long, value_name = "ZONE", default_value = "UTC", value_parser = period::zone)]
    time_zone: TimeZone,

    /// How to write it [default: csv, or json with --json]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Write only the totals for each currency and provider
    #[arg(long)]
    totals: bool,
}

pub(crate) async fn run(args: Args, api: &Api, json: bool) -> anyhow::Result<()> {
    let format = Format::chosen(args.format, json)?;
    let period = Period::new(args.first_day, args.last_day, args.time_zone).map_err(wrong_usage)?;

    let mut totals = Totals::default();
    let mut listing = Listing::new(format, COLUMNS);
    // It waits for the first page, so that a refusal leaves no output.
    let mut opening = match format {
        Format::Json => b"{\"entries\": ".to_vec(),
        Format::Csv => Vec::new(),
    };
    for day in period.utc_days() {
        let path = format!("/v1/admin/ledger?date={day}");
        let mut pages = api.pages(&path);
        while let Some(entries) = pages
            .next()
            .await
            .with_context(|| format!("cannot read the ledger of {day}"))?
        {
            let rows = count(entries, &period, &mut totals)?;
            if args.totals {
                continue;
            }
            let piece = [std::mem::take(&mut opening), listing.page(&rows)?].concat();
            if !output::piece(&piece)? {
                return Ok(());
            }
        }
    }

    if args.totals {
        return print_totals(&totals, format);
    }
    output::piece(&listing.end()?)?;
    match format {
        Format::Json => output::piece(format!(", \"totals\": {}}}\n", json!(totals.rows())).as_bytes()).map(drop),
        Format::Csv => {
            totals.note();
            Ok(())
        }
    }
}

/// Adds the entries that are in the period to the totals, and returns them as rows in local time.
fn count(entries: Vec<Value>, period: &Period, totals: &mut Totals) -> anyhow::Result<Vec<Value>> {
    let mut rows = Vec::new();
    for mut entry in entries {
        let movement = Movement::deserialize(&entry).with_context(|| {
            format!(
                "cannot count the entry {}; is this command older than the stack?",
                entry["id"]
            )
        })?;
        let Some(local) = period.local(movement.at)? else {
            continue;
        };
        entry["date"] = local.date().to_string().into();
        entry["at"] = local.strftime("%Y-%m-%dT%H:%M:%S%.3f%:z").to_string().into();
        entry["net"] = movement.net().into();
        totals.add(movement)?;
        rows.push(entry);
    }
    Ok(rows)
}

fn print_totals(totals: &Totals, format: Format) -> anyhow::Result<()> {
    let rows = totals.rows();
    match format {
        Format::Json => output::json(&json!({"totals": rows})),
        Format::Csv => output::piece(&Listing::new(format, totals::COLUMNS).page(&rows)?).map(drop),
    }
}
