//! The operator keeps seats off sale for a while, in a race with the buyers, and has some sold at the counter.

use std::sync::Arc;

use anyhow::ensure;
use futures_util::future::{join, join_all};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{buyer::Buyer, desk::Desk, wishes::Wish};
use crate::{faults::lock, journal::Block};

pub(super) async fn block_and_lift(desk: &Arc<Desk>) -> anyhow::Result<()> {
    let weather = &desk.world.weather;
    for number in 0..weather.between(0..=2) {
        desk.bide().await;
        let note = format!("block-{number}");
        let body = request(desk, &note);
        let answer = desk.ask("POST", "/blocks", &body, Some(&note)).await.answer;

        let mut ends = !body["until"].is_null();
        let mut offered_to = None;
        if let Some(id) = answer.body["id"].as_str() {
            desk.count(if ends { "blocked until a time" } else { "blocked" });
            let is_lifted = weather.chance(0.5);
            offered_to = weather.chance(0.4).then(|| format!("for-{note}-of-{}", desk.sale));
            let lifting = join_all(is_lifted.then(|| lift(desk, id)));
            let selling = join_all(offered_to.clone().map(|name| sell(desk, name, &body, id)));
            let (lifted, _) = join(lifting, selling).await;
            lifted.into_iter().collect::<anyhow::Result<()>>()?;
            ends |= is_lifted;
        }
        desk.log().blocks.push(Block {
            note,
            answer,
            ends,
            offered_to,
        });
    }
    Ok(())
}

fn request(desk: &Desk, note: &str) -> Value {
    let weather = &desk.world.weather;
    let edition = desk.edition();
    let class = weather.pick(&edition.classes);
    let quantity = weather.between(1..=if class.seats > 20 { 20 } else { 2 });

    let mut body = json!({"class": class.id, "quantity": quantity, "note": note});
    if class.is_train() {
        body["from"] = weather.between(0..=class.legs - 1).into();
    }
    if weather.chance(0.4) {
        let seconds = weather.between(3..=10) as i32;
        body["until"] = json!(desk.world.clock.now().plus_seconds(seconds));
    }
    body
}

/// `asked` is the request that made the block.
async fn sell(desk: &Arc<Desk>, name: String, asked: &Value, block: &str) {
    let weather = &desk.world.weather;
    let edition = desk.edition();
    let class = edition.class(asked["class"].as_str().unwrap_or_default());
    let [from, quantity] = ["from", "quantity"].map(|field| asked[field].as_u64().unwrap_or(0) as usize);
    let mut wish = Wish::plain(name, class, from..class.legs, quantity);
    wish.take_to_the_counter(weather);
    wish.body["block"] = block.into();

    let mut buyer = Buyer::new(desk, wish);
    if buyer.buy(Instant::now() + weather.millis(0..=5000)).await.is_some() {
        desk.count("sold a block");
    }
    lock(&desk.block_sales).push(buyer.story);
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
