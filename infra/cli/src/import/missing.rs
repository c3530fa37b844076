//! The sales whose trip has gone from the feed, and `--cancel-missing`.

use std::collections::BTreeSet;

use anyhow::Context;
use berth_domain::SaleId;
use berth_gtfs::Day;
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use reqwest::Method;
use serde::Serialize;
use serde_json::json;

use super::{Import, Summary, passengers};
use crate::job::Job;
use crate::output;
use crate::sale::{admin_path, change, current};

/// Buyers see it.
const REASON: &str = "This train has been taken out of the timetable.";

#[derive(Serialize)]
pub(super) struct Cancellation {
    pub(super) sale: SaleId,
    pub(super) name: String,
    pub(super) passengers: usize,
    /// Feeds drop their past trips, and cancelling one that has run would refund everyone who travelled.
    #[serde(skip)]
    pub(super) has_set_out: bool,
    /// The reservations that could not be ended.
    #[serde(skip)]
    pub(super) failures: usize,
}

impl Import<'_> {
    /// Says which sales would be cancelled, before anything is done, and returns their ids if the operator agrees.
    pub(super) async fn ask_to_cancel(&self) -> anyhow::Result<BTreeSet<String>> {
        let mut ids = BTreeSet::new();
        let mut passengers = 0;
        for date in self.plan.days.iter() {
            let day = self.day(date).await?;
            let mut all = self.for_each(day.missing(), |id| self.look_at(id));
            while let Some(one) = all.try_next().await? {
                if !one.has_set_out {
                    output::note(format_args!("  {one}"));
                    ids.insert(one.sale.to_string());
                    passengers += one.passengers;
                }
            }
        }

        if !ids.is_empty() {
            output::note(format_args!(
                "This cancels {}, and ends the holds or refunds the tickets of {}.",
                output::count(ids.len(), "sale"),
                output::count(passengers, "passenger")
            ));
            self.args.consent.ask()?;
        }
        Ok(ids)
    }

    pub(super) async fn all_missing(
        &self,
        day: &Day<'_>,
        agreed: Option<&BTreeSet<String>>,
        summary: &mut Summary,
    ) -> anyhow::Result<()> {
        let mut ids = day.missing();
        summary.add_missing(&ids);
        ids.retain(|id| self.args.cancel_missing && agreed.is_none_or(|agreed| agreed.contains(*id)));

        let mut all = self.for_each(ids, |id| async move {
            self.cancel(id).await.with_context(|| format!("cannot cancel {id}"))
        });
        while let Some(cancellation) = all.try_next().await? {
            summary.add_cancellation(cancellation);
        }
        Ok(())
    }

    fn for_each<'a, F: Future>(
        &self,
        ids: Vec<&'a str>,
        work: impl FnMut(&'a str) -> F,
    ) -> impl Stream<Item = F::Output> {
        stream::iter(ids).map(work).buffered(self.args.concurrency.into())
    }

    async fn look_at(&self, id: &str) -> anyhow::Result<Cancellation> {
        let sale: SaleId = id.parse()?;
        let definition = change::definition_of(&current(self.api, &sale).await?)?;
        let departure = definition
            .stops
            .iter()
            .filter(|stop| stop.board)
            .find_map(|stop| stop.departs_at);
        let now = jiff::Timestamp::now().as_millisecond();
        Ok(Cancellation {
            name: definition.name,
            passengers: passengers::bookings(self.api, &sale).await?.len(),
            has_set_out: departure.is_some_and(|departure| departure.instant().millis() <= now),
            failures: 0,
            sale,
        })
    }

    async fn cancel(&self, id: &str) -> anyhow::Result<Cancellation> {
        let mut cancellation = self.look_at(id).await?;
        if !cancellation.has_set_out && !self.args.dry_run {
            let path = format!("{}/cancel", admin_path(&cancellation.sale));
            let job: Job = self
                .api
                .call(Method::POST, &path, Some(&json!({"reason": REASON})))
                .await?;
            cancellation.failures = job.wait(self.api, |_| {}).await?.failures();
        }
        Ok(cancellation)
    }
}

impl std::fmt::Display for Cancellation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let passengers = output::count(self.passengers, "passenger");
        write!(f, "{} ({}), with {passengers}", self.sale, self.name)
    }
}
