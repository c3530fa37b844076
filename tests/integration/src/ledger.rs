//! The ledger agrees with the reservations to the minor unit, and the audit notices when it does not.

use crate::{formats::open, shop::*};

const DAY: &str = "/v1/admin/ledger?date=2030-03-17";

fn rules(report: &Value) -> Value {
    each(&report["damage"], "rule")
}

#[tokio::test(start_paused = true)]
async fn money_is_entered_when_it_moves_and_outlives_its_sale() {
    let shop = Shop::selling(train(1, 4, 1, &json!({"refund_fee_percent": 10}))).await;
    let won = shop.win("ann", json!({})).await;
    shop.pay(&won, "p").await;
    ok(shop.act("ann", &won, "refund", json!({})).await);
    assert_eq!(shop.ledger("s").await, json!([["payment", 999]]));

    for _ in 0..2 {
        ok(shop
            .ask(
                OPERATOR,
                &format!("POST /v1/admin/refunds/{}-r0/settle", text(&won["id"])),
                NONE,
            )
            .await);
    }
    shop.assert_sound().await;
    shop.run_job("POST /v1/admin/sales/s/cancel").await;
    shop.run_job("DELETE /v1/admin/sales/s").await;
    assert_eq!(shop.ledger("s").await, json!([["payment", 999], ["refund", 900]]));
    assert_eq!(each(&shop.list(OPERATOR, DAY).await, "by"), json!([OPERATOR, OPERATOR]));
}

#[tokio::test(start_paused = true)]
async fn a_refund_that_the_bank_sends_back_is_reversed() {
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    let won = shop.win("ann", json!({})).await;
    let checkout = ok(shop.act("ann", &won, "checkout", json!({})).await);
    ok(shop
        .webhook(&shop.stripe.complete(text(&checkout["checkout_url"]), false).unwrap())
        .await);
    ok(shop.act("ann", &won, "refund", json!({})).await);
    wait(1).await;
    for event in shop.stripe.move_refunds("succeeded", "failed") {
        ok(shop.webhook(&event).await);
    }
    assert_eq!(
        shop.ledger("s").await,
        json!([["payment", 999], ["refund", 999], ["refund_reversed", 999]])
    );
    assert_eq!(
        shop.story(&won).await[3..],
        ["refund.due", "refund.done", "refund.failed"]
    );
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_day_is_listed_whole_and_in_order_in_pages_of_any_size() {
    let shop = Shop::selling(goods(200, NONE)).await;
    for won in shop.rush(120, json!({})).await {
        shop.pay(&won.body, text(&won.body["id"])).await;
    }
    wait(1).await;
    let whole = shop.list(OPERATOR, &format!("{DAY}&limit=1000")).await;
    let times = each(&whole, "at");
    assert!(times.as_array().unwrap().iter().map(text).is_sorted());
    assert_eq!(times.as_array().unwrap().len(), 120);
    for limit in [1, 7, 119] {
        assert_eq!(shop.list(OPERATOR, &format!("{DAY}&limit={limit}")).await, whole);
    }
}

#[tokio::test(start_paused = true)]
async fn the_audit_holds_ledger_and_reservations_against_each_other() {
    let damages: [fn(&Shop); 4] = [
        |shop| shop.delete("ledger#sale#", ""),
        |shop| shop.delete("ledger#day#", ""),
        |shop| shop.rewrite("ledger#", "", "1000", "1001"),
        |shop| {
            ["buyer#", "orders#", "seats#"]
                .iter()
                .for_each(|kind| shop.delete(kind, ""))
        },
    ];
    for damage in damages {
        let shop = Shop::selling(goods(1, NONE)).await;
        shop.pay(&shop.win("ann", json!({})).await, "p").await;
        shop.assert_sound().await;
        damage(&shop);
        assert_eq!(rules(&shop.audit().await), json!(["ledger"]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_paid_reservation_that_has_lost_its_seat_and_its_order_is_found_through_the_ledger() {
    let shop = Shop::selling(goods(1, NONE)).await;
    shop.pay(&shop.win("ann", json!({})).await, "p").await;
    wait(1).await;
    shop.delete("orders#", "");
    shop.delete("seats#", "");
    assert_eq!(
        rules(&shop.audit().await),
        json!(["mask", "owners", "version", "order"])
    );
}

#[tokio::test(start_paused = true)]
async fn the_money_of_format_1_enters_under_its_own_dates_and_sends_no_event() {
    let shop = open(1).await;
    wait(86_400).await;
    let stored = shop.items("buyer#", "reservation#");
    let settled: Vec<_> = stored.iter().filter(|item| item["due_at"].is_null()).collect();
    shop.deliver();
    shop.sweep_after(1).await;
    wait(10).await;

    let entered = shop.list(OPERATOR, DAY).await;
    let party = entered
        .as_array()
        .unwrap()
        .iter()
        .filter(|entry| ["party", "twice"].contains(&text(&entry["payment_id"])));
    let party: Vec<_> = party.map(|entry| json!([entry["kind"], entry["amount"]])).collect();
    assert_eq!(
        json!(party),
        json!([["payment", 3996], ["payment", 3996], ["refund", 3996]])
    );
    assert!(
        !json!(shop.feed_after("").await.0)
            .to_string()
            .contains("reservation.confirmed")
    );
    assert!(
        settled
            .iter()
            .all(|item| shop.items("buyer#", "reservation#").contains(item))
    );
    shop.assert_sound().await;

    shop.run_job("POST /v1/admin/catch-up").await;
    let party = shop.list("party", "/v1/reservations").await[0].clone();
    ok(shop.act(OPERATOR, &party, "refund", json!({})).await);
    assert_eq!(shop.story(&party).await, ["reservation.refunded", "refund.due"]);
    assert_eq!(shop.list(OPERATOR, DAY).await, entered);
    shop.assert_sound().await;
}
