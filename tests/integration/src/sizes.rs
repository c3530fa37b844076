//! No reservation grows so large that it can no longer be refunded.

use crate::shop::*;

/// So many letters of four bytes each, different for each number.
fn widest(length: usize, number: u32) -> String {
    std::iter::repeat_n(char::from_u32(0x20000 + number).unwrap(), length).collect()
}

#[tokio::test(start_paused = true)]
async fn a_reservation_that_can_grow_no_more_is_still_refunded_item_by_item() {
    let shop = Shop::selling(train(1, 20, 1, &json!({"limit_per_buyer": 20, "real_name": true}))).await;
    let passenger = |number| json!({"name": widest(100, number), "document": widest(64, number)});
    let won = shop
        .win("ann", json!({"passengers": (0..20).map(passenger).collect::<Value>()}))
        .await;
    let pay = async |number| {
        let payment = json!({"payment_id": widest(255, number), "provider": widest(64, 0), "amount": won["amount"], "currency": "EUR"});
        shop.act(OPERATOR, &won, "payments", payment).await
    };
    ok(pay(0).await);
    wait(1).await;

    // Stands for whatever else may fill a reservation, so that payments reach the limit before their own.
    let padding = format!(
        "\"history\":[{{\"at\":{},\"event\":\"confirmed\",\"detail\":\"{}\"}},",
        won["created_at"],
        "x".repeat(100_000)
    );
    shop.rewrite("buyer#", "reservation#", "\"history\":[", &padding);
    let mut payments = 1;
    let refused = loop {
        match pay(payments).await {
            answer if answer.status == 200 => payments += 1,
            answer => break answer,
        }
    };
    assert!(text(&refused.body["detail"]).contains("too large"), "{}", refused.body);

    for item in 0..20 {
        ok(shop.act("ann", &won, "refund", json!({"items": [item]})).await);
    }
    for owed in shop.list(OPERATOR, "/v1/admin/refunds").await.as_array().unwrap() {
        ok(shop
            .insist(
                OPERATOR,
                &format!("POST /v1/admin/refunds/{}/settle", text(&owed["id"])),
                NONE,
            )
            .await);
    }
    assert_eq!(shop.read(&won).await["state"], "refunded");
    let bytes = text(&shop.items("buyer#", "reservation#")[0]["doc"]["S"]).len();
    assert!(
        (280_000..340_000).contains(&bytes),
        "{bytes} bytes leave too little for the provider's steps"
    );
    shop.sweep_after(60).await;
    shop.assert_sound().await;
}
