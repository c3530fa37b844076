//! A fresh hold is not written again for its order, and whatever races with that loses nothing.

use berth_runtime::Function;
use berth_sim::START;

use crate::shop::*;

const BOUGHT: [&str; 2] = ["reservation.held", "reservation.confirmed"];

async fn has_order(shop: &Shop, won: &Value) -> bool {
    !shop.read(won).await["order"].is_null()
}

#[tokio::test(start_paused = true)]
async fn the_order_shows_everywhere_though_the_hold_is_as_it_was_won() {
    let shop = Shop::undelivered(goods(1, NONE)).await;
    let url = shop.url("s", "ann").await;
    let won = ok(shop.sell("ann", &url, NONE, Some("k")).await);
    let stored = shop.items("buyer#", "reservation#");
    shop.deliver();
    shop.sweep_after(60).await;
    assert_eq!(shop.items("buyer#", "reservation#"), stored);

    shop.recycle();
    let order = &shop.read(&won).await["order"];
    assert!(order["id"].is_string());
    assert_eq!(&shop.list("ann", "/v1/reservations").await[0]["order"], order);
    assert_eq!(&ok(shop.sell("ann", &url, NONE, Some("k")).await)["order"], order);
    assert_eq!(shop.found(text(&won["reference"])).await, json!([won["id"]]));
    shop.assert_sound().await;

    shop.sweep_after(1800).await;
    let (mut events, _) = shop.feed_after("").await;
    events.retain(|event| event["data"]["reservation"] == won["id"]);
    assert_eq!(
        each(&events.into(), "type"),
        json!(["reservation.held", "reservation.expired"])
    );
}

#[tokio::test(start_paused = true)]
async fn a_lost_order_is_sent_at_every_tick_until_it_is_written_and_no_other_is() {
    let shop = Shop::selling(goods(200, NONE)).await;
    shop.rush(100, json!({})).await;
    wait(1).await;
    shop.weather.set(Fault::MessageDropped, 1.0);
    let won = shop.win("ann", json!({})).await;
    for _ in 0..3 {
        shop.sweep_after(60).await;
        assert!(!has_order(&shop, &won).await);
    }

    shop.weather.calm();
    shop.cloud.take_usage();
    shop.sweep_after(60).await;
    let reads = shop.cloud.take_usage()[&Function::OrderWriter].read_units;
    assert!(reads < 10.0, "{reads} read units are more than one order's");
    assert!(has_order(&shop, &won).await);
    shop.assert_sound().await;
}

async fn win_and_lose_the_order(shop: &Shop, who: &str) -> Value {
    shop.weather.set(Fault::MessageDropped, 1.0);
    let won = shop.win(who, json!({})).await;
    shop.weather.calm();
    won
}

#[tokio::test(start_paused = true)]
async fn a_damaged_record_of_the_check_is_started_afresh() {
    let shop = Shop::selling(goods(2, NONE)).await;
    shop.win("ann", json!({})).await;
    shop.sweep_after(60).await;
    shop.change("sweep", "marks", |item| item["until"] = json!({"S": "soon"}));

    let won = win_and_lose_the_order(&shop, "bo").await;
    shop.sweep_after(60).await;
    assert!(has_order(&shop, &won).await);
    assert!(shop.items("sweep", "marks")[0]["until"]["B"].is_string());
}

#[tokio::test(start_paused = true)]
async fn a_damaged_mark_does_not_hide_the_order_for_good() {
    for damaged in [json!({"S": "soon"}), json!({"N": "1.5"})] {
        let shop = Shop::selling(goods(1, NONE)).await;
        let won = shop.win("ann", json!({})).await;
        wait(1).await;
        shop.change("lookup#", "", |entry| entry["ordered_at"] = damaged.clone());
        shop.sweep_after(60).await;
        assert!(has_order(&shop, &won).await);
        shop.assert_sound().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_hold_that_one_check_did_not_reach_is_left_for_the_next() {
    let shop = Shop::selling(goods(1, NONE)).await;
    let won = win_and_lose_the_order(&shop, "ann").await;
    let hold = shop.items("buyer#", "reservation#").remove(0);
    for number in 0..2000 {
        shop.put(&json!({
            "pk": {"S": format!("ahead#{number}")},
            "sk": hold["sk"],
            "due_shard": hold["due_shard"],
            "due_at": {"N": START.plus_seconds(900).millis().to_string()},
            "due_group": {"S": "another"},
        }));
    }

    shop.weather.set(Fault::ShortPage, 1.0);
    shop.sweep_after(60).await;
    shop.weather.calm();
    assert!(!has_order(&shop, &won).await);
    shop.sweep_after(60).await;
    assert!(has_order(&shop, &won).await);
}

#[tokio::test(start_paused = true)]
async fn a_mark_is_looked_for_once() {
    let shop = Shop::selling(goods(200, NONE)).await;
    // The first tick of a day has more to do.
    shop.sweep_after(60).await;
    shop.rush(100, json!({})).await;
    let mut reads = Vec::new();
    for _ in 0..2 {
        shop.cloud.take_usage();
        shop.sweep_after(60).await;
        reads.push(shop.cloud.take_usage()[&Function::Sweeper].read_units);
    }
    assert!(reads[0] > reads[1] + 50.0, "{reads:?}");
}

#[tokio::test(start_paused = true)]
async fn steps_that_overtake_the_order_writer_are_told_and_found_without_the_timer() {
    for contact in [json!({"name": "Ann"}), json!({"email": "ann@example.com"})] {
        let shop = Shop::selling(goods(1, NONE)).await;
        wait(1).await;
        let gate = shop.cloud.gate(Function::OrderWriter, "PutItem");
        let won = shop.win("ann", json!({})).await;
        let writer = gate.reached().await;
        let line = format!("PATCH /v1/reservations/{}", text(&won["id"]));
        ok(shop.ask("ann", &line, &json!({"contact": contact})).await);
        shop.pay(&won, "p").await;
        drop(writer);

        let story = shop.story(&won).await;
        assert_eq!(story, [BOUGHT[0], "reservation.changed", BOUGHT[1]]);
        assert!(shop.read(&won).await["items"][0]["ticket"].is_string());
        let found = shop.found("ann@example.com").await;
        assert_eq!(found == json!([won["id"]]), contact["email"].is_string());
        shop.assert_sound().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_payment_that_read_the_hold_before_its_mark_and_lands_after_it_is_told() {
    let shop = Shop::undelivered(goods(1, NONE)).await;
    let won = shop.win("ann", json!({})).await;
    let gate = shop.cloud.gate(Function::Payment, "TransactWriteItems");
    let order = async {
        let _payment = gate.reached().await;
        shop.deliver();
        wait(1).await;
        assert!(has_order(&shop, &won).await);
    };
    tokio::join!(shop.pay(&won, "p"), order);

    assert!(shop.read(&won).await["items"][0]["ticket"].is_string());
    assert_eq!(shop.story(&won).await, BOUGHT);
    assert_eq!(shop.ledger("s").await, json!([["payment", 1000]]));
    shop.assert_sound().await;
}
