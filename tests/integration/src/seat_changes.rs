//! Changing seats on the way, where no seat is free throughout.

use berth_sim::sales::with;

use crate::{exchanges::fields, seating::carriages, shop::*};

async fn take(shop: &Shop, seat: &str, from: usize, to: usize) -> Value {
    let body = json!({"from": from, "to": to, "seats": [{"carriage": "1", "seat": seat}]});
    shop.win(&format!("{seat} {from}"), body).await
}

/// Seat 1A is free from the first stop to the second, and 1B from there on.
async fn patchwork(fields: Value) -> Shop {
    let shop = Shop::selling(train(1, 2, 3, &fields)).await;
    for (seat, from, to) in [("1A", 1, 3), ("1B", 0, 1)] {
        shop.pay(&take(&shop, seat, from, to).await, seat).await;
    }
    wait(1).await;
    shop
}

async fn with_seat_change(shop: &Shop) -> Value {
    wait(1).await;
    ok(shop.ask("", "GET /v1/sales/s/availability", NONE).await)["classes"][0]["with_seat_change"].clone()
}

fn changing() -> Value {
    json!({"seat_changes": 1})
}

#[tokio::test(start_paused = true)]
async fn two_seats_make_one_journey_at_the_through_fare_and_both_come_back() {
    let shop = patchwork(json!({})).await;
    assert_eq!(shop.buy("ann", json!({})).await.outcome(), "sold_out");
    assert_eq!(with_seat_change(&shop).await, true);
    let won = shop.ticketed("ann", changing()).await;
    assert_eq!(
        fields(&won["items"][0], "amount seat moves"),
        json!([2997, "1A", [{"at": 1, "carriage": "1", "seat": "1B"}]])
    );
    assert_eq!(with_seat_change(&shop).await, false);
    assert_eq!(shop.buy("bo", json!({"seat_changes": 2})).await.outcome(), "sold_out");
    shop.assert_sound().await;

    ok(shop.act("ann", &won, "refund", json!({})).await);
    assert_eq!(with_seat_change(&shop).await, true);
    shop.win("bo", changing()).await;
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn nobody_changes_where_the_train_does_not_call_or_while_a_seat_is_free() {
    let mut stops = train(1, 2, 3, NONE)["stops"].take();
    let shop = patchwork(json!({})).await;
    stops[1] = with(stops[1].take(), &json!({"board": false, "alight": false}));
    shop.patch(json!({"stops": stops})).await;
    assert_eq!(with_seat_change(&shop).await, false);
    assert_eq!(shop.buy("ann", changing()).await.outcome(), "sold_out");

    let roomy = Shop::selling(train(1, 3, 3, NONE)).await;
    take(&roomy, "1A", 1, 3).await;
    take(&roomy, "1B", 0, 1).await;
    assert_eq!(with_seat_change(&roomy).await, false);
    let pair = roomy.win("ann", json!({"quantity": 2, "seat_changes": 2})).await;
    assert_eq!(
        (each(&pair["items"], "seat"), &pair["items"][0]["moves"]),
        (json!(["1C", "1A"]), &json!([]))
    );
}

#[tokio::test(start_paused = true)]
async fn a_crowd_gets_the_one_way_through_once() {
    let shop = patchwork(json!({})).await;
    assert_eq!(
        outcomes(&shop.rush(20, changing()).await),
        json!({"won": 1, "sold_out": 19})
    );
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_late_payment_and_a_withdrawn_carriage_find_the_way_again() {
    let shop = patchwork(json!({})).await;
    let won = shop.win("ann", changing()).await;
    shop.sweep_after(1800).await;
    assert_eq!(
        shop.pay(&won, "late").await["items"][0]["moves"],
        won["items"][0]["moves"]
    );

    let mut patch = carriages(&[("1", 2, true), ("2", 2, false)]);
    patch["classes"][0]["leg_fares"] = json!([999, 999, 999]);
    shop.patch(patch).await;
    assert_eq!(shop.run_job("POST /v1/admin/sales/s/reseat").await["failed"], json!([]));
    assert_eq!(shop.read(&won).await["items"][0]["carriage"], "2");
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn the_directory_alone_proves_that_nobody_gets_through() {
    let shop = Shop::selling(train(2, 40, 3, &json!({"limit_per_buyer": 0}))).await;
    for _ in 0..4 {
        shop.win("group", json!({"from": 1, "to": 2, "quantity": 20})).await;
    }
    assert_eq!(shop.buy("ann", json!({"seat_changes": 2})).await.outcome(), "sold_out");
    wait(2).await;
    // Were the seats read, it would look as if they were all free.
    shop.delete("seats#", "");
    assert_eq!(shop.buy("bo", json!({"seat_changes": 2})).await.outcome(), "sold_out");
}
