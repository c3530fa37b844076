//! What a reservation owns: legs of seats, units of quotas, and its passengers' time.

use std::collections::BTreeSet;

use super::{Item, Reservation, Segment, State};
use crate::{Mask, Owner, ReservationId, Seat, SeatId, Span, passenger::Travel, sale::Stock};

/// Some legs of one seat.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Holding {
    pub seat: SeatId,
    pub span: Span,
}

/// The time for which a real-name sale holds one document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trip {
    /// What a refusal calls its segment.
    pub segment: Option<usize>,
    /// The passenger's place in their segment.
    pub passenger: usize,
    pub document: String,
    /// The document's other hash, whose itinerary is read and never written.
    pub typed_document: Option<String>,
    pub travel: Travel,
    /// The reservation whose journeys are no conflict, since it is to be exchanged for this one.
    pub replaces: Option<ReservationId>,
}

/// Seats and units that are taken, and count as free for one request, since their owner gives them up for it.
#[derive(Debug, Clone, Default)]
pub struct AtHand(Vec<(SeatId, Owner)>);

impl Trip {
    /// The itineraries that must have time for it.
    pub fn documents(&self) -> Vec<String> {
        std::iter::once(&self.document)
            .chain(&self.typed_document)
            .cloned()
            .collect()
    }
}

impl Holding {
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.seat == other.seat && self.span.overlaps(other.span)
    }

    /// The pieces of it that none of the `others` has.
    fn without(&self, others: &[Self]) -> Vec<Self> {
        let same_seat = others.iter().filter(|other| other.seat == self.seat);
        let theirs = same_seat.fold(Mask::default(), |mask, other| mask.with(other.span));
        let piece = |span| Self {
            seat: self.seat.clone(),
            span,
        };
        theirs.gaps(self.span).into_iter().map(piece).collect()
    }
}

impl AtHand {
    pub(super) fn new(reservation: ReservationId, holdings: impl Iterator<Item = Holding>) -> Self {
        let owned = |Holding { seat, span }| (seat, Owner { reservation, span });
        Self(holdings.map(owned).collect())
    }

    /// Those of one class, or of one quota.
    pub fn seats_in(&self, stock: Stock<'_>) -> impl Iterator<Item = &SeatId> {
        let seats = self.0.iter().map(|(seat, _)| seat);
        seats.filter(move |seat| seat.sale == *stock.sale && seat.class == stock.class.id)
    }

    /// The legs of a seat that are at hand, going by who it says its owners are.
    pub(crate) fn legs_of(&self, id: &SeatId, seat: &Seat) -> impl Iterator<Item = Span> {
        let owned = self
            .0
            .iter()
            .filter(move |(own, owner)| own == id && seat.owners.contains(owner));
        owned.map(|(_, owner)| owner.span)
    }
}

impl Segment {
    /// What an item needs: its seats, and its unit of a quota.
    pub fn holdings_of(&self, item: &Item) -> impl Iterator<Item = Holding> {
        let seats = item.stretches(self.span).map(|(slot, span)| Holding {
            seat: self.seat_at(slot),
            span,
        });
        seats.chain(self.unit_of(item).map(|seat| Holding { seat, span: Span::UNIT }))
    }
}

impl Reservation {
    /// What its live items need.
    pub(super) fn needs(&self) -> impl Iterator<Item = Holding> {
        self.live_items().flat_map(|(segment, item)| segment.holdings_of(item))
    }

    /// All that it needs, but for what it has [borrowed](super::Exchange::borrowed).
    pub fn holdings(&self) -> Vec<Holding> {
        match self.exchange.as_ref().filter(|_| self.state == State::Held) {
            Some(exchange) => self.needs().flat_map(|need| need.without(&exchange.borrowed)).collect(),
            None => self.needs().collect(),
        }
    }

    /// What it gives up to a reservation that takes its place.
    pub(super) fn unused_holdings(&self) -> impl Iterator<Item = Holding> {
        let unused = self.live_items().filter(|(_, item)| item.used_at.is_none());
        unused.flat_map(|(segment, item)| segment.holdings_of(item))
    }

    pub fn at_hand(&self) -> AtHand {
        AtHand::new(self.id, self.unused_holdings())
    }

    pub fn trips(&self) -> Vec<Trip> {
        let mut trips = Vec::new();
        for (index, segment) in self.segments.iter().enumerate().filter(|_| self.state.is_live()) {
            let Some(travel) = segment.terms.travel else { continue };
            for (passenger, item) in segment.items.iter().enumerate().filter(|(_, item)| item.remains()) {
                if let Some(document) = item.passenger.as_ref().and_then(|person| person.document.as_ref()) {
                    trips.push(Trip {
                        segment: self.segment_name(index),
                        passenger,
                        document: document.hash.clone(),
                        typed_document: document.typed_hash.clone(),
                        travel,
                        replaces: self.replaces(),
                    });
                }
            }
        }
        trips
    }

    /// The most writes that giving it up takes, or passing it on: each seat, directory page, document and count, a
    /// refund and an entry for each payment, and the few items of the reservations themselves.
    pub fn writes_to_end(&self) -> usize {
        const OWN_WRITES: usize = 4;
        let seats: BTreeSet<SeatId> = self.needs().map(|need| need.seat).collect();
        let pages: BTreeSet<_> = seats
            .iter()
            .map(|seat| (&seat.sale, &seat.class, seat.slot.page))
            .collect();
        let documents: BTreeSet<String> = self.trips().into_iter().map(|trip| trip.document).collect();
        let payments = 1 + self
            .exchange
            .as_ref()
            .map_or(0, |exchange| usize::from(exchange.number));
        seats.len() + pages.len() + documents.len() + self.segments.len() + 2 * payments + OWN_WRITES
    }
}
