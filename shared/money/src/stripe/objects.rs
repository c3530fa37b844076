//! The fields of Stripe's objects that Berth reads.

use std::collections::BTreeMap;

use berth_domain::{
    RefundId,
    reservation::{Payback, PaybackKind, Payment},
};
use serde::Deserialize;

use super::{NAME, REFUND_KEY, amounts};
use berth_engine::provider::{RefundProgress, Standing, Statement};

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

#[derive(Deserialize)]
pub(super) struct SessionList {
    pub(super) data: Vec<Session>,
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
        let amount = amounts::from_stripe(self.amount_total?, &currency);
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
    #[serde(default)]
    pub(super) id: String,
    pub(super) payment_intent: Option<String>,
    amount: Option<u64>,
    currency: Option<String>,
    status: Option<String>,
    failure_reason: Option<String>,
    metadata: Metadata,
}

impl RefundObject {
    /// `None` if Berth did not send it.
    pub(super) fn sent_as(&self) -> Option<RefundId> {
        self.metadata.as_ref()?.get(REFUND_KEY)?.parse().ok()
    }

    /// For one that Berth did not send. While it is pending, its money is already spoken for.
    pub(super) fn payback(&self) -> Option<Payback> {
        let currency = self.currency.as_deref().unwrap_or_default().to_ascii_uppercase();
        Some(Payback {
            id: self.id.clone(),
            kind: PaybackKind::Refund,
            amount: amounts::from_stripe(self.amount?, &currency),
            reversed: matches!(self.progress(), RefundProgress::Failed(_)),
        })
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

pub(super) fn statement(refunds: &[RefundObject]) -> Statement {
    let mut statement = Statement::default();
    for refund in refunds {
        match refund.sent_as() {
            Some(id) => statement.sent.push((id, refund.progress())),
            None => statement.others.extend(refund.payback()),
        }
    }
    statement
}

#[derive(Deserialize)]
pub(super) struct Dispute {
    pub(super) payment_intent: Option<String>,
    amount: u64,
    currency: String,
    status: String,
}

impl Dispute {
    /// `None` for an inquiry, or a dispute that was prevented: neither moves money.
    pub(super) fn payback(&self) -> Option<Payback> {
        let amount = amounts::from_stripe(self.amount, &self.currency.to_ascii_uppercase());
        match self.status.as_str() {
            "needs_response" | "under_review" | "lost" => Some(Payback::dispute(amount, false)),
            "won" => Some(Payback::dispute(amount, true)),
            _ => None,
        }
    }
}
