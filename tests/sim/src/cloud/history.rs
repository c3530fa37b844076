//! Every item that was put, in the order of the commits. The final table cannot show what was written twice, or when.

use berth_domain::Timestamp;
use serde_json::Value;

use super::{Cloud, request::Request};
use crate::faults::lock;

pub(crate) struct Put {
    /// When the call left its function, on the true clock. Any delay after that is the cloud's.
    pub(crate) sent_at: Timestamp,
    pub(crate) committed_at: Timestamp,
    /// When every reader sees all of its transaction.
    pub(crate) visible_at: Timestamp,
    /// How many more its transaction has.
    pub(crate) followers: usize,
    pub(crate) item: Value,
}

impl Cloud {
    /// It is off at first, since a benchmark's history would fill memory.
    pub(crate) fn keep_history(&self) {
        lock(&self.history).get_or_insert_default();
        lock(&self.table).never_give_up_the_replica();
    }

    pub(crate) fn take_history(&self) -> Vec<Put> {
        lock(&self.history).take().unwrap_or_default()
    }

    pub(super) fn record(&self, committed: &Request) {
        if let Some(history) = lock(&self.history).as_mut() {
            let now = self.clock.now();
            let followers = (0..committed.items_put().count()).rev();
            history.extend(committed.items_put().zip(followers).map(|(item, followers)| Put {
                followers,
                sent_at: committed.sent_at,
                committed_at: now,
                visible_at: now.plus_millis(committed.torn_for.as_millis() as i64),
                item: item.clone(),
            }));
        }
    }
}
