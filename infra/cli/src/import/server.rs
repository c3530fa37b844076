//! Finding out which sales the server has.

use anyhow::Context;
use berth_gtfs::{Day, Existing};
use futures_util::{StreamExt, TryStreamExt, stream};
use jiff::civil::Date;
use reqwest::{Method, StatusCode};
use serde_json::Value;

use super::{Args, Import, Summary};
use crate::api::{Api, with_query};
use crate::sale::change;

/// A dry run makes do with less than an operator's token.
#[derive(Clone, Copy)]
pub(super) enum Access {
    Operator,
    Public,
    Offline,
}

impl Access {
    pub(super) async fn find(api: &Api, args: &Args, summary: &mut Summary) -> Self {
        if !args.dry_run {
            return Self::Operator;
        }
        if let Err(error) = api.get::<Value>("/v1/health").await {
            summary.warn(format!(
                "every sale is counted as new, for want of a server to compare with: {error:#}"
            ));
            return Self::Offline;
        }
        if args.update || args.cancel_missing || api.has_token().await {
            return Self::Operator;
        }
        summary.warn(
            "without an operator's token, a sale that was edited counts as changed, a renumbered trip counts as new, \
             and no sale is found missing"
                .to_owned(),
        );
        Self::Public
    }
}

impl<'a> Import<'a> {
    /// The day's trips, set against its sales.
    pub(super) async fn day(&self, date: Date) -> anyhow::Result<Day<'a>> {
        let existing = match self.access {
            Access::Operator => {
                let path = with_query("/v1/admin/imports", "prefix", &self.plan.id_stem(date));
                self.api.list(&path).await
            }
            Access::Public => self.public_views(date).await,
            Access::Offline => Ok(Vec::new()),
        };
        let existing = existing.with_context(|| format!("cannot read the sales of {date}"))?;
        Ok(self.plan.day(date, existing))
    }

    async fn public_views(&self, date: Date) -> anyhow::Result<Vec<Existing>> {
        stream::iter(self.plan.usual_ids(date))
            .map(|id| public_view(self.api, id))
            .buffered(self.args.concurrency.into())
            .try_filter_map(async |found| Ok(found))
            .try_collect()
            .await
    }
}

async fn public_view(api: &Api, id: String) -> anyhow::Result<Option<Existing>> {
    let answer = api.send(api.request(Method::GET, &format!("/v1/sales/{id}"))).await?;
    if answer.status == StatusCode::NOT_FOUND {
        return Ok(None);
    }
    let definition = change::definition_of(&answer.json()?)?;
    Ok(Some(Existing::from_public_view(id, definition)))
}
