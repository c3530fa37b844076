//! Reading and writing items, whatever they hold.

mod item;
mod read;
mod write;

pub(crate) use item::{Attributes, Item, binary, number, text};
pub use read::BATCH_KEYS;
pub(crate) use read::{Found, Merged, Slice};
pub(crate) use write::{Cause, MAX_ACTIONS, Write, Written};

/// A batch is finished in rounds. After so many in which nothing was done, the store counts as throttled.
const MAX_IDLE_ROUNDS: u32 = 4;

async fn pause_in_batch(idle_rounds: u32) {
    tokio::time::sleep(std::time::Duration::from_millis(5 << idle_rounds)).await;
}
