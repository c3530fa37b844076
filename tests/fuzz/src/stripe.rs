//! Stripe's webhook: its signature header, and the events behind a good signature.

use berth_domain::Invalid;
use berth_engine::provider::{Notice, RefundProgress, Standing};
use berth_money::stripe::Webhook;
use data_encoding::HEXLOWER;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;

use crate::{NOW, two_parts};

const SECRET: &str = "whsec_for_fuzzing";
const PING: &str = r#"{"type": "ping"}"#;

fn sign(seconds: i64, body: &[u8]) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(SECRET.as_bytes()).expect("a key may have any length");
    HEXLOWER.encode(
        &mac.chain_update(format!("{seconds}."))
            .chain_update(body)
            .finalize()
            .into_bytes(),
    )
}

/// `None` if the signature was refused.
fn read(header: &str, body: &[u8]) -> Option<Result<Option<Notice>, Invalid>> {
    Some(Webhook::new(SECRET).read(header, body, NOW))
        .filter(|outcome| !matches!(outcome, Err(invalid) if invalid.field == "Stripe-Signature"))
}

pub(crate) fn signature_seeds() -> Vec<String> {
    let time = NOW.seconds();
    let tag = sign(NOW.seconds(), PING.as_bytes());
    let stale = sign(time - 301, PING.as_bytes());
    [
        format!("t={time},v1={tag}"),
        format!("v1={stale}, v0=00, v1={tag}, t={time}, t={}", time - 301),
    ]
    .map(|header| format!("{header}\n{PING}"))
    .into()
}

/// An input is a header and, from the next line on, a body. Only one fresh signature was ever made.
pub(crate) fn signature(input: &[u8]) -> bool {
    let (header, body) = two_parts(input);
    let header = String::from_utf8_lossy(header);
    let verified = read(&header, body).is_some();
    let has = |wanted: String| header.split(',').any(|pair| pair.trim().eq_ignore_ascii_case(&wanted));
    let genuine = has(format!("t={}", NOW.seconds())) && has(format!("v1={}", sign(NOW.seconds(), PING.as_bytes())));
    assert!(
        !verified || (genuine && body == PING.as_bytes()),
        "a forged or stale signature verifies"
    );
    verified
}

pub(crate) fn event_seeds() -> Vec<String> {
    let id = "0123456789abcdefghijklmnopqrstuv";
    let session = |status, payment_status, intent: Value, currency| {
        json!({
            "id": "cs_1", "status": status, "payment_status": payment_status, "payment_intent": intent,
            "amount_total": 1900, "currency": currency, "metadata": {"berth_reservation": id},
        })
    };
    let refund =
        |status| json!({"status": status, "failure_reason": "lost", "metadata": {"berth_refund": format!("{id}-r1")}});
    let expanded = json!({"id": "pi_2", "status": "canceled"});
    [
        (
            "checkout.session.completed",
            session("complete", "paid", json!("pi_1"), "eur"),
        ),
        (
            "checkout.session.completed",
            session("complete", "unpaid", json!("pi_1"), "isk"),
        ),
        (
            "checkout.session.async_payment_succeeded",
            session("complete", "paid", expanded.clone(), "mga"),
        ),
        (
            "checkout.session.async_payment_failed",
            session("complete", "unpaid", expanded, "eur"),
        ),
        (
            "checkout.session.expired",
            session("expired", "unpaid", Value::Null, "eur"),
        ),
        ("refund.updated", refund("succeeded")),
        ("refund.failed", refund("failed")),
        (
            "charge.dispute.closed",
            json!({"payment_intent": "pi_1", "amount": 1900, "currency": "eur", "status": "won"}),
        ),
    ]
    .map(|(kind, object)| json!({"type": kind, "data": {"object": object}}).to_string())
    .into()
}

/// An input is a body, which is signed as Stripe would. A notice must say no more than the event does.
pub(crate) fn event(body: &[u8]) -> bool {
    let header = |seconds| format!("t={seconds},v1={}", sign(seconds, body));
    assert!(
        read(&header(NOW.seconds() - 301), body).is_none(),
        "a stale signature verifies"
    );
    assert!(
        read(&header(NOW.seconds()), &[body, b" "].concat()).is_none(),
        "a changed body verifies"
    );
    let Ok(Some(notice)) = read(&header(NOW.seconds()), body).expect("a genuine signature verifies") else {
        return false;
    };
    // Berth skips the fields that it has no use for, and those need not be JSON that `Value` can hold.
    let Ok(event) = serde_json::from_slice::<Value>(body) else {
        return true;
    };
    let object = &event["data"]["object"];
    let metadata = |key: &str| object["metadata"][key].as_str().unwrap_or_default();
    match notice {
        Notice::Checkout {
            reservation,
            session,
            standing,
        } => {
            assert_eq!(metadata("berth_reservation").parse().ok(), Some(reservation));
            assert_eq!(object["id"], session);
            if let Standing::Paid(payment) = standing {
                assert_eq!(object["payment_status"], "paid");
                let rescaled = ["ISK", "UGX", "MGA"].contains(&payment.currency.as_str());
                assert!(rescaled || object["amount_total"] == payment.amount);
            }
        }
        Notice::Payback { payment_id, .. } => {
            assert_eq!(object["payment_intent"], payment_id);
        }
        Notice::Refund { id, progress } => {
            assert_eq!(metadata("berth_refund").parse().ok(), Some(id));
            assert_eq!(progress == RefundProgress::Done, object["status"] == "succeeded");
        }
    }
    true
}
