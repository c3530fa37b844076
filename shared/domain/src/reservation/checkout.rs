//! The provider's page on which a hold is paid, and waiting in line for one.

use super::{Reservation, State, Step};
use crate::{Refusal, Timestamp};

/// Each checkout that the provider closes unpaid may be followed by another, this many times in all.
const MAX_CHECKOUTS: u8 = 10;
/// A provider's page lasts 30 minutes at least. The extra one is for clocks and for the call itself.
const MIN_CHECKOUT_SECONDS: u32 = 31 * 60;

/// A buyer who is in line to pay gets this much more time at once: enough to pay if their turn comes at the end.
const EXTENSION_SECONDS: u32 = 600;
/// 90 minutes in all. At 25 checkouts a second, 100,000 winners need 67.
const MAX_EXTENSIONS: u8 = 9;

/// A page at the payment provider on which the buyer can pay.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checkout {
    /// Counts from 1.
    pub number: u8,
    pub session: String,
    /// `None` once the provider has said that it was paid, or never will be.
    pub url: Option<String>,
}

impl Reservation {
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
        if self.first().has_departed(now) {
            return Err(Refusal::WrongState("the train has left".to_owned()));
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

    /// When a checkout that is opened now should end by itself: with the hold, or as soon after it as can be.
    pub fn checkout_ends_at(&self, now: Timestamp) -> Timestamp {
        self.expires_at.max(now.plus_seconds(MIN_CHECKOUT_SECONDS))
    }

    /// The provider has no room for a checkout, which must not cost the buyer their hold. It grows the first time, and
    /// again whenever it is running out, so the hold of a buyer who stops asking still ends soon.
    pub fn wait_in_line(&mut self, now: Timestamp) -> Result<(), Refusal> {
        self.checkout_number(now)?;
        let running_out = self.expires_at < now.plus_seconds(EXTENSION_SECONDS / 2);
        let may_grow = self.extensions < MAX_EXTENSIONS && self.open_checkout().is_none();

        let later = self.expires_at.plus_seconds(EXTENSION_SECONDS);
        let later = self
            .first()
            .terms
            .departs_at
            .map_or(later, |departs_at| later.min(departs_at));
        if may_grow && (self.extensions == 0 || running_out) && later > self.expires_at {
            self.extensions += 1;
            self.expires_at = later;
            self.record(now, Step::HoldExtended, Some(format!("until {later}")));
        }
        Ok(())
    }
}
