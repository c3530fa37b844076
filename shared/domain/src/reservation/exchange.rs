//! One reservation takes the place of another.
//!
//! The new one is won like any other, and the old one is not touched until the new one is confirmed. That is one write
//! on both revisions, so the buyer never has both and never neither. It also moves what is left of the old payments to
//! the new reservation, so that each one's money adds up alone, and a later refund knows which payments to draw on.

use nonempty::NonEmpty;

use super::{Holding, Item, Receipt, RefundReason, Reservation, Segment, State, Step, books::sum};
use crate::{Refusal, ReservationId, Timestamp};

/// Each exchange may add a payment, and one transaction must be able to refund them all.
const MAX_EXCHANGES: u8 = 30;

/// The bargain, as it was struck when the new reservation was won.
#[derive(Debug, Clone, PartialEq)]
pub struct Exchange {
    pub replaces: ReservationId,
    /// Its place in a chain of exchanges, from 1.
    pub number: u8,
    /// The indexes of the old items.
    pub items: Vec<usize>,
    /// All that was kept of the old one's money.
    pub kept: u64,
    pub credit: u64,
    pub fee: u64,
    /// What goes back of a credit that is more than the new price.
    pub refund: u64,
    /// The money that passes to the new one: all that is kept, less that refund and the fares of used items.
    pub moved: u64,
    /// While it is a hold: the old one's holdings that it needs too. They have one owner throughout, the old one.
    pub borrowed: Vec<Holding>,
}

/// How a reservation was exchanged.
#[derive(Debug, Clone, PartialEq)]
pub struct Replacement {
    pub by: ReservationId,
    pub refund: u64,
}

impl Exchange {
    pub(crate) fn left_to_pay(exchange: Option<&Self>, fares: u64) -> u64 {
        exchange.map_or(fares, |exchange| {
            fares.saturating_add(exchange.fee).saturating_sub(exchange.credit)
        })
    }
}

/// The higher of two refund fees, where `None` is no refund at all.
fn stricter(one: Option<u8>, other: Option<u8>) -> Option<u8> {
    Some(one?.max(other?))
}

/// What the old reservation has to say.
impl Reservation {
    /// The items that an exchange takes, each with its index and its segment.
    fn unused_items(&self) -> impl Iterator<Item = (usize, &Segment, &Item)> {
        let items = self.items_with_segments().enumerate();
        let unused = items.filter(|(_, (_, item))| item.remains() && item.used_at.is_none());
        unused.map(|(index, (segment, item))| (index, segment, item))
    }

    /// One item for each passenger that it still has: those of the train that most of them are on.
    pub(crate) fn party(&self) -> Vec<&Item> {
        let parties = self.segments.iter().rev().map(|segment| {
            let unused = segment.remaining().filter(|item| item.used_at.is_none());
            unused.collect::<Vec<_>>()
        });
        parties.max_by_key(Vec::len).unwrap_or_default()
    }

    pub(crate) fn check_exchangeable(&self, now: Timestamp) -> Result<(), Refusal> {
        let mut segments = self.live_items().map(|(segment, _)| segment);
        let why = if self.state != State::Confirmed || self.erased_at.is_some() {
            "only a confirmed reservation can be exchanged"
        } else if self.exchange.as_ref().is_some_and(|last| last.number >= MAX_EXCHANGES) {
            "this booking has been exchanged 30 times, which is the most"
        } else if self.is_free_to_leave(now) && self.unused_items().next().is_some() {
            return Ok(());
        } else if self.live_items().any(|(_, item)| item.used_at.is_some()) {
            "a ticket that has been used cannot be exchanged"
        } else if segments.any(|segment| !segment.terms.for_buyer().exchangeable) {
            "its terms allow no exchange"
        } else if self.has_set_out(now) {
            "the train has left"
        } else {
            return Ok(());
        };
        Err(Refusal::NotExchangeable(why))
    }

    fn has_set_out(&self, now: Timestamp) -> bool {
        self.live_items().any(|(segment, _)| segment.has_departed(now))
    }

    /// The bargain for these new segments, which get its refund terms where those are stricter.
    pub(crate) fn exchange_for(&self, segments: &mut NonEmpty<Segment>, now: Timestamp) -> Exchange {
        let old_terms = || self.unused_items().map(|(_, segment, _)| &segment.terms);
        let fee_percent = old_terms().map(|terms| terms.fee_percent).fold(Some(0), stricter);
        for segment in segments.iter_mut() {
            let counted = self
                .unused_items()
                .filter(|(_, old, _)| old.sale == segment.sale && old.terms.limit.is_some());
            segment.allowance = counted.count() as u32;
            segment.terms.exchangeable = Some(segment.terms.for_buyer().exchangeable);
            segment.terms.fee_percent = stricter(segment.terms.fee_percent, fee_percent);
        }

        let (fee, surplus_fee_percent) = if self.is_free_to_leave(now) {
            (0, 0)
        } else {
            (
                sum(old_terms().map(|terms| terms.exchange_fee)),
                fee_percent.unwrap_or(100).min(100),
            )
        };
        let kept = self.kept();
        let credit = sum(self.unused_items().map(|(_, _, item)| item.amount)).min(kept);
        let fares = sum(segments
            .iter()
            .flat_map(|segment| &segment.items)
            .map(|item| item.amount));
        let surplus = credit.saturating_sub(fares.saturating_add(fee));
        let refund = surplus - surplus.saturating_mul(surplus_fee_percent.into()) / 100;

        let used = self.live_items().filter(|(_, item)| item.used_at.is_some());
        let stays = sum(used.map(|(_, item)| item.amount)).min(kept - credit);
        Exchange {
            replaces: self.id,
            number: self.exchange.as_ref().map_or(0, |last| last.number) + 1,
            items: self.unused_items().map(|(index, ..)| index).collect(),
            kept,
            credit,
            fee,
            refund,
            moved: kept - refund - stays,
            borrowed: Vec::new(),
        }
    }

    /// The reservation that it passed some of a payment on to.
    pub fn passed_to(&self, payment_id: &str) -> Option<ReservationId> {
        let has_passed = self.receipt(payment_id)?.passed_on > 0;
        Some(self.replacement.as_ref().filter(|_| has_passed)?.by)
    }

    /// Frees its items, owes the surplus, and returns the payments that pass on.
    fn give_way(&mut self, by: ReservationId, exchange: &Exchange, now: Timestamp) -> Vec<Receipt> {
        for (_, item) in self
            .items_mut()
            .enumerate()
            .filter(|(index, _)| exchange.items.contains(index))
        {
            item.exchanged = true;
            item.revoke_ticket();
        }
        self.state = State::Exchanged;
        self.replacement = Some(Replacement {
            by,
            refund: exchange.refund,
        });
        self.record(now, Step::Exchanged, Some(format!("for {by}")));
        self.balance(Some(RefundReason::Exchanged), &[], now);

        let mut to_move = exchange.moved;
        let mut passed = Vec::new();
        for place in 0..self.payments.len() {
            let amount = self.left_of(&self.payments[place]).min(to_move);
            let receipt = &mut self.payments[place];
            if receipt.applied && amount > 0 {
                passed.push(Receipt {
                    brought: Some(amount),
                    ..receipt.clone()
                });
                receipt.passed_on = amount;
                to_move -= amount;
            }
        }
        passed
    }
}

/// What the new one has to say.
impl Reservation {
    pub fn replaces(&self) -> Option<ReservationId> {
        self.exchange.as_ref().map(|exchange| exchange.replaces)
    }

    /// The reservation that it has some of a payment from.
    pub fn brought_from(&self, payment_id: &str) -> Option<ReservationId> {
        self.receipt(payment_id)?.brought.and(self.replaces())
    }

    /// The reservations whose place it has taken, and that have taken its.
    pub fn exchanged_with(&self) -> impl Iterator<Item = ReservationId> {
        let older = self.replaces().filter(|_| self.state.was_confirmed());
        older
            .into_iter()
            .chain(self.replacement.as_ref().map(|replacement| replacement.by))
    }

    /// Notes which of the seats and units that a hold has been given are still the `old` one's.
    pub fn borrow_from(&mut self, old: &Self) {
        let needs: Vec<Holding> = self.needs().filter(|_| self.state == State::Held).collect();
        if let Some(exchange) = &mut self.exchange {
            let is_needed = |held: &Holding| needs.iter().any(|need| need.overlaps(held));
            exchange.borrowed = old.unused_holdings().filter(is_needed).collect();
        }
    }

    /// After a move: forgets what it had borrowed and no longer needs.
    pub(super) fn return_unneeded(&mut self) {
        let needs: Vec<Holding> = self.needs().collect();
        if let Some(exchange) = &mut self.exchange {
            exchange
                .borrowed
                .retain(|held| needs.iter().any(|need| need.overlaps(held)));
        }
    }

    /// Whether the `old` one still has all that the bargain counted on. One that has expired must also be in time.
    pub fn can_replace(&self, old: &Self, now: Timestamp) -> bool {
        let Some(exchange) = &self.exchange else { return false };
        let is_unchanged = old.state == State::Confirmed
            && old.is_visible()
            && old.kept() == exchange.kept
            && old
                .unused_items()
                .map(|(index, ..)| index)
                .eq(exchange.items.iter().copied());
        let holdings = old.holdings();
        match self.state {
            State::Held => is_unchanged && exchange.borrowed.iter().all(|held| holdings.contains(held)),
            _ => is_unchanged && (old.is_free_to_leave(now) || !old.has_set_out(now)),
        }
    }

    /// Goes with confirming it, and both must be stored together.
    pub fn take_over(&mut self, old: &mut Self, now: Timestamp) {
        if let Some(exchange) = &mut self.exchange {
            exchange.borrowed.clear();
            self.payments.extend(old.give_way(self.id, exchange, now));
        }
    }

    /// Ends an unpaid exchange that [cannot replace](Self::can_replace) the old one any more.
    pub fn call_off(&mut self, now: Timestamp) {
        if matches!(self.state, State::Held | State::Expired) {
            self.state = State::Cancelled;
            let why = "the reservation that it was to replace has changed";
            self.record(now, Step::Cancelled, Some(why.to_owned()));
            self.chase_soon(now);
        }
    }
}

#[cfg(test)]
mod tests;
