//! Writes that were sent before a sale changed, and land after the job that followed from the change.

use berth_runtime::Function;

use crate::shop::*;

#[tokio::test(start_paused = true)]
async fn a_late_payment_takes_no_seat_in_a_carriage_that_has_been_emptied() {
    let definition = train(2, 4, 1, NONE);
    let mut classes = definition["classes"].clone();
    classes[0]["carriages"][0]["withdrawn"] = true.into();
    let shop = Shop::selling(definition).await;
    let won = shop
        .win("ann", json!({"seats": [{"carriage": "1", "seat": "1A"}]}))
        .await;
    shop.sweep_after(1801).await;

    let gate = shop.cloud.gate(Function::Payment, "TransactWriteItems");
    let payment = json!({"payment_id": "late", "amount": won["amount"], "currency": "EUR"});
    let line = format!("POST /v1/admin/reservations/{}/payments", text(&won["id"]));
    // Its instance dies once the write is on its way.
    let held = tokio::select! {
        held = gate.reached() => held,
        answer = shop.ask(OPERATOR, &line, &payment) => panic!("{}", answer.body),
    };
    shop.patch(json!({"classes": classes})).await;
    let job = ok(shop.ask(OPERATOR, "POST /v1/admin/sales/s/reseat", NONE).await);
    wait(5).await;
    let job = ok(shop
        .ask(OPERATOR, &format!("GET /v1/admin/jobs/{}", text(&job["id"])), NONE)
        .await);
    assert_eq!(
        json!([job["state"], job["done"], job["failed"]]),
        json!(["done", 0, []])
    );
    drop(held);
    wait(1).await;

    let paid = shop.pay(&won, "late").await;
    assert_eq!(
        json!([paid["state"], paid["items"][0]["carriage"]]),
        json!(["confirmed", "2"])
    );
    shop.assert_sound().await;
}
