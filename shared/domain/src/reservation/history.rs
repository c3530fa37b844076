//! The steps that a reservation has taken.

use data_encoding::BASE64URL_NOPAD;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::Reservation;
use crate::{BuyerId, Refusal, Timestamp};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Every reservation starts so, which needs no entry.
    Won,
    OrderWritten,
    HoldExtended,
    CheckoutOpened,
    CheckoutAbandoned,
    Confirmed,
    ConfirmedLate,
    PaymentRejected,
    Expired,
    Cancelled,
    Refunded,
    Exchanged,
    RefundDone,
    RefundFailed,
    RefundSettled,
    PaidBack,
    PaybackReversed,
    Retimed,
    Reseated,
    Edited,
    PassengerChanged,
    AmountRefunded,
    CheckedIn,
    /// An offline gate scanned a ticket that it should not have admitted.
    ScanRefused,
    Erased,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub at: Timestamp,
    pub step: Step,
    pub detail: Option<String>,
    /// Tells a repeat of the request that caused it.
    pub request: Option<RequestMark>,
    /// The member of staff who took it.
    pub by: Option<BuyerId>,
}

/// When a step is taken, and by which member of staff if by one.
#[derive(Debug, Clone)]
pub struct Stamp {
    pub at: Timestamp,
    pub by: Option<BuyerId>,
}

/// Hashes of a request's caller and idempotency key, and of its body.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RequestMark {
    pub key: String,
    pub body: String,
}

impl RequestMark {
    pub fn new(caller: &BuyerId, key: &str, body: &impl Serialize) -> Self {
        let hash = |value: Value| BASE64URL_NOPAD.encode(&Sha256::digest(value.to_string())[..12]);
        Self {
            key: hash(json!([caller, key])),
            body: hash(json!(body)),
        }
    }
}

impl Reservation {
    /// Whether a step was taken for this very request.
    pub fn has_answered(&self, request: &RequestMark) -> Result<bool, Refusal> {
        match self
            .history
            .iter()
            .filter_map(|entry| entry.request.as_ref())
            .find(|seen| seen.key == request.key)
        {
            Some(seen) if seen != request => Err(Refusal::KeyReused),
            seen => Ok(seen.is_some()),
        }
    }

    pub(super) fn step_taken_for(&self, request: &RequestMark) -> Option<Step> {
        let mut entries = self.history.iter();
        entries
            .find(|entry| entry.request.as_ref() == Some(request))
            .map(|entry| entry.step)
    }

    pub(super) fn record(&mut self, at: Timestamp, step: Step, detail: Option<String>) {
        self.record_for(None, at, step, detail);
    }

    /// Keeps the `request`, to tell a repeat.
    pub(super) fn record_for(
        &mut self,
        request: Option<&RequestMark>,
        at: Timestamp,
        step: Step,
        detail: Option<String>,
    ) {
        self.history.push(Entry {
            at,
            step,
            detail,
            request: request.cloned(),
            by: None,
        });
    }

    /// Names who took the steps after the first `seen`. Whoever comes by keeps a reservation in step with its sale, so
    /// that is nobody's doing.
    pub(super) fn sign_history(&mut self, seen: usize, stamp: &Stamp) {
        for entry in self.history.iter_mut().skip(seen) {
            if !matches!(entry.step, Step::Retimed | Step::OrderWritten) {
                entry.by.clone_from(&stamp.by);
            }
        }
    }
}
