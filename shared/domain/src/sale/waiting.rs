//! What a sale means for its waiting lists.

use super::{Phase, Sale, Stock, Stop};
use crate::{LocalTime, Refusal, Span, Timestamp, waitlist::Needs, wish::MAX_ITEMS};

impl Sale {
    pub fn has_had_a_list(&self) -> bool {
        self.definition().waitlist || self.settings.had_list
    }

    /// Whether its matchers have more to do than to end entries.
    pub fn keeps_a_list(&self) -> bool {
        self.definition().waitlist && !self.is_cancelled()
    }

    pub fn makes_offers(&self, now: Timestamp) -> bool {
        self.keeps_a_list() && self.phase(now) == Phase::Open
    }

    /// Passes while it makes sense to wait for this journey.
    pub fn check_waiting(&self, span: Span, now: Timestamp) -> Result<(), Refusal> {
        self.check_not_closed(span, now)?;
        if self.definition().waitlist && self.serves(span) {
            Ok(())
        } else {
            Err(Refusal::Closed("this journey has no waiting list any more"))
        }
    }

    /// Those whose entries lapse.
    pub fn closed_needs(&self, stock: Stock<'_>, now: Timestamp) -> Needs {
        let closed = Span::all(stock.plan.legs()).filter(|span| self.check_waiting(*span, now).is_err());
        Needs(closed.map(|span| (span, MAX_ITEMS)).collect())
    }

    /// The next moment at which time alone gives a class's matcher work.
    pub fn next_turn_at(&self, stock: Stock<'_>, after: Timestamp) -> Option<Timestamp> {
        let departures = self.stops().iter().filter_map(Stop::leaves);
        let door = self.settings.closes_at.into_iter().chain([self.settings.opens_at]);
        let times = departures
            .chain(door)
            .map(LocalTime::instant)
            .chain(stock.protection_ends());
        times.filter(|time| after < *time && self.keeps_a_list()).min()
    }

    /// Shuts its classes until their lists have had their turn, if the change from `before` may have opened seats.
    pub(super) fn note_for_the_list(&mut self, before: &Self, now: Timestamp) {
        self.settings.had_list = before.has_had_a_list();
        let seats = |sale: &Self| -> Vec<_> {
            let classes = sale.definition().classes.iter();
            classes
                .map(|class| (class.stock, class.withdrawn, class.carriages.clone()))
                .collect()
        };
        let may_open = seats(self) != seats(before)
            || self.departure(0) != before.departure(0)
            || self.settings.opens_at != before.settings.opens_at
            || (before.settings.paused && !self.settings.paused)
            || !before.definition().waitlist;
        if self.definition().waitlist && may_open {
            self.settings.openings += 1;
            self.settings.opened_at = Some(now);
        }
    }
}
