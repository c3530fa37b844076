//! Refunds made in Stripe's dashboard, and disputes: the books follow Stripe's, and nothing goes back twice.

use std::time::Duration;

use berth_sim::stripe::Endpoint;

use crate::{
    shop::*,
    stripe::{PAYMENT, checking_out, paid},
};

async fn tell(shop: &Shop, event: Option<Value>) {
    ok(shop.webhook(&event.unwrap()).await);
}

async fn refund(shop: &Shop, won: &Value) {
    ok(shop.act(OPERATOR, won, "refund", json!({})).await);
}

/// Each refund's amount, reason and state.
async fn refunds(shop: &Shop, won: &Value) -> Value {
    let reservation = shop.read(won).await;
    let refunds = reservation["refunds"].as_array().unwrap().iter();
    refunds
        .map(|refund| json!([refund["amount"], refund["reason"], refund["state"]]))
        .collect()
}

/// The audit is clean, nothing is owed, and both sides have this much as paid back.
async fn assert_paid_back(shop: &Shop, amount: u64) {
    shop.assert_sound().await;
    assert_eq!(shop.stripe.account().paid_back(PAYMENT), amount);
    assert_eq!(
        shop.audit().await["money"]["EUR"],
        json!({"taken": 999, "kept": 999 - amount, "refunded": amount, "due": 0})
    );
    assert_eq!(shop.list(OPERATOR, "/v1/admin/refunds").await, json!([]));
}

#[tokio::test(start_paused = true)]
async fn a_dashboard_refund_is_entered_once_and_leaves_the_ticket() {
    let (shop, won) = paid().await;
    let event = shop.stripe.refund_in_dashboard(PAYMENT, 300);
    tell(&shop, event.clone()).await;
    tell(&shop, event).await;
    assert_eq!(
        refunds(&shop, &won).await,
        json!([[300, "refunded_at_provider", "done"]])
    );
    assert_eq!(shop.read(&won).await["state"], "confirmed");
    assert_paid_back(&shop, 300).await;
}

#[tokio::test(start_paused = true)]
async fn a_dashboard_refund_of_a_payment_that_was_only_half_written_is_entered() {
    let (shop, won, url) = checking_out(train(1, 1, 1, NONE)).await;
    let unpaid = shop.items("buyer#", "reservation#").remove(0);
    shop.weather.set(Fault::MessageDropped, 1.0);
    tell(&shop, shop.stripe.complete(&url, false)).await;
    shop.weather.calm();
    // As if the function had died between the payment's entry and the reservation.
    shop.put(&unpaid);

    tell(&shop, shop.stripe.refund_in_dashboard(PAYMENT, 300)).await;
    assert_eq!(shop.read(&won).await["state"], "confirmed");
    assert_paid_back(&shop, 300).await;
}

#[tokio::test(start_paused = true)]
async fn a_later_refund_sends_only_what_is_left_whether_or_not_the_event_came() {
    for event_came in [true, false] {
        let (shop, won) = paid().await;
        let event = shop.stripe.refund_in_dashboard(PAYMENT, 300);
        if event_came {
            tell(&shop, event).await;
        }
        refund(&shop, &won).await;
        assert_eq!(each(&shop.stripe.account().refunds.into(), "amount"), json!([300, 699]));
        assert_paid_back(&shop, 999).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_dashboard_refund_of_what_is_owed_pays_that_debt() {
    let (shop, won) = paid().await;
    shop.weather.set(Fault::RefundRefused, 1.0);
    refund(&shop, &won).await;
    tell(&shop, shop.stripe.refund_in_dashboard(PAYMENT, 999)).await;
    assert_eq!(
        refunds(&shop, &won).await,
        json!([[999, "requested_by_operator", "done"]])
    );
    assert_paid_back(&shop, 999).await;
}

#[tokio::test(start_paused = true)]
async fn a_dashboard_refund_that_fails_is_reversed_in_either_order_of_its_events() {
    for order in [[0, 1], [1, 0]] {
        let (shop, won) = paid().await;
        let created = shop.stripe.refund_in_dashboard(PAYMENT, 300).unwrap();
        let events = [Some(created.clone()), shop.stripe.fail_refund(&created)];
        for place in order {
            tell(&shop, events[place].clone()).await;
        }
        assert_eq!(
            refunds(&shop, &won).await,
            json!([[300, "refunded_at_provider", "reversed"]])
        );
        assert_paid_back(&shop, 0).await;
    }
}

#[tokio::test(start_paused = true)]
async fn an_inquiry_moves_no_money_and_a_dispute_does() {
    let (shop, won) = paid().await;
    tell(&shop, shop.stripe.dispute(PAYMENT, "warning_needs_response")).await;
    assert_paid_back(&shop, 0).await;

    for status in ["needs_response", "under_review", "lost"] {
        tell(&shop, shop.stripe.dispute(PAYMENT, status)).await;
        assert_eq!(refunds(&shop, &won).await, json!([[999, "disputed", "done"]]));
    }
    refund(&shop, &won).await;
    assert_paid_back(&shop, 999).await;
}

#[tokio::test(start_paused = true)]
async fn what_a_dispute_covered_is_owed_again_when_it_is_won() {
    for event_came in [true, false] {
        let (shop, won) = paid().await;
        let opened = shop.stripe.dispute(PAYMENT, "needs_response");
        if event_came {
            tell(&shop, opened.clone()).await;
        }
        refund(&shop, &won).await;
        assert_paid_back(&shop, 999).await;

        tell(&shop, shop.stripe.dispute(PAYMENT, "won")).await;
        tell(&shop, opened).await;
        assert_eq!(
            each(&shop.read(&won).await["refunds"], "state"),
            json!(["reversed", "due"])
        );
        shop.sweep_after(60).await;
        assert_eq!(each(&shop.stripe.account().refunds.into(), "amount"), json!([999]));
        assert_paid_back(&shop, 999).await;
    }
}

#[tokio::test(start_paused = true)]
async fn news_of_a_payback_may_overtake_that_of_its_payment() {
    for is_dispute in [false, true] {
        let (shop, _, url) = checking_out(train(1, 1, 1, NONE)).await;
        let completed = shop.stripe.complete(&url, false);
        let payback = if is_dispute {
            shop.stripe.dispute(PAYMENT, "needs_response")
        } else {
            shop.stripe.refund_in_dashboard(PAYMENT, 999)
        };
        tell(&shop, payback).await;
        tell(&shop, completed).await;
        shop.sweep_after(60).await;
        assert_paid_back(&shop, 999).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_payback_of_someone_elses_payment_changes_nothing() {
    let (shop, won) = paid().await;
    let mut foreign = shop.stripe.refund_in_dashboard(PAYMENT, 300).unwrap();
    foreign["data"]["object"]["payment_intent"] = "pi_of_another_shop".into();
    tell(&shop, Some(foreign)).await;
    assert_eq!(refunds(&shop, &won).await, json!([]));
}

#[tokio::test(start_paused = true)]
async fn a_refund_that_a_dashboard_refund_forestalled_is_owed_again_if_that_fails() {
    let (shop, won) = paid().await;
    let between_the_listing_and_the_refund = async {
        while !shop.stripe.take_traffic().contains_key(&Endpoint::ListRefunds) {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        shop.stripe.refund_in_dashboard(PAYMENT, 999).unwrap()
    };
    let (created, ()) = tokio::join!(between_the_listing_and_the_refund, refund(&shop, &won));
    assert_paid_back(&shop, 999).await;

    tell(&shop, shop.stripe.fail_refund(&created)).await;
    shop.sweep_after(60).await;
    assert_eq!(
        each(&shop.stripe.account().refunds.into(), "status"),
        json!(["failed", "succeeded"])
    );
    assert_paid_back(&shop, 999).await;
}
