//! Sending a patch, and saying what it changed. A patch that was made from the sale carries its revision, so a
//! request that is sent twice changes it once, and nobody else's change is undone.

use anyhow::{Context, ensure};
use berth_domain::{Definition, Sale, SaleId, Timestamp, json::parse, sale::SalePatch};
use reqwest::Method;
use serde_json::{Map, Value, json};

use super::{admin_path, differences, print_warnings, text};
use crate::{
    api::{Api, Problem},
    output,
};

/// What an answer says of a sale beside its definition, `paused` and `revision`.
pub(super) const READ_ONLY: [&str; 4] = ["id", "state", "cancel_reason", "warnings"];

pub(crate) type Fields = Map<String, Value>;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,

    /// Change the sale only if this is still its revision
    #[arg(long, value_name = "N")]
    revision: Option<u64>,
}

/// The fields that a patch can change, and `kind`.
pub(super) fn fields_of(sale: &Value) -> Fields {
    let mut fields = sale.as_object().cloned().unwrap_or_default();
    fields.retain(|field, _| !READ_ONLY.contains(&field.as_str()) && field != "revision");
    fields
}

/// The definition that an answer shows.
pub(crate) fn definition_of(sale: &Value) -> anyhow::Result<Definition> {
    let mut fields = fields_of(sale);
    fields.remove("paused");
    Ok(parse(&serde_json::to_vec(&fields)?)?)
}

/// The fields that turn one definition into the other.
pub(crate) fn patch_between(before: &Definition, after: &Definition) -> anyhow::Result<Fields> {
    let before = fields_of(&serde_json::to_value(before)?);
    let mut patch = fields_of(&serde_json::to_value(after)?);
    for (field, value) in &before {
        patch.entry(field).or_insert_with(|| cleared(field, value));
    }
    patch.retain(|field, value| before.get(field) != Some(value));
    Ok(patch)
}

/// What a patch must say to reset a field that has this value now, and that a definition leaves out while it has its
/// default.
pub(super) fn cleared(field: &str, value: &Value) -> Value {
    match value {
        _ if ["exchangeable", "offer_seconds"].contains(&field) => Value::Null,
        Value::Bool(_) => json!(false),
        Value::Number(_) => json!(0),
        Value::Array(_) => json!([]),
        Value::Object(_) => json!({}),
        Value::String(_) | Value::Null => Value::Null,
    }
}

pub(super) async fn apply(
    api: &Api,
    id: &SaleId,
    before: &Value,
    mut patch: Value,
    options: &Options,
    json: bool,
) -> anyhow::Result<()> {
    if let Some(revision) = options.revision {
        patch["revision"] = revision.into();
    } else if patch["revision"].is_null() && before["revision"].is_number() {
        patch["revision"] = before["revision"].clone();
    }
    let after = if options.dry_run {
        foresee(id, before, &patch)
    } else {
        send(api, id, &patch).await
    };
    let after = after.with_context(|| format!("cannot change {id}"))?;
    print_warnings(&after);

    let changes = differences::between(&fields_of(before).into(), &fields_of(&after).into());
    match (json, options.dry_run) {
        (true, true) => return output::json(&json!({"dry_run": true, "changes": changes})),
        (true, false) => return output::json(&after),
        _ if changes.is_empty() => output::line(format_args!("Unchanged: {id} is like that already."))?,
        (false, true) => output::line(format_args!("Dry run: {id} would change."))?,
        (false, false) => output::line(format_args!(
            "Changed {id}, which is now at revision {}.",
            after["revision"]
        ))?,
    }
    changes
        .iter()
        .try_for_each(|change| output::line(format_args!("  {change}")))
}

async fn send(api: &Api, id: &SaleId, patch: &Value) -> anyhow::Result<Value> {
    match api.call(Method::PATCH, &admin_path(id), Some(patch)).await {
        Err(error) if Problem::is(&error, "changed") => Err(error.context(out_of_date(id, patch))),
        answer => answer,
    }
}

fn out_of_date(id: &SaleId, patch: &Value) -> String {
    format!(
        "it is no longer at revision {}; start again from `berth sale show {id}`",
        patch["revision"]
    )
}

/// The sale after the patch, by the server's own rules. An answer does not tell of blocks or of an opening that was
/// put off, so the server may yet refuse what this allows.
pub(crate) fn foresee(id: &SaleId, before: &Value, patch: &Value) -> anyhow::Result<Value> {
    let mut sale = Sale::new(id.clone(), definition_of(before)?)?;
    sale.settings.paused = before["paused"] == true;

    let changes: SalePatch = parse(&serde_json::to_vec(&fields_of(patch))?)?;
    let now = Timestamp::from_millis(jiff::Timestamp::now().as_millisecond());
    let Some(amendment) = sale.amended(&changes, true, now)? else {
        return Ok(before.clone());
    };
    ensure!(patch["revision"] == before["revision"], out_of_date(id, patch));

    let mut after = serde_json::to_value(amendment.sale.current_definition())?;
    after["paused"] = amendment.sale.settings.paused.into();
    after["warnings"] = amendment.sale.warnings().into();
    Ok(after)
}

/// Needs no revision, since it does not depend on what the sale is like.
pub(super) async fn set_paused(api: &Api, id: &SaleId, paused: bool, json: bool) -> anyhow::Result<()> {
    let sale = send(api, id, &json!({"paused": paused})).await?;
    print_warnings(&sale);
    if json {
        return output::json(&sale);
    }
    output::line(format_args!("{id} is {}.", text(&sale["state"])))
}
