//! A high-volume sale keeps its orders and its index entries in more shards, and whatever goes through them finds them all.

use std::collections::BTreeSet;

use berth_runtime::Function;
use berth_sim::START;

use crate::{
    journeys::{connect, onward},
    shop::*,
};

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
    assert_eq!(shop.lasting_items("orders#"), [Value::Null; 0]);
}

fn highest_due_shard(shop: &Shop) -> Option<u32> {
    let shard = |item: &Value| item["due_shard"]["S"].as_str()?.parse().ok();
    shop.items("buyer#", "reservation#").iter().filter_map(shard).max()
}

#[tokio::test(start_paused = true)]
async fn its_holds_are_swept_in_every_shard_however_it_became_one() {
    let later = START.plus_seconds(600);
    for at_first in [true, false] {
        let shop = Shop::selling(goods(BUYERS, &json!({"high_volume": at_first, "opens_at": later}))).await;
        shop.patch(json!({"high_volume": true, "opens_at": START})).await;
        shop.weather.set(Fault::MessageDropped, 1.0);
        shop.rush(BUYERS, json!({})).await;
        shop.weather.calm();
        assert!(highest_due_shard(&shop) >= Some(128));

        shop.sweep_after(60).await;
        assert_eq!(shop.items("orders#", "").len(), BUYERS);
        shop.sweep_after(1800).await;
        assert_eq!(highest_due_shard(&shop), None);
        shop.assert_sound().await;
    }
}

#[tokio::test(start_paused = true)]
async fn the_audit_finds_a_hold_that_only_the_index_leads_to() {
    let shop = Shop::undelivered(goods(BUYERS, &json!({"high_volume": true}))).await;
    let wins = shop.rush(BUYERS, json!({})).await;
    shop.delete("seats#", "");
    let evidence = shop.list(OPERATOR, "/v1/admin/sales/s/evidence").await.to_string();
    assert!(wins.iter().all(|won| evidence.contains(text(&won.body["id"]))));
}

#[tokio::test(start_paused = true)]
async fn holds_that_nobody_sweeps_are_audited_and_the_next_such_sale_mends_that() {
    let definition = goods(BUYERS, &json!({"high_volume": true}));
    let shop = Shop::selling(definition.clone()).await;
    shop.rush(BUYERS, json!({})).await;
    shop.delete("sweep", "wide");
    shop.sweep_after(2200).await;
    let rules = each(&shop.audit().await["damage"], "rule");
    assert!(rules.as_array().unwrap().contains(&json!("expiry")), "{rules}");

    shop.define("t", definition).await;
    shop.sweep_after(60).await;
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_journey_that_goes_on_by_an_ordinary_train_is_in_a_shard_of_both() {
    let shop = Shop::selling(train(1, 10, 1, &json!({"high_volume": true}))).await;
    shop.define("t", onward(70, 10, json!({}))).await;
    for buyer in 0..10 {
        ok(connect(&shop, &format!("buyer {buyer}"), json!({})).await);
    }
    assert!(highest_due_shard(&shop).unwrap() < 64);
    shop.assert_sound_in(&["s", "t"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_table_that_never_had_one_reads_no_further_shards() {
    let mut calls = Vec::new();
    for high_volume in [false, true] {
        let shop = Shop::selling(goods(1, &json!({"high_volume": high_volume}))).await;
        shop.sweep_after(60).await;
        shop.cloud.take_usage();
        shop.sweep_after(60).await;
        calls.push(shop.cloud.take_usage()[&Function::Sweeper].calls);
    }
    assert_eq!(calls[1] - calls[0], 256 - 64);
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
