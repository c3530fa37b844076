//! Cancelling and deleting a sale.

use berth_engine::write_order::write_orders;
use berth_runtime::Function;

use crate::shop::*;

const CANCEL: &str = "POST /v1/admin/sales/s/cancel";
const DELETE: &str = "DELETE /v1/admin/sales/s";

#[tokio::test(start_paused = true)]
async fn cancelling_ends_holds_and_owes_every_fare_once_with_no_fee() {
    let shop = Shop::selling(train(1, 4, 1, &json!({"refund_fee_percent": 50}))).await;
    let [held, paid] = [shop.win("ann", json!({})).await, shop.win("bo", json!({})).await];
    shop.pay(&paid, "p").await;

    let url = shop.url("s", "cy").await;
    let job = shop.run_job(CANCEL).await;
    assert_eq!((&job["done"], &job["failed"]), (&json!(2), &json!([])));
    assert_eq!(shop.run_job(CANCEL).await, job);
    assert_eq!(shop.read(&held).await["state"], "cancelled");
    let refunds = shop.read(&paid).await["refunds"].clone();
    assert_eq!(
        json!([each(&refunds, "amount"), each(&refunds, "reason")]),
        json!([[999], ["sale_cancelled"]])
    );
    assert_eq!(shop.sell("cy", &url, &json!({}), None).await.outcome(), "closed");
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_win_that_commits_after_the_sale_was_cancelled_is_cancelled_too() {
    let shop = Shop::selling(goods(2, NONE)).await;
    let commit = shop.cloud.gate(Function::Sell, "TransactWriteItems");
    let cancel_meanwhile = async {
        let _held = commit.reached().await;
        ok(shop.ask(OPERATOR, CANCEL, &json!({})).await);
    };
    let (won, ()) = tokio::join!(shop.win("ann", json!({})), cancel_meanwhile);
    wait(10).await;
    assert_eq!(shop.read(&won).await["state"], "cancelled");
    shop.assert_sound().await;
}

/// Lets the items of a win reach the table only when its sale, `doomed`, is gone. Then runs the order writer.
pub(crate) async fn win_after_deleting(shop: &Shop) {
    shop.define("doomed", goods(2, NONE)).await;
    let before = shop.cloud.scan();
    shop.weather.set(Fault::SendFailed, 1.0);
    let won = ok(shop.buy_from("doomed", "stale", &json!({})).await);
    shop.pay(&won, "stale").await;
    shop.weather.calm();
    let mut written = shop.cloud.scan();
    written.retain(|item| !before.contains(item) && item.to_string().contains("doomed"));

    shop.run_job("POST /v1/admin/sales/doomed/cancel").await;
    shop.sweep_after(300).await;
    ok(shop
        .ask(
            OPERATOR,
            &format!("POST /v1/admin/refunds/{}-r0/settle", text(&won["id"])),
            NONE,
        )
        .await);
    shop.run_job("DELETE /v1/admin/sales/doomed").await;
    written.iter().for_each(|item| shop.put(item));
    let writer = shop.wiring(Function::OrderWriter).engine();
    assert!(
        write_orders(&writer, &[text(&won["id"]).parse().unwrap()])
            .await
            .unwrap()
            .is_empty()
    );
}

#[tokio::test(start_paused = true)]
async fn a_win_that_commits_after_the_sale_was_deleted_is_taken_back_and_its_money_owed() {
    let shop = Shop::selling(goods(1, NONE)).await;
    win_after_deleting(&shop).await;
    assert_eq!(shop.list("stale", "/v1/reservations").await, json!([]));
    assert_eq!(
        each(&shop.list(OPERATOR, "/v1/admin/refunds").await, "amount"),
        json!([1000])
    );
    assert_eq!(shop.items("seats#doomed", ""), [Value::Null; 0]);
    assert_eq!(shop.lasting_items("orders#doomed"), [Value::Null; 0]);
}

#[tokio::test(start_paused = true)]
async fn a_job_whose_message_was_lost_is_finished_by_the_timer() {
    let shop = Shop::selling(goods(30, NONE)).await;
    shop.rush(30, json!({})).await;
    wait(2).await;
    shop.weather.set(Fault::MessageDropped, 1.0);
    let started = ok(shop.ask(OPERATOR, CANCEL, &json!({})).await);
    wait(30).await;
    shop.weather.calm();
    assert_eq!(shop.job(&started).await["state"], "running");

    shop.sweep_after(120).await;
    wait(10).await;
    let job = shop.job(&started).await;
    assert_eq!((&job["state"], &job["done"]), (&json!("done"), &json!(30)));
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_sale_is_deleted_only_when_nothing_is_owed_and_its_id_stays_taken() {
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    let won = shop.win("ann", json!({})).await;
    shop.pay(&won, "p").await;
    assert_eq!(shop.ask(OPERATOR, DELETE, NONE).await.outcome(), "in_use");
    shop.run_job(CANCEL).await;
    assert_eq!(shop.ask(OPERATOR, DELETE, NONE).await.outcome(), "in_use");

    let settle = format!("POST /v1/admin/refunds/{}-r0/settle", text(&won["id"]));
    ok(shop.ask(OPERATOR, &settle, NONE).await);
    shop.run_job(DELETE).await;
    let reservation = format!("GET /v1/admin/reservations/{}", text(&won["id"]));
    for line in ["GET /v1/sales/s", &reservation] {
        assert_eq!(shop.ask(OPERATOR, line, NONE).await.outcome(), "not_found");
    }
    assert_eq!(shop.list("ann", "/v1/reservations").await, json!([]));
    assert_eq!(shop.items("seats#", ""), [Value::Null; 0]);
    let again = shop.ask(OPERATOR, "PUT /v1/admin/sales/s", &train(1, 4, 1, NONE)).await;
    assert_eq!(again.outcome(), "sale_exists");
}
