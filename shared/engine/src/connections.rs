//! Finds journeys with one change of train. It reads the lists of the two ends, and no other station's.

use std::collections::{BTreeMap, BTreeSet};

use berth_domain::{
    Invalid, Timestamp,
    reservation::TicketStop,
    search::{self, Checks, Identity, MAX_WAIT_MINUTES, MaxAge, Network, Page, Place, Position, Ride, Route},
};
use futures_util::{StreamExt, TryStreamExt, stream};

use crate::{
    Cursor, Engine, Paged, Paging, Result,
    browse::{self, JOURNEYS_AT_ONCE, Journey, MAX_JOURNEYS, Search},
    catalog, stations,
};

/// A page ends early once the seats of this many rides have been counted.
const MAX_CHECKS: usize = 100;

#[derive(Debug, Clone)]
pub struct Connection {
    pub segments: [Journey; 2],
    pub change_minutes: i64,
    pub in_seat: bool,
}

/// In order of departure, and then of arrival.
pub async fn find(
    engine: &Engine,
    search: &Search<'_>,
    min_change_minutes: u32,
    paging: &Paging,
) -> Result<Paged<Connection>> {
    Invalid::range("min_change_minutes", min_change_minutes, 0, MAX_WAIT_MINUTES)?;
    let after = position(&paging.cursor).ok_or_else(Cursor::foreign)?;
    let (from, to) = stations::ends(engine, search.from, search.to).await?;

    let mut network = Network::new(&from, &to, min_change_minutes, after);
    network.add_departures(engine.store.trains_from(&from, search.date, after.departs_at).await?);
    if let Some(times) = network.times_to_change() {
        network.add_arrivals(engine.store.trains_to(&to, times).await?);
    }

    let mut checker = Checker {
        engine,
        network: &network,
        max_age: search.max_age,
        checks: Checks::default(),
        journeys: BTreeMap::new(),
    };
    let page = checker.settle(paging.limit.min(MAX_JOURNEYS)).await?;
    let connections = page.connections.iter().filter_map(|found| checker.connection(found));
    Ok(Paged {
        items: connections.filter(|connection| connection.joins(&from, &to)).collect(),
        next: page.next.map(cursor),
    })
}

fn cursor(position: Position) -> Cursor {
    Cursor::after(format!(
        "{} {}",
        position.departs_at.millis(),
        position.arrives_at.millis()
    ))
}

fn position(cursor: &Cursor) -> Option<Position> {
    if *cursor == Cursor::default() {
        return Some(Position::START);
    }
    let (departs_at, arrives_at) = cursor.key().split_once(' ').filter(|_| cursor.part == 0)?;
    Some(Position {
        departs_at: Timestamp::from_millis(departs_at.parse().ok()?),
        arrives_at: Timestamp::from_millis(arrives_at.parse().ok()?),
    })
}

impl Connection {
    /// The lists have only short hashes of the stations, which two may share.
    fn joins(&self, from: &Place, to: &Place) -> bool {
        let ends = |journey: &Journey| {
            [journey.span.start(), journey.span.end()].map(|stop| Identity::of(&journey.sale.stops()[stop]))
        };
        let [[origin, left_at], [boarded_at, destination]] = self.segments.each_ref().map(ends);
        from.includes(&origin) && to.includes(&destination) && (self.in_seat || left_at.is_same_station(&boarded_at))
    }
}

/// Asks the sales about the rides that a page rests on.
struct Checker<'a> {
    engine: &'a Engine,
    network: &'a Network,
    max_age: MaxAge,
    checks: Checks,
    journeys: BTreeMap<Ride, Journey>,
}

impl Checker<'_> {
    async fn settle(&mut self, limit: usize) -> Result<Page> {
        let mut draft = self.network.draft(&self.checks, limit);
        while !draft.unchecked.is_empty() && self.checks.count() < MAX_CHECKS {
            draft.unchecked.truncate(MAX_CHECKS - self.checks.count());
            self.check(draft.unchecked).await?;
            draft = self.network.draft(&self.checks, limit);
        }
        if let Some(page) = draft.settled {
            return Ok(page);
        }

        let page = self.network.unproved_page(&self.checks, limit);
        let rides = page.connections.iter().flat_map(|connection| connection.rides);
        let unchecked: BTreeSet<Ride> = rides.filter(|ride| !self.journeys.contains_key(ride)).collect();
        self.check(Vec::from_iter(unchecked)).await?;
        Ok(page)
    }

    async fn check(&mut self, rides: Vec<Ride>) -> Result<()> {
        let loads: Vec<_> = rides.iter().map(|ride| self.journey(*ride)).collect();
        let journeys: Vec<Option<Journey>> = stream::iter(loads).buffered(JOURNEYS_AT_ONCE).try_collect().await?;
        for (ride, journey) in rides.into_iter().zip(journeys) {
            let Some(journey) = journey else {
                self.checks.note_gone(ride);
                continue;
            };
            let has_seats = journey.counts.iter().any(|count| count.seats.available > 0);
            let is_closed = journey.sale.has_closed_early(ride.span, self.engine.now());
            self.checks.note_seats(ride, has_seats && !is_closed);
            self.journeys.insert(ride, journey);
        }
        Ok(())
    }

    /// `None` unless the train runs as its entry says, and the public may find it.
    async fn journey(&self, ride: Ride) -> Result<Option<Journey>> {
        let train = self.network.train_of(ride);
        if let Some(sale) = catalog::unless_deleted(self.engine, &train.sale).await?
            && sale.definition().listed
            && !sale.is_cancelled()
            && Route::of(&sale) == train.route
            && let Some(stops) = TicketStop::ends(&sale, ride.span)
        {
            return browse::counted(self.engine, sale, ride.span, stops, self.max_age)
                .await
                .map(Some);
        }
        Ok(None)
    }

    fn connection(&self, found: &search::Connection) -> Option<Connection> {
        let [first, second] = found.rides.map(|ride| self.journeys.get(&ride).cloned());
        Some(Connection {
            segments: [first?, second?],
            change_minutes: found.change_minutes(),
            in_seat: found.in_seat,
        })
    }
}
