//! Where a waiter stands. A short list is read afresh. A long one is what a whole crowd asks about, so it is remembered.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    sync::Arc,
    time::Duration,
};

use berth_domain::{
    ReservationId, Timestamp,
    waitlist::{Waiter, position},
};
use berth_store::{LIST_SHARDS, ListId};
use rand::RngExt;
use tokio::time::Instant;

use super::memory::{Aged, FRESH};
use crate::{Engine, Result};

const EXACT: usize = 1000;
/// Of one shard, so that an estimate goes up to 20,000.
const SAMPLE: usize = 2500;
const SAMPLE_LASTS: Duration = Duration::from_secs(10);

pub(crate) type Line = Arc<[(Timestamp, ReservationId)]>;

/// `None` once it no longer waits.
pub(crate) async fn of(engine: &Engine, waiter: &Waiter) -> Result<Option<usize>> {
    Ok(of_all(engine, std::slice::from_ref(waiter)).await?.pop().flatten())
}

/// The same for many, with one read of each list.
pub(crate) async fn of_all(engine: &Engine, waiters: &[Waiter]) -> Result<Vec<Option<usize>>> {
    let mut starts = BTreeMap::new();
    let mut positions = Vec::new();
    for waiter in waiters {
        if !waiter.is_waiting() {
            positions.push(None);
            continue;
        }
        let list = ListId::new(&waiter.sale, &waiter.class);
        let start = match starts.entry(list.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(line(engine, &list, false).await?),
        };

        let own = (waiter.joined_at, waiter.id);
        let mut place = position(own, start, 1);
        if place > EXACT {
            place = place.max(position(own, &line(engine, &list, true).await?, LIST_SHARDS.into()));
        }
        positions.push(Some(place));
    }
    Ok(positions)
}

async fn line(engine: &Engine, list: &ListId, is_sample: bool) -> Result<Line> {
    let key = (list.clone(), is_sample);
    let lasts = if is_sample { SAMPLE_LASTS } else { FRESH };
    if let Some(known) = engine
        .memory
        .lines
        .get(&key)
        .filter(|known| known.since.elapsed() < lasts)
    {
        return Ok(known.value);
    }

    let since = Instant::now();
    let shard = is_sample.then(|| engine.dice.roll(|rng| rng.random_range(0..LIST_SHARDS)));
    let value: Line = engine
        .store
        .line(list, shard, if is_sample { SAMPLE } else { EXACT })
        .await?
        .into();
    if is_sample || value.len() >= EXACT {
        let bytes = size_of_val(&*value);
        engine.memory.lines.put(
            key,
            Aged {
                value: value.clone(),
                since,
            },
            bytes,
        );
    }
    Ok(value)
}
