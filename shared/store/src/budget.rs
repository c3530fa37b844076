//! How far ahead the sweepers have booked their calls to the payment provider.

use berth_domain::Timestamp;

use crate::{
    Result, Store, keys,
    table::{Item, Write, number},
};

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    version: u64,
    /// The first moment that nobody has booked.
    pub free_at: Timestamp,
}

impl Store {
    pub async fn budget(&self, lane: &str) -> Result<Budget> {
        Ok(match self.get(&keys::budget(lane)).await? {
            Some(item) => Budget {
                version: item.counter("version")?,
                free_at: Timestamp::from_millis(item.number("free_at")?),
            },
            None => Budget {
                version: 0,
                free_at: Timestamp::from_millis(0),
            },
        })
    }

    /// False if someone else has booked since it was `read`.
    pub async fn book_budget(&self, lane: &str, read: Budget, until: Timestamp) -> Result<bool> {
        let item = Item::new(&keys::budget(lane))
            .with("version", number(read.version + 1))
            .with("free_at", number(until.millis()));
        Ok(self
            .write(Write::replace(item, "version", read.version))
            .await?
            .is_done())
    }
}
