//! No stock is taken from a sale that was paused two seconds ago.

use std::time::Duration;

use berth_runtime::Function;
use tokio::time::sleep;

use crate::shop::*;

/// Pauses the sale while one call of a sell request is held back for so long.
async fn sell_across_a_pause(operation: &'static str, held_millis: u64) -> Answer {
    let shop = Shop::selling(goods(5, NONE)).await;
    let url = shop.url("s", "ann").await;
    shop.win("warms the instance", json!({})).await;
    let gate = shop.cloud.gate(Function::Sell, operation);
    let pause = async {
        let held = gate.reached().await;
        ok(shop
            .ask(OPERATOR, "PATCH /v1/admin/sales/s", &json!({"paused": true}))
            .await);
        sleep(Duration::from_millis(held_millis)).await;
        held
    };
    let (answer, _held) = tokio::join!(shop.sell("ann", &url, NONE, Some("k")), pause);
    assert_eq!(shop.available("").await, 4);
    answer
}

#[tokio::test(start_paused = true)]
async fn a_request_that_is_still_searching_learns_of_the_pause() {
    assert_eq!(sell_across_a_pause("Query", 2100).await.outcome(), "paused");
}

#[tokio::test(start_paused = true)]
async fn the_sdk_does_not_send_a_commit_again_after_the_pause() {
    assert_eq!(sell_across_a_pause("TransactWriteItems", 2100).await.outcome(), "busy");
}

#[tokio::test(start_paused = true)]
async fn a_late_payment_takes_nothing_from_a_paused_sale() {
    let shop = Shop::selling(goods(1, NONE)).await;
    let won = shop.win("ann", json!({})).await;
    shop.sweep_after(1800).await;
    shop.patch(json!({"paused": true})).await;
    let paid = shop.pay(&won, "p").await;
    assert_eq!(
        (&paid["state"], each(&paid["refunds"], "reason")),
        (&json!("expired"), json!(["late_payment"]))
    );
    assert_eq!(shop.available("").await, 1);
}
