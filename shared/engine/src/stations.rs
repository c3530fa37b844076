//! Enters the stations that trains call at, suggests them, and says which ones a text names.

use berth_domain::{
    Sale,
    search::{Place, Station, StationEntry, StationQuery, Suggestion, Suggestions, Tally},
    text,
};
use futures_util::{StreamExt, TryStreamExt, stream};

use crate::{Engine, Paged, Paging, Result};

/// Each makes a handful of writes side by side.
const STATIONS_AT_ONCE: usize = 8;
/// Where entries are passed over for a query's other words, this many are read at once.
const ENTRIES_TO_FILTER: usize = 500;

/// A timetable names the same stations thousands of times, so an instance asks after each of them once.
pub(crate) async fn enter(engine: &Engine, sale: &Sale) -> Result<()> {
    let entries = StationEntry::all_of(sale, engine.now());
    let stations = entries.iter().map(|entry| &entry.station);
    let unknown: Vec<&Station> = stations
        .filter(|station| engine.memory.stations.get(station).is_none())
        .collect();
    for (station, calls) in engine.store.station_calls(&unknown).await? {
        if engine.memory.stations.get(&station).is_none() {
            remember(engine, &station, engine.dice.roll(|rng| Tally::resuming(calls, rng)));
        }
    }

    let each: Vec<_> = entries.iter().map(|entry| enter_one(engine, entry)).collect();
    stream::iter(each)
        .buffer_unordered(STATIONS_AT_ONCE)
        .try_collect()
        .await
}

fn remember(engine: &Engine, station: &Station, tally: Tally) {
    engine.memory.stations.put(station.clone(), tally, station.text_bytes());
}

async fn enter_one(engine: &Engine, entry: &StationEntry) -> Result<()> {
    let station = &entry.station;
    let is_first = engine.memory.stations.get(station).is_none() && engine.store.enter_station(entry).await?;
    let mut tally = engine
        .memory
        .stations
        .get(station)
        .unwrap_or(Tally::starting_at(entry.calls));
    let added = if is_first { None } else { tally.count() };
    remember(engine, station, tally);

    let Some(added) = added else { return Ok(()) };
    match engine.store.add_station_calls(station, added).await {
        // The count only orders suggestions, which is no reason to fail a sale.
        Err(error) if error.is_transient() => Ok(()),
        outcome => outcome,
    }
}

/// The two ends of a search.
pub(crate) async fn ends(engine: &Engine, from: &str, to: &str) -> Result<(Place, Place)> {
    text::check("from", from, 200)?;
    text::check("to", to, 200)?;
    tokio::try_join!(place(engine, from), place(engine, to))
}

async fn place(engine: &Engine, text: &str) -> Result<Place> {
    let entries = engine.store.stations_named(text).await?;
    Ok(Place::new(
        text,
        entries.into_iter().map(|entry| entry.station).collect(),
    ))
}

/// The likeliest matches in their order, and then any others in the order of the word that matched. Without a query,
/// all stations by name.
///
/// A cursor's part is how many of the likeliest have been given out, and its key the place among the others.
pub async fn suggest(engine: &Engine, query: &str, paging: &Paging) -> Result<Paged<Suggestion>> {
    let Some(query) = StationQuery::parse(query)? else {
        let Paged { items, next } = engine.store.stations(paging).await?;
        let items = Suggestions::of(items).with_hints();
        return Ok(Paged { items, next });
    };
    let candidates = engine.store.station_candidates(&query).await?;
    let likeliest = Suggestions::ranked(&query, candidates.entries);
    let mut page = Paged::within(likeliest.with_hints(), paging);
    if page.next.is_some() || candidates.is_all {
        return Ok(page);
    }

    let rest = Paging {
        cursor: paging.cursor.clone(),
        limit: paging.limit - page.items.len(),
    };
    let others = match rest.limit {
        0 => Paged {
            items: Vec::new(),
            next: Some(rest.cursor),
        },
        _ => others(engine, &query, &likeliest, &rest).await?,
    };
    page.items.extend(others.items);
    page.next = others.next.map(|next| next.in_part(likeliest.count() as u32));
    Ok(page)
}

async fn others(
    engine: &Engine,
    query: &StationQuery<'_>,
    likeliest: &Suggestions,
    paging: &Paging,
) -> Result<Paged<Suggestion>> {
    let starts = query.word_starts();
    let read = Paging {
        cursor: paging.cursor.clone(),
        limit: if starts.len() > 1 {
            ENTRIES_TO_FILTER
        } else {
            paging.limit + likeliest.count()
        },
    };
    let Paged { mut items, mut next } = engine.store.stations_by_word(&starts[0], &read).await?;
    items.retain(|(entry, _)| query.matches(&entry.station) && !likeliest.has(&entry.station));
    if items.len() > paging.limit {
        items.truncate(paging.limit);
        next = items.last().map(|(_, after)| after.clone());
    }
    let items = Suggestions::of(items.into_iter().map(|(entry, _)| entry)).with_hints();
    Ok(Paged { items, next })
}
