//! The operator cancels or closes a sale while it sells, and deletes it as soon as that is allowed.

use std::time::Duration;

use anyhow::{bail, ensure};
use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{desk::Desk, events::announce_surely, operator::list_orders};
use crate::{OPERATOR, faults::lock};

/// They outlast the storm. A sale whose refund Stripe has refused stays in use.
const DELETE_TRIES: usize = 8;
const BETWEEN_TRIES: Duration = Duration::from_secs(3);

pub(super) async fn end(desk: &Desk) -> anyhow::Result<()> {
    let weather = &desk.world.weather;
    desk.bide().await;
    // A closed train could not be deleted until it has arrived.
    if !desk.edition().terms().is_train() && weather.chance(0.3) {
        let now = json!({"closes_at": desk.world.clock.now().plus_seconds(-2)});
        let closing = desk.order("PATCH", "", &now, None).await?;
        desk.log().closing = Some(closing);
        return delete(desk).await;
    }

    let reason = json!({"reason": "A storm"});
    let cancelling = desk.order("POST", "/cancel", &reason, None).await?;
    desk.log().cancelling = Some(cancelling);
    desk.count("cancelled a sale");
    if !desk.has_travellers && weather.chance(0.6) {
        delete(desk).await?;
    }
    Ok(())
}

async fn delete(desk: &Desk) -> anyhow::Result<()> {
    for _ in 0..DELETE_TRIES {
        sleep(BETWEEN_TRIES).await;
        let deleting = desk.ask("DELETE", "", &Value::Null, None).await;
        let answer = &deleting.answer;
        if answer.status == 202 {
            desk.log().deleting = Some(deleting);
            desk.count("deleted a sale");
            let abandoned = std::mem::take(&mut *lock(&desk.abandoned));
            join_all(abandoned.iter().map(|url| pay_after_all(desk, url))).await;
            return Ok(());
        }
        if answer.outcome() != "in_use" {
            bail!("{} was not deleted: {}", desk.sale, answer.body);
        }
        if answer.body["detail"].as_str().is_some_and(|why| why.contains("refund")) {
            return_cash(desk).await?;
        }
    }
    Ok(())
}

/// Pays back by hand what was paid by hand, since a sale that owes money cannot be deleted.
async fn return_cash(desk: &Desk) -> anyhow::Result<()> {
    for id in cash_owed(&list_orders(desk).await?) {
        let line = format!("POST /v1/admin/refunds/{id}/settle");
        let answer = desk.world.insist(OPERATOR, &line, &Value::Null).await;
        ensure!(answer.outcome() == "ok", "{id} was not settled: {}", answer.body);
        desk.log().settled.push(id);
    }
    Ok(())
}

/// The ids of the refunds.
fn cash_owed(orders: &[Value]) -> Vec<String> {
    let refunds = orders.iter().filter_map(|order| order["refunds"].as_array()).flatten();
    let is_cash = |refund: &&Value| refund["payment_id"].as_str().is_some_and(|id| !id.starts_with("pi_"));
    let owed = refunds.filter(is_cash).filter(|refund| refund["state"] == "due");
    owed.filter_map(|refund| refund["id"].as_str())
        .map(str::to_owned)
        .collect()
}

/// A payment turns up while the sale's items are being removed, or afterwards, and Stripe tells of it twice.
async fn pay_after_all(desk: &Desk, url: &str) {
    let world = &desk.world;
    sleep(world.weather.millis(0..=5000)).await;
    let Some(event) = world.stripe.complete_regardless(url) else {
        return;
    };
    desk.count("was paid for a deleted sale");
    announce_surely(world, &event).await;
    sleep(world.weather.millis(0..=5000)).await;
    announce_surely(world, &event).await;
}
