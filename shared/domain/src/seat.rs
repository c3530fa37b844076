//! A seat's stored state, on which every race is decided.

use std::collections::BTreeMap;

use crate::{Mask, ReservationId, SaleId, Span};

/// Where a seat is stored within its class. A reservation keeps this, so that it can be released
/// without the sale's definition.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    /// The directory page that describes the block.
    pub page: u32,
    pub block: u32,
    /// The seat's index within the class.
    pub seat: u32,
    /// That of the sale's edition.
    pub generation: u32,
}

/// One seat or unit among those of all sales.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct SeatId {
    pub sale: SaleId,
    pub class: String,
    pub slot: Slot,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Owner {
    pub reservation: ReservationId,
    pub span: Span,
}

/// Where one passenger sits, by the seats' indexes within their class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Placement {
    pub seat: u32,
    /// Each stop at which they change seats, and the seat that they change to.
    pub moves: Vec<(usize, u32)>,
}

impl Placement {
    pub fn throughout(seats: &[u32]) -> Vec<Self> {
        let stay = |seat: &u32| Self {
            seat: *seat,
            moves: Vec::new(),
        };
        seats.iter().map(stay).collect()
    }

    pub fn seats(&self) -> impl Iterator<Item = u32> {
        [self.seat].into_iter().chain(self.moves.iter().map(|(_, seat)| *seat))
    }
}

/// One seat or unit of goods. A seat that was never stored is the default: free, at version 0.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Seat {
    /// Goes up by one for each sale and each release.
    pub version: u64,
    pub mask: Mask,
    pub owners: Vec<Owner>,
    /// How many of its releases a waiting list has had its turn at.
    pub cleared: u64,
}

impl Seat {
    /// Stands in for a seat that must not be sold.
    pub const FULL: Self = Self {
        version: 0,
        mask: Mask(u128::MAX),
        owners: Vec::new(),
        cleared: 0,
    };

    /// Every change that no present owner accounts for is half of a sale and its release.
    pub fn releases(&self) -> u64 {
        self.version.saturating_sub(self.owners.len() as u64) / 2
    }

    /// Whether it has come back and has a free leg, and no waiting list has had its turn at it. The release itself is the
    /// mark, so there is no moment between the two. It means nothing in a sale without a list.
    pub fn is_pooled(&self, legs: u8) -> bool {
        self.cleared < self.releases() && !self.is_full(legs)
    }

    pub fn is_full(&self, legs: u8) -> bool {
        self.mask.0.trailing_ones() >= legs.into()
    }

    /// What is wrong with a stored seat, if no run of sales and releases could have left it so.
    pub fn flaw(&self) -> Option<&'static str> {
        let owned = self
            .owners
            .iter()
            .fold(Mask::default(), |mask, owner| mask.with(owner.span));
        if self.version == 0 || self.version < self.owners.len() as u64 {
            Some("its version is too low for a seat that was sold")
        } else if owned != self.mask {
            Some("its mask is not the legs of its owners")
        } else {
            None
        }
    }

    /// Sells the legs, unless one of them is sold already.
    #[must_use]
    pub fn take(&mut self, owner: Owner) -> bool {
        let fits = self.mask.fits(owner.span);
        if fits {
            self.mask = self.mask.with(owner.span);
            self.owners.push(owner);
            self.version += 1;
        }
        fits
    }

    /// Frees the legs, but only if this reservation is the one that owns them.
    #[must_use]
    pub fn release(&mut self, owner: Owner) -> bool {
        let position = self.owners.iter().position(|candidate| *candidate == owner);
        if let Some(position) = position {
            self.mask = self.mask.without(owner.span);
            self.owners.remove(position);
            self.version += 1;
        }
        position.is_some()
    }
}

/// Neighbouring seats that share a partition and are read together.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    pub number: u32,
    /// The class-wide index of `seats[0]`.
    pub first: u32,
    pub seats: Vec<Seat>,
    /// What is wrong with the items that cannot be trusted, by their name. Their seats are [`Seat::FULL`].
    pub damage: BTreeMap<String, String>,
}

impl Block {
    /// Each seat with its class-wide index.
    pub fn indexed(&self) -> impl Iterator<Item = (u32, &Seat)> {
        (self.first..).zip(&self.seats)
    }

    pub fn seat(&self, index: u32) -> Option<&Seat> {
        self.seats.get(index.checked_sub(self.first)? as usize)
    }

    /// How many releases its seats have had.
    pub fn releases(&self) -> u64 {
        self.seats.iter().map(Seat::releases).sum()
    }

    pub fn count_free(&self, span: Span) -> usize {
        self.seats.iter().filter(|seat| seat.mask.fits(span)).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owner(id: u8, from: usize, to: usize) -> Owner {
        Owner {
            reservation: ReservationId::from_bytes([id; 20]),
            span: Span::new(from, to).unwrap(),
        }
    }

    #[test]
    fn a_release_never_takes_another_buyers_legs() {
        let mut seat = Seat::default();
        assert!(seat.take(owner(1, 0, 2)) && seat.take(owner(2, 2, 4)));
        assert!(!seat.take(owner(3, 1, 3)));
        assert!(seat.release(owner(1, 0, 2)) && seat.take(owner(3, 0, 2)));
        assert!(
            !seat.release(owner(1, 0, 2)),
            "a second release finds nothing of its own"
        );
        assert_eq!((seat.mask, seat.version), (Mask(0b1111), 4));
    }
}
