//! The window in which one buyer's sell requests are counted, across all instances.

use berth_domain::{BuyerId, SaleId, Timestamp, sale::RateLimit};

use crate::{
    Result, Store, keys,
    table::{Write, Written, number},
};

/// The longest window there can be. DynamoDB deletes the item some time after this.
const KEEP_SECONDS: i64 = 86_400;

/// Within one window, `used` only goes up.
#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub started_at: Timestamp,
    pub used: u64,
}

/// Whether a request was counted, and the window as it is either way.
pub struct Counted {
    pub counted: bool,
    pub window: Option<Window>,
}

impl Store {
    /// Starts a window with one request, unless one is running.
    pub async fn start_window(
        &self,
        buyer: &BuyerId,
        sale: &SaleId,
        limit: RateLimit,
        now: Timestamp,
    ) -> Result<Counted> {
        let write = Write::update(
            keys::window(buyer, sale),
            ", #started_at = :now, #used = :one, #ttl = :ttl",
        )
        .only_if("attribute_not_exists(#pk) OR #started_at <= :ended")
        .value(":now", number(now.millis()))
        .value(":ended", number(now.plus_seconds(-i64::from(limit.seconds)).millis()))
        .value(":one", number(1))
        .value(":ttl", number(now.seconds() + KEEP_SECONDS));
        counted(self.write(write).await?)
    }

    /// Counts a request in this window, unless it is full or has given way to another.
    pub async fn count_in_window(
        &self,
        buyer: &BuyerId,
        sale: &SaleId,
        limit: RateLimit,
        window: Window,
    ) -> Result<Counted> {
        let write = Write::update(keys::window(buyer, sale), " ADD #used :one")
            .only_if("#started_at = :started_at AND #used < :most")
            .value(":started_at", number(window.started_at.millis()))
            .value(":one", number(1))
            .value(":most", number(limit.requests));
        counted(self.write(write).await?)
    }
}

fn counted(written: Written) -> Result<Counted> {
    let window = match &written {
        Written::Done(Some(item)) | Written::Refused(Some(item)) => Some(Window {
            started_at: Timestamp::from_millis(item.number("started_at")?),
            used: item.counter("used")?,
        }),
        Written::Done(None) | Written::Refused(None) => None,
    };
    Ok(Counted {
        counted: written.is_done(),
        window,
    })
}
