//! Once the faults have stopped, all owed work must get done.

use std::{sync::Arc, time::Duration};

use serde_json::Value;
use tokio::time::sleep;

use crate::{World, workload::announce};

/// Of the deployed timer, a minute apart.
const TICKS: usize = 6;
/// Past the end of a hold that was extended, and of every checkout with the wait for its event.
const LONG_WAIT: Duration = Duration::from_secs(40 * 60);

/// What is left undone, if anything. Little news is sent in this time, so Berth must ask.
pub(crate) async fn settle(world: &Arc<World>) -> Option<String> {
    if !tick_until(world, may_wait).await {
        return Some(format!(
            "liveness: work is still due {TICKS} ticks after the faults stopped"
        ));
    }
    if due(world).is_empty() {
        return None;
    }

    sleep(LONG_WAIT).await;
    for event in world.stripe.take_endings() {
        if world.weather.chance(0.5) {
            announce(world, event);
        }
    }
    let is_done = tick_until(world, |_| false).await;
    (!is_done).then(|| format!("liveness: work is still due {TICKS} ticks after every checkout ended"))
}

/// Whether it came to where every reservation that is still due is `excused`.
async fn tick_until(world: &World, excused: fn(&Value) -> bool) -> bool {
    for _ in 0..TICKS {
        sleep(Duration::from_secs(40)).await;
        world.stripe.forget_keys();
        world.stripe.move_refunds("pending", "succeeded");
        if due(world).iter().all(excused) {
            return true;
        }
        world.tick().await;
        sleep(Duration::from_secs(20)).await;
    }
    false
}

/// The documents of the reservations that are owed some work, and of the jobs that are running.
fn due(world: &World) -> Vec<Value> {
    let items = world.cloud.scan();
    let due = items
        .iter()
        .filter(|item| item.get("due_at").is_some() && item.get("due_shard").is_some());
    due.map(|item| serde_json::from_str(item["doc"]["S"].as_str().unwrap_or_default()).unwrap_or_default())
        .collect()
}

/// A hold that was extended, or one that was released with its checkout open. Neither owes an order or a refund.
fn may_wait(reservation: &Value) -> bool {
    let mut refunds = reservation["refunds"].as_array().into_iter().flatten();
    let owes_refund = refunds.any(|refund| refund["state"] == "due" && refund["automatic"] == true);
    let owes_order = !reservation["resend_at"].is_null();
    let waits = match reservation["state"].as_str() {
        Some("held") => reservation["extensions"].as_u64() > Some(0),
        Some("expired") => reservation["checkout"]["url"].is_string(),
        _ => false,
    };
    waits && !owes_order && !owes_refund
}
