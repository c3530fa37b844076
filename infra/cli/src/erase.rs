//! `berth erase`.

use std::collections::BTreeSet;

use anyhow::{Context, bail};
use serde_json::json;

use crate::{
    api::{self, Api},
    consent::Consent,
    find,
    job::Job,
    output,
    sale::text,
};

const MAX_NAMED: usize = 10;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The buyer's id, which `berth find` shows
    buyer: String,

    #[command(flatten)]
    consent: Consent,
}

pub(crate) async fn run(Args { buyer, consent }: Args, api: &Api, json: bool) -> anyhow::Result<()> {
    describe(api, &buyer).await?;
    consent.ask()?;

    let started = api
        .post_once("/v1/admin/erasures", &json!({"buyer": buyer}), &api::new_key())
        .await;
    let job: Job = started.context("cannot erase the buyer")?;
    let job = job.watch(api, "Erasing").await?;

    let summary = format!("Erased the buyer from {}.", output::count(job.done, "reservation"));
    let fate = "could not be erased; erase again once no hold, refund or journey is ahead";
    job.report(&summary, fate, json)
}

/// Refuses an email address or a reference in place of a buyer: erasing that would succeed, and remove nothing.
async fn describe(api: &Api, buyer: &str) -> anyhow::Result<()> {
    let found = find::reservations(api, buyer).await?;
    let (own, others): (Vec<_>, Vec<_>) = found.iter().partition(|reservation| reservation["buyer"] == buyer);
    if own.is_empty() && !others.is_empty() {
        bail!("nothing was done: {buyer:?} finds reservations, but is not their buyer's id; `berth find` shows that");
    }

    let sales: BTreeSet<String> = own.iter().map(|reservation| text(&reservation["sale"])).collect();
    let mut named: Vec<String> = sales.iter().take(MAX_NAMED).cloned().collect();
    if sales.len() > MAX_NAMED {
        named.push(format!("and {} more", sales.len() - MAX_NAMED));
    }
    if own.is_empty() {
        output::note(format_args!("warning: no reservation of the buyer {buyer:?} was found"));
    } else {
        output::note(format_args!(
            "This erases the id, names, documents, contact and metadata of {buyer:?} from {} in {}. Seats and amounts stay.",
            output::count(own.len(), "reservation"),
            named.join(", "),
        ));
    }
    output::note("Any entries that they have in waiting lists end, and are erased too.");
    Ok(())
}
