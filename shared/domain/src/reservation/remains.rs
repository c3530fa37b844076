//! What becomes of a reservation when its sale is deleted.

use super::{Refund, Reservation, State};
use crate::{Sale, SaleId, Timestamp};

/// Longer than any payment method takes to turn up.
const KEEP_SECONDS: u32 = 90 * 86_400;

impl Reservation {
    /// Why its sale must not be deleted yet.
    pub fn needs_its_sale(&self, sale: &Sale, now: Timestamp) -> Option<&'static str> {
        let has_tickets = self.block.is_none() && self.live_items().any(|(segment, _)| segment.sale == *sale.id());
        if self.state == State::Held {
            Some("is a hold")
        } else if self.refunds.iter().any(Refund::is_owed) || (has_tickets && sale.is_cancelled()) {
            Some("is owed a refund")
        } else if self.has_question() {
            Some("may yet turn out to be paid")
        } else if self.state == State::Confirmed && self.is_free_to_leave(now) {
            Some("is disrupted, and can still be refunded")
        } else {
            None
        }
    }

    /// The sales beside this one that it still belongs to.
    pub fn other_sales<'a>(&'a self, sale: &'a SaleId) -> impl Iterator<Item = &'a SaleId> {
        let others = self
            .segments
            .iter()
            .filter(move |segment| segment.sale != *sale && !segment.sale_deleted);
        others.map(|segment| &segment.sale)
    }

    /// One of its several sales has been deleted. Nobody can look it up any more, but it stays without its people until
    /// the last of them goes, since it accounts for their seats.
    pub fn leave_sale(&mut self, sale: &SaleId, now: Timestamp) {
        self.forget_seats_in(sale);
        self.disown("deleted", now);
        self.deleted_at = self.deleted_at.or(Some(now));
        self.resend_at = None;
    }

    /// It was won in the moment in which one of its sales was deleted, and so is called off on every train.
    pub fn undo(&mut self, deleted: &SaleId, now: Timestamp) {
        self.forget_seats_in(deleted);
        let sales: Vec<SaleId> = self.segments.iter().map(|segment| segment.sale.clone()).collect();
        for sale in &sales {
            self.end_with(sale, now);
        }
    }

    fn forget_seats_in(&mut self, sale: &SaleId) {
        let has_several = self.segments.len() > 1;
        for segment in self.segments.iter_mut().filter(|segment| segment.sale == *sale) {
            segment.sale_deleted = has_several;
        }
    }

    /// Whether every sale of it has been deleted, and it is only what [remains](Self::remains).
    pub fn is_remains(&self) -> bool {
        self.deleted_at.is_some()
            && (self.segments.len() == 1 || self.segments.iter().all(|segment| segment.sale_deleted))
    }

    /// Its money without its people, if money could still move: then a payment that turns up is refunded like any
    /// other, and one that is only told of again is not. Nobody can look it up.
    pub fn remains(&self, now: Timestamp) -> Option<Self> {
        let may_hear_of_money =
            self.checkout.is_some() || self.payments.iter().any(|receipt| receipt.payment.automatic);
        if !may_hear_of_money && !self.refunds.iter().any(Refund::is_owed) {
            return None;
        }
        let mut remains = Self {
            deleted_at: self.deleted_at.or(Some(now)),
            resend_at: None,
            revision: self.revision + 1,
            ..self.clone()
        };
        if matches!(remains.state, State::Held | State::Expired) {
            remains.state = State::Cancelled;
            remains.chase_soon(now);
        }
        for segment in self.segments.iter() {
            remains.forget_seats_in(&segment.sale);
        }
        remains.forget_people("deleted");
        for item in remains.items_mut() {
            item.ticket = None;
            item.revoked.clear();
        }
        Some(remains)
    }

    /// When its remains may go. `None` while anything is owed.
    pub fn forget_at(&self) -> Option<Timestamp> {
        let is_settled = self.due_at().is_none() && !self.refunds.iter().any(Refund::is_owed);
        self.deleted_at
            .filter(|_| is_settled && self.is_remains())
            .map(|at| at.plus_seconds(KEEP_SECONDS))
    }
}
