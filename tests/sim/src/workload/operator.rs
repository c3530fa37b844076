//! What the operator does to a sale while it runs, and reads of it afterwards.

use std::sync::Arc;

use anyhow::ensure;
use berth_domain::Timestamp;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{OPERATOR, World, journal::Pause};

/// Pauses a sale once, or not at all, for long enough that holds expire and are paid meanwhile.
pub(super) async fn pause_and_resume(world: Arc<World>, sale: &'static str) -> anyhow::Result<Option<Pause>> {
    let weather = &world.weather;
    if weather.chance(0.5) {
        return Ok(None);
    }
    sleep(weather.millis(500..=14_000)).await;
    let answered_at = patch(&world, sale, &json!({"paused": true})).await?;

    sleep(weather.millis(2500..=9000)).await;
    let lifted_at = world.clock.now();
    patch(&world, sale, &json!({"paused": false})).await?;
    Ok(Some(Pause {
        sale,
        answered_at,
        lifted_at,
    }))
}

/// When it was answered.
async fn patch(world: &World, sale: &str, settings: &Value) -> anyhow::Result<Timestamp> {
    let line = format!("PATCH /v1/admin/sales/{sale}");
    let answer = world.insist(OPERATOR, &line, settings).await;
    ensure!(answer.outcome() == "ok", "{sale} was not patched: {}", answer.body);
    Ok(world.clock.now())
}

pub(super) async fn list_orders(world: &World, sale: &str) -> anyhow::Result<Vec<Value>> {
    let mut orders = Vec::new();
    let mut cursor = String::new();
    loop {
        let line = format!("GET /v1/admin/sales/{sale}/orders?cursor={cursor}");
        let page = world.insist(OPERATOR, &line, &Value::Null).await;
        ensure!(page.outcome() == "ok", "{sale} has no list of orders: {}", page.body);
        orders.extend(page.body["items"].as_array().into_iter().flatten().cloned());
        match page.body["next"].as_str() {
            Some(next) => next.clone_into(&mut cursor),
            None => return Ok(orders),
        }
    }
}
