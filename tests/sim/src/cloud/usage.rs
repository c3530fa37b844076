//! What each call is charged, and what the functions have used.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::{
    Cloud,
    partitions::{Access, Place, first_word},
    request::{Request, list},
    units::Change,
};
use crate::faults::lock;

/// In the tally: a write for which the model and the embedded database count the same units.
pub const UNITS_AGREE: &str = "units: the store counts the same";
pub const UNITS_DIFFER: &str = "units: the store counts otherwise";

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Usage {
    /// To DynamoDB and SQS, retries included.
    pub calls: u64,
    pub queue_calls: u64,
    pub transactions: u64,
    /// On the table and the index.
    pub write_units: f64,
    /// Those of `write_units` that are the index's.
    pub index_write_units: f64,
    pub read_units: f64,
}

impl Usage {
    pub fn table_write_units(&self) -> f64 {
        self.write_units - self.index_write_units
    }
}

impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, usage| Self {
            calls: sum.calls + usage.calls,
            queue_calls: sum.queue_calls + usage.queue_calls,
            transactions: sum.transactions + usage.transactions,
            write_units: sum.write_units + usage.write_units,
            index_write_units: sum.index_write_units + usage.index_write_units,
            read_units: sum.read_units + usage.read_units,
        })
    }
}

/// The embedded database's own count for a call that succeeded.
#[derive(Debug, Default, PartialEq)]
struct Counted {
    all: f64,
    index: f64,
}

impl Counted {
    fn of(answer: &str) -> Self {
        #[derive(Default, Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Metered {
            consumed_capacity: Value,
        }
        let Metered { consumed_capacity } = serde_json::from_str(answer).unwrap_or_default();
        let consumed = list(&consumed_capacity).first().unwrap_or(&consumed_capacity);
        let units = |of: &Value| of["CapacityUnits"].as_f64().unwrap_or(0.0);
        Self {
            all: units(consumed),
            index: units(&consumed["GlobalSecondaryIndexes"]["due"]),
        }
    }
}

impl Cloud {
    /// The write units of all functions since this was last called, by the first word of the item's partition key.
    /// Those on the index count for the item that caused them.
    pub fn take_write_units_by_key(&self) -> BTreeMap<String, f64> {
        std::mem::take(&mut lock(&self.write_units_by_key))
    }

    /// Only the store knows what a query has passed over, so a read is charged by its count.
    pub(super) fn charge_read(&self, request: &Request, answer: &str) {
        let units = Counted::of(answer).all;
        let share = units / request.targets.len() as f64;
        for target in &request.targets {
            lock(&self.partitions).charge(Place::of(target), Access::Read, share);
        }
        self.meter(request.function, |usage| usage.read_units += units);
    }

    /// `answer` is `None` for a write that failed its condition or was cancelled. That pays for its items all the
    /// same, and leaves the index alone.
    pub(super) fn charge_write(&self, request: &Request, changes: &[Change], answer: Option<&str>) {
        let times = if request.is_transaction() { 2.0 } else { 1.0 };
        let mut partitions = lock(&self.partitions);
        let mut by_key = lock(&self.write_units_by_key);
        let mut counted = Counted::default();
        for change in changes {
            let mut of_item = times * change.table_units();
            partitions.charge(Place::of(&change.target), Access::Write, of_item);
            for (shard, units) in change.index_units().into_iter().filter(|_| answer.is_some()) {
                partitions.charge(Place::Index(shard), Access::Write, units);
                counted.index += units;
                of_item += units;
            }
            counted.all += of_item;
            *by_key.entry(first_word(&change.target.pk).to_owned()).or_default() += of_item;
        }

        self.meter(request.function, |usage| {
            usage.write_units += counted.all;
            usage.index_write_units += counted.index;
            usage.transactions += u64::from(request.is_transaction());
        });
        if let Some(answer) = answer.filter(|_| !changes.is_empty()) {
            let agree = counted == Counted::of(answer);
            self.weather.count(if agree { UNITS_AGREE } else { UNITS_DIFFER });
        }
    }
}
