//! `--update`: carries a new edition into one sale, in one patch that also replaces the record of its last import.

use anyhow::bail;
use berth_domain::{Definition, Invalid, Refusal, SaleId};
use berth_gtfs::{Existing, Sale, Update};
use reqwest::Method;
use serde::Serialize;
use serde_json::{Value, json};

use super::outcome::{Outcome, Verdict};
use super::{Import, passengers, train::warnings_of};
use crate::api::Problem;
use crate::sale::differences::{self, Difference};
use crate::sale::{admin_path, change, current, entries};

/// A try is repeated only if someone else changed the sale in the meantime.
const MAX_TRIES: u32 = 4;
/// The server calls a sale live a minute before it opens. The rest allows for this machine's clock.
const LIVE_BEFORE_SECONDS: i64 = 600;

/// What an update changes in a sale.
#[derive(Serialize)]
pub(super) struct Changes {
    pub(super) changes: Vec<Difference>,
    /// Those whose own stops or times change, or whose seat is withdrawn.
    pub(super) passengers: usize,
}

impl Import<'_> {
    pub(super) async fn update(&self, id: &SaleId, sale: &Sale) -> anyhow::Result<Outcome> {
        let mut is_known_live = false;
        for _ in 0..MAX_TRIES {
            let error = match self.try_update(id, sale, is_known_live).await {
                Ok(outcome) => return Ok(outcome),
                Err(error) => error,
            };
            let is_refused = error.is::<Invalid>()
                || error.is::<Refusal>()
                || ["invalid", "too_large", "closed", "not_found"]
                    .iter()
                    .any(|code| Problem::is(&error, code));
            match is_refused {
                // Only the server knows of blocks, and of an opening that was put off.
                true if !is_known_live => is_known_live = true,
                true => return Ok(refused(sale, error.to_string())),
                false if Problem::is(&error, "changed") => {}
                false => return Err(error),
            }
        }
        bail!("{id} keeps being changed by someone else")
    }

    async fn try_update(&self, id: &SaleId, sale: &Sale, is_known_live: bool) -> anyhow::Result<Outcome> {
        // The sale is read first, so that its revision also guards the record against another import.
        let before = current(self.api, id).await?;
        let existing: Existing = self.api.get(&format!("{}/import", admin_path(id))).await?;
        let bookings = passengers::bookings(self.api, id).await?;
        let definition = change::definition_of(&before)?;
        let opens_in = definition.opens_at.instant().millis() / 1000 - jiff::Timestamp::now().as_second();
        let is_live = is_known_live || opens_in < LIVE_BEFORE_SECONDS || !bookings.is_empty();

        let update = match sale.update(&existing, &definition, is_live) {
            Ok(update) => update,
            Err(reason) => return Ok(refused(sale, reason)),
        };
        let changes = Changes {
            changes: differences::between(&in_brief(&definition)?, &in_brief(&update.definition)?),
            passengers: passengers::touched(&bookings, &definition, &update.definition),
        };
        let mut patch = Value::from(change::patch_between(&definition, &update.definition)?);
        patch["revision"] = before["revision"].clone();
        let after = if self.args.dry_run {
            change::foresee(id, &before, &patch)?
        } else {
            patch["last_import"] = json!(update.record);
            self.api.call(Method::PATCH, &admin_path(id), Some(&patch)).await?
        };

        let changes = (update.definition != definition).then_some(changes);
        let mut outcome = outcome_of(sale, &update, changes);
        outcome.warnings.extend(warnings_of(&after));
        Ok(outcome)
    }
}

fn refused(sale: &Sale, reason: String) -> Outcome {
    let verdict = Verdict::Updated {
        changes: None,
        held_back: Some(reason),
    };
    Outcome::new(Some(sale.id.clone()), verdict)
}

fn outcome_of(sale: &Sale, update: &Update, changes: Option<Changes>) -> Outcome {
    let held_back =
        (!update.held_back.is_empty()).then(|| format!("in a live sale, {}", update.held_back.join(", and ")));
    let mut outcome = Outcome::new(Some(sale.id.clone()), Verdict::Updated { changes, held_back });
    outcome.has_new_record = true;
    if update.overrides {
        outcome.warn("the new edition replaces a value that had been changed by hand");
    }
    outcome
}

/// A class may have thousands of fares, and is shown with two lines for them.
fn in_brief(definition: &Definition) -> anyhow::Result<Value> {
    let mut brief = serde_json::to_value(definition)?;
    for (index, class) in definition.classes.iter().enumerate() {
        let shown = &mut brief["classes"][index];
        let legs: Vec<String> = entries(&shown["leg_fares"]).iter().map(Value::to_string).collect();
        shown["leg_fares"] = legs.join(" + ").into();
        if !class.fares.is_empty() {
            let sum: u64 = class.fares.iter().map(|fare| fare.amount).sum();
            shown["fares"] = format!("{} that add up to {sum}", class.fares.len()).into();
        }
    }
    Ok(brief)
}
