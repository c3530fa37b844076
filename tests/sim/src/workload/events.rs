//! Stripe's delivery of its events.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use serde_json::Value;
use tokio::time::sleep;

use crate::{Fault, World};

const RETRY_AFTER: Duration = Duration::from_secs(5);

/// For news that Berth can also get by asking: it may never arrive.
pub(crate) fn announce(world: &Arc<World>, event: Value) {
    if !world.weather.strikes(Fault::EventLost) {
        let world = world.clone();
        tokio::spawn(async move { deliver(&world, &event, 3).await });
    }
}

/// For news that only an event brings. Stripe retries for three days, which outlasts any storm.
pub(super) async fn announce_surely(world: &World, event: &Value) {
    deliver(world, event, 100).await;
}

/// Once or more, soon or late, and again until it is accepted.
async fn deliver(world: &World, event: &Value, tries: usize) {
    let weather = &world.weather;
    let copy = async || {
        if weather.strikes(Fault::EventDelayed) {
            sleep(weather.millis(1..=15_000)).await;
        }
        for _ in 0..tries {
            if world.webhook(event).await.status == 200 {
                break;
            }
            sleep(RETRY_AFTER).await;
        }
    };
    let copies = if weather.strikes(Fault::EventRepeated) { 3 } else { 1 };
    join_all((0..copies).map(|_| copy())).await;
}
