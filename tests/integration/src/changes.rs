//! Changing the definition of a sale that is selling.

use berth_sim::{START, sales::DEPARTS_AFTER_SECONDS};

use crate::shop::*;

const HOUR: i32 = 3600;

fn stock(units: usize, price: u64) -> Value {
    json!({"classes": [{"id": "standard", "stock": units, "price": price}]})
}

/// The stops of a train of one leg that leaves so much later than those of `train`.
pub(crate) fn stops_later_by(seconds: i32) -> Value {
    let at = |index: i32| START.plus_seconds(DEPARTS_AFTER_SECONDS + seconds + HOUR * index);
    json!({"stops": [{"name": "Stop 0", "departs_at": at(0)}, {"name": "Stop 1", "departs_at": at(1)}]})
}

#[tokio::test(start_paused = true)]
async fn less_stock_is_refused_with_the_way_to_block_it_and_nothing_changes() {
    let shop = Shop::selling(goods(100, &json!({"limit_per_buyer": 0}))).await;
    for _ in 0..6 {
        shop.win("ann", json!({"quantity": 10})).await;
    }
    wait(1).await;
    let stored = shop.cloud.scan();

    let mut patch = stock(50, 1000);
    patch["name"] = "Renamed".into();
    let refused = shop.ask(OPERATOR, "PATCH /v1/admin/sales/s", &patch).await;
    assert_eq!(refused.outcome(), "invalid");
    assert!(text(&refused.body["field"]).ends_with("stock"), "{}", refused.body);
    assert!(text(&refused.body["detail"]).contains("block"), "{}", refused.body);
    assert_eq!(shop.cloud.scan(), stored);
}

#[tokio::test(start_paused = true)]
async fn a_train_that_opens_after_it_has_run_is_defined_with_a_warning() {
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    let late = train(1, 4, 1, &json!({"opens_at": START.plus_seconds(48 * HOUR)}));
    let defined = ok(shop.ask(OPERATOR, "PUT /v1/admin/sales/late", &late).await);
    assert!(defined["warnings"].to_string().contains("opens"), "{defined}");
}

#[tokio::test(start_paused = true)]
async fn a_sold_out_sale_sells_its_new_stock_on_every_instance_within_two_seconds() {
    let shop = Shop::selling(goods(3, NONE)).await;
    assert_eq!(
        outcomes(&shop.rush(10, json!({})).await),
        json!({"won": 3, "sold_out": 7})
    );

    shop.patch(stock(13, 1000)).await;
    wait(1).await;
    let buyers = (0..12).map(async |number| shop.buy(&format!("late {number}"), json!({})).await);
    let answers = futures_util::future::join_all(buyers).await;
    assert_eq!(outcomes(&answers), json!({"won": 10, "sold_out": 2}));
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_new_price_spares_earlier_wins_and_buyers_who_were_shown_the_old_one() {
    let shop = Shop::selling(goods(2, NONE)).await;
    let early = shop.win("ann", json!({})).await;
    shop.patch(stock(2, 1500)).await;
    wait(1).await;

    assert_eq!(shop.buy("bo", json!({"amount": 1000})).await.outcome(), "price_changed");
    assert_eq!(shop.available("").await, 1);
    assert_eq!(shop.win("bo", json!({"amount": 1500})).await["amount"], 1500);
    assert_eq!(shop.read(&early).await["amount"], 1000);
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_patch_of_an_old_revision_is_refused_unless_it_changes_nothing() {
    let shop = Shop::selling(goods(2, NONE)).await;
    let patch = async |body: Value| shop.ask(OPERATOR, "PATCH /v1/admin/sales/s", &body).await;
    let first = ok(patch(json!({})).await)["revision"].clone();
    let second = ok(patch(json!({"revision": first, "name": "A"})).await)["revision"].clone();
    assert_ne!(first, second);

    assert_eq!(
        patch(json!({"revision": first, "name": "B"})).await.outcome(),
        "changed"
    );
    assert_eq!(
        ok(patch(json!({"revision": first, "name": "A"})).await)["revision"],
        second
    );
}

#[tokio::test(start_paused = true)]
async fn a_delay_past_midnight_moves_reservations_searches_and_lists() {
    let shop = Shop::selling(train(1, 4, 1, &json!({"refundable": false}))).await;
    let won = shop.win("ann", json!({})).await;
    shop.pay(&won, "p").await;
    shop.patch(stops_later_by(7 * HOUR)).await;
    wait(10).await;

    let followed = shop.read(&won).await;
    assert_eq!(followed["from"]["departs_at"], "2030-03-19T00:46:40Z");
    assert_eq!(followed["disrupted"], true);
    for (date, found) in [("2030-03-18", json!([])), ("2030-03-19", json!(["s"]))] {
        let journeys = format!("/v1/journeys?from=stop+0&to=stop+1&date={date}");
        assert_eq!(each(&shop.list("", &journeys).await, "sale"), found);
        assert_eq!(
            each(&shop.list("", &format!("/v1/sales?date={date}")).await, "id"),
            found
        );
    }

    let refunded = ok(shop.act("ann", &won, "refund", json!({})).await);
    assert_eq!(each(&refunded["refunds"], "amount"), json!([999]));
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn journeys_that_a_delay_makes_overlap_both_stay_and_conflicts_follow_the_new_times() {
    let real_name = json!({"real_name": true});
    let shop = Shop::selling(train(1, 4, 1, &real_name)).await;
    for (sale, hours) in [("same-time", 0), ("later", 3)] {
        let definition = berth_sim::sales::with(train(1, 4, 1, &real_name), &stops_later_by(hours * HOUR));
        shop.define(sale, definition).await;
    }
    let ann = json!({"passengers": [{"name": "Ann", "document": "A1234567"}]});
    let first = shop.win("ann", ann.clone()).await;
    let second = ok(shop.buy_from("later", "ann", &ann).await);
    assert_eq!(
        shop.buy_from("same-time", "ann", &ann).await.outcome(),
        "passenger_conflict"
    );

    shop.patch(stops_later_by(3 * HOUR)).await;
    wait(10).await;
    for won in [&first, &second] {
        assert_eq!(shop.read(won).await["state"], "held");
    }
    ok(shop.buy_from("same-time", "ann", &ann).await);
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_hold_whose_train_has_left_gets_no_checkout() {
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    let won = shop.win("ann", json!({})).await;
    shop.patch(stops_later_by(60 - DEPARTS_AFTER_SECONDS)).await;
    wait(90).await;
    assert_eq!(shop.read(&won).await["state"], "held");
    assert_eq!(
        shop.act("ann", &won, "checkout", json!({})).await.outcome(),
        "wrong_state"
    );
}

#[tokio::test(start_paused = true)]
async fn an_unlisted_sale_is_found_only_by_its_link_and_by_operators() {
    let shop = Shop::selling(goods(1, &json!({"name": "Crème brûlée"}))).await;
    assert_eq!(each(&shop.list("", "/v1/sales?q=CREME").await, "id"), json!(["s"]));
    assert_eq!(shop.ask("", "GET /v1/sales?q=***", NONE).await.body["field"], "q");

    shop.patch(json!({"listed": false})).await;
    wait(10).await;
    for target in ["/v1/sales", "/v1/sales?q=creme"] {
        assert_eq!(shop.list("", target).await, json!([]));
    }
    assert_eq!(
        each(&shop.list(OPERATOR, "/v1/admin/sales?q=brulee").await, "id"),
        json!(["s"])
    );
    shop.win("ann", json!({})).await;
}
