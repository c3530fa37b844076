//! `berth sale cancel`.

use anyhow::Context;
use berth_domain::{SaleId, text::money};
use reqwest::Method;
use serde_json::{Value, json};

use super::{admin_path, current, entries, text};
use crate::{api::Api, consent::Consent, job::Job, output};

#[derive(clap::Args)]
pub(crate) struct Args {
    id: SaleId,

    /// Why, in words that buyers will see
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,

    #[command(flatten)]
    consent: Consent,
}

pub(super) async fn run(api: &Api, Args { id, reason, consent }: Args, json: bool) -> anyhow::Result<()> {
    if !consent.yes {
        describe(api, &id).await?;
    }
    consent.ask()?;

    let path = format!("{}/cancel", admin_path(&id));
    let started = api.call(Method::POST, &path, Some(&json!({"reason": reason}))).await;
    let job: Job = started.with_context(|| format!("cannot cancel {id}"))?;
    let job = job.watch(api, "Cancelling").await?;

    let summary = format!(
        "Cancelled {id}, and went through {}.",
        output::count(job.done, "reservation")
    );
    job.report(&summary, &format!("could not be ended; see `berth audit {id}`"), json)
}

async fn describe(api: &Api, id: &SaleId) -> anyhow::Result<()> {
    let sale = current(api, id).await?;
    let mut holds = 0;
    let mut tickets = 0;
    let mut fares: u64 = 0;
    let path = format!("{}/orders", admin_path(id));
    let mut pages = api.pages(&path);
    while let Some(orders) = pages.next::<Value>().await? {
        holds += orders.iter().filter(|order| order["state"] == "held").count();
        let confirmed = orders.iter().filter(|order| order["state"] == "confirmed");
        let items = confirmed.flat_map(|order| entries(&order["items"]));
        for item in items.filter(|item| item["refunded"] != true) {
            tickets += 1;
            fares = fares.saturating_add(item["amount"].as_u64().unwrap_or(0));
        }
    }

    output::note(format_args!(
        "This cancels {id} ({}), ends {}, and refunds {} for {}.",
        text(&sale["name"]),
        output::count(holds, "hold"),
        output::count(tickets, "ticket"),
        money(fares, &text(&sale["currency"])),
    ));
    Ok(())
}
