//! What a Stripe session is opened with, and what is refused.

use berth_sim::{START, stripe::Endpoint};

use crate::{
    shop::*,
    stripe::{checking_out, recorded},
};

fn session(shop: &Shop) -> Value {
    shop.stripe.account().sessions["cs_0"].clone()
}

fn priced(price: u64, currency: &str) -> Value {
    let classes = json!([{"id": "standard", "stock": 1, "price": price}]);
    goods(1, &json!({"currency": currency, "classes": classes}))
}

#[tokio::test(start_paused = true)]
async fn an_account_with_managed_payments_opens_a_checkout() {
    let (shop, _, url) = checking_out(goods(1, NONE)).await;
    assert_eq!(session(&shop)["url"], url);
    assert_eq!(recorded(&shop, "CheckoutRefused"), 0);
}

#[tokio::test(start_paused = true)]
async fn a_session_ends_with_its_hold_or_as_near_to_that_as_stripe_allows() {
    for (hold_seconds, session_seconds) in [(60, 1860), (1800, 1860), (7200, 7200), (86_400, 86_340)] {
        let (shop, ..) = checking_out(goods(1, &json!({"hold_seconds": hold_seconds}))).await;
        let ends_at = session(&shop)["expires_at"].as_i64().unwrap();
        assert_eq!(ends_at - START.seconds(), session_seconds);
    }
}

#[tokio::test(start_paused = true)]
async fn a_session_that_ends_by_itself_says_so_and_is_never_asked_about() {
    let (shop, won, url) = checking_out(goods(1, NONE)).await;
    shop.stripe.take_traffic();
    wait(1861).await;
    assert_eq!(shop.stripe.complete(&url, false), None);

    let events = shop.stripe.take_endings();
    assert_eq!(
        each(&events.clone().into(), "type"),
        json!(["checkout.session.expired"])
    );
    ok(shop.webhook(&events[0]).await);
    shop.sweep_after(0).await;
    assert_eq!(shop.read(&won).await["state"], "expired");
    assert_eq!(shop.stripe.take_traffic(), [].into());
}

#[tokio::test(start_paused = true)]
async fn the_line_item_names_the_sale_the_class_and_the_journey() {
    let (shop, ..) = checking_out(train(1, 4, 2, &json!({"name": "Night Express"}))).await;
    assert_eq!(
        session(&shop)["line_item"],
        json!({"name": "Night Express", "description": "1 × second, Stop 0 – Stop 2, 2030-03-18 17:46"})
    );
}

#[tokio::test(start_paused = true)]
async fn a_buyer_returns_only_to_an_allowed_origin() {
    let shop = Shop::selling(goods(1, NONE)).await;
    let won = shop.win("ann", json!({})).await;
    let checkout = async |url: &str| shop.act("ann", &won, "checkout", json!({"return_url": url})).await;
    for url in [
        "https://other.example/",
        "http://shop.example/",
        "https://shop.example:8443/",
        "https://shop.example.other.example/",
        "https://shop.example@other.example/",
        "/thanks",
    ] {
        let answer = checkout(url).await;
        assert_eq!((answer.status, answer.outcome()), (400, "invalid"), "{url}");
        assert_eq!(answer.body["field"], "return_url", "{url}");
    }
    assert_eq!(shop.stripe.account().sessions.len(), 0);

    ok(checkout("https://shop.example/thanks/{reservation}").await);
    let page = format!("https://shop.example/thanks/{}", text(&won["id"]));
    assert_eq!(session(&shop)["success_url"], page);
    assert_eq!(session(&shop)["cancel_url"], page);
}

#[tokio::test(start_paused = true)]
async fn an_amount_that_stripe_does_not_take_is_warned_of_and_then_refused_clearly() {
    for (price, currency, warning, refusal) in [
        (49, "EUR", "below Stripe's minimum", "at least 0.50"),
        (100_000_000, "EUR", "above Stripe's maximum", "no more than 999,999.99"),
        (5124, "KWD", "steps of 0.010", "steps of 0.010"),
    ] {
        let shop = Shop::selling(priced(price, currency)).await;
        let defined = ok(shop
            .ask(OPERATOR, "PUT /v1/admin/sales/s", &priced(price, currency))
            .await);
        assert!(defined["warnings"].to_string().contains(warning), "{defined}");

        let won = shop.win("ann", json!({})).await;
        let answer = shop.act("ann", &won, "checkout", json!({})).await;
        assert_eq!(answer.status, 409);
        assert!(answer.body.to_string().contains(refusal), "{}", answer.body);
        assert_eq!(recorded(&shop, "CheckoutRefused"), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn amounts_at_stripes_limits_are_taken_without_a_warning() {
    for (price, currency) in [(50, "EUR"), (99_999_999, "EUR"), (5120, "KWD")] {
        let (shop, ..) = checking_out(priced(price, currency)).await;
        assert_eq!(session(&shop)["amount_total"], price);
        let defined = ok(shop
            .ask(OPERATOR, "PUT /v1/admin/sales/s", &priced(price, currency))
            .await);
        assert_eq!(defined["warnings"].as_array().map_or(0, Vec::len), 0, "{defined}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_refused_checkout_raises_the_alarm_and_keeps_the_hold() {
    let shop = Shop::selling(goods(1, NONE)).await;
    let won = shop.win("ann", json!({})).await;
    shop.stripe.fail_next(Endpoint::CreateSession, 400, "account_invalid");
    assert_eq!(shop.act("ann", &won, "checkout", json!({})).await.status, 409);
    assert_eq!(recorded(&shop, "CheckoutRefused"), 1);
    assert_eq!(shop.act("ann", &won, "checkout", json!({})).await.status, 200);
}

#[tokio::test(start_paused = true)]
async fn a_thin_event_is_answered_with_what_to_change() {
    let shop = Shop::selling(goods(1, NONE)).await;
    let thin = json!({
        "object": "v2.core.event",
        "type": "v1.checkout.session.completed",
        "related_object": {"id": "cs_0", "type": "checkout.session"},
    });
    let answer = shop.webhook(&thin).await;
    assert_eq!(answer.status, 400);
    assert!(answer.body.to_string().contains("snapshot events"), "{}", answer.body);
}
