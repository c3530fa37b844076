//! A high-volume sale keeps its orders in more shards, and whatever goes through its order book finds them all.

use std::collections::BTreeSet;

use berth_sim::START;

use crate::shop::*;

const BUYERS: usize = 40;

#[tokio::test(start_paused = true)]
async fn its_orders_are_listed_audited_cancelled_and_deleted() {
    let shop = Shop::selling(goods(BUYERS, &json!({"high_volume": true}))).await;
    shop.rush(BUYERS - 1, json!({})).await;
    let paid = shop.ticketed("ann", json!({})).await;
    wait(2).await;

    let orders = shop.items("orders#", "");
    let shards: BTreeSet<&str> = orders.iter().map(|order| text(&order["pk"]["S"])).collect();
    assert!(shards.len() > 16, "{shards:?}");
    let states = async || each(&shop.list(OPERATOR, "/v1/admin/sales/s/orders").await, "state");
    assert_eq!(states().await.as_array().unwrap().len(), BUYERS);
    let tickets = shop.list(OPERATOR, "/v1/admin/sales/s/tickets").await;
    assert_eq!(each(&tickets, "ticket"), each(&paid["items"], "ticket"));
    shop.assert_sound().await;

    shop.run_job("POST /v1/admin/sales/s/cancel").await;
    let has_ended = |state: &Value| state == "cancelled" || state == "refunded";
    assert!(states().await.as_array().unwrap().iter().all(has_ended));

    let settle = format!("POST /v1/admin/refunds/{}-r0/settle", text(&paid["id"]));
    ok(shop.ask(OPERATOR, &settle, NONE).await);
    shop.run_job("DELETE /v1/admin/sales/s").await;
    assert_eq!(shop.items("orders#", ""), [Value::Null; 0]);
}

#[tokio::test(start_paused = true)]
async fn only_it_needs_format_4() {
    for (high_volume, expected) in [(false, ["1", "3"]), (true, ["4", "4"])] {
        let shop = Shop::selling(goods(1, &json!({"high_volume": high_volume}))).await;
        shop.win("ann", json!({})).await;
        let items = [shop.items("sale#s", "definition"), shop.items("buyer#", "reservation#")];
        assert_eq!(items.map(|items| items[0]["v"]["N"].clone()), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn a_sale_becomes_one_only_before_it_is_live() {
    let shop = Shop::selling(goods(1, &json!({"opens_at": START.plus_seconds(600)}))).await;
    shop.patch(json!({"high_volume": true})).await;
    wait(600).await;
    let back = json!({"high_volume": false});
    let refused = shop.ask(OPERATOR, "PATCH /v1/admin/sales/s", &back).await;
    assert_eq!(
        (refused.outcome(), &refused.body["field"]),
        ("invalid", &json!("high_volume"))
    );
}
