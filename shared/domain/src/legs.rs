//! Legs as bits. Leg `i` runs from stop `i` to stop `i + 1`, and a unit of goods has one leg.

use serde::{Deserialize, Serialize};

/// One for each bit of a [`Mask`].
pub const MAX_LEGS: u8 = 128;

/// The legs between two stops: never empty, never backwards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "(u8, u8)", into = "(u8, u8)")]
pub struct Span {
    from: u8,
    to: u8,
}

impl Span {
    /// The one leg that goods have.
    pub const UNIT: Self = Self { from: 0, to: 1 };

    pub fn new(from: usize, to: usize) -> Option<Self> {
        let from = u8::try_from(from).ok()?;
        let to = u8::try_from(to).ok()?;
        (from < to && to <= MAX_LEGS).then_some(Self { from, to })
    }

    /// Every journey on a route, in order.
    pub fn all(legs: u8) -> impl Iterator<Item = Self> {
        let legs = legs.min(MAX_LEGS);
        (0..legs).flat_map(move |from| (from + 1..=legs).map(move |to| Self { from, to }))
    }

    /// The index of the boarding stop.
    pub fn start(self) -> usize {
        self.from.into()
    }

    /// The index of the alighting stop.
    pub fn end(self) -> usize {
        self.to.into()
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.from < other.to && other.from < self.to
    }

    pub fn mask(self) -> Mask {
        Mask((u128::MAX >> (MAX_LEGS - (self.to - self.from))) << self.from)
    }
}

impl TryFrom<(u8, u8)> for Span {
    type Error = &'static str;

    fn try_from((from, to): (u8, u8)) -> Result<Self, Self::Error> {
        Self::new(from.into(), to.into()).ok_or("is not a forward span of at most 128 legs")
    }
}

impl From<Span> for (u8, u8) {
    fn from(span: Span) -> Self {
        (span.from, span.to)
    }
}

/// The legs of one seat that are sold.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Mask(pub u128);

impl Mask {
    pub fn fits(self, span: Span) -> bool {
        self.0 & span.mask().0 == 0
    }

    pub fn with(self, span: Span) -> Self {
        Self(self.0 | span.mask().0)
    }

    pub fn without(self, span: Span) -> Self {
        Self(self.0 & !span.mask().0)
    }

    /// The longest runs of free legs, cut to `within`, in order.
    pub(crate) fn gaps(self, within: Span) -> Vec<Span> {
        let mut gaps = Vec::new();
        let mut from = within.from;
        while from < within.to {
            let to = self.reach(from, within.to);
            if from < to {
                gaps.push(Span { from, to });
            }
            from = to + 1;
        }
        gaps
    }

    /// The farthest stop that a passenger boarding at `from` could keep this seat to, on a route of
    /// `legs` legs. It is `from` itself if the next leg is sold.
    pub(crate) fn reach(self, from: u8, legs: u8) -> u8 {
        let ahead = self.0.checked_shr(from.into()).unwrap_or(0);
        from + ahead.trailing_zeros().min(legs.saturating_sub(from).into()) as u8
    }

    /// How many free legs `span` would leave over in the gap that it is sold into. Zero is an exact
    /// fit, and `None` no fit.
    pub(crate) fn slack(self, span: Span, legs: u8) -> Option<u8> {
        self.fits(span).then(|| {
            let behind = self.0 & ((1 << span.from) - 1);
            let gap_start = (u128::BITS - behind.leading_zeros()) as u8;
            (span.from - gap_start) + (self.reach(span.to, legs) - span.to)
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fixtures::{masks, seeded, spans};

    #[test]
    fn the_longest_span_sets_every_bit() {
        assert_eq!(Span::new(0, 128).unwrap().mask(), Mask(u128::MAX));
        assert_eq!(Span::new(127, 128).unwrap().mask(), Mask(1 << 127));
        assert_eq!([Span::new(0, 129), Span::new(2, 2), Span::new(3, 2)], [None; 3]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn bit_tricks_agree_with_walking_the_legs(mask in masks(128), span in spans(128)) {
            let free = |leg: &usize| mask.0 >> leg & 1 == 0;
            let fits = (span.start()..span.end()).all(|leg| free(&leg));
            let around = (0..span.start()).rev().take_while(free).count() + (span.end()..128).take_while(free).count();
            prop_assert_eq!(mask.fits(span), fits);
            prop_assert_eq!(mask.slack(span, 128), fits.then_some(around as u8));
        }

        #[test]
        fn selling_then_releasing_leaves_other_legs_alone(mask in masks(128), span in spans(128)) {
            let mask = mask.without(span);
            prop_assert!(!mask.with(span).fits(span));
            prop_assert_eq!(mask.with(span).without(span), mask);
        }
    }
}
