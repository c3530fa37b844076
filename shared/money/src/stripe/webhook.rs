//! Verifies Stripe's events over their raw bytes, and reads those that concern Berth.

use berth_domain::{Invalid, Timestamp, reservation::Payback};
use data_encoding::HEXLOWER_PERMISSIVE;
use hmac::{Hmac, KeyInit, Mac};
use serde::Deserialize;
use sha2::Sha256;

use super::{
    RESERVATION_KEY,
    objects::{Dispute, RefundObject, Session},
};
use berth_engine::provider::{Notice, Standing};

/// As in Stripe's own libraries. Each retry of an event is signed afresh.
const TOLERANCE_SECONDS: u64 = 300;
const THIN_EVENT: &str = "v2.core.event";
const HEADER: &str = "Stripe-Signature";

pub struct Webhook {
    /// The text as Stripe shows it, `whsec_` and all, is the key.
    secret: String,
}

#[derive(Deserialize)]
struct Event {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    object: String,
    #[serde(default)]
    data: serde_json::Value,
}

fn payback(payback: Option<Payback>, payment_id: Option<String>) -> Option<Notice> {
    Some(Notice::Payback {
        payment_id: payment_id?,
        payback: payback?,
    })
}

impl Webhook {
    pub fn new(secret: &str) -> Self {
        Self {
            secret: secret.trim().to_owned(),
        }
    }

    /// `None` for a genuine event that is none of Berth's business.
    pub fn read(&self, header: &str, body: &[u8], now: Timestamp) -> Result<Option<Notice>, Invalid> {
        self.verify(header, body, now)?;
        let unreadable = |_| Invalid::new("body", "is not the Stripe event that its type says");
        let Event { kind, object, mut data } = serde_json::from_slice(body).map_err(unreadable)?;
        let thin = "is a thin event, which carries no object; set this destination to send snapshot events";
        Invalid::unless(object != THIN_EVENT, "body", thin)?;

        let object = data.get_mut("object").map(serde_json::Value::take).unwrap_or_default();
        match kind.as_str() {
            "checkout.session.completed"
            | "checkout.session.async_payment_succeeded"
            | "checkout.session.async_payment_failed"
            | "checkout.session.expired" => {
                let session: Session = serde_json::from_value(object).map_err(unreadable)?;
                let standing = if kind.ends_with("failed") {
                    Standing::Closed
                } else {
                    session.standing()
                };
                let reservation = session.metadata(RESERVATION_KEY).and_then(|id| id.parse().ok());
                Ok(reservation.map(|reservation| Notice::Checkout {
                    reservation,
                    session: session.id,
                    standing,
                }))
            }
            "refund.created" | "refund.updated" | "refund.failed" => {
                let refund: RefundObject = serde_json::from_value(object).map_err(unreadable)?;
                Ok(match refund.sent_as() {
                    Some(id) => Some(Notice::Refund {
                        id,
                        progress: refund.progress(),
                    }),
                    None => payback(refund.payback(), refund.payment_intent),
                })
            }
            _ if kind.starts_with("charge.dispute.") => {
                let dispute: Dispute = serde_json::from_value(object).map_err(unreadable)?;
                Ok(payback(dispute.payback(), dispute.payment_intent))
            }
            _ => Ok(None),
        }
    }

    /// While a secret is being rolled there are several signatures, and one must match.
    fn verify(&self, header: &str, body: &[u8], now: Timestamp) -> Result<(), Invalid> {
        let values = |name| header.split(',').filter_map(move |pair| pair.trim().strip_prefix(name));
        let (text, signed_at) = values("t=")
            .find_map(|text| Some((text, text.parse::<i64>().ok()?)))
            .ok_or_else(|| Invalid::new(HEADER, "is missing or has no time"))?;
        let mac =
            Hmac::<Sha256>::new_from_slice(self.secret.as_bytes()).map_err(|error| Invalid::new(HEADER, error))?;
        let mac = mac.chain_update(text).chain_update(".").chain_update(body);
        let mut signatures = values("v1=").filter_map(|hex| HEXLOWER_PERMISSIVE.decode(hex.as_bytes()).ok());
        let genuine = signatures.any(|signature| mac.clone().verify_slice(&signature).is_ok());
        Invalid::unless(
            genuine,
            HEADER,
            "has no signature that matches this body and the webhook secret",
        )?;
        Invalid::unless(
            now.seconds().abs_diff(signed_at) <= TOLERANCE_SECONDS,
            HEADER,
            "is more than five minutes off",
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The signature was made by `WebhookSignature` of Stripe's Python library, 17.2.0.
    const SIGNED: &str = "t=1900000000,v1=ce41f7f12b36cd28cdf5dfe5d6fcb942ee9a9ef00c1735cc7c6df8f42201bedb";
    const BODY: &str = "{\n  \"type\": \"ping\", \"note\": \"小蒋\"\n}";
    const NOW: Timestamp = Timestamp::from_millis(1_900_000_000_000);

    fn read(header: &str, body: &str, now: Timestamp) -> Result<Option<Notice>, Invalid> {
        Webhook::new("whsec_for_tests").read(header, body.as_bytes(), now)
    }

    #[test]
    fn a_signature_made_by_stripes_library_passes_among_others() {
        assert_eq!(read(SIGNED, BODY, NOW), Ok(None));
        assert_eq!(
            read(&SIGNED.replace(",", ",v1=00,v0=ff,"), BODY, NOW.plus_seconds(300)),
            Ok(None)
        );
    }

    #[test]
    fn any_change_or_delay_fails() {
        for (header, body, now) in [
            (SIGNED, &*BODY.replace("\n", ""), NOW),
            (&SIGNED.replace("t=1900000000", "t=1900000001"), BODY, NOW),
            (&SIGNED.replace("v1", "v0"), BODY, NOW),
            (&SIGNED[..40], BODY, NOW),
            ("", BODY, NOW),
            (SIGNED, BODY, NOW.plus_seconds(301)),
            (SIGNED, BODY, NOW.plus_seconds(-301)),
        ] {
            assert_eq!(read(header, body, now).unwrap_err().field, HEADER);
        }
    }
}
