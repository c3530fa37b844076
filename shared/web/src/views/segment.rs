//! The part of a reservation that lies in one sale, with its stops and its items.

use berth_domain::{
    LocalTime, Reservation, SaleId, Span, Timestamp,
    passenger::Document,
    reservation::{Item, Move, Segment, TicketStop},
    sale::FareTerms,
};
use berth_engine::signed_tickets::SignedTickets;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Segment)]
pub(super) struct SegmentView {
    sale: SaleId,
    class: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<StopView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<StopView>,
    #[schema(required)]
    offer: Option<String>,
    /// As they were when it was won.
    #[serde(flatten)]
    terms: FareTerms,
}

impl From<&Segment> for SegmentView {
    fn from(segment: &Segment) -> Self {
        let mut ends = segment.stops.as_ref().map(|stops| StopView::ends(segment.span, stops));
        if let Some(((from, to), [bought_from, bought_to])) = ends.as_mut().zip(segment.bought.as_ref()) {
            from.was_departs_at = bought_from.at.filter(|at| Some(*at) != from.departs_at);
            to.was_arrives_at = bought_to.at.filter(|at| Some(*at) != to.arrives_at);
        }
        let (from, to) = ends.unzip();
        Self {
            sale: segment.sale.clone(),
            class: segment.class.clone(),
            from,
            to,
            offer: segment.offer.clone(),
            terms: segment.terms.for_buyer(),
        }
    }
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
    /// In a reservation: the time that was bought, if that is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    was_departs_at: Option<LocalTime>,
    #[serde(skip_serializing_if = "Option::is_none")]
    was_arrives_at: Option<LocalTime>,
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
            was_departs_at: None,
            was_arrives_at: None,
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
pub(super) struct ItemView {
    /// An index into `segments`.
    segment: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    carriage: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seat: Option<String>,
    /// The seats that come after that one.
    moves: Vec<MoveView>,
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
    /// Whether another reservation has taken its place.
    exchanged: bool,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Passenger)]
struct PassengerView {
    name: String,
    /// Only its last characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    document: Option<String>,
}

impl ItemView {
    pub(super) fn new(reservation: &Reservation, segment: usize, item: &Item, signed: &SignedTickets) -> Self {
        let (carriage, seat) = item.label.clone().unzip();
        let passenger = item.passenger.as_ref().map(|passenger| PassengerView {
            name: passenger.name.clone(),
            document: passenger.document.as_ref().map(Document::shown),
        });
        let ticket = reservation.ticket(item).map(str::to_owned);
        Self {
            segment,
            carriage,
            seat,
            moves: item.moves.iter().map(Into::into).collect(),
            passenger,
            kind: item.kind.clone(),
            amount: item.amount,
            signed_ticket: ticket.as_ref().and_then(|code| signed.get(code)).cloned(),
            ticket,
            used_at: item.used_at,
            refunded: item.is_refunded(),
            exchanged: item.exchanged,
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Move)]
pub(super) struct MoveView {
    /// The index of the stop at which the passenger takes this seat.
    at: usize,
    carriage: String,
    seat: String,
}

impl From<&Move> for MoveView {
    fn from(next: &Move) -> Self {
        let (carriage, seat) = next.label.clone().unwrap_or_default();
        Self {
            at: next.at,
            carriage,
            seat,
        }
    }
}
