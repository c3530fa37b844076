//! Passenger types, offers, their quotas, and seats that are kept for long journeys.

use berth_sim::sales::{DEPARTS_AFTER_SECONDS, with};

use crate::shop::*;

/// A drop of 500 whose only offer has this quota.
fn early_bird(quota: u32) -> Value {
    let offers = json!([{"id": "early", "percent": 60, "quota": quota}]);
    json!({"limit_per_buyer": 0, "classes": [{"id": "standard", "stock": 500, "price": 1000, "offers": offers}]})
}

fn early(quantity: usize) -> Value {
    json!({"offer": "early", "quantity": quantity})
}

pub(crate) fn with_class(mut definition: Value, fields: Value) -> Value {
    definition["classes"][0] = with(definition["classes"][0].take(), &fields);
    definition
}

async fn offers(shop: &Shop, query: &str) -> Value {
    wait(1).await;
    ok(shop
        .ask("", &format!("GET /v1/sales/s/availability{query}"), NONE)
        .await)["classes"][0]["offers"]
        .clone()
}

async fn winners(shop: &Shop, buyers: usize) -> Vec<Value> {
    let answers = shop.rush(buyers, early(1)).await;
    assert!(
        answers
            .iter()
            .all(|answer| ["won", "sold_out"].contains(&answer.outcome()))
    );
    answers
        .into_iter()
        .filter(|answer| answer.status == 202)
        .map(|answer| answer.body)
        .collect()
}

#[tokio::test(start_paused = true)]
async fn a_family_pays_its_quote_and_keeps_the_terms_that_it_was_shown() {
    let types = json!({"passenger_types": [{"id": "child", "percent": 50}, {"id": "infant", "percent": 0}], "refund_fee_percent": 20});
    let saver = json!({"base_fare": 501, "offers": [{"id": "saver", "percent": 80, "refund_fee_percent": 50, "exchange_fee": 300}]});
    let shop = Shop::selling(with_class(train(1, 4, 2, &types), saver)).await;
    let family = json!({"offer": "saver", "passengers": [{"name": "Ann"}, {"type": "child"}, {"type": "infant"}]});

    let quote = ok(shop.ask("", "POST /v1/sales/s/quote", &family).await);
    assert_eq!(each(&quote["items"], "amount"), json!([1999, 999, 0]));
    let journeys = shop
        .list("", "/v1/journeys?from=stop+0&to=stop+2&date=2030-03-18")
        .await;
    assert_eq!(journeys[0]["classes"][0]["offers"], offers(&shop, "").await);
    assert_eq!(journeys[0]["classes"][0]["offers"][0]["price"], 1999);

    let paid = shop
        .ticketed("ann", with(family, &json!({"amount": quote["amount"]})))
        .await;
    assert_eq!(each(&paid["items"], "type"), json!([null, "child", "infant"]));
    assert!(paid["items"][2]["ticket"].is_string());
    for term in ["refundable", "refund_fee_percent", "exchangeable", "exchange_fee"] {
        assert_eq!(paid[term], quote[term]);
    }
    let entry = &shop.list(OPERATOR, "/v1/admin/ledger?sale=s").await[0];
    assert_eq!(
        json!([entry["offer"], entry["types"]]),
        json!(["saver", ["child", "infant"]])
    );

    shop.patch(json!({"classes": train(1, 4, 2, NONE)["classes"], "refundable": false, "passenger_types": []}))
        .await;
    assert_eq!(
        each(
            &ok(shop.act("ann", &paid, "refund", json!({})).await)["refunds"],
            "amount"
        ),
        json!([1500])
    );
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn what_the_sale_does_not_have_is_named_and_a_repeat_outlives_its_offer() {
    let shop = Shop::selling(goods(
        1,
        &with(
            early_bird(5),
            &json!({"passenger_types": [{"id": "guest", "percent": 0}]}),
        ),
    ))
    .await;
    for (body, field) in [
        (json!({"offer": "late"}), "offer"),
        (json!({"passengers": [{"type": "dog"}]}), "passengers[0].type"),
        (json!({"passengers": [{}]}), "passengers[0].name"),
    ] {
        assert_eq!(shop.buy("ann", body).await.body["field"], field);
    }
    assert_eq!(
        shop.win("guest", json!({"passengers": [{"type": "guest"}]})).await["state"],
        "confirmed"
    );

    let url = shop.url("s", "ann").await;
    let won = ok(shop.sell("ann", &url, &early(1), Some("k")).await);
    shop.patch(json!({"classes": goods(500, NONE)["classes"]})).await;
    assert_eq!(ok(shop.sell("ann", &url, &early(1), Some("k")).await)["id"], won["id"]);
    assert_eq!(shop.sell("ann", &url, NONE, Some("k")).await.outcome(), "key_reused");
    ok(shop.act("ann", &won, "cancel", json!({})).await);
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_quota_counts_items_held_or_paid_and_gets_back_what_is_given_up() {
    let shop = Shop::selling(goods(1, &early_bird(5))).await;
    assert_eq!(shop.buy("greedy", early(6)).await.outcome(), "sold_out");
    let won = winners(&shop, 40).await;
    assert_eq!(
        (won.len(), shop.buy("sixth", early(1)).await.outcome()),
        (5, "sold_out")
    );
    assert_eq!(shop.win("plain", json!({})).await["amount"], 1000);
    assert_eq!(
        shop.audit().await["quotas"],
        json!([{"class": "standard", "offer": "early", "quota": 5, "taken": 5}])
    );

    shop.pay(&won[0], "kept").await;
    shop.pay(&won[1], "refunded").await;
    ok(shop.act(OPERATOR, &won[1], "refund", json!({})).await);
    ok(shop.act(OPERATOR, &won[2], "cancel", json!({})).await);
    assert_eq!(offers(&shop, "").await[0]["available"], 2);
    shop.sweep_after(1800).await;

    assert_eq!(shop.pay(&won[3], "late").await["state"], "confirmed");
    shop.win("next", early(3)).await;
    assert_eq!(
        each(&shop.pay(&won[4], "too late").await["refunds"], "reason"),
        json!(["late_payment"])
    );
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_raised_quota_sells_more_and_a_lowered_one_only_what_it_has_left() {
    let shop = Shop::selling(goods(1, &early_bird(3))).await;
    let mut won = winners(&shop, 5).await;
    shop.patch(early_bird(200)).await;
    won.extend(winners(&shop, 27).await);
    assert_eq!(won.len(), 30);

    shop.patch(early_bird(34)).await;
    assert_eq!(offers(&shop, "").await[0]["quota_left"], 4);
    won.extend(winners(&shop, 20).await);
    assert_eq!(won.len(), 34);

    shop.patch(early_bird(20)).await;
    wait(10).await;
    for (returned, resold) in [(14, 0), (3, 3)] {
        for given_up in won.drain(..returned) {
            ok(shop.act(OPERATOR, &given_up, "cancel", json!({})).await);
        }
        assert_eq!(offers(&shop, "").await[0]["available"], resold);
        assert_eq!(winners(&shop, 10).await.len(), resold);
    }
    shop.assert_sound().await;

    shop.run_job("POST /v1/admin/sales/s/cancel").await;
    shop.run_job("DELETE /v1/admin/sales/s").await;
    assert_eq!(
        (shop.items("seats#", ""), shop.lasting_items("directory#")),
        (vec![], vec![])
    );
}

#[tokio::test(start_paused = true)]
async fn a_trains_quota_counts_passengers_whatever_their_legs_and_stays_theirs_when_they_move() {
    let saver = json!({"offers": [{"id": "early", "percent": 50, "quota": 2, "until_seconds_before_departure": 3600}]});
    let shop = Shop::selling(with_class(train(1, 8, 3, NONE), saver)).await;
    let leg = |from: usize| json!({"offer": "early", "from": from, "to": from + 1});
    let first = shop.win("ann", leg(0)).await;
    ok(shop.act(OPERATOR, &first, "reseat", json!({})).await);
    shop.win("bo", leg(1)).await;
    assert_eq!(shop.buy("cy", leg(2)).await.outcome(), "sold_out");
    shop.assert_sound().await;

    shop.sweep_after(DEPARTS_AFTER_SECONDS as u64 - 1800).await;
    assert_eq!(
        [
            &offers(&shop, "").await[0]["available"],
            &offers(&shop, "?from=1").await[0]["available"]
        ],
        [0, 2]
    );
    assert_eq!(
        [
            shop.buy("cy", leg(0)).await.outcome(),
            shop.buy("cy", leg(1)).await.outcome()
        ],
        ["closed", "won"]
    );
}

#[tokio::test(start_paused = true)]
async fn the_audit_names_an_item_that_has_no_unit_of_its_quota() {
    let shop = Shop::selling(goods(1, &early_bird(5))).await;
    shop.win("ann", early(1)).await;
    shop.assert_sound().await;
    shop.rewrite("buyer#", "reservation#", "\"unit\":", "\"lost\":");
    assert_eq!(
        each(&shop.audit().await["damage"], "rule"),
        json!(["mask", "owners", "version", "quota"])
    );
}

#[tokio::test(start_paused = true)]
async fn protected_seats_fit_only_long_journeys_everywhere_until_their_time_comes() {
    let mut definition = train(2, 2, 3, NONE);
    definition["classes"][0]["carriages"][1]["protect"] =
        json!({"min_legs": 2, "until_seconds_before_departure": 7200});
    let shop = Shop::selling(definition).await;
    let short = json!({"from": 2});
    let chosen = json!({"from": 2, "seats": [{"carriage": "2", "seat": "1A"}]});
    let seats = async || each(&shop.list("", "/v1/sales/s/seats?from=2").await, "available");

    assert_eq!(
        [shop.available("?from=2").await, shop.available("?from=1").await],
        [2, 4]
    );
    assert_eq!(seats().await, json!([true, true, false, false]));
    shop.ticketed("ann", json!({"from": 2, "quantity": 2})).await;
    assert_eq!(
        [
            shop.buy("bo", short.clone()).await.outcome(),
            shop.buy("bo", chosen.clone()).await.outcome()
        ],
        ["sold_out", "seat_taken"]
    );
    let block = ok(shop.ask(OPERATOR, "POST /v1/admin/sales/s/blocks", &chosen).await);
    ok(shop
        .ask(
            OPERATOR,
            &format!("DELETE /v1/admin/sales/s/blocks/{}", text(&block["id"])),
            NONE,
        )
        .await);
    shop.ticketed("long", json!({"to": 2, "quantity": 4})).await;

    wait(DEPARTS_AFTER_SECONDS as u64 - 7200).await;
    assert_eq!(
        (shop.available("?from=2").await, seats().await),
        (json!(2), json!([false, false, true, true]))
    );
    shop.win("bo", chosen).await;
    shop.win("bo", short).await;
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_block_is_sold_though_a_delay_has_protected_its_seats_again() {
    let mut definition = train(1, 2, 2, NONE);
    definition["classes"][0]["carriages"][0]["protect"] =
        json!({"min_legs": 2, "until_seconds_before_departure": DEPARTS_AFTER_SECONDS});
    let mut stops = definition["stops"].clone();
    let shop = Shop::selling(definition).await;
    let block = ok(shop
        .ask(OPERATOR, "POST /v1/admin/sales/s/blocks", &json!({"to": 1}))
        .await);
    stops[0]["departs_at"] = json!(berth_sim::START.plus_seconds(DEPARTS_AFTER_SECONDS + 600));
    shop.patch(json!({"stops": stops})).await;

    assert_eq!(shop.buy("bo", json!({"to": 1})).await.outcome(), "sold_out");
    let sold = ok(shop
        .ask("clerk", "POST /v1/admin/sales/s/sell", &json!({"block": block["id"]}))
        .await);
    assert_eq!(each(&sold["items"], "seat"), each(&block["items"], "seat"));
    shop.assert_sound().await;
}
