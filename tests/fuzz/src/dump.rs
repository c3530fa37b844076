//! The committed dump of a table and its queues, which has every kind of item and message.

use std::sync::LazyLock;

use berth_domain::{Definition, Sale};
use serde_json::Value;

pub(crate) static LINES: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../integration/data/format-1.jsonl");
    let dump = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"));
    dump.lines()
        .map(|line| serde_json::from_str(line).expect("each line is JSON"))
        .collect()
});

pub(crate) fn items() -> impl Iterator<Item = &'static Value> {
    LINES.iter().filter(|line| line.get("pk").is_some())
}

/// An item's partition key and sort key.
pub(crate) fn key(item: &Value) -> [&str; 2] {
    ["pk", "sk"].map(|name| item[name]["S"].as_str().unwrap_or_default())
}

/// The dump's train, `s`.
pub(crate) fn train() -> Sale {
    let docs = items()
        .filter(|item| key(item)[0] == "sale#s")
        .filter_map(|item| item["doc"]["S"].as_str());
    let definition = docs
        .filter_map(|doc| Definition::parse(doc.as_bytes()).ok())
        .next()
        .expect("it has a train");
    Sale::new("s".parse().expect("a sale's id"), definition).expect("its train is sound")
}
