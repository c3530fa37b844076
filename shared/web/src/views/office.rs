//! Reservations as staff see them.

use berth_domain::{
    BuyerId, Reservation, ReservationId, Timestamp,
    reservation::{Receipt, Step},
};
use berth_engine::{
    Engine, Result,
    signed_tickets::{SignedTickets, sign},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{ReservationView, reservation::Details};

/// An order, with its reservation as it is now.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Order)]
pub struct OrderView {
    id: String,
    reservation: ReservationId,
    buyer: BuyerId,
    #[serde(flatten)]
    details: Details,
}

impl OrderView {
    pub fn new(reservation: &Reservation, signed: &SignedTickets) -> Self {
        Self {
            id: reservation.order_id(),
            reservation: reservation.id,
            buyer: reservation.buyer.clone(),
            details: Details::new(reservation, signed),
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = OperatorReservation)]
pub struct OperatorReservationView {
    #[serde(flatten)]
    reservation: ReservationView,
    buyer: BuyerId,
    payments: Vec<PaymentView>,
    /// Oldest first.
    history: Vec<EntryView>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Payment)]
struct PaymentView {
    payment_id: String,
    provider: String,
    amount: u64,
    currency: String,
    received_at: Timestamp,
    /// Whether it paid for the reservation. If not, it has a refund.
    applied: bool,
    /// If it was made for a reservation that this one replaced: how much of it came along.
    #[serde(skip_serializing_if = "Option::is_none")]
    brought: Option<u64>,
    /// How much of it went to the reservation that replaced this one, if any did.
    #[serde(skip_serializing_if = "Option::is_none")]
    passed_on: Option<u64>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = HistoryEntry)]
struct EntryView {
    at: Timestamp,
    /// An open set: `won`, `order_written`, `checkout_opened`, `checkout_abandoned`, `confirmed`, `confirmed_late`,
    /// `payment_rejected`, `expired`, `cancelled`, `refunded`, `refund_done`, `refund_failed`, `refund_settled`,
    /// `hold_extended`, `paid_back`, `payback_reversed`, `retimed`, `reseated`, `edited`, `passenger_changed`,
    /// `amount_refunded`, `checked_in`, `scan_refused`, `erased`, `exchanged`.
    #[schema(value_type = String)]
    event: Step,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    /// The member of staff who took the step, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<BuyerId>,
}

impl OperatorReservationView {
    /// With its tickets signed, if its sale has them so.
    pub async fn of(engine: &Engine, reservation: &Reservation) -> Result<Self> {
        Ok(Self::new(
            reservation,
            &sign(engine, std::slice::from_ref(reservation)).await?,
        ))
    }

    pub fn new(reservation: &Reservation, signed: &SignedTickets) -> Self {
        let payment = |Receipt {
                           payment,
                           at,
                           applied,
                           brought,
                           passed_on,
                       }| PaymentView {
            payment_id: payment.id,
            provider: payment.provider,
            amount: payment.amount,
            currency: payment.currency,
            received_at: at,
            applied,
            brought,
            passed_on: (passed_on > 0).then_some(passed_on),
        };
        let won = EntryView {
            at: reservation.created_at,
            event: Step::Won,
            detail: None,
            by: reservation.sold_by.clone(),
        };
        let steps = reservation.history.iter().cloned();
        let steps = steps.map(|entry| EntryView {
            at: entry.at,
            event: entry.step,
            detail: entry.detail,
            by: entry.by,
        });
        Self {
            reservation: ReservationView::new(reservation, signed),
            buyer: reservation.buyer.clone(),
            payments: reservation.payments.iter().cloned().map(payment).collect(),
            history: [won].into_iter().chain(steps).collect(),
        }
    }
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ErasureRequest {
    /// The `sub` of their token.
    #[schema(min_length = 1, max_length = 255)]
    buyer: String,
}

impl ErasureRequest {
    pub fn buyer(&self) -> Result<BuyerId> {
        Ok(BuyerId::from_field("buyer", &self.buyer)?)
    }
}
