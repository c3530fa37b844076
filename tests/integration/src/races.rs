//! Both orders of each race. The loser has read and decided, and its write is held back until the
//! winner's is done.

use berth_runtime::Function;
use berth_sim::Bug;

use crate::shop::*;

const TRANSACTION: &str = "TransactWriteItems";

pub(crate) async fn race<A, B>(
    shop: &Shop,
    function: Function,
    loser: impl Future<Output = A>,
    winner: impl Future<Output = B>,
) -> (A, B) {
    let gate = shop.cloud.gate(function, TRANSACTION);
    tokio::join!(loser, async {
        let _held = gate.reached().await;
        winner.await
    })
}

/// Runs the timer, and waits for its work without outlasting a held call's timeout.
async fn sweep(shop: &Shop) {
    assert!(shop.tick().await);
    wait(1).await;
}

async fn held(definition: Value, body: Value) -> (Shop, Value) {
    let shop = Shop::selling(definition).await;
    let won = shop.win("ann", body).await;
    wait(1).await;
    (shop, won)
}

async fn events(shop: &Shop, won: &Value) -> Value {
    shop.assert_sound().await;
    each(&shop.read(won).await["history"], "event").as_array().unwrap()[2..].into()
}

#[tokio::test(start_paused = true)]
async fn paying_beats_expiring() {
    let (shop, won) = held(goods(1, NONE), json!({})).await;
    wait(1800).await;
    race(&shop, Function::Sweeper, sweep(&shop), shop.pay(&won, "p")).await;
    assert_eq!(
        (events(&shop, &won).await, shop.available("").await),
        (json!(["confirmed"]), json!(0))
    );
}

#[tokio::test(start_paused = true)]
async fn expiring_beats_paying() {
    let (shop, won) = held(goods(1, NONE), json!({})).await;
    wait(1800).await;
    race(&shop, Function::Payment, shop.pay(&won, "p"), sweep(&shop)).await;
    assert_eq!(
        (events(&shop, &won).await, shop.available("").await),
        (json!(["expired", "confirmed_late"]), json!(0))
    );
}

#[tokio::test(start_paused = true)]
async fn paying_beats_cancelling() {
    let (shop, won) = held(goods(1, NONE), json!({})).await;
    let (cancel, _) = race(
        &shop,
        Function::Payment,
        shop.act("ann", &won, "cancel", json!({})),
        shop.pay(&won, "p"),
    )
    .await;
    assert_eq!(
        (cancel.outcome(), events(&shop, &won).await),
        ("wrong_state", json!(["confirmed"]))
    );
}

#[tokio::test(start_paused = true)]
async fn cancelling_beats_paying() {
    let (shop, won) = held(goods(1, NONE), json!({})).await;
    let (paid, _) = race(
        &shop,
        Function::Payment,
        shop.pay(&won, "p"),
        shop.act("ann", &won, "cancel", json!({})),
    )
    .await;
    assert_eq!(
        (&paid["state"], each(&paid["refunds"], "amount")),
        (&json!("cancelled"), json!([1000]))
    );
    assert_eq!(
        (events(&shop, &won).await, shop.available("").await),
        (json!(["cancelled", "payment_rejected"]), json!(1))
    );
}

#[tokio::test(start_paused = true)]
async fn of_two_refunds_only_the_first_pays_and_releases() {
    for (loser, winner, amount) in [("ann", OPERATOR, 999), (OPERATOR, "ann", 900)] {
        let (shop, won) = held(train(1, 1, 1, &json!({"refund_fee_percent": 10})), json!({})).await;
        shop.pay(&won, "p").await;
        let refund = |who| shop.act(who, &won, "refund", json!({}));
        let resold = async {
            ok(refund(winner).await);
            shop.win("bo", json!({})).await
        };
        let (late, _) = race(&shop, Function::Payment, refund(loser), resold).await;
        assert_eq!(
            (each(&ok(late)["refunds"], "amount"), shop.available("").await),
            (json!([amount]), json!(0))
        );
        shop.assert_sound().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_release_and_a_sale_on_the_same_seat_both_stand_in_either_order() {
    for release_loses in [true, false] {
        let (shop, won) = held(train(1, 1, 2, NONE), json!({"to": 1})).await;
        let release = shop.act("ann", &won, "cancel", json!({}));
        let sale = shop.buy("bo", json!({"from": 1}));
        let (released, sold) = match release_loses {
            true => race(&shop, Function::Payment, release, sale).await,
            false => {
                let (sold, released) = race(&shop, Function::Sell, sale, release).await;
                (released, sold)
            }
        };
        assert_eq!((released.outcome(), sold.outcome()), ("ok", "won"));
        assert_eq!(
            (shop.available("?to=1").await, shop.available("?from=1").await),
            (json!(1), json!(0))
        );
        shop.assert_sound().await;
    }
}

/// A refused buyer's summary of the full block is written after its only seat has been released.
async fn summarise_too_late(bug: Option<Bug>) -> Shop {
    let (shop, won) = held(goods(1, NONE), json!({})).await;
    shop.weather.plant(bug);
    let gate = shop.cloud.gate(Function::Sell, "UpdateItem");
    let release = async {
        let _held = gate.reached().await;
        ok(shop.act("ann", &won, "cancel", json!({})).await)
    };
    assert_eq!(tokio::join!(shop.buy("bo", json!({})), release).0.outcome(), "sold_out");
    wait(2).await;
    shop
}

#[tokio::test(start_paused = true)]
async fn a_summary_made_before_a_release_does_not_strand_the_seat() {
    summarise_too_late(None).await.win("bo", json!({})).await;
}

#[tokio::test(start_paused = true)]
async fn without_its_condition_that_summary_strands_the_seat_and_the_audit_says_so() {
    let shop = summarise_too_late(Some(Bug::SummaryConditionDropped)).await;
    assert_eq!(shop.buy("bo", json!({})).await.outcome(), "sold_out");
    assert_eq!(each(&shop.audit().await["damage"], "rule"), json!(["directory"]));
}

#[tokio::test(start_paused = true)]
async fn a_summary_made_from_half_of_a_release_does_not_strand_the_seat() {
    let (shop, won) = held(goods(1, NONE), json!({})).await;
    let url = shop.url("s", "bo").await;
    shop.weather.set(Fault::TornRead, 1.0);
    let meanwhile = async {
        while shop.items("directory#", "").is_empty() {
            tokio::time::sleep(std::time::Duration::from_millis(1)).await;
        }
        shop.sell("bo", &url, NONE, None).await
    };
    let (_, refused) = tokio::join!(shop.act("ann", &won, "cancel", json!({})), meanwhile);
    assert_eq!(
        refused.outcome(),
        "sold_out",
        "the page was written and the seat not yet"
    );
    wait(2).await;
    shop.win("bo", json!({})).await;
}

#[tokio::test(start_paused = true)]
async fn two_trains_cannot_both_take_one_document() {
    let shop = Shop::selling(train(1, 4, 2, &json!({"real_name": true}))).await;
    shop.define("t", train(1, 4, 2, &json!({"real_name": true}))).await;
    let body = json!({"passengers": [{"name": "Ann", "document": "X1"}]});
    let (first, second) = race(
        &shop,
        Function::Sell,
        shop.buy_from("s", "ann", &body),
        shop.buy_from("t", "bo", &body),
    )
    .await;
    assert_eq!((first.outcome(), second.outcome()), ("passenger_conflict", "won"));
}
