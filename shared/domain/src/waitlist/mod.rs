//! The waiting list: who waits for what, and how their waiting ends.
//!
//! ```text
//! waiting ──stock fits──▶ offered
//!    ├──leave──▶ left
//!    └──journey closed, or limit or documents forbid──▶ lapsed
//! ```
//!
//! A seat that has come back is [pooled](crate::Seat::is_pooled), and shut to newcomers, until the class's matcher has
//! offered it or found that nobody fits. What opens seats without a release is shut by a [`Turn`].

mod queue;
mod vacancy;

use std::collections::BTreeMap;

use rand::Rng;
use serde::{Deserialize, Serialize};

pub use self::{
    queue::{Need, Needs, Queued, position},
    vacancy::Vacancy,
};
use crate::{
    BuyerId, Invalid, Refusal, Reservation, ReservationId, Sale, SaleId, Timestamp,
    contact::Contact,
    event::{Event, EventData, EventType},
    passenger::Passenger,
    picking::Preference,
    wish::Wish,
};

/// Of one buyer in one sale.
pub const MAX_WAITING: u32 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WaitState {
    Waiting,
    Offered,
    Left,
    Lapsed,
}

/// One entry of a list.
#[derive(Debug, Clone, PartialEq)]
pub struct Waiter {
    pub id: ReservationId,
    pub buyer: BuyerId,
    pub sale: SaleId,
    pub class: String,
    pub need: Need,
    pub joined_at: Timestamp,
    pub state: WaitState,
    /// Once it is offered.
    pub reservation: Option<ReservationId>,
    /// Once it has lapsed: a refusal's code.
    pub reason: Option<String>,
    /// Kept only while it waits.
    pub details: Details,
    /// Tells a repeat from another request under the same key.
    pub fingerprint: String,
    pub revision: u64,
}

/// What its offer is made with.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Details {
    pub preference: Option<Preference>,
    pub passengers: Vec<Option<Passenger>>,
    pub types: Vec<Option<String>>,
    pub contact: Contact,
    pub metadata: BTreeMap<String, String>,
}

/// An entry after one step, with all that the store needs to know of that.
#[derive(Debug, Clone)]
pub struct WaiterChange {
    pub after: Waiter,
    /// `None` if the step leaves its state as it was.
    pub event: Option<Event>,
}

/// How far a class's matcher has had its turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Turn {
    /// Until this is the sale's own count, the class is shut.
    pub openings: u64,
    /// To newcomers, protection that has ended since then has not.
    pub as_of: Timestamp,
}

impl Turn {
    pub const NEVER: Self = Self {
        openings: 0,
        as_of: Timestamp::from_millis(0),
    };
}

impl Waiter {
    pub fn join(
        id: ReservationId,
        buyer: BuyerId,
        sale: &Sale,
        wish: &Wish,
        now: Timestamp,
    ) -> Result<WaiterChange, Refusal> {
        Invalid::unless(sale.definition().waitlist, "sale", "has no waiting list")?;
        Invalid::unless(wish.seats.is_empty(), "seats", "cannot be chosen on a waiting list")?;
        Invalid::unless(wish.offer.is_none(), "offer", "cannot be chosen on a waiting list")?;
        sale.check_open(wish.span, now)?;
        wish.check(sale, now)?;

        let waiter = Self {
            id,
            buyer,
            sale: sale.id().clone(),
            class: wish.class.clone(),
            need: Need {
                span: wish.span,
                quantity: wish.quantity,
            },
            joined_at: now,
            state: WaitState::Waiting,
            reservation: None,
            reason: None,
            details: Details {
                preference: wish.preference,
                passengers: wish.passengers.clone(),
                types: wish.types.clone(),
                contact: wish.contact.clone(),
                metadata: wish.metadata.clone(),
            },
            fingerprint: wish.fingerprint(),
            revision: 0,
        };
        Ok(waiter.enter(WaitState::Waiting, now))
    }

    pub fn is_waiting(&self) -> bool {
        self.state == WaitState::Waiting
    }

    pub fn queued(&self) -> Queued {
        Queued {
            joined_at: self.joined_at,
            id: self.id,
            need: self.need,
        }
    }

    pub fn wish(&self) -> Wish {
        let details = self.details.clone();
        Wish {
            preference: details.preference,
            passengers: details.passengers,
            types: details.types,
            contact: details.contact,
            metadata: details.metadata,
            ..Wish::any(&self.class, self.need.span, self.need.quantity)
        }
    }

    /// The hold that it would be offered, at this moment's price. It has yet to be seated.
    pub fn draft_offer(&self, sale: &Sale, now: Timestamp, rng: &mut impl Rng) -> Result<Reservation, Refusal> {
        sale.check_waiting(self.need.span, now)?;
        let wish = self.wish();
        wish.check(sale, now)?;

        // No key of a client's has a space.
        let id = ReservationId::keyed(&self.buyer, &self.sale, &format!("offer {}", self.id));
        let definition = sale.definition();
        Ok(Reservation {
            expires_at: now.plus_seconds(definition.offer_seconds.unwrap_or(definition.hold_seconds)),
            ..Reservation::draft(id, self.buyer.clone(), sale, &wish, now, rng)?
        })
    }

    pub fn offered(mut self, reservation: ReservationId, now: Timestamp) -> WaiterChange {
        self.reservation = Some(reservation);
        self.enter(WaitState::Offered, now)
    }

    pub fn lapsed(mut self, reason: &str, now: Timestamp) -> WaiterChange {
        self.reason = Some(reason.to_owned());
        self.enter(WaitState::Lapsed, now)
    }

    /// `None` if it has ended already.
    pub fn leave(self, now: Timestamp) -> Result<Option<WaiterChange>, Refusal> {
        match self.state {
            WaitState::Waiting => Ok(Some(self.enter(WaitState::Left, now))),
            WaitState::Left | WaitState::Lapsed => Ok(None),
            WaitState::Offered => Err(Refusal::WrongState(
                "this entry has been offered a reservation; cancel that".to_owned(),
            )),
        }
    }

    /// `None` if it has been erased already.
    pub fn erase(mut self, now: Timestamp) -> Option<WaiterChange> {
        if self.fingerprint.is_empty() {
            return None;
        }
        self.buyer = BuyerId::from_stored("erased".to_owned());
        self.fingerprint.clear();
        if self.is_waiting() {
            return Some(self.lapsed("erased", now));
        }
        self.revision += 1;
        Some(WaiterChange {
            after: self,
            event: None,
        })
    }

    fn enter(mut self, state: WaitState, now: Timestamp) -> WaiterChange {
        self.state = state;
        self.revision += 1;
        if !self.is_waiting() {
            self.details = Details::default();
        }

        let kind = match state {
            WaitState::Waiting => EventType::Joined,
            WaitState::Offered => EventType::Offered,
            WaitState::Left => EventType::Left,
            WaitState::Lapsed => EventType::Lapsed,
        };
        let data = EventData {
            entry: Some(self.id),
            class: Some(self.class.clone()),
            reservation: self.reservation,
            ..EventData::of(&self.sale)
        };
        WaiterChange {
            event: Some(Event::new(kind, now, data)),
            after: self,
        }
    }
}
