//! Reservations as their buyer sees them, and as an operator does.

use berth_domain::{
    BuyerId, LocalTime, RefundId, Reservation, ReservationId, SaleId, Span, Timestamp,
    reservation::{Item, Receipt, Refund, RefundReason, RefundState, State, Step, TicketStop},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Reservation)]
pub struct ReservationView {
    id: ReservationId,
    #[serde(flatten)]
    details: Details,
    /// Null while it is queued.
    #[schema(required)]
    order: Option<OrderRef>,
}

#[derive(Debug, Serialize, ToSchema)]
struct OrderRef {
    id: String,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ReservationDetails)]
struct Details {
    sale: SaleId,
    /// An open set: `held`, `confirmed`, `expired`, `cancelled`, `refunded` (every item).
    #[schema(value_type = String)]
    state: State,
    created_at: Timestamp,
    /// When the hold ends, or would have ended, unpaid.
    expires_at: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<StopView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<StopView>,
    class: String,
    amount: u64,
    currency: String,
    /// Whether the buyer may refund it, until the train leaves.
    refundable: bool,
    refund_fee_percent: u8,
    /// Its stop is not served, or a time is an hour or more from what was bought. Its buyer may then refund it with no
    /// fee, whatever its terms.
    disrupted: bool,
    /// While it is disrupted: the end of that right.
    #[serde(skip_serializing_if = "Option::is_none")]
    free_refund_until: Option<Timestamp>,
    items: Vec<ItemView>,
    refunds: Vec<RefundView>,
}

/// One end of a journey, with its time in the stop's own offset.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Call)]
pub struct StopView {
    index: usize,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    departs_at: Option<LocalTime>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arrives_at: Option<LocalTime>,
}

impl StopView {
    /// Where a journey boards and where it alights.
    pub(super) fn ends(span: Span, [from, to]: &[TicketStop; 2]) -> (Self, Self) {
        let view = |index, stop: &TicketStop| Self {
            index,
            name: stop.name.clone(),
            code: stop.code.clone(),
            departs_at: None,
            arrives_at: None,
        };
        (
            Self {
                departs_at: from.at,
                ..view(span.start(), from)
            },
            Self {
                arrives_at: to.at,
                ..view(span.end(), to)
            },
        )
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Item)]
struct ItemView {
    #[serde(skip_serializing_if = "Option::is_none")]
    carriage: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seat: Option<String>,
    #[schema(required)]
    passenger: Option<PassengerView>,
    amount: u64,
    /// Set while the item is confirmed, once the order is written.
    #[schema(required)]
    ticket: Option<String>,
    refunded: bool,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Passenger)]
struct PassengerView {
    name: String,
    /// Only its last characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    document: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Refund)]
struct RefundView {
    #[schema(value_type = String)]
    id: RefundId,
    reservation: ReservationId,
    payment_id: String,
    amount: u64,
    currency: String,
    /// An open set: `requested_by_buyer`, `requested_by_operator`, `late_payment`, `duplicate_payment`,
    /// `wrong_amount`, `wrong_currency`, `cancelled`, `refunded_at_provider`, `disputed`, `sale_cancelled`.
    #[schema(value_type = String)]
    reason: RefundReason,
    /// An open set: `due`, `done`, `failed` (the provider refused it, and it is still owed), `reversed`
    /// (it came back, as when a dispute is won).
    #[schema(value_type = String)]
    state: RefundState,
}

impl RefundView {
    fn new((id, refund): (RefundId, &Refund)) -> Self {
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
}

impl OwedRefundView {
    pub fn new(id: RefundId, refund: &Refund) -> Self {
        Self {
            refund: RefundView::new((id, refund)),
            provider: refund.provider.clone(),
            automatic: refund.automatic,
        }
    }
}

impl Details {
    fn new(reservation: &Reservation) -> Self {
        let item = |item: &Item| {
            let (carriage, seat) = item.label.clone().unzip();
            let passenger = item.passenger.as_ref().map(|passenger| PassengerView {
                name: passenger.name.clone(),
                document: passenger
                    .document
                    .as_ref()
                    .map(|document| format!("…{}", document.tail)),
            });
            let ticket = reservation.ticket(item).map(str::to_owned);
            ItemView {
                carriage,
                seat,
                passenger,
                amount: item.amount,
                ticket,
                refunded: item.is_refunded(),
            }
        };
        let segment = reservation.first();
        let (from, to) = segment
            .stops
            .as_ref()
            .map(|stops| StopView::ends(segment.span, stops))
            .unzip();
        Self {
            sale: segment.sale.clone(),
            state: reservation.state,
            created_at: reservation.created_at,
            expires_at: reservation.expires_at,
            from,
            to,
            class: segment.class.clone(),
            amount: reservation.amount(),
            currency: reservation.currency.clone(),
            refundable: segment.terms.fee_percent.is_some(),
            refund_fee_percent: segment.terms.fee_percent.unwrap_or(0),
            disrupted: reservation.is_disrupted(),
            free_refund_until: segment
                .disruption
                .filter(|_| reservation.is_disrupted())
                .and_then(|disruption| disruption.until),
            items: reservation.items().map(item).collect(),
            refunds: reservation.identified_refunds().map(RefundView::new).collect(),
        }
    }
}

impl From<&Reservation> for ReservationView {
    fn from(reservation: &Reservation) -> Self {
        let order = reservation.is_ordered().then(|| OrderRef {
            id: reservation.order_id(),
        });
        Self {
            id: reservation.id,
            details: Details::new(reservation),
            order,
        }
    }
}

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

impl From<&Reservation> for OrderView {
    fn from(reservation: &Reservation) -> Self {
        Self {
            id: reservation.order_id(),
            reservation: reservation.id,
            buyer: reservation.buyer.clone(),
            details: Details::new(reservation),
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
    /// Whether it confirmed the reservation. If not, it has a refund.
    applied: bool,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = HistoryEntry)]
struct EntryView {
    at: Timestamp,
    /// An open set: `won`, `order_written`, `checkout_opened`, `checkout_abandoned`, `confirmed`, `confirmed_late`,
    /// `payment_rejected`, `expired`, `cancelled`, `refunded`, `refund_done`, `refund_failed`, `refund_settled`,
    /// `hold_extended`, `paid_back`, `payback_reversed`, `retimed`, `reseated`.
    #[schema(value_type = String)]
    event: Step,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    /// The member of staff who took the step, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<BuyerId>,
}

impl From<&Reservation> for OperatorReservationView {
    fn from(reservation: &Reservation) -> Self {
        let payment = |Receipt { payment, at, applied }| PaymentView {
            payment_id: payment.id,
            provider: payment.provider,
            amount: payment.amount,
            currency: payment.currency,
            received_at: at,
            applied,
        };
        let won = EntryView {
            at: reservation.created_at,
            event: Step::Won,
            detail: None,
            by: None,
        };
        let steps = reservation.history.iter().cloned();
        let steps = steps.map(|entry| EntryView {
            at: entry.at,
            event: entry.step,
            detail: entry.detail,
            by: entry.by,
        });
        Self {
            reservation: reservation.into(),
            buyer: reservation.buyer.clone(),
            payments: reservation.payments.iter().cloned().map(payment).collect(),
            history: [won].into_iter().chain(steps).collect(),
        }
    }
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckoutRequest {
    /// Where the buyer goes afterwards, on one of the stack's allowed origins. `{reservation}` stands for the id. A
    /// checkout that is open already keeps the one it has.
    #[schema(max_length = 2000)]
    pub return_url: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Checkout)]
pub struct CheckoutView {
    /// The payment provider's page. Asking again gives the same one while it is open.
    pub checkout_url: String,
}
