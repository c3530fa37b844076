//! When a journey is no longer the one that was bought, so that its buyer may leave it without a fee.
//!
//! What happens to one of a reservation's trains disrupts all of it.

use super::{Reservation, Segment, State};
use crate::{LocalTime, Sale, Timestamp};

/// A time that moves by this much disrupts a journey.
const DISRUPTING_MILLIS: u64 = 3_600_000;
/// How long after the arrival a disrupted journey can still be refunded.
const GRACE_SECONDS: u32 = 86_400;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Disruption {
    /// `None` on a train without times.
    pub until: Option<Timestamp>,
}

impl Reservation {
    pub fn disruption(&self) -> Option<Disruption> {
        let is_hit =
            |segment: &Segment| segment.disruption.is_some() || segment.misses_connection || segment.sale_cancelled;
        let has_a_journey = self.state != State::Exchanged && self.live_items().next().is_some();
        if !has_a_journey || !self.segments.iter().any(is_hit) {
            return None;
        }

        let times = self.segments.iter().flat_map(Segment::times);
        let own_ends = self.segments.iter().filter_map(|segment| segment.disruption?.until);
        Some(Disruption {
            until: times.map(|time| time.plus_seconds(GRACE_SECONDS)).chain(own_ends).max(),
        })
    }

    pub fn is_disrupted(&self) -> bool {
        self.disruption().is_some()
    }

    /// Whether its buyer may refund or exchange its unused items without a fee, whatever their terms.
    pub(super) fn is_free_to_leave(&self, now: Timestamp) -> bool {
        self.disruption()
            .is_some_and(|disruption| disruption.until.is_none_or(|until| now <= until))
    }

    /// A connection to or from a train that has been given up stays as it was then.
    pub(super) fn check_connections(&mut self) {
        for index in 1..self.segments.len() {
            let [earlier, later] = [&self.segments[index - 1], &self.segments[index]];
            if !earlier.is_given_up() && !later.is_given_up() {
                self.segments[index].misses_connection = later.leaves_before(earlier);
            }
        }
    }
}

impl Segment {
    /// Its departure and its arrival, as they were bought and as they are.
    fn times(&self) -> impl Iterator<Item = Timestamp> {
        let stops = self.bought.iter().chain(&self.stops).flatten();
        stops.filter_map(|stop| stop.at).map(LocalTime::instant)
    }

    pub(super) fn disruption_in(&self, sale: &Sale) -> Option<Disruption> {
        let stops = self.stops.as_ref()?;
        let bought = self.bought.as_ref().unwrap_or(stops);
        let has_moved = bought
            .iter()
            .zip(stops)
            .any(|(old, new)| old.at.zip(new.at).is_some_and(is_far_apart));
        if sale.serves(self.span) && !has_moved {
            return None;
        }

        let arrival = self
            .times()
            .chain(sale.travel(self.span).map(|travel| travel.arrives_at))
            .max();
        Some(Disruption {
            until: arrival.map(|arrival| arrival.plus_seconds(GRACE_SECONDS)),
        })
    }
}

/// A new offset with the same time on the clock is a change of time-zone rules, and no delay.
fn is_far_apart((old, new): (LocalTime, LocalTime)) -> bool {
    old.instant().millis_since(new.instant()).unsigned_abs() >= DISRUPTING_MILLIS
        && old.on_the_clock() != new.on_the_clock()
}
