//! The stations of all sales: in order of name, under each whole name, and under each word.
//!
//! The lists by word come in bands. Every station is in the first, and is also entered in a higher one when its count of
//! trains gets there. So a few entries of each band have the busiest matches, however many match.

use std::collections::{BTreeMap, BTreeSet};

use berth_domain::{
    search::{Spellings, Station, StationEntry, StationQuery},
    text::fold,
};
use futures_util::future::try_join_all;

use crate::{
    Cursor, Paged, Paging, Result, Store,
    keys::{self, Key, STATIONS},
    records::StationEntryRecord,
    table::{Item, Slice, Write, Written, number},
};

/// The count of trains at which each band begins. Stored keys have a band's place in this list.
const BANDS: [u64; 10] = [0, 2, 4, 8, 32, 128, 512, 2048, 8192, 32_768];
/// What is read of one band: about one read unit.
const WINDOW: usize = 20;
const MAX_NAMESAKES: usize = 100;

/// Entries that may match a query, among them the likeliest.
pub struct Candidates {
    pub entries: Vec<StationEntry>,
    /// Whether no other station matches.
    pub is_all: bool,
}

fn put(key: &Key, entry: &StationEntry) -> Result<Write> {
    Ok(Write::put(Item::new(key).with_doc::<StationEntryRecord>(entry)?))
}

fn word_keys(entry: &StationEntry) -> Vec<Key> {
    let band = BANDS.partition_point(|least| *least <= entry.calls) - 1;
    let words = entry.station.word_keys();
    words
        .iter()
        .map(|word| keys::station_word(band, word, &entry.station))
        .collect()
}

impl Store {
    /// The counts of trains of those that have been entered.
    pub async fn station_calls(&self, stations: &[&Station]) -> Result<BTreeMap<Station, u64>> {
        let mut found = self
            .get_many(stations.iter().copied().map(keys::station_tally).collect())
            .await?;
        let mut calls = BTreeMap::new();
        for station in stations.iter().copied() {
            if let Some(tally) = found.remove(&keys::station_tally(station)) {
                calls.insert(station.clone(), tally?.counter("calls")?);
            }
        }
        Ok(calls)
    }

    /// Enters a station in every list. False if someone else has meanwhile.
    pub async fn enter_station(&self, entry: &StationEntry) -> Result<bool> {
        let station = &entry.station;
        let mut keys = word_keys(entry);
        keys.extend(station.whole_keys().iter().map(|whole| keys::namesake(whole, station)));
        keys.push(keys::station_name(station));
        // For earlier releases, which can read a sale that has no station ids.
        let code = station.code.as_ref().filter(|_| station.id.is_none());
        keys.extend(code.map(|code| keys::station_code(&fold(code))));
        self.put_entries(&keys, entry).await?;

        let tally = Item::new(&keys::station_tally(station)).with("calls", number(entry.calls));
        Ok(self
            .write(Write::create(tally.with_doc::<StationEntryRecord>(entry)?))
            .await?
            .is_done())
    }

    /// Adds to a station's count of trains, and shows that in the band that it is now in.
    pub async fn add_station_calls(&self, station: &Station, added: u64) -> Result<()> {
        let update = Write::update(keys::station_tally(station), " ADD #calls :added")
            .only_if("attribute_exists(#pk)")
            .value(":added", number(added));
        let Written::Done(Some(tally)) = self.write(update).await? else {
            return Ok(());
        };
        let entry = StationEntry {
            calls: tally.counter("calls")?,
            ..tally.doc::<StationEntryRecord>()?
        };
        self.put_entries(&word_keys(&entry), &entry).await
    }

    async fn put_entries(&self, keys: &[Key], entry: &StationEntry) -> Result<()> {
        let writes = keys.iter().map(|key| put(key, entry)).collect::<Result<_>>()?;
        self.write_each(writes).await
    }

    /// Each with the place after it.
    async fn station_entries(&self, slice: Slice<'_>) -> Result<Paged<(StationEntry, Cursor)>> {
        let (entries, next) = self.query(slice).await?;
        let mut items = Vec::new();
        for (key, entry) in entries {
            items.push((entry?.doc::<StationEntryRecord>()?, Cursor::after(key.sk)));
        }
        Ok(Paged {
            items,
            next: next.map(Cursor::after),
        })
    }

    /// The first entries of a partition that start so.
    async fn first_entries(&self, pk: String, prefix: &str, limit: usize) -> Result<Paged<StationEntry>> {
        let slice = Slice {
            pk: &pk,
            prefix,
            limit: Some(limit),
            ..Slice::default()
        };
        Ok(self.station_entries(slice).await?.map(|(entry, _)| entry))
    }

    /// A page of all of them, in order of name.
    pub async fn stations(&self, paging: &Paging) -> Result<Paged<StationEntry>> {
        paging.cursor.check(1)?;
        Ok(self
            .station_entries(Slice::page(STATIONS, paging))
            .await?
            .map(|(entry, _)| entry))
    }

    /// Those whose name, alias, code or id may be all of this text.
    pub async fn stations_named(&self, text: &str) -> Result<Vec<StationEntry>> {
        let partitions = Spellings::of(text)
            .wholes()
            .into_iter()
            .map(|whole| keys::namesake_partition(&whole));
        let reads: Vec<_> = partitions.map(|pk| self.first_entries(pk, "", MAX_NAMESAKES)).collect();
        Ok(try_join_all(reads)
            .await?
            .into_iter()
            .flat_map(|page| page.items)
            .collect())
    }

    /// Takes one round trip, and reads no more with more stations.
    pub async fn station_candidates(&self, query: &StationQuery<'_>) -> Result<Candidates> {
        let words = query.word_starts();
        let wholes = query.whole_starts();
        let mut windows: BTreeSet<(usize, &String)> = words.iter().map(|word| (0, word)).collect();
        for whole in &wholes {
            windows.extend((0..BANDS.len()).map(|band| (band, whole)));
        }
        let reads: Vec<_> = windows
            .iter()
            .map(|(band, start)| self.first_entries(keys::station_word_partition(*band, start), start, WINDOW))
            .collect();
        let (pages, named, inherited) = tokio::try_join!(
            try_join_all(reads),
            self.stations_named(query.text),
            self.inherited_stations(query.text)
        )?;

        let mut ends = windows.iter().zip(&pages);
        let is_all = ends.any(|((band, start), page)| *band == 0 && words.contains(start) && page.next.is_none());
        let by_word = pages.into_iter().flat_map(|page| page.items);
        Ok(Candidates {
            entries: by_word.chain(named).chain(inherited).collect(),
            is_all,
        })
    }

    /// By their code or the start of their name, which is all that finds an earlier release's stations until their
    /// sales have been indexed again.
    async fn inherited_stations(&self, text: &str) -> Result<Vec<StationEntry>> {
        let code = keys::station_code(&fold(text));
        let start = keys::sort_name(text);
        let (by_code, by_name) =
            tokio::try_join!(self.get(&code), self.first_entries(STATIONS.to_owned(), &start, WINDOW))?;
        let mut entries = by_name.items;
        entries.extend(by_code.map(|item| item.doc::<StationEntryRecord>()).transpose()?);
        Ok(entries)
    }

    /// A page of all that have a word which starts so, in order of that word. Each comes with the place after it.
    pub async fn stations_by_word(&self, start: &str, paging: &Paging) -> Result<Paged<(StationEntry, Cursor)>> {
        let pk = keys::station_word_partition(0, start);
        let slice = Slice {
            prefix: start,
            ..Slice::page(&pk, paging)
        };
        let mut page = self.station_entries(slice).await?;
        // A station with two such words is listed under the first.
        page.items.retain(|(entry, place)| {
            let first = entry
                .station
                .word_keys()
                .into_iter()
                .find(|word| word.starts_with(start));
            first.is_some_and(|word| keys::station_word(0, &word, &entry.station).sk == place.key())
        });
        Ok(page)
    }
}
