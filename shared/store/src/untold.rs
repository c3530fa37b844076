//! The events of sales and of waiting lists, between the write that they tell of and the feed. They are in the `due` index meanwhile.

use berth_domain::{Timestamp, event::Event};
use futures_util::future::try_join_all;

use crate::{
    Result, Store,
    keys::{self, UNTOLD_PREFIX},
    records::EventRecord,
    table::{Item, Write, number, text},
};

/// A crowd joins a waiting list at one moment, and each join has an event.
const SHARDS: u8 = 8;
/// Leaves its own message the time to arrive.
const RESEND_SECONDS: u32 = 5;

fn shard_name(shard: u8) -> String {
    format!("events-{shard}")
}

/// For the transaction that it tells of.
pub(crate) fn write(event: &Event) -> Result<Write> {
    let shard = keys::short_hash(&event.id)[0] % SHARDS;
    let item = Item::new(&keys::untold(&event.id))
        .with("due_shard", text(shard_name(shard)))
        .with("due_at", number(event.timestamp.plus_seconds(RESEND_SECONDS).millis()));
    Ok(Write::put(item.with_doc::<EventRecord>(event)?))
}

impl Store {
    /// Those of them that are still to be published.
    pub async fn untold_events(&self, ids: &[String]) -> Result<Vec<Event>> {
        let items = self.get_many(ids.iter().map(|id| keys::untold(id)).collect()).await?;
        items.into_values().map(|item| item?.doc::<EventRecord>()).collect()
    }

    pub async fn forget_untold(&self, events: &[Event]) -> Result<()> {
        let writes = events.iter().map(|event| Write::delete(keys::untold(&event.id)));
        self.write_each(writes.collect()).await
    }

    pub async fn due_events(&self, now: Timestamp) -> Result<Vec<String>> {
        let names: Vec<String> = (0..SHARDS).map(shard_name).collect();
        let reads: Vec<_> = names
            .iter()
            .map(|name| self.due_by_name(name, UNTOLD_PREFIX, now))
            .collect();
        Ok(try_join_all(reads).await?.concat())
    }
}
