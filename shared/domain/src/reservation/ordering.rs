//! How a reservation comes to say that its order is written.
//!
//! Saying so in the reservation itself would rewrite it and move its entry in the `due` index. A fresh hold is spared
//! that: the order writer leaves a mark beside it, whoever reads the hold takes the mark in, and its next step stores it.

use super::{Reservation, State, Step};
use crate::{Timestamp, event::EventType};

/// Longer than the order writer runs.
const LATE_WRITE_SECONDS: u32 = 120;

impl Reservation {
    pub fn is_ordered(&self) -> bool {
        self.resend_at.is_none()
    }

    pub fn order_written(&mut self, now: Timestamp) {
        if self.resend_at.take().is_some() {
            self.record(now, Step::OrderWritten, None);
        }
    }

    /// Whether a write of its order that timed out may yet land.
    pub fn order_may_be_on_its_way(&self, now: Timestamp) -> bool {
        let mut written = self.history.iter().filter(|entry| entry.step == Step::OrderWritten);
        !self.is_ordered() || written.any(|entry| now < entry.at.plus_seconds(LATE_WRITE_SECONDS))
    }

    pub fn needs_resend(&self, now: Timestamp) -> bool {
        self.resend_at.is_some_and(|at| at <= now)
    }

    /// Whether a mark would leave it owed nothing until it expires.
    pub fn is_fresh_hold(&self) -> bool {
        let tells_only_of_the_hold = self.outbox.as_ref().is_some_and(|outbox| {
            matches!(&outbox.events[..], [only] if only.kind == EventType::Held) && outbox.movements.is_empty()
        });
        self.state == State::Held && self.may_have_a_mark() && tells_only_of_the_hold
    }

    /// An email is entered in the look-ups by the write that stores the order, so no mark can stand in for that write.
    pub fn may_have_a_mark(&self) -> bool {
        !self.is_ordered() && self.contact.email.is_none()
    }

    /// A mark says when the order was written, and that the event of the hold is in the feed. The reservation may have
    /// taken steps since the order writer read it.
    pub fn take_in_mark(&mut self, ordered_at: Timestamp) {
        let earlier_steps = self.history.iter().take_while(|entry| entry.at < ordered_at).count();
        let later_steps = self.history.split_off(earlier_steps);
        self.order_written(ordered_at);
        self.history.extend(later_steps);
        if let Some(outbox) = &mut self.outbox {
            outbox.published_up_to(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::{
        fixtures::{NOW, goods, hold, payment, rng},
        reservation::{Change, Stamp},
    };

    const STAMP: Stamp = Stamp { at: NOW, by: None };

    fn won(request: Value) -> Reservation {
        Change::new(None, hold(&goods(json!({})), request), &STAMP).after
    }

    fn paying(hold: Reservation) -> Change {
        let mut paid = hold.clone();
        paid.accept(&payment("p", hold.amount()), NOW, &mut rng());
        Change::new(Some(hold), paid, &STAMP)
    }

    #[test]
    fn a_fresh_hold_is_due_at_its_expiry_with_and_without_its_mark() {
        let mut hold = won(json!({}));
        assert!(hold.is_fresh_hold());
        assert_eq!(hold.due_at(), Some(hold.expires_at));

        hold.take_in_mark(NOW);
        assert!(hold.is_ordered());
        assert_eq!((hold.due_at(), hold.untold_since()), (Some(hold.expires_at), None));
    }

    #[test]
    fn a_mark_takes_its_place_in_the_history_by_its_time() {
        let mut hold = won(json!({}));
        hold.record(NOW, Step::Edited, None);
        hold.record(NOW.plus_seconds(2), Step::CheckoutOpened, None);
        hold.take_in_mark(NOW.plus_seconds(1));
        let steps: Vec<Step> = hold.history.iter().map(|entry| entry.step).collect();
        assert_eq!(steps, [Step::Edited, Step::OrderWritten, Step::CheckoutOpened]);
    }

    #[test]
    fn a_hold_with_an_email_is_due_for_its_order() {
        let hold = won(json!({"contact": {"email": "ann@example.com"}}));
        assert!(!hold.is_fresh_hold() && !hold.may_have_a_mark());
        assert_eq!(hold.due_at(), hold.resend_at);
    }

    #[test]
    fn a_payment_that_overtakes_the_mark_is_due_at_once_and_still_to_be_told() {
        let change = paying(won(json!({})));
        assert!(change.has_news());
        let mut paid = change.after;
        assert_eq!(paid.due_at(), paid.resend_at);

        paid.take_in_mark(NOW);
        let events = paid.news().events;
        let told: Vec<_> = events.iter().map(|event| (event.kind, event.data.sequence)).collect();
        assert_eq!(told, [(EventType::Confirmed, Some(2))]);
    }
}
