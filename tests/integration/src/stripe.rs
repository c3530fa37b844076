//! Stripe Checkout against a mock: in virtual time, and once over real sockets.

use std::{convert::Infallible, sync::Arc};

use berth_local::{Options, Payments, System};
use berth_money::stripe::Https;
use berth_sim::{
    World,
    stripe::{MockStripe, client, sign},
};
use http_body_util::BodyExt;
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;

use crate::{gateway::Client, shop::*};

/// A hold with a checkout, and that checkout's URL.
pub(crate) async fn checking_out(definition: Value) -> (Shop, Value, String) {
    let shop = Shop::selling(definition).await;
    let won = shop.win("ann", json!({})).await;
    let url = text(&ok(shop.act("ann", &won, "checkout", json!({})).await)["checkout_url"]).to_owned();
    (shop, won, url)
}

/// The payment intent of a shop's first checkout.
pub(crate) const PAYMENT: &str = "pi_0";

/// How often a metric was recorded.
pub(crate) fn recorded(shop: &Shop, metric: &str) -> u64 {
    shop.weather
        .tally()
        .get(&format!("metric: {metric}"))
        .copied()
        .unwrap_or(0)
}

/// A ticket for 9.99 EUR, paid by card.
pub(crate) async fn paid() -> (Shop, Value) {
    let (shop, won, url) = checking_out(train(1, 1, 1, NONE)).await;
    ok(shop.webhook(&shop.stripe.complete(&url, false).unwrap()).await);
    (shop, won)
}

pub(crate) async fn refund_states(shop: &Shop, won: &Value) -> Value {
    each(&shop.read(won).await["refunds"], "state")
}

#[tokio::test(start_paused = true)]
async fn only_one_checkout_is_ever_handed_out() {
    let shop = Shop::selling(goods(1, NONE)).await;
    let won = shop.win("ann", json!({})).await;
    let checkout = async || {
        shop.ask(
            "ann",
            &format!("POST /v1/reservations/{}/checkout", text(&won["id"])),
            NONE,
        )
        .await
    };
    shop.weather.set(Fault::ProviderReplyLost, 1.0);
    assert_eq!(checkout().await.outcome(), "busy");
    shop.weather.calm();
    let (one, other) = tokio::join!(checkout(), checkout());
    assert_eq!([ok(one), ok(other)], [ok(checkout().await), ok(checkout().await)]);
}

#[tokio::test(start_paused = true)]
async fn a_payment_whose_event_is_lost_is_found_before_the_hold_is_released() {
    let (shop, won, url) = checking_out(goods(1, NONE)).await;
    shop.stripe.complete(&url, false);
    shop.sweep_after(1800).await;
    let found = shop.read(&won).await;
    assert_eq!(
        each(&found["history"], "event"),
        json!(["won", "order_written", "checkout_opened", "confirmed"])
    );
    assert!(found["items"][0]["ticket"].is_string());
}

#[tokio::test(start_paused = true)]
async fn a_hold_that_is_known_to_be_paid_is_kept_while_that_cannot_be_written() {
    let (shop, won, url) = checking_out(goods(1, NONE)).await;
    // The first tick of a day starts jobs, which also put items.
    shop.sweep_after(1).await;
    shop.stripe.complete(&url, false);
    wait(1800).await;
    assert!(shop.tick().await);
    // By then the sweeper has booked its turn, and is asking.
    tokio::time::sleep(std::time::Duration::from_millis(40)).await;
    let put = || shop.cloud.gate(berth_runtime::Function::Sweeper, "PutItem");
    let _first = put().reached().await;
    let _retry = put();
    wait(10).await;
    assert_eq!(shop.read(&won).await["state"], "held");
    shop.sweep_after(60).await;
    assert_eq!(shop.read(&won).await["state"], "confirmed");
}

#[tokio::test(start_paused = true)]
async fn a_session_is_ended_with_its_hold_however_that_ends() {
    for ending in ["expiry", "cancel", "cash"] {
        let (shop, won, url) = checking_out(goods(1, NONE)).await;
        match ending {
            "cancel" => drop(ok(shop.act("ann", &won, "cancel", json!({})).await)),
            "cash" => drop(shop.pay(&won, "p").await),
            _ => wait(1800).await,
        }
        shop.sweep_after(60).await;
        assert_eq!(shop.stripe.complete(&url, false), None, "{ending}");
        assert!(
            shop.cloud.scan().iter().all(|item| item["due_shard"].is_null()),
            "{ending}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn if_stripe_is_down_the_hold_is_released_and_the_question_stays_due() {
    let (shop, won, url) = checking_out(goods(1, NONE)).await;
    shop.stripe.complete(&url, false);
    shop.weather.set(Fault::ProviderDown, 1.0);
    shop.sweep_after(1800).await;
    shop.pay(&shop.win("bo", json!({})).await, "p").await;
    shop.sweep_after(60).await;
    shop.weather.calm();
    shop.sweep_after(60).await;
    assert_eq!(
        (&shop.read(&won).await["state"], refund_states(&shop, &won).await),
        (&json!("expired"), json!(["done"]))
    );
    assert_eq!(each(&shop.stripe.account().refunds.into(), "amount"), json!([1000]));
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_delayed_method_confirms_only_when_the_money_comes() {
    for (arrives, state) in [(true, "confirmed"), (false, "expired")] {
        let (shop, won, url) = checking_out(goods(1, NONE)).await;
        let completed = shop.stripe.complete(&url, true).unwrap();
        ok(shop.webhook(&completed).await);
        shop.sweep_after(1800).await;
        assert_eq!(shop.read(&won).await["state"], "expired");
        shop.stripe.clear(&completed, arrives);
        shop.sweep_after(3 * 86_400).await;
        assert_eq!(shop.read(&won).await["state"], state);
        assert!(shop.cloud.scan().iter().all(|item| item["due_shard"].is_null()));
    }
}

#[tokio::test(start_paused = true)]
async fn events_repeated_out_of_order_or_about_other_things_leave_it_confirmed() {
    let (shop, won, url) = checking_out(goods(1, NONE)).await;
    let completed = shop.stripe.complete(&url, true).unwrap();
    let failed = shop.stripe.clear(&completed, false).unwrap();
    let succeeded = shop.stripe.clear(&completed, true).unwrap();
    let mut foreign = succeeded.clone();
    foreign["data"]["object"]["metadata"] = json!({});
    for event in [
        &succeeded,
        &failed,
        &completed,
        &succeeded,
        &foreign,
        &json!({"type": "customer.created"}),
    ] {
        ok(shop.webhook(event).await);
    }
    let after = shop.read(&won).await;
    assert_eq!(
        (&after["state"], each(&after["payments"], "applied")),
        (&json!("confirmed"), json!([true]))
    );
}

#[tokio::test(start_paused = true)]
async fn an_unsigned_event_pays_nothing() {
    let (shop, won, url) = checking_out(goods(1, NONE)).await;
    let answer = shop
        .ask(
            "",
            "POST /v1/webhooks/stripe",
            &shop.stripe.complete(&url, false).unwrap(),
        )
        .await;
    assert_eq!((answer.status, &shop.read(&won).await["state"]), (400, &json!("held")));
}

#[tokio::test(start_paused = true)]
async fn currencies_without_minor_units_are_charged_what_they_cost() {
    for (currency, at_stripe) in [("JPY", 1000), ("ISK", 100_000)] {
        let (shop, won, url) = checking_out(goods(1, &json!({"currency": currency}))).await;
        let event = shop.stripe.complete(&url, false).unwrap();
        assert_eq!(event["data"]["object"]["amount_total"], at_stripe);
        ok(shop.webhook(&event).await);
        assert_eq!(shop.read(&won).await["state"], "confirmed");
    }
}

#[tokio::test(start_paused = true)]
async fn a_refund_clicked_twice_is_sent_once_and_is_done_without_any_event() {
    let (shop, won) = paid().await;
    let click = || shop.act("ann", &won, "refund", json!({}));
    assert_eq!(
        each(&ok(tokio::join!(click(), click()).0)["refunds"], "state"),
        json!(["done"])
    );
    assert_eq!(
        (
            shop.stripe.account().refunds.len(),
            shop.list(OPERATOR, "/v1/admin/refunds").await
        ),
        (1, json!([]))
    );
}

#[tokio::test(start_paused = true)]
async fn a_refund_is_not_sent_again_after_stripe_has_forgotten_its_key() {
    let (shop, won) = paid().await;
    shop.weather.set(Fault::RefundPending, 1.0);
    ok(shop.act("ann", &won, "refund", json!({})).await);
    shop.stripe.forget_keys();
    shop.sweep_after(86_400).await;
    assert_eq!(refund_states(&shop, &won).await, json!(["due"]));
    shop.stripe.move_refunds("pending", "succeeded");
    shop.sweep_after(60).await;
    assert_eq!(
        (refund_states(&shop, &won).await, shop.stripe.account().refunds.len()),
        (json!(["done"]), 1)
    );
}

#[tokio::test(start_paused = true)]
async fn a_refund_that_the_bank_sends_back_is_owed_again() {
    let (shop, won) = paid().await;
    ok(shop.act("ann", &won, "refund", json!({})).await);
    ok(shop.webhook(&shop.stripe.move_refunds("succeeded", "failed")[0]).await);
    let owed = shop.list(OPERATOR, "/v1/admin/refunds").await;
    assert_eq!(each(&owed, "state"), json!(["failed"]));
    ok(shop
        .ask(
            OPERATOR,
            &format!("POST /v1/admin/refunds/{}/settle", text(&owed[0]["id"])),
            NONE,
        )
        .await);
    assert_eq!(refund_states(&shop, &won).await, json!(["done"]));
}

/// Serves the mock on loopback, and returns its address.
async fn serve(mock: Arc<MockStripe>) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let service = service_fn(move |request: http::Request<Incoming>| {
        let mock = mock.clone();
        async move {
            let (parts, body) = request.into_parts();
            let body = String::from_utf8(body.collect().await.unwrap().to_bytes().into()).unwrap();
            let (status, answer) = mock.answer(&http::Request::from_parts(parts, body));
            Ok::<_, Infallible>(
                http::Response::builder()
                    .status(status)
                    .body(answer.to_string())
                    .unwrap(),
            )
        }
    });
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service.clone()));
        }
    });
    origin
}

#[tokio::test]
async fn paying_and_refunding_work_over_real_sockets() {
    let world = World::new(1).await.unwrap();
    let stripe = client(Arc::new(Https::new(&serve(world.stripe.clone()).await).unwrap()));
    let options = Options {
        payments: Payments::Stripe(Arc::new(stripe)),
        clock: world.clock.clone(),
        ..Options::default()
    };
    let system = System::start(options).await.unwrap();
    let api = Client::new(&system);
    let path = format!(
        "/v1/reservations/{}",
        text(&api.define_and_win(train(1, 1, 1, NONE)).await["id"])
    );

    let checkout = api.json("ann", &format!("POST {path}/checkout"), NONE).await;
    let event = format!(
        "{:#}\r\n",
        world.stripe.complete(text(&checkout["checkout_url"]), false).unwrap()
    );
    let webhook = api
        .request("POST /v1/webhooks/stripe")
        .header("Stripe-Signature", sign(event.as_bytes(), world.clock.now()));
    assert_eq!(webhook.body(event).send().await.unwrap().status(), 200);
    assert_eq!(
        each(
            &api.json("ann", &format!("POST {path}/refund"), NONE).await["refunds"],
            "state"
        ),
        json!(["done"])
    );
}
