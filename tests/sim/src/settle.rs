//! Once the faults have stopped, all owed work must get done.

use std::{sync::Arc, time::Duration};

use serde_json::Value;
use tokio::time::sleep;

use crate::{World, workload::announce};

/// Of the deployed timer, a minute apart.
const TICKS: usize = 6;
/// Past the end of a hold that was extended, and of every checkout with the wait for its event.
const LONG_WAIT: Duration = Duration::from_secs(40 * 60);
/// A matcher that is due later than this has no work yet: it waits for a departure, or for protection to end.
const MATCHER_RESTS_SECONDS: u32 = 30;

/// What is left undone, if anything. Little news is sent in this time, so Berth must ask.
pub(crate) async fn settle(world: &Arc<World>) -> Option<String> {
    if !tick_until(world, may_wait).await {
        return Some(format!(
            "liveness: work is still due {TICKS} ticks after the faults stopped: {}",
            Value::from(due(world))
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
    let mut waiting = usize::MAX;
    let mut ticks = 0;
    while ticks < TICKS {
        sleep(Duration::from_secs(40)).await;
        world.stripe.forget_keys();
        world.stripe.move_refunds("pending", "succeeded");
        if due(world).iter().all(excused) {
            return true;
        }
        // An offer that runs out goes to the next waiter, which is new work. A list only gets shorter by now.
        let waited = std::mem::replace(&mut waiting, count_waiting(world));
        ticks = if waiting < waited { 1 } else { ticks + 1 };
        world.tick().await;
        sleep(Duration::from_secs(20)).await;
    }
    false
}

fn count_waiting(world: &World) -> usize {
    let is_in_line = |item: &&Value| {
        item["pk"]["S"]
            .as_str()
            .is_some_and(|pk| pk.starts_with("waiters#line#"))
    };
    world.cloud.scan().iter().filter(is_in_line).count()
}

/// The documents of the reservations that are owed some work, and of the jobs that are running.
fn due(world: &World) -> Vec<Value> {
    let items = world.cloud.scan();
    let soon = world.clock.now().plus_seconds(MATCHER_RESTS_SECONDS);
    let is_for_later = |item: &&Value| {
        let due_at = item["due_at"]["N"].as_str().and_then(|millis| millis.parse().ok());
        item["sk"]["S"] == "matcher" && due_at > Some(soon.millis())
    };
    let due = items
        .iter()
        .filter(|item| item.get("due_at").is_some() && item.get("due_shard").is_some())
        .filter(|item| !is_for_later(item));
    due.map(|item| serde_json::from_str(item["doc"]["S"].as_str().unwrap_or_default()).unwrap_or_default())
        .collect()
}

/// A hold that was extended, or one that was released with its checkout open. Neither owes an order or a refund.
fn may_wait(reservation: &Value) -> bool {
    let mut refunds = reservation["refunds"].as_array().into_iter().flatten();
    let owes_refund = refunds.any(|refund| refund["state"] == "due" && refund["automatic"] == true);
    // A hold's order may be marked beside it, and the checker counts the orders in the end.
    let owes_order = reservation["state"] != "held" && !reservation["resend_at"].is_null();
    let waits = match reservation["state"].as_str() {
        Some("held") => reservation["extensions"].as_u64() > Some(0),
        Some("expired") => reservation["checkout"]["url"].is_string(),
        _ => false,
    };
    waits && !owes_order && !owes_refund
}
