//! The order of a list. Those with the same need queue behind each other, so a matcher compares only the heads.

use std::collections::BTreeMap;

use crate::{ReservationId, Span, Timestamp};

/// A journey, and how many travel on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Need {
    pub span: Span,
    pub quantity: usize,
}

/// An entry's place. The earlier one is the lesser.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Queued {
    pub joined_at: Timestamp,
    pub id: ReservationId,
    pub need: Need,
}

/// Some needs: for each journey, every quantity up to one.
#[derive(Debug, Clone, Default)]
pub struct Needs(pub BTreeMap<Span, usize>);

impl Needs {
    pub fn contains(&self, need: Need) -> bool {
        self.0.get(&need.span).is_some_and(|most| need.quantity <= *most)
    }

    /// In the order in which a list is stored. Without a need to start after, the first.
    pub fn next_after(&self, need: Option<Need>) -> Option<Need> {
        let larger = need.map(|need| Need {
            quantity: need.quantity + 1,
            ..need
        });
        let is_later = |span: &Span| need.is_none_or(|need| need.span < *span);
        let next_journey = || self.0.iter().find(|(span, most)| is_later(span) && **most > 0);
        (larger.filter(|larger| self.contains(*larger))).or_else(|| {
            next_journey().map(|(span, _)| Need {
                span: *span,
                quantity: 1,
            })
        })
    }
}

/// 1 for the first, given some who wait. Each of them stands for `weight`.
pub fn position(own: (Timestamp, ReservationId), others: &[(Timestamp, ReservationId)], weight: usize) -> usize {
    others.iter().filter(|other| **other < own).count() * weight + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn needs_follow_each_other_in_the_order_of_journey_and_quantity() {
        let span = |from, to| Span::new(from, to).unwrap();
        let needs = Needs([(span(0, 1), 2), (span(0, 2), 0), (span(1, 2), 1)].into());
        let all = std::iter::successors(needs.next_after(None), |need| needs.next_after(Some(*need)));
        let all: Vec<_> = all.map(|need| (need.span, need.quantity)).collect();
        assert_eq!(all, [(span(0, 1), 1), (span(0, 1), 2), (span(1, 2), 1)]);

        let outside = Need {
            span: span(0, 1),
            quantity: 7,
        };
        assert_eq!(needs.next_after(Some(outside)).map(|need| need.span), Some(span(1, 2)));
    }
}
