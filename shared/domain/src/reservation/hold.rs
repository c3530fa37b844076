//! Winning a hold, and the two ways of ending it unpaid.

use rand::Rng;

use super::{Reservation, State, Step, chores::RESEND_SECONDS};
use crate::{
    BuyerId, LocalTime, Refusal, ReservationId, Sale, Timestamp,
    reference::draw_ticket,
    sale::Plan,
    wish::{Basket, Priced, Wish},
};

/// What a basket would win.
#[derive(Debug)]
pub struct Draft {
    /// It has yet to be [seated](super::Segment::place).
    pub reservation: Reservation,
    /// What becomes of the one that it replaces, if it starts as confirmed.
    pub replaced: Option<Reservation>,
}

impl Draft {
    pub fn new(
        id: ReservationId,
        buyer: BuyerId,
        basket: &Basket,
        now: Timestamp,
        rng: &mut impl Rng,
    ) -> Result<Self, Refusal> {
        let mut reservation = Reservation::unpaid(id, buyer, basket, now)?;
        let amount = reservation.amount();
        let paid = basket.first().till.as_ref().and_then(|till| till.payment.as_ref());

        let mut replaced = basket.old().filter(|_| amount == 0 || paid.is_some()).cloned();
        if let Some(old) = &mut replaced {
            reservation.take_over(old, now);
        }
        if amount == 0 {
            reservation.confirm(rng);
        } else if let Some(paid) = paid {
            reservation.accept(&paid.of(amount, &reservation.currency), now, rng);
        }
        Ok(Self { reservation, replaced })
    }
}

impl Reservation {
    /// The reservation that one wish would win. It has yet to be [seated](Self::seated).
    pub fn draft(
        id: ReservationId,
        buyer: BuyerId,
        sale: &Sale,
        wish: &Wish,
        now: Timestamp,
        rng: &mut impl Rng,
    ) -> Result<Self, Refusal> {
        Ok(Draft::new(id, buyer, &Basket::of(sale, wish), now, rng)?.reservation)
    }

    pub(super) fn unpaid(id: ReservationId, buyer: BuyerId, basket: &Basket, now: Timestamp) -> Result<Self, Refusal> {
        let wish = basket.first();
        let Priced {
            segments,
            exchange,
            currency,
        } = basket.priced(now)?;
        Ok(Self {
            id,
            buyer,
            contact: wish.contact.clone(),
            metadata: wish.metadata.clone(),
            sold_by: wish.till.as_ref().map(|till| till.clerk.clone()),
            state: State::Held,
            created_at: now,
            expires_at: now.plus_seconds(basket.hold_seconds()),
            extensions: 0,
            currency,
            segments: Box::new(segments),
            exchange,
            replacement: None,
            fingerprint: basket.fingerprint().to_owned(),
            resend_at: Some(now.plus_seconds(RESEND_SECONDS)),
            checkout: None,
            chase: None,
            payments: Vec::new(),
            refunds: Vec::new(),
            goodwill: 0,
            history: Vec::new(),
            outbox: None,
            block: None,
            deleted_at: None,
            erased_at: None,
            revision: 0,
        })
    }

    /// A copy with the items of its first segment on these seats.
    pub fn seated(&self, plan: &Plan, seats: &[u32]) -> Self {
        let mut seated = self.clone();
        seated.segments.head.seat(plan, seats);
        seated
    }

    pub(super) fn confirm(&mut self, rng: &mut impl Rng) {
        self.state = State::Confirmed;
        let id = self.id;
        for item in self.items_mut() {
            item.ticket = Some(draw_ticket(id, rng));
        }
    }

    /// When a hold or a block ends by itself.
    pub fn ends_at(&self) -> Option<Timestamp> {
        match self.state {
            State::Held => Some(self.expires_at),
            State::Blocked => self.block.as_ref()?.until.map(LocalTime::instant),
            _ => None,
        }
    }

    pub fn is_overdue(&self, now: Timestamp) -> bool {
        self.ends_at().is_some_and(|ends_at| ends_at <= now)
    }

    /// Ends a hold whose time is up, and leaves anything else as it is.
    pub fn expire(&mut self, now: Timestamp) {
        if self.is_overdue(now) {
            self.give_up(State::Expired, Step::Expired, now);
        }
    }

    pub fn cancel(&mut self, now: Timestamp) -> Result<(), Refusal> {
        match self.state {
            State::Held | State::Blocked => self.give_up(State::Cancelled, Step::Cancelled, now),
            State::Expired | State::Cancelled => {}
            State::Confirmed | State::Refunded | State::Exchanged => {
                return Err(self.wrong_state("only a hold can be cancelled"));
            }
        }
        Ok(())
    }

    pub(super) fn give_up(&mut self, state: State, step: Step, now: Timestamp) {
        self.state = state;
        self.record(now, step, None);
        self.chase_soon(now);
    }

    pub(super) fn wrong_state(&self, rule: &str) -> Refusal {
        Refusal::WrongState(format!("this reservation is {}, and {rule}", self.state))
    }
}
