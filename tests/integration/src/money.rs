//! Holds, the operator's payments, and refunds.

use berth_runtime::Function;
use berth_sim::sales::DEPARTS_AFTER_SECONDS;
use futures_util::future::join_all;

use crate::shop::*;

const HOLD: u64 = 1800;

#[tokio::test(start_paused = true)]
async fn expiry_that_runs_twice_returns_the_stock_and_the_allowance_once() {
    let shop = Shop::selling(goods(5, &json!({"limit_per_buyer": 3}))).await;
    shop.win("ann", json!({"quantity": 3})).await;
    wait(HOLD).await;
    shop.weather.set(Fault::MessageDoubled, 1.0);
    tokio::join!(shop.sweep_after(0), shop.sweep_after(0));
    assert_eq!(shop.available("").await, 5);
    shop.win("ann", json!({"quantity": 3})).await;
    assert_eq!(shop.buy("ann", json!({})).await.outcome(), "limit_reached");
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn abandoned_stock_sells_again_on_every_instance_and_is_released_in_batches() {
    let shop = Shop::selling(goods(100, NONE)).await;
    assert_eq!(
        outcomes(&shop.rush(120, json!({})).await),
        json!({"won": 100, "sold_out": 20})
    );
    wait(HOLD).await;
    shop.cloud.take_usage();
    shop.sweep_after(0).await;
    assert_eq!(
        shop.cloud.take_usage()[&Function::Sweeper].transactions,
        4,
        "33 reservations fit a transaction"
    );
    assert_eq!(
        outcomes(&shop.rush(120, json!({})).await),
        json!({"won": 100, "sold_out": 20})
    );
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn one_damaged_item_does_not_hold_back_the_rest_of_its_batch() {
    for (pk, sk, attribute) in [("buyer#", "reservation#", "doc"), ("seats#", "", "owners")] {
        let shop = Shop::selling(goods(3, NONE)).await;
        shop.rush(3, json!({})).await;
        wait(1).await;
        let mut item = shop.items(pk, sk).remove(0);
        item[attribute] = json!({"S": "damaged"});
        shop.put(&item);
        shop.sweep_after(HOLD).await;
        let expired = |item: &&Value| text(&item["doc"]["S"]).contains(r#""state":"expired""#);
        assert_eq!(
            shop.items("buyer#", "reservation#").iter().filter(expired).count(),
            2,
            "{attribute}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn one_batch_can_release_the_same_seat_buyer_and_passenger_twice() {
    let shop = Shop::selling(train(1, 1, 3, &json!({"real_name": true}))).await;
    let leg = |from: usize| json!({"from": from, "to": from + 1, "passengers": [{"name": "Ann", "document": "X1"}]});
    for from in 0..2 {
        shop.win("ann", leg(from)).await;
    }
    shop.pay(&shop.win("ann", leg(2)).await, "p").await;
    shop.sweep_after(HOLD).await;
    assert_eq!(
        (shop.available("?to=2").await, shop.available("?from=2").await),
        (json!(1), json!(0))
    );
    shop.win("ann", leg(1)).await;
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_payment_reported_six_times_at_once_confirms_once_early_or_late() {
    for delay in [0, HOLD] {
        let shop = Shop::selling(goods(1, NONE)).await;
        let won = shop.win("ann", json!({})).await;
        shop.sweep_after(delay).await;
        join_all((0..6).map(|_| shop.pay(&won, "p"))).await;
        let paid = shop.read(&won).await;
        assert_eq!(
            (&paid["state"], each(&paid["payments"], "applied"), &paid["refunds"]),
            (&json!("confirmed"), json!([true]), &json!([]))
        );
        assert!(paid["items"][0]["ticket"].is_string());
        shop.assert_sound().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_late_payment_takes_the_same_seat_or_an_equal_one_or_is_refunded() {
    let shop = Shop::selling(train(1, 3, 1, NONE)).await;
    let seat = |name: &str| json!({"seats": [{"carriage": "1", "seat": name}]});
    let holds = [
        shop.win("ann", seat("1A")).await,
        shop.win("bo", seat("1B")).await,
        shop.win("cy", seat("1C")).await,
    ];
    shop.sweep_after(HOLD).await;
    shop.win("di", seat("1B")).await;

    assert_eq!(shop.pay(&holds[0], "a").await["items"][0]["seat"], "1A");
    assert_eq!(shop.pay(&holds[1], "b").await["items"][0]["seat"], "1C");
    let refused = shop.pay(&holds[2], "c").await;
    assert_eq!(
        (&refused["state"], each(&refused["refunds"], "reason")),
        (&json!("expired"), json!(["late_payment"]))
    );

    ok(shop.act("ann", &holds[0], "refund", json!({})).await);
    assert_eq!(
        shop.pay(&holds[2], "c").await,
        refused,
        "a payment that was seen changes nothing, though there is room now"
    );
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_late_payment_keeps_within_the_buyers_limit() {
    let shop = Shop::selling(goods(5, NONE)).await;
    let first = shop.win("ann", json!({})).await;
    shop.sweep_after(HOLD).await;
    shop.win("ann", json!({})).await;
    assert_eq!(each(&shop.pay(&first, "p").await["refunds"], "amount"), json!([1000]));
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn wrong_and_second_payments_wait_as_due_until_they_are_settled() {
    let shop = Shop::selling(goods(2, NONE)).await;
    let won = shop.win("ann", json!({})).await;
    for (id, amount, currency) in [
        ("short", 999, "EUR"),
        ("yen", 1000, "jpy"),
        ("right", 1000, "EUR"),
        ("again", 1000, "EUR"),
    ] {
        ok(shop
            .act(
                OPERATOR,
                &won,
                "payments",
                json!({"payment_id": id, "amount": amount, "currency": currency}),
            )
            .await);
    }
    let owed = shop.list(OPERATOR, "/v1/admin/refunds?limit=2").await;
    assert_eq!(
        each(&owed, "reason"),
        json!(["wrong_amount", "wrong_currency", "duplicate_payment"])
    );
    for _ in 0..2 {
        let settled = shop
            .ask(
                OPERATOR,
                &format!("POST /v1/admin/refunds/{}/settle", text(&owed[0]["id"])),
                NONE,
            )
            .await;
        assert_eq!(ok(settled)["state"], "done");
    }
    assert_eq!(
        each(&shop.list(OPERATOR, "/v1/admin/refunds").await, "payment_id"),
        json!(["yen", "again"])
    );
    assert_eq!(
        shop.audit().await["money"],
        json!({"EUR": {"taken": 2999, "kept": 1000, "refunded": 999, "due": 1000}, "JPY": {"taken": 1000, "kept": 0, "refunded": 0, "due": 1000}}),
    );

    let other = shop.win("bo", json!({})).await;
    let reused = shop
        .act(
            OPERATOR,
            &other,
            "payments",
            json!({"payment_id": "right", "amount": 1000, "currency": "EUR", "provider": "x"}),
        )
        .await;
    assert_eq!(
        (&reused.body["field"], &shop.read(&other).await["state"]),
        (&json!("payment_id"), &json!("held"))
    );
}

#[tokio::test(start_paused = true)]
async fn buyers_refund_for_a_fee_until_departure_and_operators_for_nothing_at_any_time() {
    let shop = Shop::selling(train(1, 3, 1, &json!({"refund_fee_percent": 10}))).await;
    let won = shop.win("ann", json!({"quantity": 3})).await;
    assert_eq!(
        shop.act("ann", &won, "refund", json!({})).await.outcome(),
        "wrong_state"
    );
    shop.pay(&won, "p").await;
    assert_eq!(
        shop.act("ann", &won, "refund", json!({"items": [3]})).await.body["field"],
        "items[0]"
    );
    let part = ok(shop.act("ann", &won, "refund", json!({"items": [1]})).await);
    assert_eq!(
        (each(&part["items"], "refunded"), &part["items"][1]["ticket"]),
        (json!([false, true, false]), NONE)
    );
    assert_eq!(shop.available("").await, 1);

    wait(DEPARTS_AFTER_SECONDS as u64).await;
    assert_eq!(
        shop.act("ann", &won, "refund", json!({})).await.outcome(),
        "not_refundable"
    );
    let all = ok(shop.act(OPERATOR, &won, "refund", json!({})).await);
    assert_eq!(
        (&all["state"], each(&all["refunds"], "amount")),
        (&json!("refunded"), json!([900, 1998]))
    );
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn another_buyers_reservation_does_not_exist() {
    let shop = Shop::selling(goods(1, NONE)).await;
    let won = shop.win("ann", json!({})).await;
    for action in ["checkout", "cancel", "refund"] {
        assert_eq!(shop.act("bo", &won, action, json!({})).await.status, 404);
    }
    assert_eq!(shop.list("bo", "/v1/reservations").await, json!([]));
}
