//! One reservation over several trains.

use berth_sim::{START, sales::DEPARTS_AFTER_SECONDS};

use crate::{changes::stops_later_by, exchanges::fields, gate::scan, seating::carriages, shop::*, story::rider};

const BOTH: &[&str] = &["s", "t"];

/// One leg of an hour, so many minutes after `s` sets out.
pub(crate) fn onward(minutes: i32, seats: usize, fields: Value) -> Value {
    let mut definition = train(1, seats, 1, &fields);
    definition["stops"] = stops_later_by(60 * minutes)["stops"].take();
    definition
}

/// `s`, and `t` which leaves ten minutes after it arrives.
async fn two_trains(first: Value, second: Value) -> Shop {
    let shop = Shop::selling(train(1, 4, 1, &first)).await;
    shop.define("t", onward(70, 2, second)).await;
    shop
}

pub(crate) async fn connect(shop: &Shop, who: &str, mut body: Value) -> Answer {
    body["then"] = json!([{"url": shop.url("t", who).await}]);
    shop.buy(who, body).await
}

async fn ticketed(shop: &Shop) -> Value {
    let won = ok(connect(shop, "ann", json!({})).await);
    shop.pay(&won, "p").await;
    wait(1).await;
    shop.read(&won).await
}

fn refusal(answer: Answer) -> Value {
    fields(&answer.body, "code segment field")
}

#[tokio::test(start_paused = true)]
async fn it_is_won_whole_or_not_at_all_and_is_in_both_books() {
    let shop = two_trains(json!({}), json!({"hold_seconds": 60})).await;
    let won = ok(connect(&shop, "ann", json!({"quantity": 2, "amount": 3996})).await);
    assert_eq!(
        (each(&won["segments"], "sale"), each(&won["items"], "segment")),
        (json!(BOTH), json!([0, 0, 1, 1]))
    );
    assert_eq!(
        refusal(connect(&shop, "bo", json!({})).await),
        json!(["sold_out", 1, null])
    );
    shop.assert_sound_in(BOTH).await;
    assert_eq!(shop.available("").await, 2);
    assert_eq!(
        each(&shop.list(OPERATOR, "/v1/admin/sales/t/orders").await, "reservation"),
        json!([won["id"]])
    );

    shop.sweep_after(60).await;
    assert_eq!(shop.available("").await, 4);
    shop.assert_sound_in(BOTH).await;
}

#[tokio::test(start_paused = true)]
async fn each_train_is_behind_its_own_door_and_a_refusal_names_it() {
    let shop = two_trains(json!({}), json!({"limit_per_buyer": 1})).await;
    shop.define("early", onward(59, 1, json!({}))).await;
    shop.define("francs", onward(70, 1, json!({"currency": "CHF"}))).await;
    shop.define("drop", goods(1, NONE)).await;
    ok(shop.buy_from("t", "ann", &json!({})).await);
    let url = shop.url("t", "ann").await;
    for (then, expected) in [
        (
            json!({"url": shop.url("early", "ann").await}),
            json!(["invalid", 1, "then[0].from"]),
        ),
        (
            json!({"url": shop.url("francs", "ann").await}),
            json!(["invalid", 1, "then[0].url"]),
        ),
        (
            json!({"url": shop.url("drop", "ann").await}),
            json!(["invalid", 1, "then[0].url"]),
        ),
        (
            json!({"url": shop.url("s", "ann").await}),
            json!(["invalid", 1, "then[0].url"]),
        ),
        (json!({"url": shop.url("t", "bo").await}), json!(["bad_url", 1, null])),
        (json!({"sale": "t"}), json!(["invalid", 1, "then[0].url"])),
        (
            json!({"url": url, "class": "first"}),
            json!(["invalid", 1, "then[0].class"]),
        ),
        (json!({"url": url}), json!(["limit_reached", 1, null])),
    ] {
        assert_eq!(
            refusal(shop.buy("ann", json!({"then": [then]})).await),
            expected,
            "{then}"
        );
    }
    assert_eq!(shop.available("").await, 4);
}

#[tokio::test(start_paused = true)]
async fn a_repeat_with_newer_urls_is_the_same_request_and_the_quote_is_what_it_costs() {
    let shop = two_trains(json!({}), json!({})).await;
    let ask = async |quantity: usize| {
        wait(1).await;
        let body = json!({"quantity": quantity, "then": [{"url": shop.url("t", "ann").await}]});
        shop.sell("ann", &shop.url("s", "ann").await, &body, Some("key")).await
    };
    let won = ok(ask(2).await);
    assert_eq!(ok(ask(2).await)["id"], won["id"]);
    assert_eq!(ask(1).await.outcome(), "key_reused");
    let quote = ok(shop
        .ask(
            "",
            "POST /v1/sales/s/quote",
            &json!({"quantity": 2, "then": [{"sale": "t"}]}),
        )
        .await);
    assert_eq!(fields(&quote, "amount segments"), fields(&won, "amount segments"));
}

#[tokio::test(start_paused = true)]
async fn a_document_is_held_on_each_train_and_for_no_longer_than_the_hold() {
    let shop = two_trains(json!({"real_name": true}), json!({"real_name": true})).await;
    let ann = json!({"passengers": [rider("Ann", "A1")]});
    let alone = ok(shop.buy_from("t", "bo", &ann).await);
    assert_eq!(
        refusal(connect(&shop, "ann", ann.clone()).await),
        json!(["passenger_conflict", 1, "passengers[0].document"])
    );
    ok(shop.act("bo", &alone, "cancel", json!({})).await);
    ok(connect(&shop, "ann", ann.clone()).await);
    assert_eq!(shop.buy_from("t", "bo", &ann).await.outcome(), "passenger_conflict");
}

#[tokio::test(start_paused = true)]
async fn a_late_payment_takes_seats_on_every_train_or_on_none() {
    for (others, state) in [(1, "confirmed"), (2, "expired")] {
        let shop = two_trains(json!({}), json!({})).await;
        let won = ok(connect(&shop, "ann", json!({})).await);
        shop.sweep_after(1800).await;
        let seat = json!({"carriage": "1", "seat": won["items"][1]["seat"]});
        let body = if others == 1 {
            json!({"seats": [seat]})
        } else {
            json!({"quantity": 2})
        };
        ok(shop.buy_from("t", "bo", &body).await);

        let paid = shop.pay(&won, "late").await;
        assert_eq!(
            (&paid["state"], &paid["items"][0]["seat"]),
            (&json!(state), &won["items"][0]["seat"])
        );
        shop.assert_sound_in(BOTH).await;
    }
}

#[tokio::test(start_paused = true)]
async fn each_item_follows_its_own_trains_terms_departure_and_gate() {
    let shop = two_trains(json!({}), json!({"refund_fee_percent": 50})).await;
    let won = ticketed(&shop).await;
    assert_eq!(scan(&shop, &won["items"][1]["ticket"]).await, "wrong_sale");
    wait(DEPARTS_AFTER_SECONDS as u64).await;
    assert_eq!(
        shop.act("ann", &won, "refund", json!({"items": [0]})).await.outcome(),
        "not_refundable"
    );
    let refunded = ok(shop.act("ann", &won, "refund", json!({"items": [1]})).await);
    assert_eq!(
        (&refunded["state"], each(&refunded["refunds"], "amount")),
        (&json!("confirmed"), json!([500]))
    );
    shop.assert_sound_in(BOTH).await;
}

#[tokio::test(start_paused = true)]
async fn a_short_delay_that_breaks_the_connection_disrupts_it_until_it_is_mended() {
    let fixed = json!({"refundable": false});
    let shop = two_trains(fixed.clone(), fixed).await;
    let won = ticketed(&shop).await;
    let mut seen = Vec::new();
    for minutes in [10, 11, 5, 20] {
        shop.patch(stops_later_by(60 * minutes)).await;
        wait(5).await;
        seen.push(shop.read(&won).await["disrupted"].clone());
    }
    assert_eq!(seen, [false, true, false, true]);
    let delayed = shop.read(&won).await;
    assert_eq!(delayed["to"]["was_arrives_at"], won["to"]["arrives_at"]);
    assert_eq!(
        delayed["free_refund_until"],
        json!(START.plus_seconds(2 * DEPARTS_AFTER_SECONDS + 130 * 60))
    );

    // Giving up the late train first does not cost the right to give up the other.
    for item in [0, 1] {
        let refunded = ok(shop.act("ann", &won, "refund", json!({"items": [item]})).await);
        assert_eq!(refunded["refunds"][item]["amount"], 999);
    }
}

#[tokio::test(start_paused = true)]
async fn a_passenger_who_will_miss_the_connection_exchanges_it_and_keeps_the_seat_that_they_sit_in() {
    let shop = two_trains(json!({"exchange_fee": 300}), json!({"refundable": false})).await;
    shop.define("u", onward(180, 1, json!({}))).await;
    let won = ticketed(&shop).await;
    assert_eq!(scan(&shop, &won["items"][0]["ticket"]).await, "admitted");
    shop.patch(stops_later_by(1800)).await;

    let new = ok(shop.buy_from("u", "ann", &json!({"replaces": won["id"]})).await);
    assert_eq!(fields(&new, "state credit fee"), json!(["confirmed", 999, 0]));
    assert_eq!(each(&shop.read(&won).await["items"], "exchanged"), json!([false, true]));
    wait(5).await;
    assert_eq!(shop.available("").await, 3);
    shop.assert_sound_in(&["s", "t", "u"]).await;
}

#[tokio::test(start_paused = true)]
async fn cancelling_one_train_ends_a_hold_whole_and_leaves_the_rest_of_a_ticket_disrupted() {
    let shop = two_trains(json!({"refundable": false}), json!({})).await;
    let held = ok(connect(&shop, "bo", json!({})).await);
    let won = ticketed(&shop).await;
    shop.run_job("POST /v1/admin/sales/t/cancel").await;
    let left = shop.read(&won).await;
    assert_eq!(shop.read(&held).await["state"], "cancelled");
    assert_eq!(
        (fields(&left, "state disrupted"), each(&left["items"], "refunded")),
        (json!(["confirmed", true]), json!([false, true]))
    );
    assert_eq!(
        ok(shop.act("ann", &won, "refund", json!({})).await)["state"],
        "refunded"
    );
    shop.assert_sound_in(BOTH).await;
}

#[tokio::test(start_paused = true)]
async fn it_is_moved_on_the_train_that_is_named_or_that_loses_a_carriage() {
    let shop = two_trains(json!({}), json!({})).await;
    let won = ticketed(&shop).await;
    let moved = ok(shop.act(OPERATOR, &won, "reseat", json!({"segment": 1})).await);
    assert_eq!(moved["items"][0], won["items"][0]);
    assert_ne!(moved["items"][1]["seat"], won["items"][1]["seat"]);

    ok(shop
        .ask(
            OPERATOR,
            "PATCH /v1/admin/sales/t",
            &carriages(&[("1", 2, true), ("2", 2, false)]),
        )
        .await);
    shop.run_job("POST /v1/admin/sales/t/reseat").await;
    assert_eq!(each(&shop.read(&won).await["items"], "carriage"), json!(["1", "2"]));
    shop.assert_sound_in(BOTH).await;
}

#[tokio::test(start_paused = true)]
async fn a_sale_is_deleted_only_once_the_other_could_be_and_the_other_stays_sound() {
    let shop = two_trains(json!({"real_name": true}), json!({})).await;
    let won = ok(connect(&shop, "ann", json!({"passengers": [rider("Ann", "A1")]})).await);
    shop.pay(&won, "p").await;
    shop.pay(&ok(shop.buy_from("t", "ann", &json!({})).await), "q").await;
    wait(DEPARTS_AFTER_SECONDS as u64 + 3700).await;
    assert_eq!(
        shop.ask(OPERATOR, "DELETE /v1/admin/sales/s", NONE).await.outcome(),
        "in_use"
    );

    wait(7200).await;
    assert_eq!(shop.run_job("DELETE /v1/admin/sales/s").await["failed"], json!([]));
    assert_eq!(shop.found(text(&won["id"])).await, json!([]));
    assert_eq!(
        shop.list(OPERATOR, "/v1/admin/sales/t/orders")
            .await
            .as_array()
            .unwrap()
            .len(),
        1
    );
    shop.assert_sound_in(&["t"]).await;
    shop.run_job("DELETE /v1/admin/sales/t").await;
    for kind in ["buyer#", "orders#", "seats#", "payment#", "lookup#"] {
        assert_eq!(shop.items(kind, ""), Vec::<Value>::new(), "{kind}");
    }
}
