//! What an import did, with each trip that it left out named once for each cause.

use std::collections::BTreeMap;

use anyhow::ensure;
use jiff::civil::Date;
use serde::Serialize;
use serde_json::json;

use super::outcome::{Outcome, Verdict};
use super::{Args, missing::Cancellation, update::Changes};
use crate::output;

const CHANGED: &str = "changed since it was imported; the sale that exists was left as it is";
/// A new fare changes every sale of a year, and JSON is held in memory until the end.
const MAX_UPDATES_LISTED: usize = 10_000;

#[derive(Default)]
pub(super) struct Summary {
    dry_run: bool,
    json: bool,
    counts: Counts,
    /// By trip and reason.
    skipped: BTreeMap<(String, String), Occasions>,
    updates: Vec<Updated>,
    missing: Vec<String>,
    cancellations: Vec<Cancellation>,
    warnings: Vec<String>,
    /// For each kind of warning about a sale: its first wording, and how many sales had it.
    warned: BTreeMap<String, (String, u64)>,
}

/// Of sales.
#[derive(Default, Serialize)]
struct Counts {
    created: usize,
    updated: usize,
    unchanged: usize,
    changed: usize,
    cancelled: usize,
    outdated: usize,
    renumbered: usize,
}

#[derive(Default, Serialize)]
struct Occasions {
    days: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sales: Vec<String>,
}

#[derive(Serialize)]
struct Skipped<'a> {
    trip: &'a str,
    reason: &'a str,
    #[serde(flatten)]
    occasions: &'a Occasions,
}

#[derive(Serialize)]
struct Updated {
    sale: String,
    trip: String,
    #[serde(flatten)]
    changes: Changes,
}

impl Summary {
    pub(super) fn new(args: &Args, json: bool) -> Self {
        Self {
            dry_run: args.dry_run,
            json,
            ..Self::default()
        }
    }

    /// Says it at once, while there is time to stop a long import.
    pub(super) fn warn(&mut self, warning: String) {
        output::note(format_args!("warning: {warning}"));
        self.warnings.push(warning);
    }

    /// A mistake in the template is in every sale, so only the first sale with each kind of warning is named. Those
    /// that differ only in their figures are one kind.
    fn warn_of_sale(&mut self, sale: &str, text: &str) {
        let kind = text.replace(|c: char| c.is_ascii_digit(), "");
        let (_, sales) = self.warned.entry(kind).or_insert_with(|| (text.to_owned(), 0));
        *sales += 1;
        if *sales == 1 {
            self.warn(format!("{sale}: {text}"));
        }
    }

    /// Counts the sales that were not named.
    pub(super) fn warn_of_the_rest(&mut self) {
        for (text, sales) in std::mem::take(&mut self.warned).into_values() {
            if sales > 1 {
                self.warn(format!("{sales} sales in all: {text}"));
            }
        }
    }

    pub(super) fn add(&mut self, trip: &str, day: Date, outcome: Outcome) -> anyhow::Result<()> {
        let sale = outcome.sale.as_deref();
        for text in &outcome.warnings {
            self.warn_of_sale(sale.unwrap_or(trip), text);
        }
        self.counts.renumbered += usize::from(outcome.is_renumbered);

        match outcome.verdict {
            Verdict::Created => self.counts.created += 1,
            Verdict::Unchanged
            | Verdict::Updated {
                changes: None,
                held_back: None,
            } => self.counts.unchanged += 1,
            Verdict::Outdated => {
                self.counts.unchanged += 1;
                self.counts.outdated += 1;
            }
            Verdict::Changed => {
                self.counts.changed += 1;
                self.skip(trip, day, sale, CHANGED.to_owned());
            }
            Verdict::Updated { changes, held_back } => {
                if let Some(why) = held_back {
                    self.counts.changed += 1;
                    self.skip(trip, day, sale, format!("changed since it was imported, but {why}"));
                }
                if let Some(changes) = changes {
                    self.add_update(trip, sale.unwrap_or_default(), changes)?;
                }
            }
            Verdict::Unsellable(reason) => self.skip(trip, day, sale, reason),
        }
        Ok(())
    }

    fn skip(&mut self, trip: &str, day: Date, sale: Option<&str>, reason: String) {
        let occasions = self.skipped.entry((trip.to_owned(), reason)).or_default();
        occasions.days.push(day.to_string());
        occasions.sales.extend(sale.map(str::to_owned));
    }

    fn add_update(&mut self, trip: &str, sale: &str, changes: Changes) -> anyhow::Result<()> {
        self.counts.updated += 1;
        if !self.json {
            let verb = if self.dry_run { "Would update" } else { "Updated" };
            let passengers = output::count(changes.passengers, "passenger");
            output::line(format_args!("{verb} {sale}, which touches {passengers}."))?;
            for change in changes.changes.iter().filter(|_| self.dry_run) {
                output::line(format_args!("  {change}"))?;
            }
        } else if self.updates.len() < MAX_UPDATES_LISTED {
            self.updates.push(Updated {
                sale: sale.to_owned(),
                trip: trip.to_owned(),
                changes,
            });
        }
        Ok(())
    }

    pub(super) fn add_missing(&mut self, sales: &[&str]) {
        self.missing.extend(sales.iter().map(|sale| (*sale).to_owned()));
    }

    pub(super) fn add_cancellation(&mut self, cancellation: Cancellation) {
        if cancellation.has_set_out {
            let text = "its train has set out, so only `berth sale cancel` cancels it";
            return self.warn_of_sale(cancellation.sale.as_str(), text);
        }
        self.counts.cancelled += 1;
        self.cancellations.push(cancellation);
    }

    /// Fails if a cancelled sale has a reservation that could not be ended.
    pub(super) fn check_cancellations(&self) -> anyhow::Result<()> {
        let failed = self.cancellations.iter().filter(|one| one.failures > 0);
        let failed: Vec<String> = failed.map(|one| one.sale.to_string()).collect();
        ensure!(
            failed.is_empty(),
            "some reservations could not be ended; see `berth audit` of {}",
            failed.join(", ")
        );
        Ok(())
    }

    pub(super) fn print(&self, complete: bool) -> anyhow::Result<()> {
        let skipped = self.skipped.iter().map(|((trip, reason), occasions)| Skipped {
            trip,
            reason,
            occasions,
        });
        let skipped: Vec<Skipped> = skipped.collect();
        if !self.json {
            return self.print_lines(&skipped);
        }
        let mut all = json!(self.counts);
        all["skipped"] = json!(skipped);
        all["updates"] = json!(self.updates);
        all["missing"] = json!(self.missing);
        all["cancellations"] = json!(self.cancellations);
        all["warnings"] = json!(self.warnings);
        all["dry_run"] = self.dry_run.into();
        all["complete"] = complete.into();
        output::json(&all)
    }

    fn print_lines(&self, skipped: &[Skipped]) -> anyhow::Result<()> {
        for skipped in skipped {
            output::line(skipped)?;
        }
        let mut cancellations = self.cancellations.iter().peekable();
        for sale in &self.missing {
            match cancellations.next_if(|one| one.sale.as_str() == sale) {
                Some(one) if self.dry_run => output::line(format_args!("Would cancel {one}."))?,
                Some(one) => output::line(format_args!("Cancelled {one}."))?,
                None => output::line(format_args!("Missing: the trip of {sale} has gone from the feed."))?,
            }
        }
        let counts = &self.counts;
        if counts.outdated > 0 {
            let sales = output::count(counts.outdated, "unchanged sale");
            output::line(format_args!("--update would give {sales} this release's corrections."))?;
        }

        let (lead, [created, updated, cancelled]) = if self.dry_run {
            ("Dry run", ["to create", "to update", "to cancel"])
        } else {
            ("Sales", ["created", "updated", "cancelled"])
        };
        let if_any = |count: usize, word: &str| (count > 0).then(|| format!("{count} {word}"));
        let left_out: usize = skipped.iter().map(|skipped| skipped.occasions.days.len()).sum();
        let parts = [
            Some(format!("{} {created}", counts.created)),
            if_any(counts.updated, updated),
            Some(format!("{} unchanged", counts.unchanged)),
            Some(format!("{left_out} skipped")),
            if_any(self.missing.len(), "missing"),
            if_any(counts.cancelled, cancelled),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        output::line(format_args!("{lead}: {}.", parts.join(", ")))
    }
}

impl std::fmt::Display for Skipped<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Occasions { days, sales } = self.occasions;
        let when = match &days[..] {
            [first, .., last] => format!("{} days from {first} to {last}", days.len()),
            days => days.concat(),
        };
        write!(f, "Skipped trip {} on {when}: {}", self.trip, self.reason)?;
        match sales.first() {
            Some(sale) => write!(f, " (see `berth sale show {sale}`)"),
            None => Ok(()),
        }
    }
}
