//! The fields of Stripe's objects that Berth reads.

use std::collections::BTreeMap;

use berth_domain::reservation::Payment;
use serde::Deserialize;

use super::{NAME, units};
use berth_engine::provider::{RefundProgress, Standing};

type Metadata = Option<BTreeMap<String, String>>;

#[derive(Deserialize)]
pub(super) struct Session {
    pub(super) id: String,
    pub(super) url: Option<String>,
    status: Option<String>,
    payment_status: String,
    payment_intent: Option<Intent>,
    amount_total: Option<u64>,
    currency: Option<String>,
    metadata: Metadata,
}

/// An id in events, and the whole object where it was asked for.
#[derive(Deserialize)]
#[serde(untagged)]
enum Intent {
    Id(String),
    Expanded { id: String, status: String },
}

impl Session {
    pub(super) fn metadata(&self, key: &str) -> Option<&String> {
        self.metadata.as_ref()?.get(key)
    }

    pub(super) fn is_open(&self) -> bool {
        self.status.as_deref() == Some("open")
    }

    /// A session is complete as soon as the buyer is done. Only `payment_status` says that money came.
    pub(super) fn standing(&self) -> Standing {
        match (self.payment(), self.status.as_deref(), &self.payment_intent) {
            (Some(payment), ..) => Standing::Paid(payment),
            (_, Some("expired"), _) => Standing::Closed,
            (_, Some("complete"), Some(Intent::Expanded { status, .. }))
                if matches!(status.as_str(), "requires_payment_method" | "canceled") =>
            {
                Standing::Closed
            }
            _ => Standing::Pending,
        }
    }

    fn payment(&self) -> Option<Payment> {
        let (Intent::Id(id) | Intent::Expanded { id, .. }) = self.payment_intent.as_ref()?;
        let currency = self.currency.as_ref()?.to_ascii_uppercase();
        let amount = units::from_stripe(self.amount_total?, &currency);
        let payment = Payment {
            id: id.clone(),
            provider: NAME.to_owned(),
            amount,
            currency,
            automatic: true,
        };
        (self.payment_status == "paid").then_some(payment)
    }
}

#[derive(Deserialize)]
pub(super) struct RefundObject {
    status: Option<String>,
    failure_reason: Option<String>,
    metadata: Metadata,
}

impl RefundObject {
    pub(super) fn metadata(&self, key: &str) -> Option<&String> {
        self.metadata.as_ref()?.get(key)
    }

    pub(super) fn progress(&self) -> RefundProgress {
        match self.status.as_deref() {
            Some("succeeded") => RefundProgress::Done,
            Some(status @ ("failed" | "canceled")) => {
                RefundProgress::Failed(self.failure_reason.as_deref().unwrap_or(status).to_owned())
            }
            _ => RefundProgress::Pending,
        }
    }
}

#[derive(Deserialize)]
pub(super) struct RefundList {
    pub(super) data: Vec<RefundObject>,
    pub(super) has_more: bool,
}

#[derive(Deserialize)]
pub(super) struct ErrorBody {
    pub(super) error: ErrorObject,
}

#[derive(Deserialize)]
pub(super) struct ErrorObject {
    #[serde(rename = "type")]
    pub(super) kind: String,
    #[serde(default)]
    pub(super) message: String,
}
