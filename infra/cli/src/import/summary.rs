//! What an import did, with each trip that it left out named once for each cause.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::Serialize;
use serde_json::json;

use crate::output;

const CHANGED: &str = "changed since it was imported; the sale that exists was left as it is";

pub(super) enum Outcome {
    Created(Warnings),
    Unchanged(Warnings),
    /// The sale with this id exists with another definition.
    Changed(String),
    Unsellable(String),
}

/// What the server found odd in a sale.
#[derive(Default)]
pub(super) struct Warnings {
    pub(super) sale: String,
    pub(super) texts: Vec<String>,
}

#[derive(Default)]
pub(super) struct Summary {
    dry_run: bool,
    created: u64,
    unchanged: u64,
    changed: u64,
    /// By trip and reason.
    skipped: BTreeMap<(String, String), Occasions>,
    warnings: Vec<String>,
    /// How many sales had each of the server's warnings.
    warned: BTreeMap<String, u64>,
}

#[derive(Default, Serialize)]
struct Occasions {
    days: Vec<NaiveDate>,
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

impl Summary {
    pub(super) fn new(dry_run: bool) -> Self {
        Self {
            dry_run,
            ..Self::default()
        }
    }

    /// Says it at once, while there is time to stop a long import.
    pub(super) fn warn(&mut self, warning: String) {
        output::note(format_args!("warning: {warning}"));
        self.warnings.push(warning);
    }

    /// A mistake in the template is in every sale, so only the first sale with each warning is named.
    fn warn_of_sale(&mut self, Warnings { sale, texts }: Warnings) {
        for text in texts {
            let sales = self.warned.entry(text.clone()).or_default();
            *sales += 1;
            if *sales == 1 {
                self.warn(format!("{sale}: {text}"));
            }
        }
    }

    /// Counts the sales that were not named.
    pub(super) fn warn_of_the_rest(&mut self) {
        for (text, sales) in std::mem::take(&mut self.warned) {
            if sales > 1 {
                self.warn(format!("{sales} sales in all: {text}"));
            }
        }
    }

    pub(super) fn add(&mut self, trip: &str, day: NaiveDate, outcome: Outcome) {
        match outcome {
            Outcome::Created(warnings) => {
                self.created += 1;
                self.warn_of_sale(warnings);
            }
            Outcome::Unchanged(warnings) => {
                self.unchanged += 1;
                self.warn_of_sale(warnings);
            }
            Outcome::Changed(sale) => {
                self.changed += 1;
                self.skip(trip, day, CHANGED.to_owned()).sales.push(sale);
            }
            Outcome::Unsellable(reason) => {
                self.skip(trip, day, reason);
            }
        }
    }

    fn skip(&mut self, trip: &str, day: NaiveDate, reason: String) -> &mut Occasions {
        let occasions = self.skipped.entry((trip.to_owned(), reason)).or_default();
        occasions.days.push(day);
        occasions
    }

    pub(super) fn print(&self, complete: bool, json: bool) -> anyhow::Result<()> {
        let Self {
            dry_run,
            created,
            unchanged,
            changed,
            warnings,
            ..
        } = self;
        let skipped: Vec<Skipped> = self
            .skipped
            .iter()
            .map(|((trip, reason), occasions)| Skipped {
                trip,
                reason,
                occasions,
            })
            .collect();
        if json {
            return output::json(&json!({
                "created": created,
                "unchanged": unchanged,
                "changed": changed,
                "skipped": skipped,
                "warnings": warnings,
                "dry_run": dry_run,
                "complete": complete,
            }));
        }
        for Skipped {
            trip,
            reason,
            occasions: Occasions { days, sales },
        } in &skipped
        {
            let when = match &days[..] {
                [first, .., last] => format!("{} days from {first} to {last}", days.len()),
                days => days.iter().map(NaiveDate::to_string).collect(),
            };
            let sale = sales
                .first()
                .map(|sale| format!(" (see `berth sale show {sale}`)"))
                .unwrap_or_default();
            output::line(format_args!("Skipped trip {trip} on {when}: {reason}{sale}"))?;
        }
        let left_out: usize = skipped.iter().map(|skipped| skipped.occasions.days.len()).sum();
        let (lead, verb) = if *dry_run {
            ("Dry run", "to create")
        } else {
            ("Sales", "created")
        };
        output::line(format_args!(
            "{lead}: {created} {verb}, {unchanged} unchanged, {left_out} skipped."
        ))
    }
}
