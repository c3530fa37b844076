//! What is known about blocks without reading them.
//!
//! The directory may overstate what fits but never understates it, so it can prove a large sale sold
//! out. Sales only make a block fuller, which keeps any summary of it true. A release removes the
//! block's summary and counts itself on the page, in its own transaction. A summary is written only if
//! the page counts exactly the releases that the seats it was made from have had, which holds even
//! against a read that saw half of a transaction.

use std::collections::BTreeMap;

use crate::{Block, Mask, Span};

/// For each boarding stop, the farthest stop that any one seat of a block is free to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reach(pub Vec<u8>);

impl Reach {
    pub fn of(block: &Block, legs: u8) -> Self {
        Self::of_masks(&block.seats.iter().map(|seat| seat.mask).collect::<Vec<_>>(), legs)
    }

    pub(crate) fn of_masks(masks: &[Mask], legs: u8) -> Self {
        let farthest = |from| masks.iter().map(|mask| mask.reach(from, legs)).max().unwrap_or(from);
        Self((0..legs).map(farthest).collect())
    }

    pub fn may_fit(&self, span: Span) -> bool {
        self.0
            .get(span.start())
            .is_none_or(|&farthest| usize::from(farthest) >= span.end())
    }
}

/// The summaries of some neighbouring blocks. A page that was never stored is the default.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Page {
    /// By block number: how many releases it has had, if any.
    pub releases: BTreeMap<u32, u64>,
    /// By block number. A block that is not here may fit anything.
    pub blocks: BTreeMap<u32, Reach>,
    /// Goes up with each write that counts releases.
    pub returns: u64,
    /// By block number: how many of its releases a waiting list has had its turn at.
    pub cleared: BTreeMap<u32, u64>,
    /// Whether a release puts it in the `due` index, for the matcher.
    pub is_watched: bool,
    /// Whether there has been a release since a matcher last looked.
    pub is_due: bool,
}

impl Page {
    pub fn has_pooled_seats(&self, block: u32) -> bool {
        self.releases.get(&block) > self.cleared.get(&block)
    }

    pub fn may_have_room(&self, block: u32) -> bool {
        let has_room = |reach: &Reach| (0..).zip(&reach.0).any(|(from, to)| from < *to);
        self.blocks.get(&block).is_none_or(has_room)
    }

    pub fn may_fit(&self, block: u32, span: Span) -> bool {
        self.blocks.get(&block).is_none_or(|reach| reach.may_fit(span))
    }

    /// The farthest stop that a seat of the block may be free to, from this one.
    pub fn farthest(&self, block: u32, from: usize) -> usize {
        let known = self.blocks.get(&block).and_then(|reach| reach.0.get(from));
        known.map_or(usize::MAX, |stop| usize::from(*stop))
    }
}

/// As many summaries as fit the 1 KB of one write unit: each costs a byte a leg and a two-byte name,
/// and the key may take 200 bytes. Counts of releases can add up to 2 KB. Stored keys depend on this.
pub(crate) fn blocks_per_page(legs: u8) -> u32 {
    (800 / (u32::from(legs) + 2)).min(256)
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::fixtures::{masks, seeded, spans};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_summary_fits_exactly_what_some_seat_fits(seats in vec(masks(23), 1..8), span in spans(23)) {
            prop_assert_eq!(Reach::of_masks(&seats, 23).may_fit(span), seats.iter().any(|mask| mask.fits(span)));
        }
    }
}
