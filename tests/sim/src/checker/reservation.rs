//! A stored reservation, read without the product's own types.

use std::{
    collections::BTreeMap,
    ops::{Deref, Range},
};

use berth_domain::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::stored::Seat;

#[derive(Deserialize)]
pub(super) struct Reservation {
    pub(super) id: String,
    pub(super) buyer: String,
    pub(super) state: String,
    #[serde(flatten)]
    first: Segment,
    #[serde(default)]
    then: Vec<Segment>,
    #[serde(default)]
    pub(super) payments: Vec<Receipt>,
    #[serde(default)]
    pub(super) refunds: Vec<Refund>,
    /// Set until its order is written.
    pub(super) resend_at: Option<Timestamp>,
    pub(super) block: Option<BlockTerms>,
    #[serde(default)]
    pub(super) contact: Value,
    #[serde(default)]
    pub(super) metadata: BTreeMap<String, String>,
    /// The sum of the amounts that staff have refunded.
    #[serde(default)]
    pub(super) goodwill: u64,
    #[serde(default)]
    pub(super) history: Vec<Entry>,
    pub(super) exchange: Option<Bargain>,
    replacement: Option<Replacement>,
    deleted_at: Option<Timestamp>,
    erased_at: Option<Timestamp>,
}

/// The part of a reservation that is of one sale.
#[derive(Deserialize)]
pub(super) struct Segment {
    pub(super) sale: String,
    pub(super) class: String,
    pub(super) offer: Option<String>,
    span: (usize, usize),
    pub(super) items: Vec<Item>,
    #[serde(default)]
    pub(super) calls: Vec<Stop>,
    pub(super) terms: Terms,
    pub(super) disruption: Option<Value>,
    #[serde(default)]
    misses_connection: bool,
    #[serde(default)]
    sale_cancelled: bool,
}

/// What the new reservation of an exchange says of it.
#[derive(Deserialize)]
pub(super) struct Bargain {
    pub(super) replaces: String,
    /// The indexes of the old items.
    pub(super) items: Vec<usize>,
    #[serde(default)]
    pub(super) fee: u64,
    /// What it needs, and the old one owns until it is confirmed.
    #[serde(default)]
    borrowed: Vec<Borrowed>,
}

#[derive(Deserialize)]
struct Borrowed {
    seat: BorrowedSeat,
    span: (usize, usize),
}

#[derive(Deserialize)]
struct BorrowedSeat {
    sale: String,
    class: String,
    slot: Slot,
}

#[derive(Deserialize)]
struct Replacement {
    by: String,
}

#[derive(Deserialize)]
pub(super) struct Entry {
    pub(super) event: String,
    pub(super) detail: Option<String>,
    by: Option<String>,
}

#[derive(Debug, PartialEq, Deserialize)]
pub(super) struct Stop {
    pub(super) name: String,
    pub(super) at: Timestamp,
}

#[derive(Deserialize)]
pub(super) struct Terms {
    pub(super) fee_percent: Option<u64>,
    pub(super) departs_at: Option<Timestamp>,
    pub(super) travel: Option<Travel>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(super) struct Travel {
    departs_at: Timestamp,
    arrives_at: Timestamp,
}

#[derive(Deserialize)]
pub(super) struct BlockTerms {
    pub(super) note: String,
}

#[derive(Deserialize)]
pub(super) struct Item {
    pub(super) slot: Slot,
    #[serde(default)]
    pub(super) moves: Vec<Move>,
    /// Of its offer's quota.
    unit: Option<Slot>,
    pub(super) label: Option<(String, String)>,
    pub(super) passenger: Option<Passenger>,
    pub(super) amount: u64,
    pub(super) ticket: Option<String>,
    pub(super) fee_kept: Option<u64>,
    pub(super) used_at: Option<Timestamp>,
    #[serde(default)]
    pub(super) exchanged: bool,
}

#[derive(PartialEq, Deserialize)]
pub(super) struct Move {
    at: usize,
    slot: Slot,
}

#[derive(PartialEq, Deserialize)]
pub(super) struct Slot {
    pub(super) seat: usize,
}

#[derive(PartialEq, Deserialize)]
pub(super) struct Passenger {
    name: String,
    document: Value,
}

#[derive(Deserialize)]
pub(super) struct Receipt {
    pub(super) payment: Payment,
    pub(super) applied: bool,
    /// Set if it was made for a reservation that this one replaced.
    pub(super) brought: Option<u64>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Payment {
    pub(super) id: String,
    pub(super) provider: String,
    pub(super) amount: u64,
}

#[derive(Debug, Deserialize)]
pub(super) struct Refund {
    pub(super) provider: String,
    pub(super) payment_id: String,
    pub(super) amount: u64,
    pub(super) state: String,
}

impl Entry {
    pub(super) fn is(&self, event: &str, by: &str) -> bool {
        self.event == event && self.by.as_deref() == Some(by)
    }
}

impl Item {
    /// Whether it has been neither refunded nor exchanged.
    pub(super) fn remains(&self) -> bool {
        self.fee_kept.is_none() && !self.exchanged
    }

    /// Its first seat, and those that it changes to.
    pub(super) fn seats(&self) -> impl Iterator<Item = usize> {
        let later = self.moves.iter().map(|next| next.slot.seat);
        [self.slot.seat].into_iter().chain(later)
    }

    pub(super) fn document(&self) -> Option<&str> {
        self.passenger.as_ref()?.document["hash"].as_str()
    }
}

impl Segment {
    pub(super) fn legs(&self) -> Range<usize> {
        self.span.0..self.span.1
    }

    pub(super) fn travel(&self) -> Option<Range<Timestamp>> {
        self.terms.travel.map(|travel| travel.departs_at..travel.arrives_at)
    }

    pub(super) fn fares(&self) -> u64 {
        self.items.iter().map(|item| item.amount).sum()
    }

    /// The legs of seats, and the unit of a quota, that an item needs.
    fn needs(&self, item: &Item) -> Vec<(Seat, Range<usize>)> {
        let changes = item.moves.iter().map(|next| next.at);
        let stops: Vec<usize> = [self.span.0].into_iter().chain(changes).chain([self.span.1]).collect();
        let stretch = |(seat, ends): (usize, &[usize])| (Seat::new(&self.sale, &self.class, seat), ends[0]..ends[1]);

        let quota = format!("{}:{}", self.class, self.offer.as_deref().unwrap_or_default());
        let unit = (item.unit.as_ref()).map(|unit| (Seat::new(&self.sale, &quota, unit.seat), 0..1));
        item.seats().zip(stops.windows(2)).map(stretch).chain(unit).collect()
    }
}

/// Most reservations have one segment, and the rules for those speak of the two as one.
impl Deref for Reservation {
    type Target = Segment;

    fn deref(&self) -> &Segment {
        &self.first
    }
}

impl Reservation {
    pub(super) fn segments(&self) -> impl Iterator<Item = &Segment> {
        [&self.first].into_iter().chain(&self.then)
    }

    pub(super) fn all_items(&self) -> impl Iterator<Item = &Item> {
        self.segments().flat_map(|segment| &segment.items)
    }

    /// The legs of seats, and the units of a quota, that it owns.
    pub(super) fn holdings(&self) -> Vec<(Seat, Range<usize>)> {
        let mut holdings = Vec::new();
        for segment in self.segments() {
            for (seat, legs) in self.live_in(segment).flat_map(|item| segment.needs(item)) {
                let own: Vec<usize> = legs.filter(|leg| !self.has_borrowed(&seat, *leg)).collect();
                let runs = own.chunk_by(|leg, next| leg + 1 == *next);
                holdings.extend(runs.map(|run| (seat.clone(), run[0]..run[0] + run.len())));
            }
        }
        holdings
    }

    fn has_borrowed(&self, seat: &Seat, leg: usize) -> bool {
        let bargain = self.exchange.iter().filter(|_| self.state == "held");
        bargain.flat_map(|bargain| &bargain.borrowed).any(|held| {
            let BorrowedSeat { sale, class, slot } = &held.seat;
            (held.span.0..held.span.1).contains(&leg) && Seat::new(sale, class, slot.seat) == *seat
        })
    }

    /// An exchanged one keeps the items that were used.
    pub(super) fn is_live(&self) -> bool {
        matches!(self.state.as_str(), "held" | "confirmed" | "blocked" | "exchanged")
    }

    pub(super) fn is_paid(&self) -> bool {
        matches!(self.state.as_str(), "confirmed" | "refunded" | "exchanged")
    }

    /// Whether it is what is left of a reservation whose sale was deleted.
    pub(super) fn is_remains(&self) -> bool {
        self.deleted_at.is_some()
    }

    pub(super) fn is_erased(&self) -> bool {
        self.erased_at.is_some()
    }

    pub(super) fn is_disrupted(&self) -> bool {
        let mut segments = self.segments();
        segments.any(|segment| segment.disruption.is_some() || segment.misses_connection || segment.sale_cancelled)
    }

    pub(super) fn replaces(&self) -> Option<&str> {
        Some(&self.exchange.as_ref()?.replaces)
    }

    pub(super) fn replaced_by(&self) -> Option<&String> {
        Some(&self.replacement.as_ref()?.by)
    }

    pub(super) fn was_last_touched_by(&self, staff: &str) -> bool {
        self.history
            .last()
            .is_some_and(|entry| entry.by.as_deref() == Some(staff))
    }

    /// The fares and fees that refunding items has not given up.
    pub(super) fn fares_and_fees(&self) -> u64 {
        self.items.iter().map(|item| item.fee_kept.unwrap_or(item.amount)).sum()
    }

    pub(super) fn is_for(&self, name: &str) -> bool {
        let mut passengers = self.items.iter().filter_map(|item| item.passenger.as_ref());
        passengers.any(|passenger| passenger.name == name)
    }

    pub(super) fn live(&self) -> impl Iterator<Item = &Item> {
        self.live_in(&self.first)
    }

    pub(super) fn live_in<'a>(&'a self, segment: &'a Segment) -> impl Iterator<Item = &'a Item> {
        segment.items.iter().filter(|item| self.is_live() && item.remains())
    }

    /// The hashes of the documents that travel on it.
    pub(super) fn documents(&self) -> impl Iterator<Item = &str> {
        self.live().filter_map(Item::document)
    }

    pub(super) fn own_payments(&self) -> impl Iterator<Item = &Receipt> {
        self.payments.iter().filter(|receipt| receipt.brought.is_none())
    }

    pub(super) fn identified_refunds(&self) -> impl Iterator<Item = (String, &Refund)> {
        let numbered = self.refunds.iter().enumerate();
        numbered.map(|(number, refund)| (format!("{}-r{number}", self.id), refund))
    }

    pub(super) fn fees(&self) -> u64 {
        self.items.iter().filter_map(|item| item.fee_kept).sum()
    }
}
