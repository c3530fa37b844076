//! The work that a reservation is still owed, and when: its order, its expiry, the question of
//! whether its checkout was paid, and its refunds.

use super::{Refund, Reservation, State, Step};
use crate::{Refusal, Timestamp};

/// Long enough for the queue to deliver first, and short enough that a restart is mended in ten seconds.
pub(super) const RESEND_SECONDS: u32 = 5;
/// Each checkout that the provider closes unpaid may be followed by another, this many times in all.
const MAX_CHECKOUTS: u8 = 10;
/// A bank transfer takes days, and asking about it hourly is enough.
const MAX_CHASE_SECONDS: u32 = 3600;

/// No payment method takes this long, so a checkout that is still unanswered will stay so.
const ABANDON_AFTER_SECONDS: u32 = 60 * 86_400;

/// A page at the payment provider on which the buyer can pay.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checkout {
    /// Counts from 1.
    pub number: u8,
    pub session: String,
    /// `None` once the provider has said that it was paid, or never will be.
    pub url: Option<String>,
}

/// When to go to the provider next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chase {
    pub at: Timestamp,
    pub tries: u8,
}

impl Reservation {
    /// When the sweeper should next look at it. `None` once nothing is owed.
    pub fn due_at(&self) -> Option<Timestamp> {
        let expiry = (self.state == State::Held).then_some(self.expires_at);
        [self.resend_at, expiry, self.chase_at()].into_iter().flatten().min()
    }

    pub fn order_written(&mut self, now: Timestamp) {
        if self.resend_at.take().is_some() {
            self.record(now, Step::OrderWritten, None);
        }
    }

    pub fn needs_resend(&self, now: Timestamp) -> bool {
        self.resend_at.is_some_and(|at| at <= now)
    }

    /// The checkout that may yet turn out to be paid.
    pub fn open_checkout(&self) -> Option<&Checkout> {
        self.checkout.as_ref().filter(|checkout| checkout.url.is_some())
    }

    /// The number of the checkout that the buyer should be sent to: the open one, or the next.
    pub fn checkout_number(&self, now: Timestamp) -> Result<u8, Refusal> {
        if self.state != State::Held {
            return Err(self.wrong_state("only a hold can be paid for"));
        }
        if self.is_overdue(now) {
            return Err(Refusal::WrongState("this hold's time to pay is up".to_owned()));
        }
        match &self.checkout {
            None => Ok(1),
            Some(checkout) if checkout.url.is_some() => Ok(checkout.number),
            Some(checkout) if checkout.number < MAX_CHECKOUTS => Ok(checkout.number + 1),
            Some(_) => Err(Refusal::WrongState(format!(
                "a reservation can have at most {MAX_CHECKOUTS} checkouts"
            ))),
        }
    }

    /// Remembers a checkout before its URL is handed out, so that it is always asked about.
    pub fn checkout_opened(&mut self, checkout: &Checkout, now: Timestamp) -> Result<(), Refusal> {
        if self.checkout_number(now)? == checkout.number && self.open_checkout().is_none() {
            self.record(now, Step::CheckoutOpened, Some(checkout.session.clone()));
            self.checkout = Some(checkout.clone());
        }
        Ok(())
    }

    pub fn checkout_closed(&mut self, session: &str) {
        if let Some(checkout) = self.checkout.as_mut().filter(|checkout| checkout.session == session) {
            checkout.url = None;
        }
    }

    /// A checkout outlives its hold, so once the hold has ended it must be asked about and closed.
    fn chase_at(&self) -> Option<Timestamp> {
        let question = self.state != State::Held && self.open_checkout().is_some();
        self.chase
            .map(|chase| chase.at)
            .filter(|_| question || self.refunds.iter().any(Refund::awaits_provider))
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
