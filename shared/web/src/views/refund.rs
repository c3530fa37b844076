//! Refunds, as their buyer sees them and as an operator does.

use berth_domain::{
    BuyerId, RefundId, ReservationId, Timestamp,
    reservation::{Entry, Refund, RefundReason, RefundState},
};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Refund)]
pub(super) struct RefundView {
    #[schema(value_type = String)]
    id: RefundId,
    reservation: ReservationId,
    payment_id: String,
    amount: u64,
    currency: String,
    /// An open set: `requested_by_buyer`, `requested_by_operator`, `late_payment`, `duplicate_payment`,
    /// `wrong_amount`, `wrong_currency`, `cancelled`, `refunded_at_provider`, `disputed`, `sale_cancelled`, `exchanged`.
    #[schema(value_type = String)]
    reason: RefundReason,
    /// An open set: `due`, `done`, `failed` (the provider refused it, and it is still owed), `reversed`
    /// (it came back, as when a dispute is won).
    #[schema(value_type = String)]
    state: RefundState,
}

impl RefundView {
    pub(super) fn new((id, refund): (RefundId, &Refund)) -> Self {
        let Refund {
            payment_id,
            amount,
            currency,
            reason,
            state,
            ..
        } = refund.clone();
        Self {
            id,
            reservation: id.reservation,
            payment_id,
            amount,
            currency,
            reason,
            state,
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = OperatorRefund)]
pub struct OwedRefundView {
    #[serde(flatten)]
    refund: RefundView,
    provider: String,
    /// Whether Berth sends it through the provider. If not, it waits to be settled.
    automatic: bool,
    /// In the answer to settling it: who did so first, and when.
    #[serde(skip_serializing_if = "Option::is_none")]
    settled_by: Option<BuyerId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    settled_at: Option<Timestamp>,
}

impl OwedRefundView {
    pub fn new(id: RefundId, refund: &Refund, settlement: Option<Entry>) -> Self {
        Self {
            refund: RefundView::new((id, refund)),
            provider: refund.provider.clone(),
            automatic: refund.automatic,
            settled_at: settlement.as_ref().map(|step| step.at),
            settled_by: settlement.and_then(|step| step.by),
        }
    }
}
