//! Reads the event feed, and appends to it.

use berth_domain::{
    Timestamp,
    event::Event,
    feed::{self, FEED_SHARDS, FeedCursor, MAX_PAGE_EVENTS, Page, Place},
};
use futures_util::future::try_join_all;
use rand::RngExt;

use crate::{Engine, Error, Result, deliver};

const MAX_TRIES: u32 = 16;
/// Fewer events than this go to the first shard, so that a quiet stack's feed is in order and keeps one lane busy.
const FEW_EVENTS: usize = 4;

fn all_shards() -> Vec<u8> {
    (0..FEED_SHARDS).collect()
}

/// Before the oldest event that the feed has.
pub async fn start(engine: &Engine) -> Result<FeedCursor> {
    since(engine, &all_shards(), feed::starts_at(engine.now())).await
}

/// After the newest.
pub async fn end(engine: &Engine) -> Result<FeedCursor> {
    let as_of = engine.now();
    let places = try_join_all((0..FEED_SHARDS).map(|shard| next_number(engine, shard))).await?;
    Ok(FeedCursor {
        places: places.into_iter().map(Place::start_of).collect(),
        as_of,
    })
}

/// Up to `limit` events, over which the cursor moves.
pub async fn read(engine: &Engine, cursor: &mut FeedCursor, limit: usize) -> Result<Vec<Event>> {
    cursor.check_age(engine.now())?;
    read_shards(engine, &all_shards(), cursor, limit).await
}

pub(crate) async fn read_shards(
    engine: &Engine,
    shards: &[u8],
    cursor: &mut FeedCursor,
    limit: usize,
) -> Result<Vec<Event>> {
    let now = engine.now();
    let read = |(shard, place): (&u8, &Place)| engine.store.feed_pages(*shard, place.pages_for(limit), None);
    let reads: Vec<_> = shards.iter().zip(&cursor.places).map(read).collect();
    Ok(cursor.advance(try_join_all(reads).await?, limit, now))
}

pub(crate) async fn since(engine: &Engine, shards: &[u8], time: Timestamp) -> Result<FeedCursor> {
    let searches: Vec<_> = shards
        .iter()
        .map(|shard| first_page_since(engine, *shard, time))
        .collect();
    Ok(FeedCursor {
        places: try_join_all(searches).await?.into_iter().map(Place::start_of).collect(),
        as_of: time,
    })
}

/// Expired pages stay readable for days, so the ones to pass over are bisected.
async fn first_page_since(engine: &Engine, shard: u8, time: Timestamp) -> Result<u64> {
    let first_from =
        async |number| Ok::<_, Error>(engine.store.feed_pages(shard, number..=u64::MAX, Some(1)).await?.pop());

    let mut too_old = match first_from(0).await? {
        Some(oldest) if oldest.appended_at < time => oldest.next(),
        oldest => return Ok(oldest.map_or(0, |page| page.first)),
    };
    let mut found = next_number(engine, shard).await?;
    let mut unsearched_end = found;
    while too_old < unsearched_end {
        let middle = too_old.midpoint(unsearched_end);
        match first_from(middle).await? {
            Some(page) if page.appended_at < time => too_old = page.next(),
            page => {
                found = page.map_or(found, |page| page.first.min(found));
                unsearched_end = middle;
            }
        }
    }
    Ok(found)
}

async fn next_number(engine: &Engine, shard: u8) -> Result<u64> {
    Ok(engine.store.last_feed_page(shard).await?.map_or(0, |page| page.next()))
}

/// After an error, some of the events may be in the feed.
pub(crate) async fn append(engine: &Engine, events: &[Event]) -> Result<()> {
    for events in events.chunks(MAX_PAGE_EVENTS) {
        let shard = append_page(engine, events).await?;
        deliver::wake(engine, shard, events).await;
    }
    Ok(())
}

/// Says which shard took it.
async fn append_page(engine: &Engine, events: &[Event]) -> Result<u8> {
    for tries in 0..MAX_TRIES {
        let shard = match tries {
            0 if events.len() < FEW_EVENTS => 0,
            _ => engine.dice.roll(|rng| rng.random_range(0..FEED_SHARDS)),
        };
        let page = Page {
            first: next_number(engine, shard).await?,
            appended_at: engine.now(),
            events: events.to_vec(),
        };
        if engine.store.append_to_feed(shard, &page).await? {
            return Ok(shard);
        }
        tracing::debug!("an append lost its number");
        if tries >= 2 {
            engine.dice.back_off(tries - 2).await;
        }
    }
    Err(Error::OutOfTries)
}

/// For the timer, once a day: no shard's last page may expire.
pub(crate) async fn keep_numbering(engine: &Engine) -> Result<()> {
    for shard in 0..FEED_SHARDS {
        let last = engine.store.last_feed_page(shard).await?;
        if let Some(last) = last.filter(|page| page.needs_a_successor(engine.now())) {
            let empty = Page {
                first: last.next(),
                appended_at: engine.now(),
                events: Vec::new(),
            };
            engine.store.append_to_feed(shard, &empty).await?;
        }
    }
    Ok(())
}
