//! `berth catch-up`: an upgrade runs this job by itself, but not again when it follows a rollback.

use anyhow::Context;
use serde_json::json;

use crate::{
    api::{self, Api},
    job::Job,
    output,
};

pub(crate) async fn run(api: &Api, json: bool) -> anyhow::Result<()> {
    let started = api.post_once("/v1/admin/catch-up", &json!({}), &api::new_key()).await;
    let job: Job = started.context("cannot catch up")?;
    let job = job.watch(api, "Catching up").await?;

    let summary = format!(
        "Caught up, and went through {}.",
        output::count(job.done, "reservation")
    );
    job.report(&summary, "could not be entered; see `berth audit`", json)
}
