//! Exchanges: the buyer never has both tickets and never neither, and the money adds up.

use berth_local::Tokens;
use berth_runtime::Function;
use berth_sim::World;

use crate::{
    changes::stops_later_by,
    fares::with_class,
    gate::scan,
    races::race,
    shop::*,
    story::rider,
    stripe::{PAYMENT, paid},
    waitlist::try_join,
};

fn priced(fare: u64, fields: Value) -> Value {
    with_class(train(1, 1, 1, &fields), json!({"leg_fares": [fare]}))
}

fn replacing(old: &Value) -> Value {
    json!({"replaces": old["id"]})
}

pub(crate) fn fields(value: &Value, names: &str) -> Value {
    names.split(' ').map(|name| value[name].clone()).collect()
}

async fn states(shop: &Shop, old: &Value, new: &Value) -> Value {
    json!([shop.read(old).await["state"], shop.read(new).await["state"]])
}

/// A ticket for 50 EUR on `s`, and a hold that would replace it with one for 100 EUR on `later`.
async fn half_way() -> (Shop, Value, Value) {
    let shop = Shop::selling(priced(5000, json!({"exchange_fee": 1000}))).await;
    shop.define("later", priced(10_000, json!({}))).await;
    let contact = json!({"email": "ann@example.com"});
    let old = shop
        .ticketed("ann", json!({"passengers": [{"name": "Ann"}], "contact": contact}))
        .await;
    let new = ok(shop.buy_from("later", "ann", &replacing(&old)).await);
    wait(1).await;
    (shop, old, new)
}

#[tokio::test(start_paused = true)]
async fn fifty_for_a_hundred_with_a_fee_of_ten_costs_sixty_and_changes_tickets_in_one_step() {
    let (shop, old, new) = half_way().await;
    assert_eq!(
        fields(&new, "state credit fee amount"),
        json!(["held", 5000, 1000, 6000])
    );
    assert_eq!(
        (&new["items"][0]["passenger"]["name"], &new["contact"]),
        (&json!("Ann"), &old["contact"])
    );
    assert_eq!(shop.read(&old).await, old);
    shop.assert_sound_in(&["s", "later"]).await;

    shop.pay(&new, "difference").await;
    assert_eq!(
        fields(&shop.read(&old).await, "state replaced_by"),
        json!(["exchanged", new["id"]])
    );
    assert_eq!(scan(&shop, &old["items"][0]["ticket"]).await, "revoked");
    assert_eq!(shop.story(&old).await.last().unwrap(), "reservation.exchanged");
    shop.win("bo", json!({})).await;

    let refunded = ok(shop.act("ann", &new, "refund", json!({})).await);
    assert_eq!(each(&refunded["refunds"], "amount"), json!([6000, 4000]));
    assert_eq!(
        [shop.ledger("s").await, shop.ledger("later").await],
        [json!([["payment", 5000]]), json!([["payment", 6000]])]
    );
    shop.assert_sound_in(&["s", "later"]).await;
}

#[tokio::test(start_paused = true)]
async fn the_quote_shows_the_difference_to_its_buyer_alone() {
    let (shop, old, _) = half_way().await;
    let tokens = Tokens::new(&shop.wiring(Function::Query).keys, shop.clock.clone()).unwrap();
    let quote = async |token: String| {
        let mut call = World::request("", "POST /v1/sales/later/quote", &replacing(&old));
        call.headers
            .insert("authorization".to_owned(), format!("Bearer {token}"));
        shop.call(call).await
    };
    let token = |who: &str| tokens.issue(who.to_owned(), false).unwrap();
    assert_eq!(
        fields(&ok(quote(token("ann")).await), "amount credit fee refund"),
        json!([6000, 5000, 1000, 0])
    );
    assert_eq!(quote(token("bo")).await.outcome(), "not_found");
    assert_eq!(quote("made up".to_owned()).await.outcome(), "unauthenticated");
}

#[tokio::test(start_paused = true)]
async fn a_refund_or_a_scan_of_the_old_ticket_and_the_payment_have_one_winner() {
    for is_scan in [false, true] {
        let use_old = async |shop: &Shop, old: &Value| match is_scan {
            true => scan(shop, &old["items"][0]["ticket"]).await == "admitted",
            false => shop.act("ann", old, "refund", json!({})).await.status == 200,
        };

        let (shop, old, new) = half_way().await;
        let (paid, used) = race(&shop, Function::Payment, shop.pay(&new, "p"), use_old(&shop, &old)).await;
        assert!(used && paid["state"] == "cancelled");
        assert_eq!(fields(&paid["refunds"][0], "amount reason"), json!([6000, "cancelled"]));
        shop.assert_sound_in(&["s", "later"]).await;

        let (shop, old, new) = half_way().await;
        let gate = match is_scan {
            true => shop.cloud.gate(Function::Admin, "PutItem"),
            false => shop.cloud.gate(Function::Payment, "TransactWriteItems"),
        };
        let (used, _) = tokio::join!(use_old(&shop, &old), async {
            let _held = gate.reached().await;
            shop.pay(&new, "p").await
        });
        assert_eq!(
            (used, states(&shop, &old, &new).await),
            (false, json!(["exchanged", "confirmed"]))
        );
        shop.assert_sound_in(&["s", "later"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn of_two_exchanges_of_one_ticket_the_first_to_be_paid_counts() {
    let (shop, old, first) = half_way().await;
    shop.define("other", priced(9000, json!({}))).await;
    let second = ok(shop.buy_from("other", "ann", &replacing(&old)).await);
    shop.pay(&second, "p").await;
    assert_eq!(
        shop.act("ann", &first, "checkout", json!({})).await.outcome(),
        "wrong_state"
    );
    assert_eq!(states(&shop, &old, &first).await, json!(["exchanged", "cancelled"]));
    shop.assert_sound_in(&["s", "later", "other"]).await;
}

#[tokio::test(start_paused = true)]
async fn a_ticket_moved_by_a_process_that_dies_is_valid_on_one_day_and_the_repeat_says_which() {
    let shop = Shop::selling(priced(5000, json!({}))).await;
    shop.define("later", priced(5000, json!({}))).await;
    let old = shop.ticketed("ann", json!({})).await;
    let url = shop.url("later", "ann").await;
    shop.weather.set(Fault::ErrorAfterEffect, 1.0);
    shop.weather.set(Fault::SendFailed, 1.0);
    shop.sell("ann", &url, &replacing(&old), Some("key")).await;
    shop.weather.calm();

    let new = ok(shop.sell("ann", &url, &replacing(&old), Some("key")).await);
    assert_eq!(
        ok(shop.sell("ann", &url, &replacing(&old), Some("key")).await)["id"],
        new["id"]
    );
    assert_eq!(
        shop.sell("ann", &url, &replacing(&old), Some("other")).await.outcome(),
        "not_exchangeable"
    );
    shop.sweep_after(10).await;
    let has_ticket = async |won: &Value| shop.read(won).await["items"][0]["ticket"].is_string();
    assert_eq!((has_ticket(&old).await, has_ticket(&new).await), (false, true));
    shop.assert_sound_in(&["s", "later"]).await;
}

/// One seat, one unit of a quota, one item a buyer and one journey a document: the old ticket has them all.
async fn on_a_full_train() -> (Shop, Value, Value) {
    let definition = train(
        1,
        1,
        3,
        &json!({"real_name": true, "limit_per_buyer": 1, "waitlist": true}),
    );
    let shop = Shop::selling(with_class(
        definition,
        json!({"offers": [{"id": "saver", "percent": 100, "quota": 1}]}),
    ))
    .await;
    let old = shop
        .ticketed(
            "ann",
            json!({"to": 2, "offer": "saver", "passengers": [rider("Ann", "A1")]}),
        )
        .await;
    assert_eq!(
        shop.buy("bo", json!({"passengers": [rider("Bo", "B1")]}))
            .await
            .outcome(),
        "sold_out"
    );
    let new = shop.win("ann", json!({"offer": "saver", "replaces": old["id"]})).await;
    shop.assert_sound().await;
    (shop, old, new)
}

async fn owners(shop: &Shop) -> Value {
    let seats = shop.list(OPERATOR, "/v1/admin/sales/s/seats").await;
    seats[0]["owners"]
        .as_array()
        .unwrap()
        .iter()
        .map(|owner| fields(owner, "from to state"))
        .collect()
}

#[tokio::test(start_paused = true)]
async fn a_longer_journey_on_a_full_train_reuses_the_seat_and_no_leg_is_free_in_between() {
    let (shop, old, new) = on_a_full_train().await;
    let waiter = ok(try_join(&shop, "s", "bo", json!({"to": 1, "passengers": [rider("Bo", "B1")]})).await);
    assert_eq!(owners(&shop).await, json!([[0, 2, "confirmed"], [2, 3, "held"]]));
    shop.pay(&new, "p").await;
    assert_eq!(owners(&shop).await, json!([[0, 3, "confirmed"]]));
    shop.assert_sound().await;

    // What a shorter journey gives back is the list's.
    let last = shop.win("ann", json!({"from": 1, "replaces": new["id"]})).await;
    assert_eq!(states(&shop, &old, &last).await, json!(["exchanged", "confirmed"]));
    wait(3).await;
    let entry = ok(shop
        .ask("bo", &format!("GET /v1/waitlist/{}", text(&waiter["id"])), NONE)
        .await);
    assert_eq!(entry["state"], "offered");
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn an_exchange_that_expires_gives_back_only_its_own_legs_and_may_be_paid_late() {
    let (shop, old, new) = on_a_full_train().await;
    shop.sweep_after(1800).await;
    assert_eq!(owners(&shop).await, json!([[0, 2, "confirmed"]]));
    shop.assert_sound().await;
    shop.pay(&new, "late").await;
    assert_eq!(states(&shop, &old, &new).await, json!(["exchanged", "confirmed"]));
    assert_eq!(owners(&shop).await, json!([[0, 3, "confirmed"]]));
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_delay_frees_a_fixed_ticket_of_its_terms_but_not_its_successor() {
    let shop = Shop::selling(priced(5000, json!({"refundable": false, "exchange_fee": 1000}))).await;
    shop.define("later", priced(4000, json!({}))).await;
    let old = shop.ticketed("ann", json!({})).await;
    assert_eq!(
        shop.buy_from("later", "ann", &replacing(&old)).await.outcome(),
        "not_exchangeable"
    );
    shop.patch(stops_later_by(7200)).await;

    let new = ok(shop.buy_from("later", "ann", &replacing(&old)).await);
    assert_eq!(fields(&new, "state fee refundable"), json!(["confirmed", 0, false]));
    assert_eq!(
        fields(&shop.read(&old).await["refunds"][0], "amount reason"),
        json!([1000, "exchanged"])
    );
}

#[tokio::test(start_paused = true)]
async fn a_clerk_exchanges_for_the_old_tickets_buyer_and_takes_the_difference() {
    let (shop, old, held) = half_way().await;
    ok(shop.act("ann", &held, "cancel", json!({})).await);
    wait(1).await;
    let quote = ok(shop
        .ask("clerk", "POST /v1/admin/sales/later/quote", &replacing(&old))
        .await);
    assert_eq!(fields(&quote, "amount credit fee"), json!([6000, 5000, 1000]));
    let sale = json!({"replaces": old["id"], "payment": {"payment_id": "till"}});
    let new = ok(shop
        .ask_as("clerk", "k", "POST /v1/admin/sales/later/sell", &sale)
        .await);
    assert_eq!(fields(&new, "state buyer"), json!(["confirmed", "ann"]));
    assert_eq!(each(&new["payments"], "amount"), json!([5000, 6000]));
    shop.assert_sound_in(&["s", "later"]).await;
}

#[tokio::test(start_paused = true)]
async fn stripe_pays_back_no_more_than_it_took_over_an_exchange_and_a_dashboard_refund() {
    for event_came in [true, false] {
        let (shop, old) = paid().await;
        shop.define("later", priced(600, json!({}))).await;
        let new = ok(shop.buy_from("later", "ann", &replacing(&old)).await);
        let event = shop.stripe.refund_in_dashboard(PAYMENT, 100).unwrap();
        if event_came {
            ok(shop.webhook(&event).await);
        }
        shop.sweep_after(5).await;
        ok(shop.act("ann", &new, "refund", json!({})).await);
        assert_eq!(
            each(&shop.stripe.account().refunds.into(), "amount"),
            json!([100, 399, 500])
        );
        shop.assert_sound_in(&["s", "later"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn the_audit_names_an_exchange_whose_sides_disagree() {
    let (shop, old, new) = half_way().await;
    let before = shop
        .items("buyer#", &format!("reservation#{}", text(&old["id"])))
        .remove(0);
    shop.pay(&new, "p").await;
    wait(1).await;
    shop.put(&before);
    let report = ok(shop.ask(OPERATOR, "GET /v1/admin/sales/later/audit", NONE).await);
    assert_eq!(each(&report["damage"], "rule"), json!(["exchange"]));
}

#[tokio::test(start_paused = true)]
async fn a_group_too_large_for_one_transaction_is_refused_and_keeps_its_tickets() {
    let definition = train(1, 20, 1, &json!({"real_name": true, "limit_per_buyer": 20}));
    let definition = with_class(
        definition,
        json!({"offers": [{"id": "saver", "percent": 100, "quota": 20}]}),
    );
    let shop = Shop::selling(definition.clone()).await;
    shop.define("later", definition).await;
    let passengers: Value = (0..20).map(|number| rider("P", &format!("D{number}"))).collect();
    let old = shop
        .ticketed("ann", json!({"offer": "saver", "passengers": passengers}))
        .await;
    let refused = shop
        .buy_from("later", "ann", &json!({"offer": "saver", "replaces": old["id"]}))
        .await;
    assert_eq!(
        (refused.outcome(), &refused.body["field"]),
        ("invalid", &json!("quantity"))
    );
    assert_eq!(
        ok(shop.buy_from("later", "ann", &replacing(&old)).await)["state"],
        "confirmed"
    );
    shop.assert_sound_in(&["s", "later"]).await;
}

#[tokio::test(start_paused = true)]
async fn an_instance_that_has_not_heard_of_the_old_tickets_carriage_reads_the_sale_again() {
    let shop = Shop::selling(train(1, 1, 2, NONE)).await;
    let url = shop.url("s", "ann").await;
    shop.win("bo", json!({})).await;
    let longer = json!({"classes": train(2, 1, 2, NONE)["classes"]});
    ok(shop.ask(OPERATOR, "PATCH /v1/admin/sales/s", &longer).await);
    let cash = json!({"buyer": "ann", "to": 1, "payment": {"payment_id": "cash", "provider": "cash"}});
    let old = ok(shop.ask("clerk", "POST /v1/admin/sales/s/sell", &cash).await);

    let new = ok(shop.sell("ann", &url, &replacing(&old), None).await);
    assert_eq!(new["items"][0]["carriage"], "2");
    shop.assert_sound().await;
}
