//! Every way from one place to another with at most one change, from the trains that call at the two ends alone.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    ops::RangeInclusive,
};

use super::{Call, Place, Position, Route, Tag, identity::tag};
use crate::{SaleId, Span, Timestamp};

/// The longest wait between two trains.
pub const MAX_WAIT_MINUTES: u32 = 12 * 60;
/// The longest ride on one train of a connection.
pub const MAX_RIDE_SECONDS: i64 = 7 * 86_400;
const MINUTE_MILLIS: i64 = 60_000;

/// A train at one of its stops, as a station's list has it.
#[derive(Debug, Clone)]
pub struct Calling {
    pub sale: SaleId,
    pub stop: usize,
    pub route: Route,
}

/// Part of one train's route.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ride {
    /// Its place among the network's trains.
    pub(super) train: usize,
    pub span: Span,
    departs_at: Timestamp,
    arrives_at: Timestamp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Connection {
    pub rides: [Ride; 2],
    /// The first train runs on as the second.
    pub in_seat: bool,
}

impl Connection {
    fn wait_millis(&self) -> i64 {
        self.rides[1].departs_at.millis_since(self.rides[0].arrives_at)
    }

    pub fn change_minutes(&self) -> i64 {
        self.wait_millis() / MINUTE_MILLIS
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Direct(Ride),
    Changing(Connection),
}

impl Way {
    pub(super) fn rides(&self) -> &[Ride] {
        match self {
            Self::Direct(ride) => std::slice::from_ref(ride),
            Self::Changing(connection) => &connection.rides,
        }
    }

    pub(super) fn connection(self) -> Option<Connection> {
        match self {
            Self::Direct(_) => None,
            Self::Changing(connection) => Some(connection),
        }
    }

    pub(super) fn arrives_at(&self) -> Timestamp {
        let (Self::Direct(last) | Self::Changing(Connection { rides: [_, last], .. })) = self;
        last.arrives_at
    }

    /// Least for the best of those that leave together: the first to arrive, then a direct train, then staying on
    /// board, then the most time to change.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        let change =
            |connection: Connection| (!connection.in_seat, Reverse(connection.wait_millis()), connection.rides);
        (self.arrives_at(), self.connection().map(change))
    }
}

/// The rides that leave the origin at one moment.
#[derive(Debug, Default)]
pub(super) struct Start {
    direct: Vec<Ride>,
    /// To every stop at which one could change.
    feeders: Vec<Ride>,
}

pub struct Network {
    from: Place<Tag>,
    to: Place<Tag>,
    min_change_millis: i64,
    /// Where the list goes on.
    pub(super) after: Position,
    trains: Vec<Calling>,
    pub(super) starts: BTreeMap<Timestamp, Start>,
    /// The rides to the destination in order of departure, under the tags of where they are boarded. One from a
    /// train's first stop is also under its sale's.
    onward: HashMap<Tag, Vec<Ride>>,
}

impl Network {
    pub fn new(from: &Place, to: &Place, min_change_minutes: u32, after: Position) -> Self {
        Self {
            from: from.tagged(),
            to: to.tagged(),
            min_change_millis: i64::from(min_change_minutes) * MINUTE_MILLIS,
            after,
            trains: Vec::new(),
            starts: BTreeMap::new(),
            onward: HashMap::new(),
        }
    }

    pub fn train_of(&self, ride: Ride) -> &Calling {
        &self.trains[ride.train]
    }

    fn call(&self, train: usize, stop: usize) -> &Call {
        &self.trains[train].route.calls[stop]
    }

    /// `None` unless passengers may board and alight there.
    fn ride(&self, train: usize, start: usize, end: usize) -> Option<Ride> {
        let ride = Ride {
            train,
            span: Span::new(start, end)?,
            departs_at: self.call(train, start).boards_at?,
            arrives_at: self.call(train, end).alights_at?,
        };
        (ride.arrives_at <= ride.departs_at.plus_seconds(MAX_RIDE_SECONDS)).then_some(ride)
    }

    fn is_at_an_end(&self, call: &Call) -> bool {
        self.from.includes(&call.station) || self.to.includes(&call.station)
    }

    fn ends_the_journey(&self, call: &Call) -> bool {
        call.alights_at.is_some() && self.to.includes(&call.station)
    }

    /// Adds the trains that are listed at the origin.
    pub fn add_departures(&mut self, departures: Vec<Calling>) {
        for calling in departures {
            let call = calling.route.calls.get(calling.stop);
            let departs_at = call
                .filter(|call| self.from.includes(&call.station))
                .and_then(|call| call.boards_at);
            if let Some(departs_at) = departs_at.filter(|time| *time >= self.after.departs_at) {
                self.trains.push(calling);
                self.add_first_rides(self.trains.len() - 1, departs_at);
            }
        }
    }

    fn add_first_rides(&mut self, train: usize, departs_at: Timestamp) {
        let Calling { stop, route, .. } = &self.trains[train];
        let mut onward = stop + 1..route.calls.len();
        let changes = onward.clone().filter(|end| !self.is_at_an_end(&route.calls[*end]));
        let feeders: Vec<Ride> = changes.filter_map(|end| self.ride(train, *stop, end)).collect();
        let destination = onward.find(|end| self.ends_the_journey(&route.calls[*end]));
        let direct = destination.and_then(|end| self.ride(train, *stop, end));

        let start = self.starts.entry(departs_at).or_default();
        start.direct.extend(direct);
        start.feeders.extend(feeders);
    }

    /// When a second train must be boarded, if any can be.
    pub fn times_to_change(&self) -> Option<RangeInclusive<Timestamp>> {
        let feeders = self.starts.values().flat_map(|start| &start.feeders);
        let arrivals = feeders.map(|ride| ride.arrives_at);
        Some(arrivals.clone().min()?..=arrivals.max()?.plus_seconds(60 * MAX_WAIT_MINUTES))
    }

    /// Adds the trains that are listed at the destination.
    pub fn add_arrivals(&mut self, arrivals: Vec<Calling>) {
        for calling in arrivals {
            let call = calling.route.calls.get(calling.stop);
            if call.is_some_and(|call| self.ends_the_journey(call)) {
                self.trains.push(calling);
                self.add_second_rides(self.trains.len() - 1);
            }
        }
        self.onward
            .values_mut()
            .for_each(|rides| rides.sort_by_key(|ride| ride.departs_at));
    }

    fn add_second_rides(&mut self, train: usize) {
        let end = self.trains[train].stop;
        for start in (0..end).rev() {
            let call = self.call(train, start);
            if self.ends_the_journey(call) {
                break;
            }
            let Some(ride) = self.ride(train, start, end).filter(|_| !self.is_at_an_end(call)) else {
                continue;
            };
            let sale = (start == 0).then(|| tag(self.trains[train].sale.as_str()));
            for tag in [Some(call.station.name), call.station.id, sale].into_iter().flatten() {
                self.onward.entry(tag).or_default().push(ride);
            }
        }
    }

    /// Those that arrive by then. One may come twice.
    pub(super) fn ways(&self, start: &Start, by: Timestamp) -> impl Iterator<Item = Way> {
        let direct = start.direct.iter().copied().map(Way::Direct);
        let changing = start
            .feeders
            .iter()
            .flat_map(move |first| self.changes_from(*first, by));
        direct
            .chain(changing.map(Way::Changing))
            .filter(move |way| way.arrives_at() <= by)
    }

    /// The sales that a passenger may stay on board for, after this ride.
    fn continuations(&self, ride: Ride) -> &[Tag] {
        let route = &self.train_of(ride).route;
        if ride.span.end() + 1 == route.calls.len() {
            &route.continues_as
        } else {
            &[]
        }
    }

    fn changes_from(&self, first: Ride, by: Timestamp) -> impl Iterator<Item = Connection> {
        let last_departure = by.min(first.arrives_at.plus_seconds(60 * MAX_WAIT_MINUTES));
        let station = &self.call(first.train, first.span.end()).station;
        let tags = std::iter::once(&station.name)
            .chain(&station.id)
            .chain(self.continuations(first));
        let in_time = tags.filter_map(|tag| self.onward.get(tag)).flat_map(move |rides| {
            let missed = rides.partition_point(|ride| ride.departs_at < first.arrives_at);
            rides[missed..]
                .iter()
                .take_while(move |ride| ride.departs_at <= last_departure)
        });
        in_time.filter_map(move |second| self.change(first, *second))
    }

    fn change(&self, first: Ride, second: Ride) -> Option<Connection> {
        let sale = &self.train_of(second).sale;
        let is_the_next = |next: &Tag| *next == tag(sale.as_str());
        let connection = Connection {
            rides: [first, second],
            in_seat: second.span.start() == 0 && self.continuations(first).iter().any(is_the_next),
        };
        let left_at = &self.call(first.train, first.span.end()).station;
        let boarded_at = &self.call(second.train, second.span.start()).station;
        let can_be_made = left_at.is_same_station(boarded_at) && connection.wait_millis() >= self.min_change_millis;
        (*sale != self.train_of(first).sale && (connection.in_seat || can_be_made)).then_some(connection)
    }
}
