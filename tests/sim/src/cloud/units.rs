//! AWS's rules for the write units of one item, on the table and on the `due` index.

use serde_json::Value;

use super::request::{Target, list};

const WRITE_UNIT_BYTES: usize = 1024;
const READ_UNIT_BYTES: usize = 4096;
/// What the index stores of an item.
const PROJECTED: [&str; 5] = ["pk", "sk", "due_shard", "due_at", "due_group"];

/// As much of a stored item as decides what a write to it costs.
#[derive(Debug, Clone)]
pub(super) struct Footprint {
    bytes: usize,
    entry: Option<IndexEntry>,
}

#[derive(Debug, Clone, PartialEq)]
struct IndexEntry {
    shard: String,
    due_at: String,
    group: Option<String>,
    bytes: usize,
}

impl Footprint {
    /// `item` is in DynamoDB's JSON.
    pub(super) fn of(item: &Value) -> Self {
        let attributes = item.as_object().into_iter().flatten();
        Self {
            bytes: attributes.map(|(name, value)| name.len() + value_bytes(value)).sum(),
            entry: IndexEntry::of(item),
        }
    }
}

impl IndexEntry {
    fn of(item: &Value) -> Option<Self> {
        let bytes = |name: &&str| Some(name.len() + value_bytes(item.get(name)?));
        Some(Self {
            shard: item["due_shard"]["S"].as_str()?.to_owned(),
            due_at: item["due_at"]["N"].as_str()?.to_owned(),
            group: item["due_group"]["S"].as_str().map(str::to_owned),
            bytes: PROJECTED.iter().filter_map(bytes).sum(),
        })
    }

    fn has_key_of(&self, other: &Self) -> bool {
        self.shard == other.shard && self.due_at == other.due_at
    }
}

/// What a write does to one item, or would do.
#[derive(Debug)]
pub(super) struct Change {
    pub(super) target: Target,
    pub(super) before: Option<Footprint>,
    pub(super) after: Option<Footprint>,
}

impl Change {
    fn larger_bytes(&self) -> usize {
        let sizes = self.before.iter().chain(&self.after).map(|item| item.bytes);
        sizes.max().unwrap_or(0)
    }

    /// Whether or not the write succeeds. A transaction pays this twice.
    pub(super) fn table_units(&self) -> f64 {
        units(self.larger_bytes(), WRITE_UNIT_BYTES)
    }

    pub(super) fn read_units(&self) -> f64 {
        units(self.larger_bytes(), READ_UNIT_BYTES)
    }

    /// The index's shards that are written, with their units. A move is a delete and an insert.
    pub(super) fn index_units(&self) -> Vec<(&str, f64)> {
        let before = self.before.as_ref().and_then(|item| item.entry.as_ref());
        let after = self.after.as_ref().and_then(|item| item.entry.as_ref());
        let written = match (before, after) {
            _ if before == after => [None, None],
            (Some(old), Some(new)) if old.has_key_of(new) => {
                [Some(if old.bytes > new.bytes { old } else { new }), None]
            }
            _ => [before, after],
        };
        let entries = written.into_iter().flatten();
        entries
            .map(|entry| (entry.shard.as_str(), units(entry.bytes, WRITE_UNIT_BYTES)))
            .collect()
    }
}

fn units(bytes: usize, bytes_a_unit: usize) -> f64 {
    bytes.div_ceil(bytes_a_unit).max(1) as f64
}

/// A value is an object with one key, its type.
fn value_bytes(value: &Value) -> usize {
    let Some((kind, content)) = value.as_object().and_then(|typed| typed.iter().next()) else {
        return 0;
    };
    match kind.as_str() {
        "S" | "N" | "B" => scalar_bytes(kind, content),
        "SS" | "NS" | "BS" => list(content).iter().map(|one| scalar_bytes(&kind[..1], one)).sum(),
        "L" => 3 + list(content).iter().map(|one| 1 + value_bytes(one)).sum::<usize>(),
        "M" => {
            let fields = content.as_object().into_iter().flatten();
            let sizes = fields.map(|(name, one)| 1 + name.len() + value_bytes(one));
            3 + sizes.sum::<usize>()
        }
        _ => 1,
    }
}

/// Berth stores only whole numbers.
fn scalar_bytes(kind: &str, content: &Value) -> usize {
    let text = content.as_str().unwrap_or_default();
    match kind {
        "N" => {
            let significant_digits = text.trim_matches(['-', '0']).len();
            1 + significant_digits.div_ceil(2) + usize::from(text.starts_with('-'))
        }
        "B" => text.trim_end_matches('=').len() * 3 / 4,
        _ => text.len(),
    }
}
