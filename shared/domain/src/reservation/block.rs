//! A block is a reservation that the operator owns, so only the seat's own condition settles its race with a buyer.

use super::{Reservation, State, Terms};
use crate::{
    BuyerId, Invalid, LocalTime, Refusal, ReservationId, Sale, Timestamp,
    wish::{Basket, BlockRequest, Wish},
};

#[derive(Debug, Clone, PartialEq)]
pub struct BlockTerms {
    pub note: Option<String>,
    pub until: Option<LocalTime>,
}

impl From<&BlockRequest> for BlockTerms {
    fn from(request: &BlockRequest) -> Self {
        Self {
            note: request.note.clone(),
            until: request.until,
        }
    }
}

impl Reservation {
    /// It costs nothing, counts against no limit, and gets no order.
    pub fn draft_block(
        id: ReservationId,
        by: BuyerId,
        sale: &Sale,
        wish: &Wish,
        terms: BlockTerms,
        now: Timestamp,
    ) -> Result<Self, Refusal> {
        Invalid::unless(
            terms.until.is_none_or(|until| now < until.instant()),
            "until",
            "must be in the future",
        )?;
        let mut block = Self::unpaid(id, by, &Basket::of(sale, wish), now)?;
        block.state = State::Blocked;
        block.block = Some(terms);
        block.resend_at = None;

        let segment = &mut block.segments.head;
        segment.terms = Terms::NONE;
        for item in &mut segment.items {
            item.amount = 0;
        }
        Ok(block)
    }
}
