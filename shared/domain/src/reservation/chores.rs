//! The work that a reservation is still owed, and when: its order, its expiry, the question of
//! whether its checkout was paid, its refunds, and the publishing of its events.

use super::{Reservation, State, Step};
use crate::Timestamp;

/// Long enough for the queue to deliver first, and short enough that a restart is mended in ten seconds.
pub(super) const RESEND_SECONDS: u32 = 5;
/// A bank transfer takes days, and asking about it hourly is enough.
const MAX_CHASE_SECONDS: u32 = 3600;

/// The time that a provider's word of an ended checkout is given to arrive.
const NOTICE_SECONDS: u32 = 300;

/// No payment method takes this long, so a checkout that is still unanswered will stay so.
const ABANDON_AFTER_SECONDS: u32 = 60 * 86_400;

/// When to go to the provider next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chase {
    pub at: Timestamp,
    pub tries: u8,
}

impl Reservation {
    /// When the sweeper should next look at it. `None` once nothing is owed. A fresh hold's order is checked by its mark.
    pub fn due_at(&self) -> Option<Timestamp> {
        let resend_at = self.resend_at.filter(|_| !self.is_fresh_hold());
        [resend_at, self.ends_at(), self.chase_at(), self.publish_at()]
            .into_iter()
            .flatten()
            .min()
    }

    /// A checkout outlives its hold, so once the hold has ended it must be asked about and closed.
    pub fn has_question(&self) -> bool {
        self.state != State::Held && self.open_checkout().is_some()
    }

    pub fn refunds_to_send(&self) -> usize {
        self.refunds.iter().filter(|refund| refund.awaits_provider()).count()
    }

    fn chase_at(&self) -> Option<Timestamp> {
        self.chase
            .map(|chase| chase.at)
            .filter(|_| self.has_question() || self.refunds_to_send() > 0)
    }

    /// Ends a hold that there was no budget to ask the provider about. The question waits until the checkout has
    /// ended by itself, and the provider's word of that usually settles it.
    pub fn expire_unasked(&mut self, now: Timestamp) {
        if !self.is_overdue(now) {
            return;
        }
        self.expire(now);
        if self.refunds_to_send() == 0 {
            let at = self.checkout_ends_at(self.expires_at).plus_seconds(NOTICE_SECONDS);
            self.chase = Some(Chase { at, tries: 0 });
        }
    }

    /// There was no budget for it. `lot`, from 0 to 1, places it in a window that doubles each time, so that a backlog
    /// spreads out until the budget covers what comes due.
    pub fn chase_by_lot(&mut self, now: Timestamp, lot: f64) {
        if let Some(chase) = self.chase.filter(|_| self.needs_chase(now)) {
            let window = 60_u32
                .saturating_mul(2_u32.saturating_pow(chase.tries.into()))
                .min(MAX_CHASE_SECONDS);
            let at = now.plus_seconds(1 + (f64::from(window) * lot) as u32);
            self.chase = Some(Chase {
                at,
                tries: chase.tries.saturating_add(1),
            });
        }
    }

    pub fn needs_chase(&self, now: Timestamp) -> bool {
        self.chase_at().is_some_and(|at| at <= now)
    }

    /// Leaves the request that caused the work a moment to do it itself.
    pub(super) fn chase_soon(&mut self, now: Timestamp) {
        self.chase = Some(Chase {
            at: now.plus_seconds(1),
            tries: 0,
        });
    }

    /// The provider had no final answer: wait twice as long as last time. A refund is never given up.
    pub fn chase_later(&mut self, now: Timestamp) {
        let abandoned = self
            .open_checkout()
            .filter(|_| self.expires_at.plus_seconds(ABANDON_AFTER_SECONDS) < now);
        if let Some(session) = abandoned.map(|checkout| checkout.session.clone()) {
            self.checkout_closed(&session);
            self.record(now, Step::CheckoutAbandoned, Some(session));
        }
        if let Some(chase) = self.chase.filter(|_| self.needs_chase(now)) {
            let seconds = 2_u32.saturating_pow(u32::from(chase.tries) + 1).min(MAX_CHASE_SECONDS);
            self.chase = Some(Chase {
                at: now.plus_seconds(seconds),
                tries: chase.tries.saturating_add(1),
            });
        }
    }
}
