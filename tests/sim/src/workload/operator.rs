//! What the operator does to a sale while it runs, and reads of it afterwards.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::ensure;
use berth_domain::Timestamp;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{blocks, changes, desk::Desk, endings};
use crate::{
    OPERATOR, World,
    edition::Edition,
    journal::{Pause, Search},
};

pub(super) async fn run(desk: Arc<Desk>) -> anyhow::Result<()> {
    let desk = &desk;
    tokio::try_join!(biased; pause_and_resume(desk), blocks::block_and_lift(desk), change_and_end(desk))?;
    Ok(())
}

/// A sale that is to end has few changes first, so that buyers are still at it.
async fn change_and_end(desk: &Desk) -> anyhow::Result<()> {
    let weather = &desk.world.weather;
    if weather.chance(0.65) {
        return changes::change(desk, weather.between(0..=5)).await;
    }
    changes::change(desk, weather.between(0..=2)).await?;
    endings::end(desk).await
}

/// Pauses a sale once, or not at all, for long enough that holds expire and are paid meanwhile.
async fn pause_and_resume(desk: &Desk) -> anyhow::Result<()> {
    let weather = &desk.world.weather;
    if weather.chance(0.5) {
        return Ok(());
    }
    sleep(weather.millis(500..=14_000)).await;
    let answered_at = set_paused(desk, true).await?;

    sleep(weather.millis(2500..=9000)).await;
    let lifted_at = desk.world.clock.now();
    set_paused(desk, false).await?;
    desk.log().pause = Some(Pause { answered_at, lifted_at });
    Ok(())
}

/// When it was answered. The sale may have been deleted.
async fn set_paused(desk: &Desk, paused: bool) -> anyhow::Result<Timestamp> {
    let patched = desk.ask("PATCH", "", &json!({"paused": paused}), None).await;
    let answer = &patched.answer;
    ensure!(
        matches!(answer.outcome(), "ok" | "not_found"),
        "{} was not patched: {}",
        desk.sale,
        answer.body
    );
    Ok(patched.answered_at)
}

pub(super) async fn list_orders(desk: &Desk) -> anyhow::Result<Vec<Value>> {
    list(&desk.world, &format!("sales/{}/orders?", desk.sale)).await
}

/// Every page of a list under `/v1/admin`. `target` is ready for one more parameter.
pub(super) async fn list(world: &World, target: &str) -> anyhow::Result<Vec<Value>> {
    let mut items = Vec::new();
    let mut cursor = String::new();
    loop {
        let line = format!("GET /v1/admin/{target}cursor={cursor}");
        let page = world.insist(OPERATOR, &line, &Value::Null).await;
        ensure!(page.outcome() == "ok", "{line}: {}", page.body);
        items.extend(page.body["items"].as_array().into_iter().flatten().cloned());
        match page.body["next"].as_str() {
            Some(next) => next.clone_into(&mut cursor),
            None => return Ok(items),
        }
    }
}

/// Searches from a train's first two stops, on every day on which it was ever to leave them.
pub(super) async fn search(desk: &Desk) -> anyhow::Result<()> {
    let last = desk.edition();
    let name = |stop| last.stop_name(stop).replace(' ', "+");
    for from in 0..2 {
        let date = |edition: &Edition| edition.stop_time(from).to_string()[..10].to_owned();
        let dates: BTreeSet<String> = desk.log().changes.iter().map(|change| date(&change.edition)).collect();
        for date in dates {
            let line = format!(
                "GET /v1/journeys?from={}&to={}&date={date}",
                name(from),
                name(last.terms().legs)
            );
            let answer = desk.world.insist("", &line, &Value::Null).await;
            ensure!(answer.outcome() == "ok", "{line}: {}", answer.body);
            let journeys = answer.body["items"].as_array().into_iter().flatten();
            let found = journeys
                .filter(|journey| journey["sale"] == desk.sale)
                .cloned()
                .collect();
            desk.log().searches.push(Search { from, date, found });
        }
    }
    Ok(())
}
