//! The trains at the two ends of a search for connections, with their routes.

use std::{
    collections::BTreeMap,
    ops::RangeInclusive,
    sync::atomic::{AtomicUsize, Ordering},
};

use berth_domain::{
    Invalid, SaleId, Timestamp,
    search::{Calling, MAX_RIDE_SECONDS, Place},
};
use futures_util::{StreamExt, TryStreamExt, stream};
use jiff::{ToSpan, civil::Date};

use crate::{
    FAN_OUT, Result, Store,
    departures::SHORT_RIDE_SECONDS,
    keys,
    records::route,
    table::{Item, Slice},
};

/// What one end may read, counted in the stops of the trains' routes. It is about 6 MB.
const MAX_STOPS: usize = 200_000;
/// An entry counts as this many at least, and so does a read that finds none.
const LEAST_STOPS: usize = 20;
const ENTRIES_A_READ: usize = 1000;
/// No clock is further than this from UTC.
const MAX_OFFSET_SECONDS: i64 = 14 * 3600;

/// A partition, and the times of it to read.
type Stretch = (String, RangeInclusive<Timestamp>);

/// How many stops one end has read.
struct Meter {
    field: &'static str,
    stops: AtomicUsize,
}

impl Meter {
    fn add(&self, stops: usize) -> Result<()> {
        let stops = stops.max(LEAST_STOPS);
        let total = self.stops.fetch_add(stops, Ordering::Relaxed) + stops;
        let detail =
            format_args!("has too many trains to search for connections: over {MAX_STOPS} stops on their routes");
        Ok(Invalid::unless(total <= MAX_STOPS, self.field, detail)?)
    }
}

/// `None` for an entry without a route: one under a code, or one that is still as an earlier release wrote it.
fn decode(entry: &Item) -> Result<Option<Calling>> {
    if !entry.has("route") {
        return Ok(None);
    }
    Ok(Some(Calling {
        sale: SaleId::from_stored(entry.text("sale")?.to_owned()),
        stop: entry.number("stop")?,
        route: route::decode(entry.binary("route")?).ok_or_else(|| entry.damaged("route", "is malformed"))?,
    }))
}

impl Store {
    /// The trains that are listed at the origin on a local date, from a time on.
    pub async fn trains_from(&self, origin: &Place, date: Date, first: Timestamp) -> Result<Vec<Calling>> {
        let day = |name| (keys::departure_partition(name, date), first..=Timestamp::MAX);
        self.callings("from", origin.names().into_iter().map(day).collect())
            .await
    }

    /// Every train that can be boarded for the destination within these times, and some more.
    pub async fn trains_to(&self, destination: &Place, boarded: RangeInclusive<Timestamp>) -> Result<Vec<Calling>> {
        let (first, last) = boarded.into_inner();
        let last_short = last.plus_seconds(SHORT_RIDE_SECONDS);
        let first_date = first.plus_seconds(-MAX_OFFSET_SECONDS).date();
        let last_date = last_short.plus_seconds(MAX_OFFSET_SECONDS).date();

        let mut stretches = Vec::new();
        for name in destination.names() {
            let dates = first_date.series(1.day()).take_while(|date| *date <= last_date);
            stretches.extend(dates.map(|date| (keys::departure_partition(name, date), first..=last_short)));
            stretches.push((
                keys::long_ride_partition(name),
                last_short..=last.plus_seconds(MAX_RIDE_SECONDS),
            ));
        }
        self.callings("to", stretches).await
    }

    /// In order of time, each once.
    async fn callings(&self, field: &'static str, stretches: Vec<Stretch>) -> Result<Vec<Calling>> {
        let meter = Meter {
            field,
            stops: AtomicUsize::new(0),
        };
        let reads: Vec<_> = stretches.iter().map(|stretch| self.stretch(stretch, &meter)).collect();
        let found: Vec<(String, Calling)> = stream::iter(reads).buffered(FAN_OUT).try_concat().await?;
        Ok(BTreeMap::from_iter(found).into_values().collect())
    }

    async fn stretch(&self, (pk, times): &Stretch, meter: &Meter) -> Result<Vec<(String, Calling)>> {
        const LAST_IN_A_KEY: Timestamp = Timestamp::from_millis(999_999_999_999_999);
        let in_a_key = |time: Timestamp| keys::call_time(time.clamp(Timestamp::from_millis(0), LAST_IN_A_KEY));
        let first = in_a_key(*times.start());
        // Routes have whole seconds, and keys milliseconds.
        let last = in_a_key(times.end().plus_seconds(1));

        let mut found = Vec::new();
        let mut next = Some(String::new());
        while let Some(after) = next {
            let slice = Slice {
                pk,
                after: &after,
                between: Some((&first, &last)),
                limit: Some(ENTRIES_A_READ),
                ..Slice::default()
            };
            let (entries, end) = self.query(slice).await?;
            if entries.is_empty() {
                meter.add(0)?;
            }
            for (key, entry) in entries {
                let calling = decode(&entry?)?;
                meter.add(calling.as_ref().map_or(0, |calling| calling.route.calls.len()))?;
                found.extend(calling.map(|calling| (key.sk, calling)));
            }
            next = end;
        }
        Ok(found)
    }
}
