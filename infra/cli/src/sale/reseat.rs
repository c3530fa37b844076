//! `berth sale reseat`.

use anyhow::Context;
use berth_domain::SaleId;
use serde_json::json;

use super::admin_path;
use crate::{
    api::{self, Api},
    job::Job,
    output,
};

pub(super) async fn run(api: &Api, id: &SaleId, json: bool) -> anyhow::Result<()> {
    let path = format!("{}/reseat", admin_path(id));
    let started = api.post_once(&path, &json!({}), &api::new_key()).await;
    let job: Job = started.with_context(|| format!("cannot reseat {id}"))?;
    let job = job.watch(api, "Reseating").await?;

    let summary = format!("Moved {} in {id}.", output::count(job.done, "reservation"));
    job.report(
        &summary,
        "could not be moved; add seats to the class and reseat again, or refund",
        json,
    )
}
