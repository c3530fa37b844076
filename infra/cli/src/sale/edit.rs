//! `berth sale edit`: turns a file into a patch. It may hold a patch, a whole definition, or what `show --json` printed.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use berth_domain::{Definition, SaleId, json::parse, sale::SalePatch};
use serde::Deserialize;
use serde_json::Value;

use super::{
    change::{self, Fields, Options, READ_ONLY},
    current, text,
};
use crate::{api::Api, input};

/// A file with all of these is a whole definition.
const REQUIRED: [&str; 5] = ["kind", "name", "currency", "opens_at", "classes"];

/// A patch among other fields. Reading a file as this refuses a field that is given twice, where a map keeps the last.
#[derive(Deserialize)]
struct WithoutRepeats {
    #[serde(flatten)]
    _patch: SalePatch,
}

#[derive(clap::Args)]
pub(crate) struct Args {
    id: SaleId,

    /// JSON: the fields to change, or a whole definition; `-` reads standard input
    file: PathBuf,

    #[command(flatten)]
    options: Options,
}

pub(super) async fn run(api: &Api, Args { id, file, options }: Args, json: bool) -> anyhow::Result<()> {
    let contents = input::json(&file)?;
    let sale = current(api, &id).await?;
    let patch = patch_from(&contents, &sale).with_context(|| format!("cannot change {id} from {}", file.display()))?;
    change::apply(api, &id, &sale, patch.into(), &options, json).await
}

/// The file's `revision` stays in the patch: an old copy of the sale must not undo what was changed since.
fn patch_from(contents: &[u8], sale: &Value) -> anyhow::Result<Fields> {
    let mut patch: Fields = parse(contents)?;
    if let Some(id) = patch.get("id") {
        ensure!(
            *id == sale["id"],
            "id: the file is of the sale {}; to use it here, remove its `id` and `revision`",
            text(id)
        );
    }
    patch.retain(|field, _| !READ_ONLY.contains(&field.as_str()));
    // This comes first, because its errors say where in the file they are.
    parse::<SalePatch>(&serde_json::to_vec(&patch)?)?;
    parse::<WithoutRepeats>(contents)?;

    if REQUIRED.iter().all(|field| patch.contains_key(*field)) {
        fill_in_defaults(&mut patch, sale)?;
    }
    if patch.get("kind") == sale.get("kind") {
        patch.remove("kind");
    }
    Ok(patch)
}

/// A patch keeps what it leaves out, and a definition does not.
fn fill_in_defaults(patch: &mut Fields, sale: &Value) -> anyhow::Result<()> {
    let mut definition = patch.clone();
    definition.remove("paused");
    definition.remove("revision");
    let definition: Definition = parse(&serde_json::to_vec(&definition)?)?;
    let defaults = serde_json::to_value(definition)?;

    let mut set_now = change::fields_of(sale);
    set_now.remove("paused");
    for (field, value) in set_now {
        let default = defaults.get(&field).cloned();
        let default = default.unwrap_or_else(|| change::cleared(&field, &value));
        patch.entry(field).or_insert(default);
    }
    Ok(())
}
