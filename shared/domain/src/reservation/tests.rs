//! A reservation's life, as short stories.

use serde_json::json;

use super::*;
use crate::{
    Refusal,
    fixtures::{DEPARTURE, NOW, goods, hold, payment, rng, train},
};

const LATER: Timestamp = NOW.plus_millis(1_800_000);

fn items(indexes: &[usize]) -> RefundRequest {
    serde_json::from_value(json!({"items": indexes})).unwrap()
}

/// Three seats at 999 each, with a fee of 10%.
fn paid() -> Reservation {
    let mut reservation = hold(
        &train(json!({"refund_fee_percent": 10})),
        json!({"quantity": 3, "to": 1}),
    );
    reservation.accept(&payment("p", 2997), NOW, &mut rng());
    reservation
}

#[test]
fn tickets_show_once_paid_and_ordered_and_then_nothing_is_due() {
    let mut reservation = paid();
    assert_eq!(reservation.ticket(&reservation.first().items[0]), None);
    reservation.order_written(NOW);
    let [first, second] = [0, 1].map(|index| reservation.ticket(&reservation.first().items[index]).unwrap());
    assert_ne!(first, second);
    assert_eq!(reservation.due_at(), None);
}

#[test]
fn what_costs_nothing_starts_confirmed() {
    let free = goods(json!({"classes": [{"id": "a", "stock": 1, "price": 0}]}));
    assert_eq!(hold(&free, json!({})).state, State::Confirmed);
}

#[test]
fn a_hold_expires_on_time_once_and_stays_due_until_its_order_exists() {
    let mut reservation = hold(&goods(json!({})), json!({}));
    reservation.expire(LATER.plus_millis(-1));
    assert_eq!(reservation.state, State::Held);
    reservation.expire(LATER);
    let expired = reservation.clone();
    reservation.expire(LATER);
    assert_eq!(reservation.cancel(LATER), Ok(()));
    assert_eq!(reservation, expired);
    assert_eq!(
        (expired.state, expired.live_items().count(), expired.due_at().is_some()),
        (State::Expired, 0, true)
    );
}

#[test]
fn every_payment_has_one_verdict() {
    let held = hold(&train(json!({})), json!({"to": 1}));
    let mut expired = held.clone();
    let mut cancelled = held.clone();
    expired.expire(LATER);
    cancelled.cancel(NOW).unwrap();
    let dollars = Payment {
        currency: "USD".to_owned(),
        ..payment("x", 999)
    };
    for (reservation, payment, now, verdict) in [
        (&held, payment("x", 999), LATER, Verdict::Confirm),
        (
            &held,
            payment("x", 1000),
            NOW,
            Verdict::Refund(RefundReason::WrongAmount),
        ),
        (&held, dollars, NOW, Verdict::Refund(RefundReason::WrongCurrency)),
        (&expired, payment("x", 999), LATER, Verdict::Late),
        (
            &expired,
            payment("x", 999),
            DEPARTURE,
            Verdict::Refund(RefundReason::LatePayment),
        ),
        (
            &cancelled,
            payment("x", 999),
            NOW,
            Verdict::Refund(RefundReason::Cancelled),
        ),
        (
            &paid(),
            payment("x", 2997),
            NOW,
            Verdict::Refund(RefundReason::DuplicatePayment),
        ),
        (
            &paid(),
            Payment {
                provider: "Cash".to_owned(),
                ..payment("p", 1)
            },
            NOW,
            Verdict::Seen,
        ),
    ] {
        assert_eq!(reservation.judge(&payment, now), Ok(verdict));
    }
}

#[test]
fn the_fee_is_rounded_down_for_each_item_and_operators_keep_none() {
    let mut reservation = paid();
    for _ in 0..2 {
        reservation.refund(&items(&[0, 1, 1]), Requester::Buyer, NOW).unwrap();
    }
    assert_eq!(reservation.state, State::Confirmed);
    let too_late = reservation.refund(&RefundRequest::default(), Requester::Buyer, DEPARTURE);
    assert_eq!(too_late, Err(Refusal::NotRefundable("the train has left")));
    reservation
        .refund(&RefundRequest::default(), Requester::Operator, DEPARTURE)
        .unwrap();
    assert_eq!(
        reservation
            .refunds
            .iter()
            .map(|refund| refund.amount)
            .collect::<Vec<_>>(),
        [1800, 999]
    );
    assert_eq!(reservation.state, State::Refunded);
    reservation.settle(0, NOW).unwrap();
    assert_eq!(
        reservation.money()["EUR"],
        Totals {
            taken: 2997,
            kept: 198,
            refunded: 1800,
            due: 999
        }
    );
}

#[test]
fn a_refund_is_in_the_providers_hands_or_the_operators_never_both() {
    let mut reservation = paid();
    reservation.order_written(NOW);
    reservation.reject(
        &Payment {
            automatic: true,
            ..payment("again", 5)
        },
        RefundReason::DuplicatePayment,
        NOW,
    );
    assert!(matches!(reservation.settle(0, NOW), Err(Refusal::WrongState(_))));
    reservation.refund_failed(0, "card closed", NOW);
    reservation.refund_done(0, NOW);
    assert_eq!(
        (reservation.refunds[0].state, reservation.due_at()),
        (RefundState::Failed, None)
    );
    reservation.settle(0, NOW).unwrap();
    reservation.refund_failed(0, "the same event again", NOW);
    assert_eq!(reservation.refunds[0].state, RefundState::Done);
}

#[test]
fn an_unanswered_checkout_stays_due_ever_less_often() {
    let mut reservation = hold(&goods(json!({})), json!({}));
    reservation.order_written(NOW);
    let checkout = Checkout {
        number: 1,
        session: "cs".to_owned(),
        url: Some("https://pay".to_owned()),
    };
    reservation.checkout_opened(&checkout, NOW).unwrap();
    reservation.expire(LATER);
    let waits = (0..300).map(|_| {
        let now = reservation.due_at().unwrap();
        reservation.chase_later(now);
        reservation.due_at().unwrap().millis_since(now) / 1000
    });
    let waits: Vec<_> = waits.collect();
    assert_eq!((&waits[..3], waits[299]), (&[2, 4, 8][..], 3600));
    reservation.chase_later(LATER.plus_seconds(61 * 86_400));
    assert_eq!(reservation.due_at(), None);
}

#[test]
fn a_hold_in_line_to_pay_grows_while_its_buyer_keeps_asking_and_by_90_minutes_at_most() {
    let mut reservation = hold(&goods(json!({})), json!({}));
    let mut now = NOW;
    reservation.wait_in_line(now).unwrap();
    reservation.wait_in_line(now).unwrap();
    assert_eq!(reservation.expires_at, LATER.plus_seconds(600));
    while reservation.wait_in_line(now).is_ok() {
        now = now.plus_seconds(30);
    }
    assert_eq!(reservation.expires_at, LATER.plus_seconds(90 * 60));
}
