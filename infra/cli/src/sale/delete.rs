//! `berth sale delete`.

use anyhow::Context;
use berth_domain::SaleId;
use reqwest::Method;
use serde::de::IgnoredAny;

use super::{admin_path, current, text};
use crate::{api::Api, consent::Consent, job::Job, output};

#[derive(clap::Args)]
pub(crate) struct Args {
    id: SaleId,

    #[command(flatten)]
    consent: Consent,
}

pub(super) async fn run(api: &Api, Args { id, consent }: Args, json: bool) -> anyhow::Result<()> {
    if !consent.yes {
        describe(api, &id).await?;
    }
    consent.ask()?;

    let job = start(api, &id).await.with_context(|| format!("cannot delete {id}"))?;
    let job = job.watch(api, "Deleting").await?;

    let summary = format!("Deleted {id}, with {}.", output::count(job.done, "reservation"));
    job.report(&summary, "could not be removed", json)
}

pub(super) async fn start(api: &Api, id: &SaleId) -> anyhow::Result<Job> {
    api.call(Method::DELETE, &admin_path(id), None).await
}

async fn describe(api: &Api, id: &SaleId) -> anyhow::Result<()> {
    let sale = current(api, id).await?;
    let orders: Vec<IgnoredAny> = api.list(&format!("{}/orders", admin_path(id))).await?;
    output::note(format_args!(
        "This deletes {id} ({}), which is {}, with {} and their tickets. Its id cannot be used again.",
        text(&sale["name"]),
        text(&sale["state"]),
        output::count(orders.len(), "order"),
    ));
    Ok(())
}
