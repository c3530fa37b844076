//! Taking seats off sale, and moving passengers.

use berth_sim::START;

use crate::shop::*;

/// One class, whose carriages are given by name, seats and whether they are withdrawn.
pub(crate) fn carriages(carriages: &[(&str, usize, bool)]) -> Value {
    let carriage = |&(name, seats, withdrawn): &(&str, usize, bool)| json!({"name": name, "seats": seats, "layout": "AB_CD", "withdrawn": withdrawn});
    let carriages: Vec<_> = carriages.iter().map(carriage).collect();
    json!({"classes": [{"id": "second", "carriages": carriages, "leg_fares": [999]}]})
}

#[tokio::test(start_paused = true)]
async fn a_block_is_all_or_nothing_is_no_order_and_ends_when_lifted_or_by_itself() {
    let shop = Shop::selling(goods(5, NONE)).await;
    let block = async |body: Value| shop.ask(OPERATOR, "POST /v1/admin/sales/s/blocks", &body).await;
    let lasting = ok(block(json!({"quantity": 2, "note": "Press"})).await);
    ok(block(json!({"quantity": 2, "until": START.plus_seconds(120)})).await);
    assert_eq!(block(json!({"quantity": 2})).await.outcome(), "sold_out");
    wait(2).await;
    assert_eq!(shop.available("").await, 1);
    assert_eq!(shop.list(OPERATOR, "/v1/admin/sales/s/orders").await, json!([]));
    shop.assert_sound().await;

    shop.sweep_after(180).await;
    assert_eq!(shop.available("").await, 3);
    let in_force = shop.list(OPERATOR, "/v1/admin/sales/s/blocks").await;
    assert_eq!(each(&in_force, "note"), json!(["Press"]));

    let lift = format!("DELETE /v1/admin/sales/s/blocks/{}", text(&lasting["id"]));
    for _ in 0..2 {
        ok(shop.ask(OPERATOR, &lift, NONE).await);
        wait(2).await;
        assert_eq!(shop.available("").await, 5);
    }
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_group_moves_out_of_a_withdrawn_carriage_whole_or_not_at_all() {
    let shop = Shop::selling(train(1, 4, 1, &json!({"limit_per_buyer": 0}))).await;
    let group = shop.win("ann", json!({"quantity": 3})).await;
    shop.pay(&group, "p").await;
    wait(1).await;
    let before = shop.read(&group).await;

    shop.patch(carriages(&[("1", 4, true), ("2", 2, false)])).await;
    let job = shop.run_job("POST /v1/admin/sales/s/reseat").await;
    assert_eq!(job["failed"], json!([{"reservation": group["id"], "code": "sold_out"}]));
    assert_eq!(shop.read(&group).await["items"], before["items"]);
    assert_eq!(shop.available("").await, 2);

    shop.patch(carriages(&[("1", 4, true), ("2", 2, false), ("3", 4, false)]))
        .await;
    let job = shop.run_job("POST /v1/admin/sales/s/reseat").await;
    assert_eq!((&job["done"], &job["failed"]), (&json!(1), &json!([])));
    let after = shop.read(&group).await;
    assert_eq!(each(&after["items"], "carriage"), json!(["3", "3", "3"]));
    assert_eq!(each(&after["items"], "ticket"), each(&before["items"], "ticket"));
    assert_eq!(after["amount"], before["amount"]);
    shop.assert_sound().await;
}
