//! Which connections to list: those that no way with seats beats, by leaving no earlier and arriving no later.
//!
//! Counting a train's seats is dear, so a draft takes every ride that has not been checked to have some, and names the
//! rides that it rests on. Once those are checked and the next draft rests on no others, it is right.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Connection, Network, Ride,
    network::{Start, Way},
};
use crate::Timestamp;

/// A draft ends once it rests on this many unchecked rides, since what they show may change the rest.
const RIDES_A_DRAFT: usize = 32;

/// A place in the list, which has one connection at most for each pair of times.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub departs_at: Timestamp,
    pub arrives_at: Timestamp,
}

impl Position {
    pub const START: Self = Self::before(Timestamp::MIN);

    const fn before(departs_at: Timestamp) -> Self {
        Self {
            departs_at,
            arrives_at: Timestamp::MIN,
        }
    }
}

/// What the sales themselves have said of some rides.
#[derive(Debug, Default)]
pub struct Checks {
    has_seats: BTreeMap<Ride, bool>,
    gone: BTreeSet<usize>,
    count: usize,
}

impl Checks {
    pub fn note_seats(&mut self, ride: Ride, has_seats: bool) {
        self.has_seats.insert(ride, has_seats);
        self.count += 1;
    }

    /// Its train is cancelled, unlisted or deleted, or no longer runs as its entry says.
    pub fn note_gone(&mut self, ride: Ride) {
        self.gone.insert(ride.train);
        self.count += 1;
    }

    pub fn count(&self) -> usize {
        self.count
    }

    fn runs(&self, way: &Way) -> bool {
        way.rides().iter().all(|ride| !self.gone.contains(&ride.train))
    }

    fn has_seats(&self, way: &Way, if_unchecked: bool) -> bool {
        let has_seats = |ride| self.has_seats.get(ride).copied().unwrap_or(if_unchecked);
        self.runs(way) && way.rides().iter().all(has_seats)
    }
}

#[derive(Debug, Default)]
pub struct Page {
    pub connections: Vec<Connection>,
    pub next: Option<Position>,
}

#[derive(Debug, Default)]
pub struct Draft {
    /// As far as it rests on checked rides alone. `None` if that is not even the first departure.
    pub settled: Option<Page>,
    /// The earliest departure's first.
    pub unchecked: Vec<Ride>,
}

impl Draft {
    fn rest_on(&mut self, rides: &[Ride], checks: &Checks) {
        for ride in rides {
            if !checks.has_seats.contains_key(ride) && !self.unchecked.contains(ride) {
                self.unchecked.push(*ride);
            }
        }
    }
}

impl Network {
    pub fn draft(&self, checks: &Checks, limit: usize) -> Draft {
        let mut draft = Draft::default();
        if self.starts.is_empty() {
            draft.settled = Some(Page::default());
        }
        let mut room = limit;
        for ((departs_at, start), best) in self.starts.iter().zip(self.best_ways(checks, true)) {
            let page = self.page_of(*departs_at, best, checks, room);
            for connection in &page.connections {
                draft.rest_on(&connection.rides, checks);
            }
            if let Some(best) = best.filter(|best| self.beats_a_connection(best, start, checks)) {
                draft.rest_on(best.rides(), checks);
            }

            room -= page.connections.len();
            if draft.unchecked.is_empty() {
                let settled = draft.settled.get_or_insert_default();
                settled.connections.extend(page.connections);
                settled.next = page.next;
            }
            if room == 0 || draft.unchecked.len() >= RIDES_A_DRAFT {
                break;
            }
        }
        draft
    }

    /// For when no more can be checked: the first departure's connections, without only those that a way which is
    /// known to have seats beats. So it may have too many, and never too few.
    pub fn unproved_page(&self, checks: &Checks, limit: usize) -> Page {
        let first = self.starts.keys().zip(self.best_ways(checks, false)).next();
        first.map_or_else(Page::default, |(departs_at, best)| {
            self.page_of(*departs_at, best, checks, limit)
        })
    }

    /// For each start, the way with seats that arrives first, of those that leave then or later.
    fn best_ways(&self, checks: &Checks, if_unchecked: bool) -> Vec<Option<Way>> {
        let mut best: Option<Way> = None;
        let mut all = Vec::new();
        for start in self.starts.values().rev() {
            let by = best.map_or(Timestamp::MAX, |later| later.arrives_at().plus_millis(-1));
            let with_seats = self.ways(start, by).filter(|way| checks.has_seats(way, if_unchecked));
            best = with_seats.min_by_key(Way::rank).or(best);
            all.push(best);
        }
        all.reverse();
        all
    }

    fn beats_a_connection(&self, best: &Way, start: &Start, checks: &Checks) -> bool {
        let mut connections = self
            .ways(start, Timestamp::MAX)
            .filter(|way| way.connection().is_some());
        connections.any(|way| way.arrives_at() >= best.arrives_at() && checks.runs(&way))
    }

    /// Of the connections that leave at one moment: the best way if it is one of them, and those that arrive before it.
    fn page_of(&self, departs_at: Timestamp, best: Option<Way>, checks: &Checks, limit: usize) -> Page {
        let by = best.map_or(Timestamp::MAX, |best| best.arrives_at());
        let position = |way: &Way| Position {
            departs_at,
            arrives_at: way.arrives_at(),
        };
        let mut unbeaten: Vec<Way> = self
            .ways(&self.starts[&departs_at], by)
            .filter(|way| way.arrives_at() < by || Some(*way) == best)
            .filter(|way| way.connection().is_some() && checks.runs(way) && position(way) > self.after)
            .collect();
        unbeaten.sort_by_cached_key(Way::rank);
        unbeaten.dedup_by_key(|way| way.arrives_at());

        let next = if unbeaten.len() > limit {
            unbeaten.truncate(limit);
            unbeaten.last().map(position)
        } else {
            let mut later = self.starts.range(departs_at.plus_millis(1)..);
            later.next().map(|(departs_at, _)| Position::before(*departs_at))
        };
        Page {
            connections: unbeaten.into_iter().filter_map(Way::connection).collect(),
            next,
        }
    }
}
