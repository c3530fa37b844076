//! The events of sales, between the write that they tell of and the feed. They are in the `due` index meanwhile.

use berth_domain::{Timestamp, event::Event};

use crate::{
    Result, Store,
    keys::{self, UNTOLD_PREFIX},
    records::EventRecord,
    table::{Item, Write, number, text},
};

const SHARD: &str = "events";
/// Leaves its own message the time to arrive.
const RESEND_SECONDS: u32 = 5;

/// For the transaction that it tells of.
pub(crate) fn write(event: &Event) -> Result<Write> {
    let item = Item::new(&keys::untold(&event.id))
        .with("due_shard", text(SHARD))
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
        self.due_by_name(SHARD, UNTOLD_PREFIX, now).await
    }
}
