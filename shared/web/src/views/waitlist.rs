//! The entries of waiting lists.

use berth_domain::{BuyerId, ReservationId, SaleId, Timestamp, reservation::TicketStop, waitlist::WaitState};
use berth_engine::waitlist::Standing;
use serde::Serialize;
use utoipa::ToSchema;

use super::StopView;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = WaitlistEntry)]
pub struct WaiterView {
    #[schema(value_type = String)]
    id: ReservationId,
    sale: SaleId,
    class: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<StopView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<StopView>,
    quantity: usize,
    joined_at: Timestamp,
    /// An open set: `waiting`, `offered`, `left`, `lapsed`.
    #[schema(value_type = String)]
    state: WaitState,
    /// While it waits: 1 for the first in its class. Past 1,000 it is an estimate, which stops at about 20,000.
    #[schema(required)]
    position: Option<usize>,
    /// The hold that it was offered.
    #[schema(required)]
    reservation: Option<ReservationId>,
    /// Why it lapsed. An open set: `closed`, `limit_reached`, `passenger_conflict`, `invalid`, `erased`.
    #[schema(required)]
    reason: Option<String>,
}

impl From<&Standing> for WaiterView {
    fn from(Standing { waiter, sale, position }: &Standing) -> Self {
        let span = waiter.need.span;
        let (from, to) = TicketStop::ends(sale, span)
            .map(|stops| StopView::ends(span, &stops))
            .unzip();
        Self {
            id: waiter.id,
            sale: waiter.sale.clone(),
            class: waiter.class.clone(),
            from,
            to,
            quantity: waiter.need.quantity,
            joined_at: waiter.joined_at,
            state: waiter.state,
            position: *position,
            reservation: waiter.reservation,
            reason: waiter.reason.clone(),
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = OperatorWaitlistEntry)]
pub struct OperatorWaiterView {
    #[serde(flatten)]
    entry: WaiterView,
    buyer: BuyerId,
}

impl From<&Standing> for OperatorWaiterView {
    fn from(standing: &Standing) -> Self {
        Self {
            entry: standing.into(),
            buyer: standing.waiter.buyer.clone(),
        }
    }
}
