//! The trains that call at each station, by local date.

use std::collections::BTreeMap;

use berth_domain::{
    LocalTime, Sale, SaleId,
    sale::Stop,
    search::{Place, Route},
    text::fold,
};
use futures_util::future::try_join_all;
use jiff::civil::Date;

use crate::{
    Cursor, Paged, Paging, Result, Store,
    keys::{self, Key, SHORT_HASH_BYTES},
    records::route,
    table::{Item, Slice, binary, number, text},
};

const DEPARTURES_A_READ: usize = 500;
/// A search for connections reads the destination's days for this long after the last possible change. A train that
/// takes longer to get there is also in the station's list of long rides.
pub(crate) const SHORT_RIDE_SECONDS: i64 = 12 * 3600;

/// A train that may go the right way. The sale itself has the last word.
#[derive(Debug, Clone)]
pub struct Departure {
    pub sale: SaleId,
    pub stop: usize,
    key: Key,
}

impl Departure {
    /// Whether the sale still leaves there at that time.
    pub fn is_current_in(&self, sale: &Sale) -> bool {
        let stop = sale.stops().get(self.stop).filter(|stop| stop.board);
        stop.zip(sale.departure(self.stop)).is_some_and(|(stop, time)| {
            labels(stop).any(|label| keys::departure(&label, time, sale.id(), self.stop) == self.key)
        })
    }
}

/// Its name and any code, folded.
fn labels(stop: &Stop) -> impl Iterator<Item = String> {
    std::iter::once(&stop.name).chain(&stop.code).map(|label| fold(label))
}

/// One entry under the name of every stop that is served at a known time. It carries a short hash of every onward
/// station, so that a search loads only the trains that go the right way, and the whole route, for connections.
pub(crate) fn entries(sale: &Sale) -> impl Iterator<Item = Item> {
    let hashes = |stop: &Stop| {
        labels(stop)
            .filter(|_| stop.alight)
            .flat_map(|label| keys::short_hash(&label))
            .collect()
    };
    let hashes: Vec<Vec<u8>> = sale.stops().iter().map(hashes).collect();
    let route = binary(route::encode(&Route::of(sale)));
    let is_long_ride = |time: LocalTime| {
        sale.departure(0)
            .is_some_and(|first| time.instant() > first.instant().plus_seconds(SHORT_RIDE_SECONDS))
    };

    let mut entries = BTreeMap::new();
    for (index, stop) in sale.stops().iter().enumerate() {
        let onward = if stop.board {
            hashes[index + 1..].concat()
        } else {
            Vec::new()
        };
        let time = if onward.is_empty() {
            sale.arrival(index).filter(|_| stop.alight && index > 0)
        } else {
            sale.departure(index)
        };
        let Some(time) = time else { continue };
        let entry = |key: &Key| {
            Item::new(key)
                .with("sale", text(sale.id()))
                .with("stop", number(index as u64))
        };

        // Earlier releases, which can read a sale that has no station ids, look a code up here.
        if let Some(code) = stop
            .code
            .as_ref()
            .filter(|_| stop.station.is_none() && !onward.is_empty())
        {
            let key = keys::departure(&fold(code), time, sale.id(), index);
            entries.insert(key.clone(), entry(&key).with("onward", binary(onward.clone())));
        }
        let name = fold(&stop.name);
        let key = keys::departure(&name, time, sale.id(), index);
        entries.insert(
            key.clone(),
            entry(&key).with("onward", binary(onward)).with("route", route.clone()),
        );
        if stop.alight && is_long_ride(time) {
            let key = keys::long_ride(&name, time, sale.id(), index);
            entries.insert(key.clone(), entry(&key).with("route", route.clone()));
        }
    }
    entries.into_values()
}

impl Store {
    /// The trains that leave a place on a local date for another, in order of departure.
    pub async fn departures(&self, from: &Place, to: &Place, date: Date, paging: &Paging) -> Result<Paged<Departure>> {
        paging.cursor.check(1)?;
        let (entries, next) = self.entries_of_a_day(from, date, paging).await?;

        let wanted: Vec<_> = to.names().into_iter().map(keys::short_hash).collect();
        let mut items = Vec::new();
        let mut last_taken = String::new();
        for (name, entry) in entries {
            let entry = entry?;
            let mut onward = entry.binary("onward")?.chunks(SHORT_HASH_BYTES);
            if !onward.any(|hash| wanted.iter().any(|wanted| hash == wanted)) {
                continue;
            }
            if items.len() == paging.limit {
                return Ok(Paged {
                    items,
                    next: Some(Cursor::after(last_taken)),
                });
            }
            items.push(Departure {
                sale: SaleId::from_stored(entry.text("sale")?.to_owned()),
                stop: entry.number("stop")?,
                key: entry.key(),
            });
            last_taken = name;
        }
        Ok(Paged {
            items,
            next: next.map(Cursor::after),
        })
    }

    /// By sort key, so that a train which is under two of the place's names comes once. They end where the first of the
    /// names' reads did.
    async fn entries_of_a_day(
        &self,
        place: &Place,
        date: Date,
        paging: &Paging,
    ) -> Result<(BTreeMap<String, Result<Item>>, Option<String>)> {
        let partitions: Vec<String> = place
            .names()
            .into_iter()
            .map(|name| keys::departure_partition(name, date))
            .collect();
        let reads: Vec<_> = partitions
            .iter()
            .map(|pk| {
                self.query(Slice {
                    limit: Some(DEPARTURES_A_READ),
                    ..Slice::page(pk, paging)
                })
            })
            .collect();
        let (found, ends): (Vec<_>, Vec<_>) = try_join_all(reads).await?.into_iter().unzip();
        let end = ends.into_iter().flatten().min();
        let entries = found.into_iter().flatten().map(|(key, entry)| (key.sk, entry));
        let entries = entries
            .filter(|(name, _)| end.as_ref().is_none_or(|end| name <= end))
            .collect();
        Ok((entries, end))
    }
}
