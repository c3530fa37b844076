//! Reservations as their buyer sees them.

use std::collections::BTreeMap;

use berth_domain::{Reservation, ReservationId, Timestamp, contact::Contact, reservation::State};
use berth_engine::{
    Engine, Result,
    signed_tickets::{SignedTickets, sign},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    refund::RefundView,
    segment::{ItemView, SegmentView},
};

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
    /// The first of its `segments`.
    #[serde(flatten)]
    first: SegmentView,
    /// An open set: `held`, `confirmed`, `expired`, `cancelled`, `refunded` (every item), `exchanged`.
    #[schema(value_type = String)]
    state: State,
    created_at: Timestamp,
    /// When the hold ends, or would have ended, unpaid.
    expires_at: Timestamp,
    /// What its own payment is. In an exchange: its items and `fee`, less `credit`, or 0.
    amount: u64,
    currency: String,
    /// In an exchange: the reservation that it replaces once it is confirmed.
    #[serde(skip_serializing_if = "Option::is_none")]
    replaces: Option<ReservationId>,
    /// With `replaces`: what the old items are worth.
    #[serde(skip_serializing_if = "Option::is_none")]
    credit: Option<u64>,
    /// With `replaces`: what the exchange costs.
    #[serde(skip_serializing_if = "Option::is_none")]
    fee: Option<u64>,
    /// Once it is `exchanged`.
    #[serde(skip_serializing_if = "Option::is_none")]
    replaced_by: Option<ReservationId>,
    /// A stop is not served, a time is an hour or more from what was bought, a connection is broken, or another of its
    /// trains is cancelled. Its buyer may then refund or exchange it with no fee, whatever its terms.
    disrupted: bool,
    /// While it is disrupted: the end of that right.
    #[serde(skip_serializing_if = "Option::is_none")]
    free_refund_until: Option<Timestamp>,
    #[schema(required)]
    contact: Option<Contact>,
    metadata: BTreeMap<String, String>,
    /// One for each sale, in the order of travel.
    segments: Vec<SegmentView>,
    /// In order of segment.
    items: Vec<ItemView>,
    refunds: Vec<RefundView>,
}

impl Details {
    pub(super) fn new(reservation: &Reservation, signed: &SignedTickets) -> Self {
        let segments = reservation.segments.iter().enumerate();
        let items = segments.flat_map(|(index, segment)| segment.items.iter().map(move |item| (index, item)));
        let exchange = reservation.exchange.as_ref();
        Self {
            reference: reservation.reference().to_string(),
            first: reservation.first().into(),
            state: reservation.state,
            created_at: reservation.created_at,
            expires_at: reservation.expires_at,
            amount: reservation.amount(),
            currency: reservation.currency.clone(),
            replaces: reservation.replaces(),
            credit: exchange.map(|exchange| exchange.credit),
            fee: exchange.map(|exchange| exchange.fee),
            replaced_by: reservation.replacement.as_ref().map(|replacement| replacement.by),
            disrupted: reservation.is_disrupted(),
            free_refund_until: reservation.disruption().and_then(|disruption| disruption.until),
            segments: reservation.segments.iter().map(Into::into).collect(),
            contact: Some(reservation.contact.clone()).filter(|contact| *contact != Contact::default()),
            metadata: reservation.metadata.clone(),
            items: items
                .map(|(segment, item)| ItemView::new(reservation, segment, item, signed))
                .collect(),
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
