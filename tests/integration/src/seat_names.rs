//! Carriages whose seats have names of their own.

use crate::shop::*;

fn classes(first: Value, second: Value) -> Value {
    let class = |id, carriages| json!({"id": id, "carriages": carriages, "leg_fares": [1000]});
    json!({"classes": [class("first", first), class("second", second)]})
}

fn five(seat_names: &[&str]) -> Value {
    json!({"name": "5", "seat_names": seat_names})
}

async fn shared_carriage() -> Shop {
    let classes = classes(json!([five(&["11", "13a"])]), json!([five(&["61"])]));
    Shop::selling(train(1, 4, 1, &classes)).await
}

fn chosen(class: &str, seat: &str) -> Value {
    json!({"class": class, "seats": [{"carriage": "5", "seat": seat}]})
}

#[tokio::test(start_paused = true)]
async fn two_classes_sell_the_named_seats_of_one_carriage() {
    let shop = shared_carriage().await;
    assert_eq!(
        shop.win("a", json!({"class": "second"})).await["items"][0]["seat"],
        "61"
    );
    assert_eq!(shop.win("a", chosen("first", "13A")).await["items"][0]["seat"], "13a");
    assert_eq!(shop.buy("b", chosen("first", "13a")).await.outcome(), "seat_taken");
    for absent in ["61", "1"] {
        assert_eq!(shop.buy("b", chosen("first", absent)).await.outcome(), "invalid");
    }

    let seats = shop.list("", "/v1/sales/s/seats").await;
    assert_eq!(each(&seats, "seat"), json!(["11", "13a", "61"]));
    assert_eq!(each(&seats, "available"), json!([true, false, false]));
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_live_sale_keeps_its_seats_names_and_may_move_passengers_to_a_new_carriage() {
    let shop = shared_carriage().await;
    let ticket = shop.ticketed("a", json!({"class": "second"})).await;
    let renamed = classes(json!([five(&["13a", "11"])]), json!([five(&["61"])]));
    let refusal = shop.ask(OPERATOR, "PATCH /v1/admin/sales/s", &renamed).await;
    assert_eq!(refusal.body["field"], "classes[0].carriages[0].seat_names");

    let second = json!([{"name": "5", "seat_names": ["61"], "withdrawn": true}, {"name": "6", "seat_names": ["71"]}]);
    shop.patch(classes(json!([five(&["11", "13a"])]), second)).await;
    shop.run_job("POST /v1/admin/sales/s/reseat").await;
    assert_eq!(shop.read(&ticket).await["items"][0]["seat"], "71");
    assert_eq!(shop.available("?class=first").await, 2);
    shop.assert_sound().await;
}
