//! `berth sale prune`. It keeps no state, so it may be stopped and repeated.

use anyhow::ensure;
use berth_domain::SaleId;
use futures_util::{StreamExt, stream};
use jiff::civil::Date;
use serde::Serialize;

use super::{
    delete,
    find::{self, Filter, Row},
};
use crate::{
    api::{Api, Problem},
    consent::Consent,
    input, output,
};

/// Deleting shares the sweepers with expiry and refunds, so it takes only some of them.
const AT_ONCE: usize = 8;
/// Before the question, only so many sales are named. `--dry-run` names them all.
const MAX_NAMED: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Delete closed and cancelled sales whose last day is before this one, as 2030-06-03
    #[arg(long, value_name = "DATE", value_parser = input::day)]
    before: Date,

    /// Name the sales, and delete nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    consent: Consent,
}

#[derive(Default, Serialize)]
struct Summary {
    deleted: Vec<SaleId>,
    in_use: Vec<Left>,
    failed: Vec<Left>,
}

#[derive(Serialize)]
struct Left {
    sale: SaleId,
    reason: String,
}

pub(super) async fn run(api: &Api, args: Args, json: bool) -> anyhow::Result<()> {
    let mut sales = find::all_rows(api, &Filter::default()).await?;
    for sale in sales.iter().filter(|sale| sale.is_unreadable()) {
        output::note(format_args!(
            "warning: {} cannot be read, and is left as it is",
            sale.id
        ));
    }
    sales.retain(|sale| last_day(sale).is_some_and(|day| day < args.before));

    if args.dry_run {
        return print_plan(&sales, json);
    }
    if !sales.is_empty() {
        describe(&sales);
        args.consent.ask()?;
    }
    let summary = delete_all(api, &sales).await;
    summary.print(json)?;
    ensure!(
        summary.failed.is_empty(),
        "{} could not be deleted",
        output::count(summary.failed.len(), "sale")
    );
    Ok(())
}

/// The local date on which it ended, or was to end. `None` while it may still sell, however late the date asked for.
fn last_day(sale: &Row) -> Option<Date> {
    let end = sale
        .arrives_at
        .or(sale.departs_at)
        .or(sale.closes_at)
        .or(sale.opens_at)?;
    matches!(sale.state.as_str(), "closed" | "cancelled").then(|| end.date())
}

fn label(sale: &Row) -> String {
    format!("  {} ({}), {}", sale.id, sale.name, sale.state)
}

fn print_plan(sales: &[Row], json: bool) -> anyhow::Result<()> {
    if json {
        let ids: Vec<&SaleId> = sales.iter().map(|sale| &sale.id).collect();
        return output::json(&serde_json::json!({"dry_run": true, "sales": ids}));
    }
    output::line(format_args!(
        "Dry run: {} to delete, unless in use.",
        output::count(sales.len(), "sale")
    ))?;
    sales.iter().map(label).try_for_each(output::line)
}

fn describe(sales: &[Row]) {
    output::note(format_args!(
        "This deletes {}, with every order and ticket:",
        output::count(sales.len(), "sale")
    ));
    sales.iter().take(MAX_NAMED).map(label).for_each(output::note);
    if sales.len() > MAX_NAMED {
        output::note(format_args!(
            "  and {} more, which --dry-run names",
            sales.len() - MAX_NAMED
        ));
    }
}

async fn delete_all(api: &Api, sales: &[Row]) -> Summary {
    let bar = output::progress("Deleting", sales.len() as u64);
    let mut outcomes = stream::iter(sales)
        .map(async |sale| (sale.id.clone(), delete_one(api, &sale.id).await))
        .buffered(AT_ONCE);

    let mut summary = Summary::default();
    while let Some((sale, outcome)) = outcomes.next().await {
        bar.inc(1);
        let Err(error) = outcome else {
            summary.deleted.push(sale);
            continue;
        };
        let list = if Problem::is(&error, "in_use") {
            &mut summary.in_use
        } else {
            &mut summary.failed
        };
        list.push(Left {
            sale,
            reason: format!("{error:#}"),
        });
    }
    summary
}

async fn delete_one(api: &Api, id: &SaleId) -> anyhow::Result<()> {
    let job = delete::start(api, id).await?.wait(api, |_| {}).await?;
    ensure!(
        job.failures() == 0,
        "{} could not be removed",
        output::count(job.failures(), "reservation")
    );
    Ok(())
}

impl Summary {
    fn print(&self, json: bool) -> anyhow::Result<()> {
        if json {
            return output::json(self);
        }
        for (what, list) in [("Kept", &self.in_use), ("Failed", &self.failed)] {
            for Left { sale, reason } in list {
                output::line(format_args!("{what} {sale}: {reason}"))?;
            }
        }
        output::line(format_args!(
            "Sales: {} deleted, {} in use, {} failed.",
            self.deleted.len(),
            self.in_use.len(),
            self.failed.len()
        ))
    }
}
