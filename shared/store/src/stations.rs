//! The stations of all sales, by name and by code.

use std::collections::BTreeMap;

use berth_domain::text::fold;

use crate::{
    Cursor, Paged, Paging, Result, Store,
    keys::{self, STATIONS},
    records::StationRecord,
    table::{Item, Slice, Write},
};

/// The part of the list that follows the station whose code was asked for.
const BY_NAME: u32 = 1;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Station {
    pub name: String,
    pub code: Option<String>,
}

impl Store {
    pub async fn put_stations(&self, stations: &[Station]) -> Result<()> {
        let mut writes = BTreeMap::new();
        for station in stations {
            let by_name = keys::station_name(&station.name, station.code.as_deref());
            let by_code = station.code.as_deref().map(|code| keys::station_code(&fold(code)));
            for key in by_code.into_iter().chain([by_name]) {
                let write = Write::put(Item::new(&key).with_doc::<StationRecord>(station)?);
                writes.insert(key, write);
            }
        }
        self.write_each(writes.into_values().collect()).await
    }

    /// The station with this code if there is one, then those whose name starts with it.
    pub async fn stations(&self, start: &str, paging: &Paging) -> Result<Paged<Station>> {
        paging.cursor.check(BY_NAME + 1)?;
        let prefix = keys::sort_name(start);
        let mut items = Vec::new();
        if paging.cursor.part < BY_NAME
            && !prefix.is_empty()
            && let Some(item) = self.get(&keys::station_code(&fold(start))).await?
        {
            let station = item.doc::<StationRecord>()?;
            items.extend(Some(station).filter(|station| !keys::sort_name(&station.name).starts_with(&prefix)));
        }
        if items.len() == paging.limit {
            return Ok(Paged {
                items,
                next: Some(Cursor::at(BY_NAME)),
            });
        }

        let slice = Slice {
            prefix: &prefix,
            limit: Some(paging.limit - items.len()),
            ..Slice::page(STATIONS, paging)
        };
        let (entries, next) = self.query(slice).await?;
        for entry in entries.into_values() {
            items.push(entry?.doc::<StationRecord>()?);
        }
        Ok(Paged {
            items,
            next: next.map(|after| Cursor { part: BY_NAME, after }),
        })
    }
}
