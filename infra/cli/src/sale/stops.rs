//! A stop as an operator names it.

use anyhow::{bail, ensure};
use berth_domain::text::fold;
use serde_json::Value;

use super::{entries, text};

/// The index of the stop with this index, or else with this name, code or station id.
pub(super) fn find(sale: &Value, wanted: &str) -> anyhow::Result<usize> {
    let id = text(&sale["id"]);
    let stops = entries(&sale["stops"]);
    ensure!(!stops.is_empty(), "{id} is no train, and has no stops");
    if let Some(index) = wanted.parse().ok().filter(|index| *index < stops.len()) {
        return Ok(index);
    }

    let is_wanted = |label: &Value| label.as_str().is_some_and(|label| fold(label) == fold(wanted));
    let found: Vec<usize> = (0..stops.len())
        .filter(|index| {
            ["name", "code", "station"]
                .iter()
                .any(|field| is_wanted(&stops[*index][field]))
        })
        .collect();
    match found[..] {
        [index] => Ok(index),
        [] => bail!("{id} has no stop {wanted:?}; `berth sale show {id}` lists them"),
        _ => bail!("{id} calls at {wanted:?} more than once; give one of the indexes {found:?}"),
    }
}
