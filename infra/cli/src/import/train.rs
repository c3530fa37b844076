//! What an import does about one trip on one day.

use berth_domain::SaleId;
use berth_gtfs::{Existing, Record, Run, Sale, Standing};
use reqwest::{Method, StatusCode};
use serde_json::{Value, json};

use super::Import;
use super::outcome::{Outcome, Verdict};
use crate::api::Problem;
use crate::sale::{admin_path, entries, text};

impl Import<'_> {
    pub(super) async fn train(&self, run: Run<'_>) -> anyhow::Result<Outcome> {
        let sale = match run.sale {
            Ok(sale) => sale,
            Err(reason) => {
                let id = run.existing.map(|existing| existing.id.clone());
                return Ok(Outcome::new(id, Verdict::Unsellable(reason)));
            }
        };
        match run.existing {
            Some(existing) => self.revisit(&sale, existing).await,
            None if self.args.dry_run => Ok(Outcome::new(Some(sale.id), Verdict::Created)),
            None => self.create(sale).await,
        }
    }

    async fn create(&self, sale: Sale) -> anyhow::Result<Outcome> {
        let path = admin_path(&sale.id.parse()?);
        let mut definition = sale.definition;
        definition.last_import = serde_json::from_value(serde_json::to_value(sale.record)?)?;
        let body = serde_json::to_vec(&definition)?;
        let answer = self.api.write(Method::PUT, &path, body).await?;

        if let Some(problem) = answer.problem() {
            return match problem.code.as_deref() {
                // It has been deleted, or defined since the day's sales were read.
                Some("sale_exists") => Ok(Outcome::new(Some(sale.id), Verdict::Changed)),
                Some("invalid" | "too_large") => Ok(Outcome::new(None, Verdict::Unsellable(problem.to_string()))),
                _ => Err(problem.into()),
            };
        }
        let verdict = if answer.status == StatusCode::CREATED {
            Verdict::Created
        } else {
            Verdict::Unchanged
        };
        let mut outcome = Outcome::new(Some(sale.id), verdict);
        outcome.warnings = warnings_of(&answer.json()?);
        Ok(outcome)
    }

    async fn revisit(&self, sale: &Sale, existing: &Existing) -> anyhow::Result<Outcome> {
        let id: SaleId = sale.id.parse()?;
        let mut outcome = match sale.standing {
            _ if existing.cancelled => {
                let mut outcome = Outcome::new(Some(sale.id.clone()), Verdict::Unchanged);
                outcome.warn("it is cancelled for good, although the feed has its trip");
                outcome
            }
            Standing::Outdated | Standing::Changed if self.args.update => self.update(&id, sale).await?,
            Standing::Outdated => Outcome::new(Some(sale.id.clone()), Verdict::Outdated),
            Standing::Changed => Outcome::new(Some(sale.id.clone()), Verdict::Changed),
            Standing::New | Standing::Same => Outcome::new(Some(sale.id.clone()), Verdict::Unchanged),
        };

        outcome.is_renumbered = sale.renumbered.is_some();
        if let Some(record) = &sale.renumbered
            && !self.args.dry_run
            && !outcome.has_new_record
        {
            self.keep(&id, record).await?;
        }
        Ok(outcome)
    }

    /// Replaces the record, which is no change of the sale.
    async fn keep(&self, id: &SaleId, record: &Record) -> anyhow::Result<()> {
        let patch = json!({"last_import": record});
        match self
            .api
            .call::<Value>(Method::PATCH, &admin_path(id), Some(&patch))
            .await
        {
            Err(error) if !Problem::is(&error, "not_found") && !Problem::is(&error, "closed") => Err(error),
            _ => Ok(()),
        }
    }
}

pub(super) fn warnings_of(sale: &Value) -> Vec<String> {
    entries(&sale["warnings"]).iter().map(text).collect()
}
