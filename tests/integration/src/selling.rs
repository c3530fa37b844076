//! Winning, being refused, repeating, and getting an order.

use berth_sim::{Bug, START};
use futures_util::future::join_all;

use crate::shop::*;

#[tokio::test(start_paused = true)]
async fn of_twenty_who_each_want_both_units_one_wins() {
    let shop = Shop::selling(goods(2, &json!({"limit_per_buyer": 2}))).await;
    assert_eq!(
        outcomes(&shop.rush(20, json!({"quantity": 2})).await),
        json!({"won": 1, "sold_out": 19})
    );
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn sellers_that_share_no_memory_sell_exactly_the_stock() {
    let shop = Shop::selling(goods(70, NONE)).await;
    assert_eq!(
        outcomes(&shop.rush(120, json!({})).await),
        json!({"won": 70, "sold_out": 50})
    );
    shop.assert_sound().await;
}

/// The control for the test above.
#[tokio::test(start_paused = true)]
async fn a_store_that_ignores_conditions_oversells_and_the_audit_says_so() {
    let shop = Shop::selling(goods(70, NONE)).await;
    shop.weather.plant(Some(Bug::SeatConditionDropped));
    // Slow calls, so that writes miss each other's locks and only the condition could stop them.
    shop.weather.set(Fault::SlowCall, 0.5);
    assert!(outcomes(&shop.rush(120, json!({})).await)["won"].as_u64() > Some(70));
    shop.weather.calm();
    assert!(
        each(&shop.audit().await["damage"], "rule")
            .as_array()
            .unwrap()
            .contains(&json!("double_sale"))
    );
}

#[tokio::test(start_paused = true)]
async fn a_refusal_at_the_limit_uses_no_stock() {
    let shop = Shop::selling(goods(10, NONE)).await;
    let greedy = join_all((0..50).map(|_| shop.buy("greedy", json!({})))).await;
    assert_eq!(outcomes(&greedy), json!({"won": 1, "limit_reached": 49}));
    assert_eq!(
        outcomes(&shop.rush(10, json!({})).await),
        json!({"won": 9, "sold_out": 1})
    );
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_seat_is_sold_again_on_its_free_legs_and_exact_fits_come_first() {
    let shop = Shop::selling(train(1, 8, 128, NONE)).await;
    let seat = async |from, to| shop.win("ann", json!({"from": from, "to": to})).await["items"][0]["seat"].clone();
    let first = seat(0, 64).await;
    assert_eq!(
        (seat(127, 128).await, seat(64, 127).await),
        (first.clone(), first.clone())
    );
    assert_ne!(seat(63, 65).await, first);
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_group_is_refused_only_if_it_does_not_fit_across_blocks() {
    let shop = Shop::selling(goods(130, &json!({"limit_per_buyer": 0}))).await;
    for _ in 0..6 {
        shop.win("ann", json!({"quantity": 20})).await;
    }
    assert_eq!(shop.buy("ann", json!({"quantity": 11})).await.outcome(), "sold_out");
    shop.win("ann", json!({"quantity": 10})).await;
    assert_eq!(shop.available("").await, 0);
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_win_whose_message_was_never_sent_gets_its_order_from_the_sweeper() {
    let shop = Shop::selling(goods(1, NONE)).await;
    shop.weather.set(Fault::SendFailed, 1.0);
    let won = shop.win("ann", json!({})).await;
    shop.weather.calm();
    assert_eq!(shop.read(&won).await["order"], Value::Null);
    shop.sweep_after(60).await;
    assert!(shop.read(&won).await["order"]["id"].is_string());
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_seller_that_dies_at_any_point_leaves_stock_and_order_together_or_neither() {
    let shop = Shop::selling(goods(60, &json!({"limit_per_buyer": 0}))).await;
    let url = shop.url("s", "ann").await;
    shop.weather.set(Fault::InstanceKilled, 1.0);
    let mut answers = Vec::new();
    for _ in 0..40 {
        answers.push(shop.sell("ann", &url, NONE, None).await);
    }
    shop.weather.calm();
    shop.sweep_after(60).await;
    let orders = shop
        .list(OPERATOR, "/v1/admin/sales/s/orders")
        .await
        .as_array()
        .unwrap()
        .len();
    let told = answers.iter().filter(|answer| answer.status == 202).count();
    assert!(
        told < orders && orders < 40,
        "some died after their commit and some before: {told}, {orders}"
    );
    assert_eq!(shop.available("").await, 60 - orders);
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn an_order_is_written_once_and_poison_fails_alone_into_the_dead_letters() {
    let shop = Shop::undelivered(goods(1, NONE)).await;
    let won = shop.win("ann", json!({})).await;
    let (_, order) = shop.cloud.queued().remove(1);
    let poison = [
        "{".to_owned(),
        order.replace(text(&won["id"]), &"0".repeat(32)),
        order.replace("\"v\":1", "\"v\":2"),
    ];
    for body in poison.iter().chain([&order, &order]) {
        shop.cloud.enqueue("orders", body);
    }
    shop.deliver();
    wait(200).await;
    assert_eq!(
        each(&shop.list(OPERATOR, "/v1/admin/sales/s/orders").await, "reservation"),
        json!([won["id"]])
    );
    assert_eq!(
        each(&shop.read(&won).await["history"], "event"),
        json!(["won", "order_written"])
    );
    assert_eq!(shop.cloud.dead_letters(), poison);
}

#[tokio::test(start_paused = true)]
async fn a_repeat_finds_its_win_after_sell_out_pause_closing_and_the_urls_expiry() {
    let shop = Shop::selling(goods(1, NONE)).await;
    let url = shop.url("s", "ann").await;
    let won = ok(shop.sell("ann", &url, NONE, Some("k")).await);
    let check = async |refusal: &str| {
        assert_eq!(shop.sell("ann", &url, NONE, Some("another")).await.outcome(), refusal);
        assert_eq!(
            ok(shop.sell("ann", &url, &json!({"quantity": 1}), Some("k")).await)["id"],
            won["id"]
        );
        let other_request = json!({"passengers": [{"name": "Bo"}]});
        assert_eq!(
            shop.sell("ann", &url, &other_request, Some("k")).await.outcome(),
            "key_reused"
        );
    };
    check("sold_out").await;
    shop.patch(json!({"paused": true})).await;
    check("paused").await;
    shop.patch(json!({"closes_at": START})).await;
    check("closed").await;
    wait(600).await;
    check("bad_url").await;
}

#[tokio::test(start_paused = true)]
async fn a_commit_whose_reply_was_lost_is_a_win_even_without_a_key() {
    let shop = Shop::selling(goods(1, NONE)).await;
    let url = shop.url("s", "ann").await;
    shop.weather.set(Fault::ErrorAfterEffect, 1.0);
    assert_eq!(shop.sell("ann", &url, NONE, None).await.outcome(), "won");
}

#[tokio::test(start_paused = true)]
async fn availability_shows_its_age_and_reaches_zero_within_two_seconds() {
    let shop = Shop::selling(goods(1, NONE)).await;
    let look = async || ok(shop.ask("", "GET /v1/sales/s/availability", NONE).await);
    let before = look().await;
    shop.win("ann", json!({})).await;
    assert_eq!(look().await, before, "from memory, and dated as such");
    wait(1).await;
    let after = look().await;
    assert_eq!(
        after["classes"],
        json!([{"id": "standard", "available": 0, "exact": true, "with_seat_change": false, "price": 1000, "offers": []}])
    );
    assert!(text(&after["as_of"]) > text(&before["as_of"]));
}

#[tokio::test(start_paused = true)]
async fn a_large_sale_is_estimated_until_it_is_exactly_sold_out() {
    let shop = Shop::selling(goods(2200, &json!({"limit_per_buyer": 0}))).await;
    let class = async || ok(shop.ask("", "GET /v1/sales/s/availability", NONE).await)["classes"][0].clone();
    assert_eq!(
        (&class().await["available"], &class().await["exact"]),
        (&json!(2200), &json!(false))
    );
    let mut last = Value::Null;
    for _ in 0..110 {
        last = shop.win("ann", json!({"quantity": 20})).await;
    }
    wait(1).await;
    assert_eq!(
        (&class().await["available"], &class().await["exact"]),
        (&json!(0), &json!(true))
    );
    ok(shop.act("ann", &last, "cancel", json!({})).await);
    wait(1).await;
    assert_eq!(class().await["available"], 20);
}

#[tokio::test(start_paused = true)]
async fn a_million_units_cost_a_few_items_and_defining_again_changes_nothing() {
    let shop = Shop::selling(goods(1_000_000, NONE)).await;
    assert_eq!(shop.cloud.scan().len(), 8);
    shop.win("ann", json!({})).await;
    shop.patch(json!({"paused": true})).await;
    let stored = shop.cloud.scan();
    let again = shop
        .ask(OPERATOR, "PUT /v1/admin/sales/s", &goods(1_000_000, NONE))
        .await;
    assert_eq!((again.status, &again.body["state"]), (200, &json!("paused")));
    assert_eq!(
        shop.ask(OPERATOR, "PUT /v1/admin/sales/s", &goods(9, NONE))
            .await
            .outcome(),
        "sale_exists"
    );
    assert_eq!(shop.cloud.scan(), stored);
}

#[tokio::test(start_paused = true)]
async fn a_time_without_an_offset_is_refused_by_name_and_stores_nothing() {
    let shop = Shop::selling(goods(1, NONE)).await;
    let stored = shop.cloud.scan();
    let answer = shop
        .ask(
            OPERATOR,
            "PUT /v1/admin/sales/t",
            &goods(1, &json!({"opens_at": "2030-01-01T10:00:00"})),
        )
        .await;
    assert_eq!((answer.status, &answer.body["field"]), (400, &json!("opens_at")));
    assert_eq!(answer.headers["content-type"], "application/problem+json");
    assert_eq!(shop.cloud.scan(), stored);
}

#[tokio::test(start_paused = true)]
async fn names_in_any_script_come_back_unchanged() {
    let shop = Shop::selling(train(1, 8, 1, NONE)).await;
    let passengers = json!(
        ["小蒋", "محمد بن راشد", "प्रिया शर्मा", "Sukarno", "e\u{301} \"x\",\n=1"].map(|name| json!({"name": name}))
    );
    let won = shop.win("ann", json!({"passengers": passengers})).await;
    shop.pay(&won, "p").await;
    for view in [
        &won,
        &shop.read(&won).await,
        &shop.list(OPERATOR, "/v1/admin/sales/s/orders").await[0],
    ] {
        assert_eq!(each(&view["items"], "passenger"), passengers);
    }
}

#[tokio::test(start_paused = true)]
async fn the_largest_reservation_fits_one_transaction_both_ways() {
    let shop = Shop::selling(train(20, 33, 128, &json!({"real_name": true, "limit_per_buyer": 20}))).await;
    let passenger = |number: usize| json!({"name": "𠀀".repeat(100), "document": format!("{number:064}")});
    let seats: Vec<_> = (1..=20)
        .map(|carriage: usize| json!({"carriage": carriage.to_string(), "seat": "1A"}))
        .collect();
    let won = shop
        .win(
            &"b".repeat(255),
            json!({"seats": seats, "passengers": (0..20).map(passenger).collect::<Vec<_>>()}),
        )
        .await;
    shop.pay(&won, &"p".repeat(255)).await;
    assert_eq!(
        ok(shop.act(OPERATOR, &won, "refund", json!({})).await)["state"],
        "refunded"
    );
    shop.assert_sound().await;
}
