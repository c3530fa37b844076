//! A world in which one of everything has been stored.

use berth_sim::{START, receivers::Manner};

use crate::{
    changes::stops_later_by, erasure::erase, fares::with_class, journeys::onward, office::edit, seating::carriages,
    shop::*, waitlist::try_join, webhooks,
};

pub(crate) fn rider(name: &str, document: &str) -> Value {
    json!({"name": name, "document": document})
}

/// Leaves a train `s`, a drop `drop` and two sales that operators changed, with one of everything.
pub(crate) async fn tell_the_story() -> Shop {
    let fields = json!({"real_name": true, "refund_fee_percent": 10, "rate_limit": {"requests": 100, "seconds": 60}});
    let mut definition = train(2, 36, 3, &fields);
    definition["stops"][0]["code"] = "ZRO".into();
    let shop = Shop::selling(definition).await;
    shop.define(
        "drop",
        goods(1, &json!({"classes": [{"id": "free", "stock": 1, "price": 0}]})),
    )
    .await;
    shop.receivers.behave(&webhooks::url("down"), Manner::Answers(500));
    webhooks::add(&shop, "down", json!(["refund.failed", "reservation.held"])).await;
    ok(shop.ask(OPERATOR, "POST /v1/admin/webhooks/down/replay", NONE).await);
    let win = async |who: &str| shop.win(who, json!({"passengers": [rider(who, who)]})).await;
    let checkout = async |who: &str, won: &Value| {
        text(&ok(shop.act(who, won, "checkout", json!({})).await)["checkout_url"]).to_owned()
    };

    let _expired = win("expired").await;
    let late = win("late").await;
    let asked = win("asked").await;
    shop.stripe.complete(&checkout("asked", &asked).await, true);
    shop.sweep_after(1800).await;
    shop.pay(&late, "late").await;
    delete_a_drop(&shop).await;
    ok(shop
        .act("cancelled", &win("cancelled").await, "cancel", json!({}))
        .await);

    let party = shop
        .win(
            "party",
            json!({"to": 2, "passengers": [rider("小蒋", "E1234567"), rider("Bo", "F7654321")]}),
        )
        .await;
    shop.pay(&party, "party").await;
    shop.pay(&party, "twice").await;
    ok(shop.act("party", &party, "refund", json!({"items": [1]})).await);
    ok(shop
        .ask(
            OPERATOR,
            &format!("POST /v1/admin/refunds/{}-r0/settle", text(&party["id"])),
            NONE,
        )
        .await);
    for (who, fault) in [("refused", Fault::RefundRefused), ("waiting", Fault::ProviderDown)] {
        let won = win(who).await;
        ok(shop
            .webhook(&shop.stripe.complete(&checkout(who, &won).await, false).unwrap())
            .await);
        shop.weather.set(fault, 1.0);
        ok(shop.act(who, &won, "refund", json!({})).await);
        shop.weather.calm();
    }
    ok(shop.buy_from("drop", "free", &json!({})).await);
    shop.buy_from("drop", "too late", &json!({})).await;
    shop.patch(json!({"challenge_difficulty": 5})).await;
    change_a_train(&shop).await;
    sell_fares(&shop).await;
    keep_a_list(&shop).await;
    import_a_train(&shop).await;
    leave_fresh_holds(&shop).await;
    sell_at_high_volume(&shop).await;
    make_a_journey(&shop).await;
    run_the_desk(&shop).await;

    shop.weather.set(Fault::MessageDelayed, 1.0);
    wait(2).await;
    shop.tick().await;
    ok(shop
        .ask(
            OPERATOR,
            "POST /v1/admin/sales/changed/cancel",
            &json!({"reason": "Flood"}),
        )
        .await);
    ok(shop
        .sell(
            "queued",
            &shop.url("s", "queued").await,
            &json!({"passengers": [rider("Q", "Q1")]}),
            Some("key"),
        )
        .await);
    shop.weather.calm();
    shop
}

/// Leaves a train `imported` with station ids, a long ride, named seats, an importer's record and a hold.
async fn import_a_train(shop: &Shop) {
    let mut definition = train(1, 2, 1, &json!({"continues_as": ["s"], "last_import": {"trip": "7"}}));
    definition["stops"][0]["station"] = "de-8000207".into();
    definition["stops"][0]["aliases"] = json!(["Köln Hbf"]);
    definition["stops"][1]["departs_at"] = json!(START.plus_seconds(2 * 86_400));
    definition["classes"][0]["carriages"] = json!([{"name": "5", "seat_names": ["11", "13"]}]);
    shop.define("imported", definition).await;
    let commuter = json!({"passengers": [rider("Cy", "AB-123.456")]});
    ok(shop.buy_from("imported", "commuter", &commuter).await);
}

/// Leaves a train `changed` that is late, and has a block and a ticket that was moved to a new carriage.
async fn change_a_train(shop: &Shop) {
    let shown = json!({"name": "Night train", "description": "Sleeps 8", "metadata": {"line": "N1"}});
    shop.define("changed", train(1, 4, 1, &shown)).await;
    shop.pay(&ok(shop.buy_from("changed", "moved", &json!({})).await), "moved")
        .await;
    for patch in [stops_later_by(7200), carriages(&[("1", 4, true), ("2", 4, false)])] {
        ok(shop.ask(OPERATOR, "PATCH /v1/admin/sales/changed", &patch).await);
    }
    shop.run_job("POST /v1/admin/sales/changed/reseat").await;
    let block = json!({"quantity": 1, "note": "Crew", "until": START.plus_seconds(80_000)});
    ok(shop.ask(OPERATOR, "POST /v1/admin/sales/changed/blocks", &block).await);
}

/// Leaves what remains of a sale `gone`, whose only buyer paid at Stripe and was refunded.
async fn delete_a_drop(shop: &Shop) {
    shop.define("gone", goods(1, NONE)).await;
    let won = ok(shop.buy_from("gone", "gone", &json!({})).await);
    let checkout = ok(shop.act("gone", &won, "checkout", json!({})).await);
    ok(shop
        .webhook(&shop.stripe.complete(text(&checkout["checkout_url"]), false).unwrap())
        .await);
    shop.run_job("POST /v1/admin/sales/gone/cancel").await;
    shop.sweep_after(60).await;
    shop.run_job("DELETE /v1/admin/sales/gone").await;
}

/// Leaves a drop `desk` with a counter sale that staff have worked on, and an erased buyer.
async fn run_the_desk(shop: &Shop) {
    shop.define(
        "desk",
        goods(2, &json!({"collect": ["address"], "signed_tickets": true})),
    )
    .await;
    let address = json!({"lines": ["1 High St"], "city": "Ys", "postal_code": "01", "region": "West", "country": "FR"});
    let sale = json!({
        "buyer": "walk-in",
        "payment": {"payment_id": "till"},
        "contact": {"name": "Wal", "email": "wal@example.com", "phone": "1", "address": address},
        "metadata": {"desk": "2"},
    });
    let sold = ok(shop.ask_as("clerk", "k", "POST /v1/admin/sales/desk/sell", &sale).await);
    wait(1).await;
    let renamed = ok(edit(shop, &sold, json!({"passengers": [{"name": "Wal"}]})).await);
    let scan = json!({"ticket": renamed["items"][0]["ticket"]});
    ok(shop
        .ask("inspector", "POST /v1/admin/sales/desk/check-ins", &scan)
        .await);

    let forgotten = ok(shop.buy_from("desk", "forgotten", &json!({})).await);
    ok(shop.act("forgotten", &forgotten, "cancel", json!({})).await);
    erase(shop, "forgotten").await;

    ok(shop.act("clerk", &sold, "refund", json!({"amount": 100})).await);
    shop.weather.set(Fault::SendFailed, 1.0);
    ok(shop
        .ask(
            OPERATOR,
            &format!("POST /v1/admin/refunds/{}-r0/settle", text(&sold["id"])),
            NONE,
        )
        .await);
    shop.weather.calm();
}

/// Leaves a drop `fresh` with a hold whose order is marked, and one whose message was lost.
async fn leave_fresh_holds(shop: &Shop) {
    shop.define("fresh", goods(2, NONE)).await;
    ok(shop.buy_from("fresh", "marked", &json!({})).await);
    wait(1).await;
    shop.weather.set(Fault::MessageDropped, 1.0);
    ok(shop.buy_from("fresh", "unsent", &json!({})).await);
    shop.weather.calm();
}

/// Leaves a drop `rush` that has become high-volume before it opened, with a hold, and a drop `surge` that always was.
async fn sell_at_high_volume(shop: &Shop) {
    let later = json!({"opens_at": shop.clock.now().plus_seconds(3600)});
    shop.define("rush", goods(2, &later)).await;
    let patch = json!({"high_volume": true, "opens_at": START});
    ok(shop.ask(OPERATOR, "PATCH /v1/admin/sales/rush", &patch).await);
    shop.define("surge", goods(2, &json!({"high_volume": true}))).await;
    ok(shop.buy_from("rush", "hasty", &json!({})).await);
    wait(1).await;
}

/// Leaves a train `fares` with a protected carriage, and a family on an offer whose quota was lowered.
async fn sell_fares(shop: &Shop) {
    let definition = |quota: u32| {
        let terms = json!({"passenger_types": [{"id": "child", "name": "Child", "percent": 50}], "exchangeable": true, "exchange_fee": 100});
        let saver = json!({
            "id": "saver", "name": "Saver", "percent": 80, "quota": quota, "until_seconds_before_departure": 60,
            "refundable": false, "refund_fee_percent": 5, "exchangeable": true, "exchange_fee": 200,
        });
        let mut definition = with_class(train(1, 4, 2, &terms), json!({"base_fare": 200, "offers": [saver]}));
        definition["classes"][0]["carriages"][0]["protect"] =
            json!({"min_legs": 2, "until_seconds_before_departure": 60});
        definition
    };
    shop.define("fares", definition(3)).await;
    let family = json!({"offer": "saver", "passengers": [{"type": "child"}, {"name": "Fay"}]});
    let won = ok(shop.buy_from("fares", "family", &family).await);
    shop.pay(&won, "family").await;
    ok(shop.act(OPERATOR, &won, "refund", json!({"items": [0]})).await);
    ok(shop
        .ask(
            OPERATOR,
            "PATCH /v1/admin/sales/fares",
            &json!({"classes": definition(1)["classes"]}),
        )
        .await);
}

/// Leaves a train `list` with an entry that was offered, one that lapsed, one that waits, and a seat back on sale.
async fn keep_a_list(shop: &Shop) {
    let types = json!({"passenger_types": [{"id": "child", "percent": 50}], "waitlist": true, "offer_seconds": 9000});
    shop.define("list", train(1, 2, 1, &types)).await;
    let held = ok(shop.buy_from("list", "holder", &json!({"quantity": 2})).await);
    let pair = json!({
        "preference": "window",
        "passengers": [rider("Pia", "P1"), {"type": "child"}],
        "contact": {"email": "pia@example.com"},
        "metadata": {"cart": "9"},
    });
    for (who, body) in [("single", json!({})), ("lapser", json!({})), ("pair", pair)] {
        ok(try_join(shop, "list", who, body).await);
    }
    erase(shop, "lapser").await;
    ok(shop.act("holder", &held, "cancel", json!({})).await);
    for paused in [true, false] {
        ok(shop
            .ask(OPERATOR, "PATCH /v1/admin/sales/list", &json!({"paused": paused}))
            .await);
    }
}

/// Leaves trains `out` and `back` with a return that was exchanged for less, whose successor changes seats, will miss its
/// connection, and is about to be exchanged again.
async fn make_a_journey(shop: &Shop) {
    shop.define("out", train(1, 2, 3, &json!({"exchange_fee": 10}))).await;
    shop.define("back", onward(190, 2, json!({}))).await;
    let seat = |name: &str| json!([{"carriage": "1", "seat": name}]);
    ok(shop
        .buy_from("out", "sitter", &json!({"from": 1, "seats": seat("1A")}))
        .await);
    ok(shop
        .buy_from("out", "sitter", &json!({"to": 1, "seats": seat("1B")}))
        .await);

    let buy = async |to: usize, old: &Value| {
        let then = json!([{"url": shop.url("back", "roamer").await}]);
        ok(shop
            .buy_from(
                "out",
                "roamer",
                &json!({"to": to, "seat_changes": 1, "then": then, "replaces": old["id"]}),
            )
            .await)
    };
    let first = buy(3, NONE).await;
    shop.pay(&first, "roamer").await;
    buy(3, &buy(2, &first).await).await;
    let earlier = json!({"stops": onward(170, 2, json!({}))["stops"]});
    ok(shop.ask(OPERATOR, "PATCH /v1/admin/sales/back", &earlier).await);
}
