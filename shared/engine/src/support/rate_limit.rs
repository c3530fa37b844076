//! Holds one buyer to a sale's rate limit, in a window that starts with their first request.

use berth_domain::{BuyerId, Refusal, Sale};
use berth_store::{Counted, Window};

use crate::{Engine, Error, Result};

/// A try fails only to learn the window, or as one window gives way to the next.
const MAX_TRIES: usize = 4;

/// Counts a request, or refuses it. An instance that knows the window to be full refuses without a call.
pub(crate) async fn count(engine: &Engine, buyer: &BuyerId, sale: &Sale) -> Result<()> {
    let Some(limit) = sale.settings.rate_limit else {
        return Ok(());
    };
    let key = (buyer.clone(), sale.id().clone());
    let now = engine.now();
    let millis_left = |window: &Window| window.started_at.plus_seconds(limit.seconds).millis_since(now);

    let mut known = engine.memory.windows.get(&key);
    for _ in 0..MAX_TRIES {
        let Counted { counted, window } = match known.filter(|window| millis_left(window) > 0) {
            Some(window) if window.used >= limit.requests.into() => {
                let wait_seconds = millis_left(&window).unsigned_abs().div_ceil(1000) as u32;
                return Err(Refusal::RateLimited { wait_seconds }.into());
            }
            Some(window) => engine.store.count_in_window(buyer, sale.id(), limit, window).await?,
            None => engine.store.start_window(buyer, sale.id(), limit, now).await?,
        };
        if let Some(window) = window {
            engine.memory.windows.put(key.clone(), window, buyer.as_str().len());
        }
        if counted {
            return Ok(());
        }
        known = window;
    }
    Err(Error::OutOfTries)
}
