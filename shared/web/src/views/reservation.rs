//! Reservations as their buyer sees them.

use std::collections::BTreeMap;

use berth_domain::{
    LocalTime, Reservation, ReservationId, SaleId, Span, Timestamp,
    contact::Contact,
    passenger::Document,
    reservation::{Item, State, TicketStop},
    sale::FareTerms,
};
use berth_engine::{
    Engine, Result,
    signed_tickets::{SignedTickets, sign},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::refund::RefundView;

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
pub(super) struct Details {
    /// Eight letters and digits, for reading out on the phone. Now and then two reservations share one.
    reference: String,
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
    #[schema(required)]
    offer: Option<String>,
    /// As they were when it was won.
    #[serde(flatten)]
    terms: FareTerms,
    /// Its stop is not served, or a time is an hour or more from what was bought. Its buyer may then refund it with no
    /// fee, whatever its terms.
    disrupted: bool,
    /// While it is disrupted: the end of that right.
    #[serde(skip_serializing_if = "Option::is_none")]
    free_refund_until: Option<Timestamp>,
    #[schema(required)]
    contact: Option<Contact>,
    metadata: BTreeMap<String, String>,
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
    /// The station's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    station: Option<String>,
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
            station: stop.station.clone(),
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
    /// Its passenger type.
    #[serde(rename = "type")]
    #[schema(required)]
    kind: Option<String>,
    amount: u64,
    /// Set while the item is confirmed, once the order is written.
    #[schema(required)]
    ticket: Option<String>,
    /// With `ticket`, in a sale with `signed_tickets`: a compact JWS, for the QR code.
    #[serde(skip_serializing_if = "Option::is_none")]
    signed_ticket: Option<String>,
    /// When it was admitted, or handed over.
    #[schema(required)]
    used_at: Option<Timestamp>,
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

impl Details {
    pub(super) fn new(reservation: &Reservation, signed: &SignedTickets) -> Self {
        let item = |item: &Item| {
            let (carriage, seat) = item.label.clone().unzip();
            let passenger = item.passenger.as_ref().map(|passenger| PassengerView {
                name: passenger.name.clone(),
                document: passenger.document.as_ref().map(Document::shown),
            });
            let ticket = reservation.ticket(item).map(str::to_owned);
            ItemView {
                carriage,
                seat,
                passenger,
                kind: item.kind.clone(),
                amount: item.amount,
                signed_ticket: ticket.as_ref().and_then(|code| signed.get(code)).cloned(),
                ticket,
                used_at: item.used_at,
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
            reference: reservation.reference().to_string(),
            sale: segment.sale.clone(),
            state: reservation.state,
            created_at: reservation.created_at,
            expires_at: reservation.expires_at,
            from,
            to,
            class: segment.class.clone(),
            amount: reservation.amount(),
            currency: reservation.currency.clone(),
            offer: segment.offer.clone(),
            terms: segment.terms.for_buyer(),
            disrupted: reservation.is_disrupted(),
            free_refund_until: segment
                .disruption
                .filter(|_| reservation.is_disrupted())
                .and_then(|disruption| disruption.until),
            contact: Some(reservation.contact.clone()).filter(|contact| *contact != Contact::default()),
            metadata: reservation.metadata.clone(),
            items: reservation.items().map(item).collect(),
            refunds: reservation.identified_refunds().map(RefundView::new).collect(),
        }
    }
}

impl ReservationView {
    /// With its tickets signed, if its sale has them so.
    pub async fn of(engine: &Engine, reservation: &Reservation) -> Result<Self> {
        Ok(Self::new(
            reservation,
            &sign(engine, std::slice::from_ref(reservation)).await?,
        ))
    }

    pub fn new(reservation: &Reservation, signed: &SignedTickets) -> Self {
        let order = reservation.is_ordered().then(|| OrderRef {
            id: reservation.order_id(),
        });
        Self {
            id: reservation.id,
            details: Details::new(reservation, signed),
            order,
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
