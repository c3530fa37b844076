//! Stripe's rate limit: buyers wait in line, and the sweepers keep to their share.

use berth_runtime::Function;
use berth_sim::{
    sales::DEPARTS_AFTER_SECONDS,
    stripe::{Endpoint, TRY_AGAIN},
};
use futures_util::future::join_all;

use crate::{shop::*, stripe::recorded};

/// 40 % of 25 a second, and what the mock's uneven latency can crowd into one second.
const MAX_BACKGROUND_PEAK: usize = 15;

/// One request, not repeated.
async fn checkout(shop: &Shop, who: &str, won: &Value) -> Answer {
    let line = format!("POST /v1/reservations/{}/checkout", text(&won["id"]));
    shop.ask(who, &line, NONE).await
}

async fn throttled_checkout(shop: &Shop, won: &Value) -> Answer {
    shop.stripe.fail_next(Endpoint::CreateSession, 429, "rate_limit");
    checkout(shop, "ann", won).await
}

fn seconds(time: &Value) -> i64 {
    serde_json::from_value::<berth_domain::Timestamp>(time.clone())
        .unwrap()
        .seconds()
}

/// A sale that Ann holds all of, a unit to a hold.
async fn sold_out(stock: usize) -> (Shop, Vec<Value>) {
    let shop = Shop::selling(goods(stock, &json!({"limit_per_buyer": 0}))).await;
    let mut holds = Vec::new();
    for _ in 0..stock {
        holds.push(shop.win("ann", json!({})).await);
    }
    wait(1).await;
    (shop, holds)
}

/// Opens a checkout for each hold, and returns their URLs.
async fn open_all(shop: &Shop, holds: &[Value]) -> Vec<String> {
    let mut urls = Vec::new();
    for hold in holds {
        urls.push(text(&ok(checkout(shop, "ann", hold).await)["checkout_url"]).to_owned());
    }
    shop.stripe.take_traffic();
    urls
}

fn assert_within_share(shop: &Shop, endpoints: [Endpoint; 2]) -> usize {
    let traffic = shop.stripe.take_traffic();
    for endpoint in endpoints {
        assert!(traffic[&endpoint].peak <= MAX_BACKGROUND_PEAK, "{traffic:?}");
    }
    traffic[&endpoints[0]].calls
}

#[tokio::test(start_paused = true)]
async fn buyers_beyond_the_limit_are_put_in_line_and_all_get_their_turn() {
    let (shop, holds) = sold_out(40).await;
    let answers = join_all(holds.iter().map(|hold| checkout(&shop, "ann", hold))).await;
    assert_eq!(outcomes(&answers), json!({"ok": 25, "busy": 15}));
    assert_eq!(recorded(&shop, "CheckoutThrottled"), 15);

    for (hold, answer) in holds.iter().zip(&answers).filter(|(_, answer)| answer.status == 503) {
        assert_eq!(answer.body["in_line"], true);
        assert_eq!(seconds(&answer.body["expires_at"]), seconds(&hold["expires_at"]) + 600);
        assert!((5..=30).contains(&answer.headers["retry-after"].parse::<u32>().unwrap()));
    }
    wait(5).await;
    let again = join_all(holds.iter().map(|hold| checkout(&shop, "ann", hold))).await;
    assert_eq!(outcomes(&again), json!({"ok": 40}));
}

#[tokio::test(start_paused = true)]
async fn a_hold_in_line_grows_only_when_it_runs_low_and_by_ninety_minutes_at_most() {
    let shop = Shop::selling(goods(1, NONE)).await;
    let won = shop.win("ann", json!({})).await;
    let extra = |answer: &Answer| seconds(&answer.body["expires_at"]) - seconds(&won["expires_at"]);
    assert_eq!(extra(&throttled_checkout(&shop, &won).await), 600);
    shop.sweep_after(2000).await;
    assert_eq!(
        extra(&throttled_checkout(&shop, &won).await),
        600,
        "over five minutes are left"
    );

    wait(200).await;
    for extensions in [2, 3, 4, 5, 6, 7, 8, 9, 9] {
        assert_eq!(extra(&throttled_checkout(&shop, &won).await), extensions * 600);
        wait(600).await;
    }
    shop.sweep_after(0).await;
    assert_eq!(shop.read(&won).await["state"], "expired");
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_hold_in_line_does_not_outlast_its_train() {
    let shop = Shop::selling(train(1, 4, 1, &json!({"hold_seconds": 60}))).await;
    wait(DEPARTS_AFTER_SECONDS as u64 - 300).await;
    let won = shop.win("ann", json!({})).await;
    let ends_at = seconds(&throttled_checkout(&shop, &won).await.body["expires_at"]);
    assert_eq!(ends_at, berth_sim::START.plus_seconds(DEPARTS_AFTER_SECONDS).seconds());
}

#[tokio::test(start_paused = true)]
async fn an_instance_that_was_throttled_makes_no_call_for_a_second() {
    let (shop, holds) = sold_out(2).await;
    throttled_checkout(&shop, &holds[0]).await;
    assert_eq!(checkout(&shop, "ann", &holds[1]).await.body["in_line"], true);
    assert_eq!(shop.stripe.take_traffic()[&Endpoint::CreateSession].calls, 1);
    wait(1).await;
    assert_eq!(checkout(&shop, "ann", &holds[1]).await.status, 200);
}

#[tokio::test(start_paused = true)]
async fn a_checkout_that_may_be_repeated_is_not_refused() {
    for (status, code) in TRY_AGAIN {
        let (shop, holds) = sold_out(1).await;
        shop.stripe.fail_next(Endpoint::CreateSession, status, code);
        assert_eq!(
            checkout(&shop, "ann", &holds[0]).await.outcome(),
            "busy",
            "{status} {code}"
        );
        assert_eq!(recorded(&shop, "CheckoutRefused"), 0);
    }
}

#[tokio::test(start_paused = true)]
async fn a_wave_is_released_at_once_and_what_was_not_asked_is_settled_by_events() {
    const HOLDS: usize = 330;
    let (shop, holds) = sold_out(HOLDS).await;
    let urls = open_all(&shop, &holds).await;
    for url in &urls[..3] {
        shop.stripe.complete(url, false);
    }

    shop.sweep_after(1750).await;
    wait(30).await;
    let asked = assert_within_share(&shop, [Endpoint::RetrieveSession, Endpoint::ExpireSession]);
    assert!((100..HOLDS).contains(&asked), "{asked}");
    assert!(shop.available("").await.as_u64() >= Some(HOLDS as u64 - 3));

    shop.sweep_after(120).await;
    assert_eq!(shop.stripe.take_traffic(), [].into(), "the other questions wait");
    for event in shop.stripe.take_endings() {
        ok(shop.webhook(&event).await);
    }
    shop.sweep_after(2200).await;
    let asked_later: usize = shop.stripe.take_traffic().values().map(|traffic| traffic.calls).sum();
    assert!(asked_later <= 3, "{asked_later}");
    for paid in &holds[..3] {
        assert_eq!(shop.read(paid).await["state"], "confirmed");
    }
    assert!(shop.cloud.scan().iter().all(|item| item["due_shard"].is_null()));
}

#[tokio::test(start_paused = true)]
async fn refunds_in_the_background_keep_to_their_share_over_all_sweepers() {
    let shop = Shop::selling(goods(1, NONE)).await;
    shop.stripe.take_traffic();
    let mut paid = Vec::new();
    // Each sale's chores go to a sweeper of their own.
    for sale in ["a", "b", "c", "d", "e", "f"] {
        shop.define(sale, goods(6, &json!({"limit_per_buyer": 0}))).await;
        for _ in 0..6 {
            paid.push(ok(shop.buy_from(sale, "ann", &json!({})).await));
        }
    }
    for url in open_all(&shop, &paid).await {
        ok(shop.webhook(&shop.stripe.complete(&url, false).unwrap()).await);
    }
    shop.weather.set(Fault::ProviderDown, 1.0);
    for won in &paid {
        ok(shop.act(OPERATOR, won, "refund", json!({})).await);
    }
    shop.weather.calm();

    shop.sweep_after(60).await;
    wait(30).await;
    assert_within_share(&shop, [Endpoint::ListRefunds, Endpoint::CreateRefund]);
    assert_eq!(shop.stripe.account().refunds.len(), 36);
}

#[tokio::test(start_paused = true)]
async fn a_sweeper_backs_off_from_a_429_and_releases_all_the_same() {
    let (shop, holds) = sold_out(15).await;
    open_all(&shop, &holds).await;
    shop.stripe.fail_next(Endpoint::RetrieveSession, 429, "rate_limit");
    shop.sweep_after(1800).await;
    let calls = shop.stripe.take_traffic()[&Endpoint::RetrieveSession].calls;
    assert!(
        calls <= 5,
        "{calls} calls, of which only those under way at the 429 may follow it"
    );
    assert_eq!(shop.available("").await, 15);
}

#[tokio::test(start_paused = true)]
async fn a_backlog_is_not_queued_again_but_what_has_become_due_since_is() {
    let shop = Shop::undelivered(goods(2, NONE)).await;
    let chores = || -> String {
        let queued = shop.cloud.queued().into_iter();
        queued
            .filter(|(queue, _)| queue == "chores")
            .map(|(_, body)| body)
            .collect()
    };
    let first = shop.win("ann", json!({})).await;
    wait(60).await;
    let second = shop.win("bo", json!({})).await;
    shop.sweep_after(1750).await;
    shop.sweep_after(60).await;
    shop.sweep_after(60).await;
    for won in [first, second] {
        assert_eq!(chores().matches(text(&won["id"])).count(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_chore_that_is_being_worked_on_is_not_queued_again() {
    let (shop, _) = sold_out(1).await;
    wait(1800).await;
    let _reading = shop.cloud.gate(berth_runtime::Function::Sweeper, "BatchGetItem");
    assert!(shop.tick().await);
    shop.sweep_after(1).await;
    assert_eq!(shop.cloud.take_repeated_chores(), 0);
    assert_eq!(shop.available("").await, 1);
}

#[tokio::test(start_paused = true)]
async fn sweepers_that_meet_on_one_directory_page_take_turns_with_whole_batches() {
    const HOLDS: usize = 1600;
    let shop = Shop::selling(goods(HOLDS, NONE)).await;
    for buyer in 0..HOLDS {
        shop.win(&format!("buyer {buyer}"), json!({})).await;
    }
    wait(1801).await;
    shop.cloud.take_usage();
    assert!(shop.tick().await);
    wait(30).await;

    assert_eq!(shop.available("").await, HOLDS);
    let transactions = shop.cloud.take_usage()[&Function::Sweeper].transactions;
    assert!(transactions < 170, "{transactions} transactions for {HOLDS} holds");
}
