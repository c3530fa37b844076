//! The steps that a reservation has taken.

use serde::{Deserialize, Serialize};

use super::Reservation;
use crate::Timestamp;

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
    RefundDone,
    RefundFailed,
    RefundSettled,
    PaidBack,
    PaybackReversed,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub at: Timestamp,
    pub step: Step,
    pub detail: Option<String>,
}

impl Reservation {
    pub(super) fn record(&mut self, at: Timestamp, step: Step, detail: Option<String>) {
        self.history.push(Entry { at, step, detail });
    }
}
