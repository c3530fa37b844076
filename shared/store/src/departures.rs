//! Each station's departures, by local date.

use std::collections::BTreeMap;

use berth_domain::{Sale, SaleId, sale::Stop, text::fold};
use chrono::NaiveDate;

use crate::{
    Cursor, Paged, Paging, Result, Store,
    keys::{self, Key, SHORT_HASH_BYTES},
    table::{Item, Slice, binary, number, text},
};

const DEPARTURES_A_READ: usize = 500;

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
            stop.names()
                .any(|name| keys::departure(&fold(name), time, sale.id(), self.stop) == self.key)
        })
    }
}

/// One entry under the name and one under the code of every stop that can be boarded at a known time. Each carries a
/// short hash of every onward station, so that a search loads only the trains that go the right way.
pub(crate) fn entries(sale: &Sale) -> impl Iterator<Item = Item> {
    let hashes = |stop: &Stop| {
        stop.names()
            .filter(|_| stop.alight)
            .flat_map(|name| keys::short_hash(&fold(name)))
            .collect()
    };
    let hashes: Vec<Vec<u8>> = sale.stops().iter().map(hashes).collect();

    let mut entries = BTreeMap::new();
    for (index, stop) in sale.stops().iter().enumerate().filter(|(_, stop)| stop.board) {
        let onward = hashes[index + 1..].concat();
        let Some(time) = sale.departure(index).filter(|_| !onward.is_empty()) else {
            continue;
        };
        for name in stop.names() {
            let key = keys::departure(&fold(name), time, sale.id(), index);
            let entry = Item::new(&key)
                .with("sale", text(sale.id()))
                .with("stop", number(index as u64))
                .with("onward", binary(onward.clone()));
            entries.insert(key, entry);
        }
    }
    entries.into_values()
}

impl Store {
    /// The trains that leave a station on a local date for another, in order of departure.
    pub async fn departures(&self, from: &str, to: &str, date: NaiveDate, paging: &Paging) -> Result<Paged<Departure>> {
        paging.cursor.check(1)?;
        let pk = keys::departure_partition(&fold(from), date);
        let (entries, next) = self
            .query(Slice {
                limit: Some(DEPARTURES_A_READ),
                ..Slice::page(&pk, paging)
            })
            .await?;

        let wanted = keys::short_hash(&fold(to));
        let mut items = Vec::new();
        let mut last_taken = String::new();
        for (key, entry) in entries {
            let entry = entry?;
            if !entry
                .binary("onward")?
                .chunks(SHORT_HASH_BYTES)
                .any(|hash| hash == wanted)
            {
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
                key: key.clone(),
            });
            last_taken = key.sk;
        }
        Ok(Paged {
            items,
            next: next.map(Cursor::after),
        })
    }
}
