//! Promise 8: every step that was committed becomes an event, and no event tells of one that was not.

use std::collections::BTreeSet;

use berth_runtime::Function;

use crate::{changes::stops_later_by, shop::*};

const DAY: u64 = 86_400;

fn types(events: &[Value]) -> Value {
    each(&json!(events), "type")
}

#[tokio::test(start_paused = true)]
async fn every_step_of_a_booking_is_told_in_order_and_names_nobody() {
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    let won = shop
        .win("buyer-ann", json!({"passengers": [{"name": "Ysolde"}, {"name": "Bo"}]}))
        .await;
    shop.pay(&won, "p").await;
    ok(shop.act(OPERATOR, &won, "reseat", json!({})).await);
    shop.patch(stops_later_by(600)).await;
    wait(5).await;
    ok(shop.act("buyer-ann", &won, "refund", json!({"items": [1]})).await);
    ok(shop
        .ask(
            OPERATOR,
            &format!("POST /v1/admin/refunds/{}-r0/settle", text(&won["id"])),
            NONE,
        )
        .await);

    let reservation = ["held", "confirmed", "changed", "changed", "refunded"].map(|step| format!("reservation.{step}"));
    assert_eq!(
        shop.story(&won).await,
        [&reservation[..], &["refund.due".into(), "refund.done".into()]].concat()
    );

    let feed = json!(shop.feed_after("").await.0).to_string();
    for private in [
        "buyer-ann",
        "Ysolde",
        text(&shop.read(&won).await["items"][0]["ticket"]),
    ] {
        assert!(!feed.contains(private), "{private}");
    }
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_ticket_is_told_of_once_however_it_came_about_and_not_before_it_shows() {
    let classes = json!([{"id": "paid", "stock": 2, "price": 5}, {"id": "free", "stock": 1, "price": 0}]);
    let shop = Shop::selling(goods(1, &json!({"classes": classes}))).await;
    let late = shop.win("late", json!({"class": "paid"})).await;
    shop.sweep_after(1800).await;
    shop.pay(&late, "late").await;
    shop.pay(&late, "late").await;
    assert_eq!(
        shop.story(&late).await,
        ["reservation.held", "reservation.expired", "reservation.confirmed"]
    );

    shop.weather.set(Fault::SendFailed, 1.0);
    let free = shop.win("free", json!({"class": "free"})).await;
    let early = shop.win("early", json!({"class": "paid"})).await;
    shop.weather.calm();
    shop.pay(&early, "early").await;
    assert_eq!((shop.story(&free).await, shop.story(&early).await), (vec![], vec![]));

    shop.sweep_after(5).await;
    assert_eq!(shop.story(&free).await, ["reservation.confirmed"]);
    assert_eq!(shop.story(&early).await, ["reservation.held", "reservation.confirmed"]);
}

#[tokio::test(start_paused = true)]
async fn a_sale_is_told_of_from_its_definition_to_its_deletion_though_every_message_is_lost() {
    let shop = Shop::selling(goods(1, NONE)).await;
    shop.weather.set(Fault::MessageDropped, 1.0);
    shop.define("s", goods(1, NONE)).await;
    shop.patch(json!({"paused": true})).await;
    shop.patch(json!({"paused": true})).await;
    ok(shop.ask(OPERATOR, "POST /v1/admin/sales/s/blocks", &json!({})).await);
    ok(shop.ask(OPERATOR, "POST /v1/admin/sales/s/cancel", NONE).await);
    shop.weather.calm();
    shop.sweep_after(10).await;
    shop.run_job("DELETE /v1/admin/sales/s").await;

    let (events, _) = shop.feed_after("").await;
    assert_eq!(
        types(&events),
        json!(["sale.created", "sale.changed", "sale.cancelled", "sale.deleted"])
    );
    assert_eq!(each(&each(&json!(events), "data"), "revision"), json!([0, 1, 2, 3]));
    assert_eq!(shop.items("untold#", ""), Vec::<Value>::new());
}

#[tokio::test(start_paused = true)]
async fn a_cursor_misses_nothing_that_is_appended_late() {
    let shop = Shop::selling(goods(2, NONE)).await;
    let [slow, quick] = [shop.win("ann", json!({})).await, shop.win("bo", json!({})).await];
    wait(1).await;
    let (_, cursor) = shop.feed_after("").await;

    let gate = shop.cloud.gate(Function::Publisher, "PutItem");
    ok(shop.act("ann", &slow, "cancel", json!({})).await);
    let gate = gate.reached().await;
    ok(shop.act("bo", &quick, "cancel", json!({})).await);
    wait(1).await;
    let (first, cursor) = shop.feed_after(&cursor).await;
    drop(gate);
    wait(1).await;
    let (second, _) = shop.feed_after(&cursor).await;

    let told = [first, second].map(|events| each(&each(&json!(events), "data"), "reservation"));
    assert_eq!(told, [json!([quick["id"]]), json!([slow["id"]])]);
}

#[tokio::test(start_paused = true)]
async fn a_rush_is_read_whole_in_pages_of_any_size() {
    let shop = Shop::selling(goods(300, NONE)).await;
    shop.rush(150, json!({})).await;
    wait(5).await;
    for limit in [7, 1000] {
        let mut ids = BTreeSet::new();
        let mut cursor = String::new();
        for _ in 0..40 {
            let page = ok(shop
                .ask(
                    OPERATOR,
                    &format!("GET /v1/admin/events?limit={limit}&cursor={cursor}"),
                    NONE,
                )
                .await);
            let items = page["items"].as_array().unwrap();
            assert!(items.len() <= limit);
            ids.extend(items.iter().map(|event| text(&event["id"]).to_owned()));
            text(&page["cursor"]).clone_into(&mut cursor);
        }
        assert_eq!(ids.len(), 151);
    }
}

#[tokio::test(start_paused = true)]
async fn the_feed_keeps_thirty_days_and_its_numbering_outlives_its_pages() {
    let shop = Shop::selling(goods(1, NONE)).await;
    let (_, stale) = shop.feed_after("").await;
    let mut followed = stale.clone();
    for day in 1..=40 {
        shop.sweep_after(DAY).await;
        if day <= 20 {
            shop.patch(json!({"spread_seconds": day})).await;
        }
        followed = shop.feed_after(&followed).await.1;
    }
    let revisions = each(&each(&json!(shop.feed_after("").await.0), "data"), "revision");
    assert_eq!(revisions, json!((11..=20).collect::<Vec<_>>()));

    for (cursor, cause) in [
        (stale.as_str(), "older than the feed"),
        ("nonsense", "malformed"),
        (&followed[4..], "malformed"),
    ] {
        let refused = shop
            .ask(OPERATOR, &format!("GET /v1/admin/events?cursor={cursor}"), NONE)
            .await;
        assert!(
            refused.outcome() == "invalid" && text(&refused.body["detail"]).contains(cause),
            "{}",
            refused.body
        );
    }

    // What the table's TTL would have done by now, and more.
    for page in shop
        .items("feed#", "")
        .iter()
        .filter(|page| text(&page["doc"]["S"]).contains("sale."))
    {
        shop.delete(text(&page["pk"]["S"]), text(&page["sk"]["S"]));
    }
    shop.patch(json!({"paused": true})).await;
    assert_eq!(types(&shop.feed_after(&followed).await.0), json!(["sale.changed"]));
}
