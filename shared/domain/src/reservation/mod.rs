//! What a buyer won, and everything that has happened to it since.
//!
//! ```text
//!                   ┌──another takes its place──▶ exchanged
//! held ──pay──▶ confirmed ──refund every item──▶ refunded
//!   ├──expire──▶ expired ──late payment, stock left──▶ confirmed
//!   └──cancel──▶ cancelled
//! ```
//!
//! Each step changes a copy of the reservation, and taking it twice changes nothing. The rest of a step
//! (seats, the buyer's count, passengers) is the difference between what the reservation owned before and
//! after: see [`Change`].

mod basis;
mod block;
mod books;
mod change;
mod check_in;
mod checkout;
mod chores;
mod disruption;
mod edit;
mod erasure;
mod exchange;
mod follow;
mod history;
mod hold;
mod holdings;
mod item;
mod movements;
mod ordering;
mod outbox;
mod owing;
mod payback;
mod payment;
mod refund;
mod remains;
mod reseat;
mod segment;

use std::collections::BTreeMap;

use nonempty::NonEmpty;
use serde::{Deserialize, Serialize};

pub use self::{
    basis::{Basis, Obstacle},
    block::BlockTerms,
    books::Totals,
    change::{Change, CountChange},
    check_in::{ListedTicket, Scan, ScanRequest, ScanResult},
    checkout::Checkout,
    chores::Chase,
    disruption::Disruption,
    edit::{ContactPatch, ReservationPatch},
    exchange::{Exchange, Replacement},
    history::{Entry, RequestMark, Stamp, Step},
    hold::Draft,
    holdings::{AtHand, Holding, Trip},
    item::{Item, Move},
    movements::Movement,
    outbox::{News, Outbox, Untold},
    payback::{Payback, PaybackKind, PaybackRef, take_in_together},
    payment::{Payment, PaymentReport, Receipt, Verdict},
    refund::{Refund, RefundReason, RefundRequest, RefundState, Requester},
    segment::{Segment, Terms, TicketStop},
};
use crate::{BuyerId, ReservationId, SaleId, Timestamp, contact::Contact};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Held,
    Confirmed,
    Expired,
    Cancelled,
    Refunded,
    Exchanged,
    /// Stock that the operator keeps off sale.
    Blocked,
}

impl State {
    /// Whether a reservation in this state owns the seats of its remaining items. An exchange leaves only those that
    /// have been used.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Held | Self::Confirmed | Self::Exchanged | Self::Blocked)
    }

    pub fn was_confirmed(self) -> bool {
        matches!(self, Self::Confirmed | Self::Refunded | Self::Exchanged)
    }
}

impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Reservation {
    pub id: ReservationId,
    pub buyer: BuyerId,
    pub contact: Contact,
    pub metadata: BTreeMap<String, String>,
    /// The member of staff who sold it, if one did.
    pub sold_by: Option<BuyerId>,
    pub state: State,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
    /// How often the hold was made longer, because the provider had no room for its checkout.
    pub extensions: u8,
    pub currency: String,
    /// In the order of travel. They are won, paid for and given up together. Boxed, since futures hold many copies of
    /// a reservation, and the first segment is half its size.
    pub segments: Box<NonEmpty<Segment>>,
    /// Set if it takes the place of another, or will once it is confirmed.
    pub exchange: Option<Exchange>,
    /// Set once another has taken its place.
    pub replacement: Option<Replacement>,
    /// Tells a repeat from another request under the same key.
    pub fingerprint: String,
    /// Until the order is written: from when on to send it to the queue again.
    pub resend_at: Option<Timestamp>,
    pub checkout: Option<Checkout>,
    pub chase: Option<Chase>,
    pub payments: Vec<Receipt>,
    pub refunds: Vec<Refund>,
    /// What staff have paid back as amounts, for no item.
    pub goodwill: u64,
    /// Every step after the first, oldest first.
    pub history: Vec<Entry>,
    /// `None` for a block, and until this release has written it.
    pub outbox: Option<Outbox>,
    /// Set if it is a block, in force or ended.
    pub block: Option<BlockTerms>,
    /// Set if it is only what [remains](Self::remains) of one whose sale was deleted.
    pub deleted_at: Option<Timestamp>,
    pub erased_at: Option<Timestamp>,
    /// Goes up with each write, which is conditional on it.
    pub revision: u64,
}

impl Reservation {
    /// The segment that the reservation goes by, where one sale, class or journey is asked for.
    pub fn first(&self) -> &Segment {
        self.segments.first()
    }

    pub fn segments_in<'a>(&'a self, sale: &'a SaleId) -> impl Iterator<Item = &'a Segment> {
        self.segments.iter().filter(move |segment| segment.sale == *sale)
    }

    /// Every item, in order of segment. An item's index is its place here.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.segments.iter().flat_map(|segment| &segment.items)
    }

    fn items_mut(&mut self) -> impl Iterator<Item = &mut Item> {
        self.segments.iter_mut().flat_map(|segment| &mut segment.items)
    }

    pub fn items_with_segments(&self) -> impl Iterator<Item = (&Segment, &Item)> {
        let segments = self.segments.iter();
        segments.flat_map(|segment| segment.items.iter().map(move |item| (segment, item)))
    }

    /// The items whose seats it owns now, each with its segment.
    pub fn live_items(&self) -> impl Iterator<Item = (&Segment, &Item)> {
        let segments = self.segments.iter().filter(|_| self.state.is_live());
        segments.flat_map(|segment| segment.remaining().map(move |item| (segment, item)))
    }

    /// What its own payment must be.
    pub fn amount(&self) -> u64 {
        Exchange::left_to_pay(self.exchange.as_ref(), self.fares())
    }

    fn fares(&self) -> u64 {
        books::sum(self.items().map(|item| item.amount))
    }

    /// What a refusal calls a segment: nothing, where there is only one.
    pub fn segment_name(&self, index: usize) -> Option<usize> {
        (self.segments.len() > 1).then_some(index)
    }

    /// Whether it is a buyer's, and there to be looked up.
    pub fn is_visible(&self) -> bool {
        self.block.is_none() && self.deleted_at.is_none()
    }

    /// The id that its order has, or will have.
    pub fn order_id(&self) -> String {
        format!("o-{}", self.id)
    }

    /// An item's ticket, which shows only once the order is written.
    pub fn ticket<'a>(&self, item: &'a Item) -> Option<&'a str> {
        item.ticket.as_deref().filter(|_| self.is_ordered())
    }
}

#[cfg(test)]
mod tests;
