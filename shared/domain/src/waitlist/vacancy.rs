//! What a matcher has seen to be free in one class, pooled or not.

use rand::Rng;

use super::Needs;
use crate::{
    Block, Mask, Seat, SeatId, Span, Timestamp, picking,
    sale::Stock,
    wish::{MAX_ITEMS, Wish},
};

#[derive(Debug, Clone)]
pub struct Vacancy<'a> {
    pub stock: Stock<'a>,
    /// The time that protection is judged at.
    pub as_of: Timestamp,
    pub blocks: Vec<Block>,
}

impl Vacancy<'_> {
    fn seats(&self) -> impl Iterator<Item = (u32, &Seat)> {
        self.blocks.iter().flat_map(Block::indexed)
    }

    /// The largest group that fits a journey.
    pub fn room(&self, span: Span) -> usize {
        let stock = self.stock.for_journey(span, self.as_of);
        let fitting = self
            .seats()
            .filter(|(index, seat)| seat.mask.fits(span) && stock.is_on_sale(*index));
        fitting.take(MAX_ITEMS).count()
    }

    /// All that fit.
    pub fn needs(&self) -> Needs {
        Needs(
            Span::all(self.stock.plan.legs())
                .map(|span| (span, self.room(span)))
                .collect(),
        )
    }

    /// How many seats would fit any journey.
    pub fn wholly_free(&self) -> usize {
        let shortest = self.stock.for_journey(Span::UNIT, self.as_of);
        self.seats()
            .filter(|(index, seat)| seat.mask == Mask::default() && shortest.is_on_sale(*index))
            .count()
    }

    /// Seats for a wish, together where they can be.
    pub fn pick(&self, wish: &Wish, rng: &mut impl Rng) -> Option<Vec<u32>> {
        let stock = self.stock.for_journey(wish.span, self.as_of);
        let useful = self.blocks.iter().filter(|block| block.count_free(wish.span) > 0);
        let on_sale: Vec<Block> = useful.map(|block| stock.on_sale_of(block.clone())).collect();
        picking::pick(stock.plan, &on_sale, wish, rng).map(|pick| pick.seats)
    }

    pub fn seat(&self, index: u32) -> Option<&Seat> {
        self.blocks.iter().find_map(|block| block.seat(index))
    }

    pub fn set(&mut self, index: u32, seat: Seat) {
        for block in &mut self.blocks {
            let offset = index.checked_sub(block.first);
            if let Some(own) = offset.and_then(|offset| block.seats.get_mut(offset as usize)) {
                *own = seat;
                return;
            }
        }
    }

    /// Those that are still shut to newcomers.
    pub fn pooled(&self) -> Vec<(SeatId, Seat)> {
        let pooled = self.seats().filter(|(_, seat)| seat.is_pooled(self.stock.plan.legs()));
        pooled
            .map(|(index, seat)| (self.stock.seat_id(index), seat.clone()))
            .collect()
    }
}
