//! Capacity units: what each call is charged, and the limit of each partition.

use std::{collections::BTreeMap, time::Duration};

use serde_json::Value;
use tokio::time::Instant;

use super::request::{Request, Target, list};

const WRITE_UNITS_A_SECOND: f64 = 1000.0;
const READ_UNITS_A_SECOND: f64 = 3000.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Usage {
    /// To DynamoDB and SQS, retries included.
    pub calls: u64,
    pub queue_calls: u64,
    pub transactions: u64,
    /// On the table and the index.
    pub write_units: f64,
    pub read_units: f64,
}

impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, usage| Self {
            calls: sum.calls + usage.calls,
            queue_calls: sum.queue_calls + usage.queue_calls,
            transactions: sum.transactions + usage.transactions,
            write_units: sum.write_units + usage.write_units,
            read_units: sum.read_units + usage.read_units,
        })
    }
}

#[derive(Default)]
pub(super) struct Partitions {
    /// For each partition and direction, until when its capacity is spoken for. A second's worth may be used ahead.
    spoken_for: BTreeMap<(String, bool), Instant>,
    /// By the first word of a partition's key: the furthest ahead that one has been.
    furthest_ahead: BTreeMap<String, Duration>,
    /// The index partition of each item that is in the index, which also pays for its leaving.
    indexed: BTreeMap<Target, String>,
}

impl Partitions {
    pub(super) fn is_over(&self, pk: &str, writing: bool) -> bool {
        self.spoken_for
            .get(&(pk.to_owned(), writing))
            .is_some_and(|until| *until > Instant::now() + Duration::from_secs(1))
    }

    pub(super) fn charge(&mut self, pk: &str, writing: bool, units: f64) {
        let rate = if writing {
            WRITE_UNITS_A_SECOND
        } else {
            READ_UNITS_A_SECOND
        };
        let until = self
            .spoken_for
            .entry((pk.to_owned(), writing))
            .or_insert_with(Instant::now);
        *until = Instant::now().max(*until) + Duration::from_secs_f64(units / rate);

        let kind = pk.split('#').next().unwrap_or_default();
        let furthest = self.furthest_ahead.entry(kind.to_owned()).or_default();
        *furthest = until.duration_since(Instant::now()).max(*furthest);
    }

    pub(super) fn take_furthest_ahead(&mut self) -> BTreeMap<String, Duration> {
        std::mem::take(&mut self.furthest_ahead)
    }

    /// The index partitions that a write touches, one for each item that enters, stays in or leaves the index.
    pub(super) fn index_partitions(&self, request: &Request) -> Vec<String> {
        let partition = |item| index_partition(item).or_else(|| self.indexed.get(&Target::of(item)).cloned());
        request.items_put().filter_map(partition).collect()
    }

    pub(super) fn note_index(&mut self, committed: &Request) {
        for item in committed.items_put() {
            match index_partition(item) {
                Some(partition) => self.indexed.insert(Target::of(item), partition),
                None => self.indexed.remove(&Target::of(item)),
            };
        }
    }

    pub(super) fn exhaust(&mut self, pk: &str, writing: bool, how_long: Duration) {
        self.spoken_for.insert(
            (pk.to_owned(), writing),
            Instant::now() + Duration::from_secs(1) + how_long,
        );
    }
}

/// A call's units on the table and on the index.
pub(super) fn units(request: &Request, answer: &str) -> (f64, f64) {
    #[derive(Default, serde::Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Metered {
        consumed_capacity: Value,
    }
    let Metered { consumed_capacity } = serde_json::from_str(answer).unwrap_or_default();
    let consumed = list(&consumed_capacity).first().unwrap_or(&consumed_capacity);
    let index = consumed["GlobalSecondaryIndexes"]["due"]["CapacityUnits"]
        .as_f64()
        .unwrap_or(0.0);
    match consumed["CapacityUnits"].as_f64() {
        Some(all) if request.writes() => (all - index, index),
        Some(all) => (all, 0.0),
        // A write that failed its condition or was cancelled is charged all the same.
        None => (
            request.targets.len() as f64 * if request.is_transaction() { 2.0 } else { 1.0 },
            0.0,
        ),
    }
}

fn index_partition(item: &Value) -> Option<String> {
    item["due_shard"]["S"].as_str().map(|shard| format!("index#{shard}"))
}
