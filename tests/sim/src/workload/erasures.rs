//! The operator erases buyers who are still buying, paying and being refunded.

use std::sync::Arc;

use anyhow::ensure;
use serde_json::json;
use tokio::time::sleep;

use super::wishes::any_buyer;
use crate::{OPERATOR, World, journal::Erasure};

pub(super) async fn erase_some(world: Arc<World>) -> anyhow::Result<Vec<Erasure>> {
    let weather = &world.weather;
    let mut erasures = Vec::new();
    for number in 0..weather.between(0..=3) {
        sleep(weather.millis(2000..=10_000)).await;
        let buyer = any_buyer(weather);
        let call = World::request(OPERATOR, "POST /v1/admin/erasures", &json!({"buyer": buyer}));
        let call = World::keyed(call, Some(&number.to_string()));
        let asked = world.timed(world.insist_on(call)).await;
        ensure!(
            asked.answer.status == 202,
            "{buyer} was not erased: {}",
            asked.answer.body
        );
        weather.count("operator: erased a buyer");
        erasures.push(Erasure { buyer, asked });
    }
    Ok(erasures)
}
