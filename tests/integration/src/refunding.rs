//! Only a definite refusal hands a refund to the operator, who would otherwise pay it a second time.

use berth_sim::stripe::{Endpoint, TRY_AGAIN};

use crate::{
    shop::*,
    stripe::{PAYMENT, paid, recorded, refund_states},
};

async fn refund(shop: &Shop, won: &Value) -> Value {
    each(&ok(shop.act("ann", won, "refund", json!({})).await)["refunds"], "state")
}

/// Stripe has made the refund, and forgotten its key, while Berth still has it as due.
async fn sent_unknown_to_berth() -> (Shop, Value) {
    let (shop, won, url) =
        crate::stripe::checking_out(train(1, 2, 1, &json!({"refund_fee_percent": 50, "refundable": true}))).await;
    ok(shop.webhook(&shop.stripe.complete(&url, false).unwrap()).await);
    shop.weather.set(Fault::RefundPending, 1.0);
    assert_eq!(refund(&shop, &won).await, json!(["due"]));
    shop.weather.calm();
    shop.stripe.move_refunds("pending", "succeeded");
    shop.stripe.forget_keys();
    (shop, won)
}

#[tokio::test(start_paused = true)]
async fn a_listing_that_fails_leaves_the_refund_due() {
    for status in [400, 404] {
        let (shop, won) = sent_unknown_to_berth().await;
        shop.stripe.fail_next(Endpoint::ListRefunds, status, "resource_missing");
        shop.sweep_after(60).await;
        assert_eq!(refund_states(&shop, &won).await, json!(["due"]), "{status}");

        shop.sweep_after(60).await;
        assert_eq!(refund_states(&shop, &won).await, json!(["done"]));
        assert_eq!(shop.stripe.account().refunds.len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_refund_on_a_later_page_of_the_listing_is_found() {
    let (shop, won) = sent_unknown_to_berth().await;
    for _ in 0..100 {
        shop.stripe.refund_in_dashboard(PAYMENT, 1).unwrap();
    }
    shop.stripe.take_traffic();
    shop.sweep_after(60).await;

    assert_eq!(refund_states(&shop, &won).await[0], "done");
    let traffic = shop.stripe.take_traffic();
    assert_eq!(traffic[&Endpoint::ListRefunds].calls, 2);
    assert_eq!(traffic.get(&Endpoint::CreateRefund), None);
}

#[tokio::test(start_paused = true)]
async fn a_refund_that_may_be_repeated_stays_due() {
    for (status, code) in TRY_AGAIN {
        let (shop, won) = paid().await;
        shop.stripe.fail_next(Endpoint::CreateRefund, status, code);
        assert_eq!(refund(&shop, &won).await, json!(["due"]), "{status} {code}");
        shop.sweep_after(60).await;
        assert_eq!(refund_states(&shop, &won).await, json!(["done"]));
        assert_eq!(recorded(&shop, "RefundRefused"), 0);
    }
}

#[tokio::test(start_paused = true)]
async fn a_definite_refusal_goes_to_the_operator_and_raises_the_alarm() {
    let (shop, won) = paid().await;
    shop.weather.set(Fault::RefundRefused, 1.0);
    assert_eq!(refund(&shop, &won).await, json!(["failed"]));
    assert_eq!(
        each(&shop.list(OPERATOR, "/v1/admin/refunds").await, "state"),
        json!(["failed"])
    );
    assert_eq!(recorded(&shop, "RefundRefused"), 1);
}

#[tokio::test(start_paused = true)]
async fn a_buyer_who_has_the_money_already_is_not_paid_again() {
    for code in ["charge_already_refunded", "charge_disputed"] {
        let (shop, won) = paid().await;
        shop.stripe.fail_next(Endpoint::CreateRefund, 400, code);
        assert_eq!(refund(&shop, &won).await, json!(["done"]), "{code}");
        assert_eq!(shop.list(OPERATOR, "/v1/admin/refunds").await, json!([]));
        assert_eq!(recorded(&shop, "RefundRefused"), 0);
        shop.assert_sound().await;
    }
}
