//! The operator keeps seats off sale for a while, in a race with the buyers.

use anyhow::ensure;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::desk::Desk;
use crate::journal::Block;

pub(super) async fn block_and_lift(desk: &Desk) -> anyhow::Result<()> {
    let weather = &desk.world.weather;
    for number in 0..weather.between(0..=2) {
        desk.bide().await;
        let note = format!("block-{number}");
        let body = request(desk, &note);
        let answer = desk.ask("POST", "/blocks", &body, Some(&note)).await.answer;

        let mut ends = !body["until"].is_null();
        if let Some(id) = answer.body["id"].as_str() {
            desk.count(if ends { "blocked until a time" } else { "blocked" });
            if weather.chance(0.5) {
                lift(desk, id).await?;
                ends = true;
            }
        }
        desk.log().blocks.push(Block { note, answer, ends });
    }
    Ok(())
}

fn request(desk: &Desk, note: &str) -> Value {
    let weather = &desk.world.weather;
    let edition = desk.edition();
    let offer = weather.pick(&edition.offers);
    let quantity = weather.between(1..=if offer.seats > 20 { 20 } else { 2 });

    let mut body = json!({"class": offer.class, "quantity": quantity, "note": note});
    if offer.is_train() {
        body["from"] = weather.between(0..=offer.legs - 1).into();
    }
    if weather.chance(0.4) {
        let seconds = weather.between(3..=10) as i32;
        body["until"] = json!(desk.world.clock.now().plus_seconds(seconds));
    }
    body
}

async fn lift(desk: &Desk, id: &str) -> anyhow::Result<()> {
    sleep(desk.world.weather.millis(0..=5000)).await;
    let path = format!("/blocks/{id}");
    let answer = desk.ask("DELETE", &path, &Value::Null, None).await.answer;
    ensure!(
        answer.body["in_force"] == false || answer.outcome() == "not_found",
        "block {id} was not lifted: {}",
        answer.body
    );
    desk.count("lifted a block");
    Ok(())
}
