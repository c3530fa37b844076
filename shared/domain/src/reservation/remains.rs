//! What becomes of a reservation when its sale is deleted.

use super::{Refund, Reservation, State};
use crate::{Sale, Timestamp};

/// Longer than any payment method takes to turn up.
const KEEP_SECONDS: u32 = 90 * 86_400;

impl Reservation {
    /// Why its sale must not be deleted yet.
    pub fn needs_its_sale(&self, sale: &Sale, now: Timestamp) -> Option<&'static str> {
        let is_confirmed = self.state == State::Confirmed;
        if self.state == State::Held {
            Some("is a hold")
        } else if self.refunds.iter().any(Refund::is_owed) || (is_confirmed && sale.is_cancelled()) {
            Some("is owed a refund")
        } else if self.has_question() {
            Some("may yet turn out to be paid")
        } else if is_confirmed && self.segments.iter().any(|segment| segment.is_free_to_leave(now)) {
            Some("is disrupted, and can still be refunded")
        } else if self.state.is_live() && self.segments.iter().any(|segment| segment.sale != *sale.id()) {
            Some("also belongs to another sale")
        } else {
            None
        }
    }

    /// Its money without its people, if money could still move: then a payment that turns up is refunded like any
    /// other, and one that is only told of again is not. Nobody can look it up.
    pub fn remains(&self, now: Timestamp) -> Option<Self> {
        if self.checkout.is_none() && !self.refunds.iter().any(Refund::is_owed) {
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
            .filter(|_| is_settled)
            .map(|at| at.plus_seconds(KEEP_SECONDS))
    }
}
