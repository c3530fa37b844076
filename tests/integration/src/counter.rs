//! Selling at the counter skips the door, and nothing else.

use berth_runtime::Function;

use crate::shop::*;

const SELL: &str = "POST /v1/admin/sales/s/sell";

fn cash(id: &str) -> Value {
    json!({"payment_id": id, "provider": "cash"})
}

#[tokio::test(start_paused = true)]
async fn it_skips_lottery_challenge_and_rate_limit_and_keeps_limit_and_pause() {
    let door = json!({"spread_seconds": 86_400, "challenge": "altcha", "rate_limit": {"requests": 1, "seconds": 60}});
    let shop = Shop::selling(goods(10, &door)).await;
    for (body, outcome) in [
        (json!({"buyer": "ann"}), "won"),
        (json!({"buyer": "ann"}), "limit_reached"),
        (json!({"quantity": 3}), "won"),
        (json!({"quantity": 3, "amount": 1}), "price_changed"),
        (json!({"quantity": 7}), "sold_out"),
        (json!({"colour": "red"}), "invalid"),
    ] {
        assert_eq!(shop.ask("clerk", SELL, &body).await.outcome(), outcome, "{body}");
    }
    assert_eq!(
        each(&shop.list("ann", "/v1/reservations").await, "state"),
        json!(["held"])
    );
    assert_eq!(shop.list("clerk", "/v1/reservations").await, json!([]));
    shop.patch(json!({"paused": true})).await;
    assert_eq!(shop.ask("clerk", SELL, NONE).await.outcome(), "paused");
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_payment_confirms_one_sale_and_a_refusal_records_none() {
    let shop = Shop::selling(goods(3, NONE)).await;
    let sale = json!({"buyer": "ann", "payment": cash("till-1")});
    let too_many = json!({"quantity": 4, "payment": cash("till-1")});
    assert_eq!(shop.ask_as("clerk", "k0", SELL, &too_many).await.outcome(), "sold_out");

    let sold = ok(shop.ask_as("clerk", "k1", SELL, &sale).await);
    assert_eq!(ok(shop.ask_as("clerk", "k1", SELL, &sale).await)["id"], sold["id"]);
    for (key, body, outcome) in [
        ("k2", json!({"payment": cash("till-1")}), "invalid"),
        ("k1", json!({"buyer": "ann", "payment": cash("till-2")}), "key_reused"),
        ("k1", json!({"buyer": "bo", "payment": cash("till-2")}), "key_reused"),
    ] {
        assert_eq!(
            shop.ask_as("clerk", key, SELL, &body).await.outcome(),
            outcome,
            "{body}"
        );
    }

    let keyless = json!({"payment": cash("till-3")});
    let once = ok(shop.ask("clerk", SELL, &keyless).await);
    assert_eq!(ok(shop.ask("clerk", SELL, &keyless).await)["id"], once["id"]);
    assert_eq!(shop.story(&sold).await, ["reservation.confirmed"]);
    assert_eq!(
        each(&shop.list(OPERATOR, "/v1/admin/ledger?sale=s").await, "by"),
        json!(["clerk", "clerk"])
    );
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_block_is_sold_whole_with_no_gap_and_only_once() {
    let shop = Shop::selling(train(1, 2, 3, NONE)).await;
    let block = ok(shop
        .ask(
            OPERATOR,
            "POST /v1/admin/sales/s/blocks",
            &json!({"from": 1, "quantity": 2}),
        )
        .await);
    for (field, value) in [("quantity", json!(1)), ("from", json!(0)), ("class", json!("first"))] {
        let refused = shop
            .ask("clerk", SELL, &json!({"block": block["id"], field: value}))
            .await;
        assert_eq!(refused.body["field"], field);
    }

    let body = json!({"block": block["id"]});
    let gate = shop.cloud.gate(Function::Admin, "TransactWriteItems");
    let (slow, quick) = tokio::join!(shop.ask_as("clerk", "slow", SELL, &body), async {
        let _gate = gate.reached().await;
        shop.ask_as("clerk", "quick", SELL, &body).await
    });
    assert_eq!((slow.outcome(), quick.outcome()), ("wrong_state", "won"));
    assert_eq!(each(&quick.body["items"], "seat"), each(&block["items"], "seat"));
    assert_eq!(quick.body["amount"], 4 * 999);
    assert_eq!(
        ok(shop.ask_as("clerk", "quick", SELL, &body).await)["id"],
        quick.body["id"]
    );
    assert_eq!(shop.list(OPERATOR, "/v1/admin/sales/s/blocks").await, json!([]));
    shop.assert_sound().await;
}
