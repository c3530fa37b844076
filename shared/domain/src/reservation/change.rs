//! What a step does to everything around a reservation: the difference between what it owned before and after.
//!
//! Selling, expiring, refunding and moving to other seats or legs are therefore one mechanism.

use std::collections::BTreeMap;

use super::{Entry, Holding, Receipt, Refund, Reservation, Segment, Stamp, State, Step, Trip};
use crate::{RefundId, Refusal, SaleId, look_up::Handle};

/// A stored item may take 400 KB. Past this size a reservation takes only the steps that wind it up, and all of
/// those together fit the rest.
const MAX_GROWING_BYTES: usize = 280_000;

/// What a step adds to a buyer's count in one sale.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CountChange {
    pub sale: SaleId,
    pub added: i64,
    /// The limit to keep to, if the step gives the buyer more than they had.
    pub limit: Option<u32>,
    /// How many of the buyer's items do not count against it.
    pub allowance: u32,
    /// What a refusal calls this sale's segment.
    pub segment: Option<usize>,
}

/// A reservation before and after one step.
#[derive(Debug, Clone)]
pub struct Change {
    /// `None` for a new reservation.
    pub before: Option<Reservation>,
    pub after: Reservation,
}

fn without<T: PartialEq>(mut all: Vec<T>, others: &[T]) -> Vec<T> {
    all.retain(|entry| !others.contains(entry));
    all
}

impl Change {
    /// Completes `after` with its new revision, the seats that it gives back, who took the step, and what it has to tell.
    pub fn new(before: Option<Reservation>, after: Reservation, stamp: &Stamp) -> Self {
        let mut change = Self { before, after };
        change.after.revision = change.revision_before() + 1;
        for Holding { seat, .. } in change.released() {
            for segment in change
                .after
                .segments
                .iter_mut()
                .filter(|segment| segment.sale == seat.sale)
            {
                if segment.class == seat.class {
                    segment.released.push(seat.slot.seat);
                } else if segment.quota_class().as_ref() == Some(&seat.class) {
                    segment.released_units.push(seat.slot.seat);
                }
            }
        }
        let before = change.before.as_ref();
        change
            .after
            .sign_history(before.map_or(0, |before| before.history.len()), stamp);
        change.after.fill_outbox(before, stamp);
        change
    }

    /// Whether it leaves the publisher something to do that no earlier step has asked for. That takes an order, and one
    /// that it does not know of may have been marked since it was read.
    pub fn has_news(&self) -> bool {
        let Some(before) = &self.before else {
            return self.after.publish_at().is_some();
        };
        let told = |reservation: &Reservation| match &reservation.outbox {
            Some(outbox) => (outbox.published as usize + outbox.events.len(), outbox.movements.len()),
            None => (0, 0),
        };
        let (events_before, movements_before) = told(before);
        let (events, movements) = told(&self.after);
        let gets_its_order = !before.is_ordered() && self.after.is_ordered();
        self.after.untold_since().is_some()
            && (gets_its_order || events > events_before || movements > movements_before)
    }

    /// 0 for a new reservation.
    pub fn revision_before(&self) -> u64 {
        self.before.as_ref().map_or(0, |before| before.revision)
    }

    fn holdings_before(&self) -> Vec<Holding> {
        self.before.iter().flat_map(Reservation::holdings).collect()
    }

    fn trips_before(&self) -> Vec<Trip> {
        self.before.iter().flat_map(Reservation::trips).collect()
    }

    pub fn taken(&self) -> Vec<Holding> {
        without(self.after.holdings(), &self.holdings_before())
    }

    /// A deleted sale has no seats to give any back to.
    pub fn released(&self) -> Vec<Holding> {
        let mut released = without(self.holdings_before(), &self.after.holdings());
        released.retain(|holding| {
            !self
                .after
                .segments_in(&holding.seat.sale)
                .any(|segment| segment.sale_deleted)
        });
        released
    }

    pub fn trips_taken(&self) -> Vec<Trip> {
        without(self.after.trips(), &self.trips_before())
    }

    pub fn trips_released(&self) -> Vec<Trip> {
        without(self.trips_before(), &self.after.trips())
    }

    /// The segments that give seats back to a waiting list.
    pub fn feeds_lists(&self) -> Vec<&Segment> {
        let mut segments: Vec<&Segment> = self.after.segments.iter().filter(|segment| segment.has_list).collect();
        segments.retain(|segment| self.released().iter().any(|holding| holding.seat.sale == segment.sale));
        segments
    }

    /// One for each sale in which the buyer's count moves.
    pub fn counts(&self) -> Vec<CountChange> {
        let mut counts = BTreeMap::new();
        let before = self
            .before
            .iter()
            .flat_map(Reservation::live_items)
            .map(|(segment, _)| (segment, -1));
        let after = self.after.live_items().map(|(segment, _)| (segment, 1));
        for (segment, step) in before.chain(after).filter(|(segment, _)| segment.terms.limit.is_some()) {
            *counts.entry(&segment.sale).or_insert(0) += step;
        }

        let taken = self.taken();
        let count = |(sale, added): (&SaleId, i64)| {
            let gains = added > 0 && taken.iter().any(|holding| holding.seat.sale == *sale);
            let index = self.after.segments.iter().position(|segment| segment.sale == *sale);
            let segment = index.and_then(|index| self.after.segments.get(index));
            // Once an exchange is confirmed, the old reservation's own step takes its items off the count.
            let allowance = segment
                .filter(|_| self.after.state == State::Held)
                .map_or(0, |segment| segment.allowance);
            CountChange {
                sale: sale.clone(),
                added,
                limit: segment.and_then(|segment| segment.terms.limit).filter(|_| gains),
                allowance,
                segment: index.and_then(|index| self.after.segment_name(index)),
            }
        };
        counts.into_iter().filter(|(_, added)| *added != 0).map(count).collect()
    }

    /// The look-up by email that it leaves, and the one that it enters.
    pub fn email_moves(&self) -> (Option<Handle>, Option<Handle>) {
        let old = self.before.as_ref().and_then(Reservation::email_handle);
        let new = self.after.email_handle();
        if old == new { (None, None) } else { (old, new) }
    }

    pub fn erases(&self) -> bool {
        self.before
            .as_ref()
            .is_some_and(|before| before.erased_at != self.after.erased_at)
    }

    /// The payments that it sees for the first time.
    pub fn new_payments(&self) -> impl Iterator<Item = &Receipt> {
        let seen = self.before.as_ref().map_or(0, |before| before.payments.len());
        self.after.payments.iter().skip(seen)
    }

    /// Whether its money came through a checkout that was opened for this reservation, and so can be no other's.
    pub fn is_paid_by_checkout(&self) -> bool {
        let is_own = |receipt: &Receipt| receipt.payment.automatic && receipt.brought.is_none();
        self.new_payments().next().is_some() && self.new_payments().all(is_own)
    }

    /// The refunds that are new or in a new state.
    pub fn changed_refunds(&self) -> impl Iterator<Item = (RefundId, &Refund)> {
        let before = self.before.as_ref().map_or(&[][..], |before| &before.refunds);
        self.after
            .identified_refunds()
            .filter(move |(id, refund)| before.get(id.number) != Some(refund))
    }

    fn new_entries(&self) -> impl Iterator<Item = &Entry> {
        let seen = self.before.as_ref().map_or(0, |before| before.history.len());
        self.after.history.iter().skip(seen)
    }

    /// Refuses a step that would use up the room which refunding the reservation needs.
    pub fn check_size(&self, stored_bytes: usize) -> Result<(), Refusal> {
        if stored_bytes > MAX_GROWING_BYTES && self.new_entries().any(|entry| self.may_refuse(entry.step)) {
            let why = "this reservation has grown too large for that; it can still be paid, cancelled and refunded";
            return Err(Refusal::WrongState(why.to_owned()));
        }
        Ok(())
    }

    /// A step that can be asked for again and again must be one that may be refused.
    fn may_refuse(&self, step: Step) -> bool {
        match step {
            Step::CheckoutOpened | Step::Reseated | Step::Edited | Step::PassengerChanged => true,
            Step::AmountRefunded | Step::ScanRefused => true,
            // Money that the provider has taken must be recorded. Whoever reports other money hears the refusal.
            Step::PaymentRejected => self.new_payments().all(|receipt| !receipt.payment.automatic),
            Step::Won
            | Step::OrderWritten
            | Step::CheckoutAbandoned
            | Step::Confirmed
            | Step::ConfirmedLate
            | Step::Expired
            | Step::Cancelled
            | Step::Refunded
            | Step::Exchanged
            | Step::RefundDone
            | Step::RefundFailed
            | Step::Retimed
            | Step::HoldExtended
            | Step::PaidBack
            | Step::PaybackReversed
            | Step::CheckedIn
            | Step::Erased
            | Step::RefundSettled => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{
        Span,
        fixtures::{NOW, hold, train},
    };

    fn seats(holdings: &[Holding]) -> Vec<(&str, u32, (u8, u8))> {
        holdings
            .iter()
            .map(|held| (held.seat.sale.as_str(), held.seat.slot.seat, held.span.into()))
            .collect()
    }

    #[test]
    fn only_the_seats_that_differ_are_taken_and_released() {
        let sale = train(json!({}));
        let before = hold(&sale, json!({"quantity": 2}));
        let mut after = before.clone();
        after.segments.head.seat(sale.stock(None).unwrap().plan, &[1, 7]);

        let change = Change::new(Some(before), after, &crate::fixtures::STAMP);
        assert_eq!(seats(&change.taken()), [("s", 7, (0, 3))]);
        assert_eq!(seats(&change.released()), [("s", 0, (0, 3))]);
        assert_eq!(change.after.first().released, [0]);
        assert_eq!(change.counts(), []);
    }

    #[test]
    fn other_legs_of_the_same_seat_are_a_change_too() {
        let before = hold(&train(json!({})), json!({"to": 2}));
        let mut after = before.clone();
        after.segments.head.span = Span::new(1, 3).unwrap();

        let change = Change::new(Some(before), after, &crate::fixtures::STAMP);
        assert_eq!(seats(&change.released()), [("s", 0, (0, 2))]);
        assert_eq!(seats(&change.taken()), [("s", 0, (1, 3))]);
    }

    #[test]
    fn each_segment_gives_back_to_its_own_sale() {
        let mut before = hold(&train(json!({})), json!({}));
        let mut onward = before.first().clone();
        onward.sale = "t".parse().unwrap();
        before.segments.push(onward);
        let mut after = before.clone();
        after.cancel(NOW).unwrap();

        let change = Change::new(Some(before), after, &crate::fixtures::STAMP);
        assert_eq!(seats(&change.released()), [("s", 0, (0, 3)), ("t", 0, (0, 3))]);
        let counts: Vec<_> = change
            .counts()
            .into_iter()
            .map(|count| (count.added, count.limit))
            .collect();
        assert_eq!(counts, [(-1, None), (-1, None)]);
        assert!(change.after.segments.iter().all(|segment| segment.released == [0]));
    }
}
