//! Promise 10: stock that comes back or is added goes to the earliest waiter whom it fits, before any newcomer.

use berth_runtime::Function;
use berth_sim::sales::{DEPARTS_AFTER_SECONDS, with};

use crate::{erasure::erase, seating::carriages, shop::*, story::rider};

fn listed(fields: Value) -> Value {
    with(json!({"waitlist": true}), &fields)
}

pub(crate) async fn try_join(shop: &Shop, sale: &str, who: &str, body: Value) -> Answer {
    let line = format!("POST {}/wait", shop.url(sale, who).await);
    shop.insist(who, &line, &body).await
}

async fn join(shop: &Shop, who: &str, body: Value) -> Value {
    ok(try_join(shop, "s", who, body).await)
}

/// Everyone's state or, once it has lapsed, its reason, in the order of joining.
async fn states(shop: &Shop) -> String {
    wait(2).await;
    let entries = shop.list(OPERATOR, "/v1/admin/sales/s/waitlist").await;
    let state = |entry: &Value| entry["reason"].as_str().unwrap_or(text(&entry["state"])).to_owned();
    entries
        .as_array()
        .unwrap()
        .iter()
        .map(state)
        .collect::<Vec<_>>()
        .join(" ")
}

async fn offer_of(shop: &Shop, who: &str) -> Value {
    shop.read(&json!({"id": shop.list(who, "/v1/waitlist").await[0]["reservation"]}))
        .await
}

async fn give_up(shop: &Shop, won: &Value) {
    ok(shop.act(OPERATOR, won, "cancel", json!({})).await);
}

#[tokio::test(start_paused = true)]
async fn what_comes_back_is_shut_to_everyone_until_the_list_has_had_it() {
    let shop = Shop::selling(train(
        1,
        1,
        1,
        &listed(json!({"hold_seconds": 60, "offer_seconds": 900})),
    ))
    .await;
    let late = shop.win("late", json!({})).await;
    shop.sweep_after(60).await;
    let held = shop.win("ann", json!({})).await;
    let entry = join(
        &shop,
        "bo",
        json!({"passengers": [{"name": "Bo"}], "metadata": {"cart": "1"}}),
    )
    .await;
    assert_eq!(
        [&entry["position"], &join(&shop, "cy", json!({})).await["position"]],
        [1, 2]
    );
    wait(1).await;

    shop.weather.set(Fault::MessageDropped, 1.0);
    give_up(&shop, &held).await;
    wait(5).await;
    let chosen = json!({"seats": [{"carriage": "1", "seat": "1A"}]});
    assert_eq!(
        [
            shop.buy("new", json!({})).await.outcome(),
            shop.buy("new", chosen).await.outcome()
        ],
        ["sold_out", "seat_taken"]
    );
    for line in ["POST /v1/admin/sales/s/blocks", "POST /v1/admin/sales/s/sell"] {
        assert_eq!(shop.ask(OPERATOR, line, NONE).await.outcome(), "sold_out");
    }
    assert_eq!(
        each(&shop.pay(&late, "late").await["refunds"], "reason"),
        json!(["late_payment"])
    );
    assert_eq!(shop.available("").await, 0);

    shop.weather.calm();
    shop.sweep_after(1).await;
    assert_eq!(states(&shop).await, "offered waiting");
    let offer = offer_of(&shop, "bo").await;
    assert_eq!(
        json!([offer["items"][0]["passenger"]["name"], offer["metadata"]["cart"]]),
        json!(["Bo", "1"])
    );
    assert_eq!(shop.list("cy", "/v1/waitlist").await[0]["position"], 1);
    shop.sweep_after(600).await;
    assert_eq!(shop.read(&offer).await["state"], "held");

    let (events, _) = shop.feed_after("").await;
    let told: Vec<_> = events
        .iter()
        .filter(|event| event["data"]["entry"] == entry["id"])
        .collect();
    assert_eq!(
        each(&json!(told), "type"),
        json!(["waitlist.joined", "waitlist.offered"])
    );
    assert_eq!(told[1]["data"]["reservation"], offer["id"]);
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_family_is_offered_all_or_nothing_side_by_side_and_holds_nothing_back() {
    let shop = Shop::selling(train(1, 4, 1, &listed(json!({})))).await;
    let held = shop.rush(4, json!({})).await;
    join(&shop, "family", json!({"quantity": 3})).await;
    give_up(&shop, &held[0].body).await;
    assert_eq!(states(&shop).await, "waiting");
    assert_eq!(shop.available("").await, 1);

    give_up(&shop, &held[1].body).await;
    assert_eq!(states(&shop).await, "waiting");
    give_up(&shop, &held[2].body).await;
    assert_eq!(states(&shop).await, "offered");
    assert_eq!(offer_of(&shop, "family").await["items"].as_array().unwrap().len(), 3);
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn one_seat_serves_several_legs_in_order_and_the_rest_goes_on_sale() {
    let shop = Shop::selling(train(1, 1, 4, &listed(json!({})))).await;
    let held = shop.win("ann", json!({})).await;
    for (who, from, to) in [("b", 1, 2), ("c", 0, 2), ("d", 3, 4), ("e", 0, 1), ("f", 0, 1)] {
        join(&shop, who, json!({"from": from, "to": to})).await;
    }
    give_up(&shop, &held).await;
    assert_eq!(states(&shop).await, "offered waiting offered offered waiting");
    shop.win("new", json!({"from": 2, "to": 3})).await;
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn an_entry_is_offered_once_and_the_next_has_what_it_lets_go() {
    let shop = Shop::selling(goods(1, &listed(json!({})))).await;
    let block = ok(shop.ask(OPERATOR, "POST /v1/admin/sales/s/blocks", NONE).await);
    let mut entries = Vec::new();
    for who in ["b", "c", "d", "e"] {
        entries.push(join(&shop, who, json!({})).await);
    }
    let leave = async |who, entry: &Value| {
        shop.ask(who, &format!("POST /v1/waitlist/{}/leave", text(&entry["id"])), NONE)
            .await
    };
    assert_eq!(leave("b", &entries[1]).await.outcome(), "not_found");
    for _ in 0..2 {
        assert_eq!(ok(leave("c", &entries[1]).await)["state"], "left");
    }
    assert_eq!(states(&shop).await, "waiting left waiting waiting");

    ok(shop
        .ask(
            OPERATOR,
            &format!("DELETE /v1/admin/sales/s/blocks/{}", text(&block["id"])),
            NONE,
        )
        .await);
    assert_eq!(states(&shop).await, "offered left waiting waiting");
    assert_eq!(leave("b", &entries[0]).await.outcome(), "wrong_state");
    shop.sweep_after(1800).await;
    assert_eq!(states(&shop).await, "offered left offered waiting");

    let paid = shop.pay(&offer_of(&shop, "d").await, "p").await;
    ok(shop.act(OPERATOR, &paid, "refund", json!({})).await);
    assert_eq!(states(&shop).await, "offered left offered offered");
    give_up(&shop, &offer_of(&shop, "e").await).await;
    wait(1).await;
    shop.win("new", json!({})).await;
    assert_eq!(
        each(&shop.list("b", "/v1/reservations").await, "state"),
        json!(["expired"])
    );
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn added_stock_and_a_resumed_sale_serve_the_list_first_at_that_moments_price() {
    let shop = Shop::selling(goods(1, &listed(json!({})))).await;
    let held = shop.win("ann", json!({})).await;
    for who in ["b", "c", "d"] {
        join(&shop, who, json!({})).await;
    }
    let stock = |stock: u32| json!({"classes": [{"id": "standard", "stock": stock, "price": 1200}]});
    let url = shop.url("s", "new").await;
    wait(1).await;

    shop.weather.set(Fault::MessageDropped, 1.0);
    shop.patch(stock(2)).await;
    assert_eq!(shop.sell("new", &url, NONE, None).await.outcome(), "busy");
    shop.weather.calm();
    shop.sweep_after(5).await;
    assert_eq!(
        (states(&shop).await.as_str(), &offer_of(&shop, "b").await["amount"]),
        ("offered waiting waiting", &json!(1200))
    );

    shop.patch(json!({"paused": true})).await;
    give_up(&shop, &held).await;
    shop.patch(stock(4)).await;
    shop.sweep_after(60).await;
    assert_eq!(states(&shop).await, "offered waiting waiting");
    shop.patch(json!({"paused": false})).await;
    assert_eq!(
        outcomes(&shop.rush(5, json!({})).await),
        json!({"won": 1, "sold_out": 4})
    );
    assert_eq!(states(&shop).await, "offered offered offered");
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn seats_whose_protection_ends_go_to_the_list_first() {
    let mut definition = train(1, 2, 2, &listed(json!({})));
    definition["classes"][0]["carriages"][0]["protect"] =
        json!({"min_legs": 2, "until_seconds_before_departure": 7200});
    let shop = Shop::selling(definition).await;
    join(&shop, "short", json!({"to": 1})).await;
    assert_eq!(states(&shop).await, "waiting");

    wait(DEPARTS_AFTER_SECONDS as u64 - 7200).await;
    assert_eq!(shop.buy("new", json!({"to": 1})).await.outcome(), "sold_out");
    shop.sweep_after(1).await;
    assert_eq!(states(&shop).await, "offered");
    shop.win("new", json!({"to": 1})).await;
}

#[tokio::test(start_paused = true)]
async fn a_move_out_of_a_withdrawn_carriage_comes_before_the_list() {
    let shop = Shop::selling(train(1, 1, 1, &listed(json!({})))).await;
    let paid = shop.ticketed("ann", json!({})).await;
    join(&shop, "bo", json!({})).await;
    shop.patch(with(
        carriages(&[("1", 1, true), ("2", 1, false)]),
        &json!({"paused": true}),
    ))
    .await;
    assert_eq!(shop.run_job("POST /v1/admin/sales/s/reseat").await["failed"], json!([]));
    shop.patch(json!({"paused": false})).await;
    assert_eq!(
        (
            states(&shop).await.as_str(),
            &shop.read(&paid).await["items"][0]["carriage"]
        ),
        ("waiting", &json!("2"))
    );
}

#[tokio::test(start_paused = true)]
async fn joining_is_checked_as_buying_is_and_a_repeat_is_the_same_entry() {
    let shop = Shop::selling(train(
        1,
        1,
        1,
        &listed(json!({"real_name": true, "limit_per_buyer": 1})),
    ))
    .await;
    let as_rider = |document: &str| json!({"passengers": [rider("R", document)]});
    shop.win("ann", as_rider("A")).await;
    for (who, body, outcome) in [
        ("ann", as_rider("B"), "limit_reached"),
        ("bo", as_rider("A"), "passenger_conflict"),
        ("bo", json!({}), "invalid"),
        (
            "bo",
            with(as_rider("B"), &json!({"seats": [{"carriage": "1", "seat": "1A"}]})),
            "invalid",
        ),
    ] {
        assert_eq!(try_join(&shop, "s", who, body).await.outcome(), outcome);
    }

    let line = format!("POST {}/wait", shop.url("s", "bo").await);
    let mut joined = Vec::new();
    for key in ["1", "2", "3", "4", "5", "6", "1"] {
        joined.push(shop.ask_as("bo", key, &line, &as_rider("B")).await);
    }
    assert_eq!(
        (joined[5].outcome(), joined[6].status, &joined[6].body),
        ("limit_reached", 201, &joined[0].body)
    );
    assert_eq!(
        shop.ask_as("bo", "1", &line, &as_rider("C")).await.outcome(),
        "key_reused"
    );

    join(&shop, "cy", as_rider("B")).await;
    join(&shop, "di", as_rider("D")).await;
    shop.patch(carriages(&[("1", 1, false), ("2", 4, false)])).await;
    assert_eq!(
        states(&shop).await,
        format!("offered{} passenger_conflict offered", " limit_reached".repeat(4))
    );

    shop.define("plain", goods(1, NONE)).await;
    assert_eq!(try_join(&shop, "plain", "bo", json!({})).await.outcome(), "invalid");
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn entries_end_with_their_journey_their_list_their_buyer_and_their_sale() {
    let shop = Shop::selling(train(1, 1, 2, &listed(json!({})))).await;
    let paid = shop.ticketed("ann", json!({})).await;
    join(&shop, "first leg", json!({"to": 1})).await;
    join(&shop, "sub-gone", json!({"from": 1, "contact": {"name": "Ysolde"}})).await;
    join(&shop, "second leg", json!({"from": 1})).await;

    erase(&shop, "sub-gone").await;
    let dump = json!(shop.cloud.scan()).to_string();
    assert!(!dump.contains("sub-gone") && !dump.contains("Ysolde"));
    shop.sweep_after(DEPARTS_AFTER_SECONDS as u64).await;
    assert_eq!(states(&shop).await, "closed erased waiting");

    shop.weather.set(Fault::MessageDropped, 1.0);
    ok(shop.act(OPERATOR, &paid, "refund", json!({})).await);
    shop.patch(json!({"waitlist": false})).await;
    let won = shop.win("new", json!({"from": 1})).await;
    shop.weather.calm();
    shop.sweep_after(5).await;
    assert_eq!(states(&shop).await, "closed erased closed");

    shop.patch(json!({"waitlist": true})).await;
    join(&shop, "last", json!({"from": 1})).await;
    shop.run_job("POST /v1/admin/sales/s/cancel").await;
    assert_eq!(
        (states(&shop).await.as_str(), &shop.read(&won).await["state"]),
        ("closed erased closed closed", &json!("cancelled"))
    );

    ok(shop
        .ask(
            OPERATOR,
            &format!("POST /v1/admin/refunds/{}-r0/settle", text(&paid["id"])),
            NONE,
        )
        .await);
    shop.run_job("DELETE /v1/admin/sales/s").await;
    for (pk, sk) in [("waiters#", ""), ("buyer#", "wait"), ("matcher#", "")] {
        assert_eq!(shop.items(pk, sk), Vec::<Value>::new(), "{pk}");
    }
    assert_eq!(shop.lasting_items("directory#"), Vec::<Value>::new());
}

#[tokio::test(start_paused = true)]
async fn a_wave_of_expiries_is_offered_in_the_order_of_joining_past_groups_that_do_not_fit() {
    let shop = Shop::selling(goods(
        300,
        &listed(json!({"limit_per_buyer": 0, "offer_seconds": 86_400})),
    ))
    .await;
    for _ in 0..15 {
        shop.win("hoarder", json!({"quantity": 20})).await;
    }
    for number in 0..160 {
        join(&shop, &number.to_string(), json!({"quantity": 1 + number % 3})).await;
    }
    shop.sweep_after(1800).await;
    wait(10).await;
    assert_eq!(
        states(&shop).await,
        format!("{}{}", "offered ".repeat(150), "waiting ".repeat(10)).trim()
    );
    assert_eq!(shop.list("159", "/v1/waitlist").await[0]["position"], 10);
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_matcher_that_stalls_is_taken_over_and_offers_nothing_twice() {
    let shop = Shop::selling(goods(2, &listed(json!({"limit_per_buyer": 0})))).await;
    let held = shop.win("ann", json!({"quantity": 2})).await;
    join(&shop, "bo", json!({})).await;
    wait(1).await;

    let gate = shop.cloud.gate(Function::Sweeper, "TransactWriteItems");
    give_up(&shop, &held).await;
    let gate = gate.reached().await;
    shop.sweep_after(10).await;
    drop(gate);
    assert_eq!(
        (states(&shop).await.as_str(), shop.available("").await),
        ("offered", json!(1))
    );
    assert_eq!(shop.list("bo", "/v1/reservations").await.as_array().unwrap().len(), 1);
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_late_payment_that_waits_for_a_lost_matcher_is_taken_after_the_next_tick() {
    let shop = Shop::selling(goods(1, &listed(json!({})))).await;
    let won = shop.win("ann", json!({})).await;
    shop.sweep_after(1801).await;
    shop.weather.set(Fault::MessageDropped, 1.0);
    shop.patch(json!({"classes": [{"id": "standard", "stock": 2, "price": 1000}]}))
        .await;
    shop.weather.calm();

    let line = format!("POST /v1/admin/reservations/{}/payments", text(&won["id"]));
    let payment = json!({"payment_id": "late", "amount": won["amount"], "currency": "EUR"});
    assert_eq!(shop.ask(OPERATOR, &line, &payment).await.outcome(), "busy");
    shop.sweep_after(60).await;
    assert_eq!(shop.pay(&won, "late").await["state"], "confirmed");
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn the_audit_names_a_waiter_and_a_seat_that_have_been_left_too_long() {
    let shop = Shop::selling(goods(1, &listed(json!({})))).await;
    let held = shop.win("ann", json!({})).await;
    join(&shop, "bo", json!({})).await;
    wait(400).await;
    shop.weather.set(Fault::MessageDropped, 1.0);
    give_up(&shop, &held).await;

    let report = shop.audit().await;
    assert_eq!(
        (&report["damage"], each(&report["in_flight"], "rule")),
        (&json!([]), json!(["event", "pool", "waitlist"]))
    );
    wait(301).await;
    assert_eq!(
        each(&shop.audit().await["damage"], "rule"),
        json!(["event", "pool", "waitlist"])
    );
}
