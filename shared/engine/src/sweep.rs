//! The timer's tick. Holds that were won in one rush expire as one wave, so it only reads the `due` index and fans
//! that out through the chores queue, in messages that are each a bounded piece of work.
//!
//! While an earlier sweep is still being worked off, only what has become due since is queued. Once the queue is
//! empty a sweep starts from the oldest entry again, which finds whatever was lost on the way.

use std::{collections::BTreeMap, ops::RangeInclusive};

use berth_domain::Timestamp;
use berth_store::{Depth, Due, FAN_OUT, LastSweep, MOST_DUE_SHARDS, Message};
use futures_util::{StreamExt, stream};

use crate::{Engine, Metric, Paging, Result, chores::CHORES_A_MESSAGE, deliver, jobs, late_orders, matcher, publish};

/// About so many reservations: each shard that has any due gets an even share, and its oldest come first.
const MAX_A_SWEEP: usize = 192_000;
/// A message is worked on for less than a minute. One that is in flight for longer has failed, and is not waited for.
const WORKING_SECONDS: u32 = 90;
/// A queue that never empties must not keep a lost reservation waiting for ever.
const MAX_BACKLOG_SECONDS: u32 = 1800;
/// The metric stops counting here, long after its alarm has gone off.
const MAX_REFUNDS_COUNTED: usize = 1000;

pub async fn sweep(engine: &Engine) -> Result<()> {
    let shards = shards_in_use(engine).await;
    let (fanned_out, counted) = tokio::join!(fan_out(engine, &shards), count_refunds(engine));
    let (jobs, lists, events, lanes) = tokio::join!(
        jobs::wake_due(engine),
        matcher::wake_due(engine),
        publish::wake_due(engine),
        deliver::wake_due(engine)
    );
    let orders = late_orders::check(engine, shards.into_keys().collect()).await;
    fanned_out
        .and(counted)
        .and(jobs)
        .and(lists)
        .and(events)
        .and(lanes)
        .and(orders)
}

/// Each with the time of its first entry. Between sales there is none, and the tick reads no more of the index.
async fn shards_in_use(engine: &Engine) -> BTreeMap<u32, Timestamp> {
    let first = async |shard| {
        let first_due = engine.store.first_due(shard).await;
        Some((shard, first_due.unwrap_or(Some(Timestamp::MIN))?))
    };
    let shards = engine.store.due_shards().await.unwrap_or(MOST_DUE_SHARDS);
    let reads: Vec<_> = (0..shards).map(first).collect();
    let shards: Vec<_> = stream::iter(reads).buffered(FAN_OUT).collect().await;
    shards.into_iter().flatten().collect()
}

/// A shard that cannot be read does not hide the others, and what is not sent stays in the index.
async fn fan_out(engine: &Engine, shards: &BTreeMap<u32, Timestamp>) -> Result<()> {
    let queue = engine.chores()?;
    // Not knowing costs no more than some work done twice.
    let depth = queue.depth().await.unwrap_or_default();
    let last = if depth == Depth::default() {
        None
    } else {
        engine.store.last_sweep().await.unwrap_or_default()
    };
    let (times, sweep) = plan(depth, last, engine.now());

    let with_due: Vec<u32> = shards
        .iter()
        .filter(|(_, first_due)| *first_due <= times.end())
        .map(|(shard, _)| *shard)
        .collect();
    let read = |shard: &u32| engine.store.due(*shard, &times, MAX_A_SWEEP / with_due.len());
    let reads: Vec<_> = with_due.iter().map(read).collect();
    let shards: Vec<_> = stream::iter(reads).buffered(FAN_OUT).collect().await;
    let messages = messages(shards.iter().flatten().flatten().cloned().collect());
    let unsent = queue.send_all(&messages).await.into_iter().filter(|sent| !sent).count();
    if unsent > 0 {
        tracing::warn!(unsent, "some chores wait for the next tick");
    }
    if !messages.is_empty() || depth.waiting > 0 {
        engine.store.put_last_sweep(sweep).await?;
    }
    shards.into_iter().try_for_each(|shard| shard.map(drop))
}

/// The due times to queue, and what to remember of this sweep.
fn plan(depth: Depth, last: Option<LastSweep>, now: Timestamp) -> (RangeInclusive<Timestamp>, LastSweep) {
    let unfinished = |last: &LastSweep| match depth.waiting {
        0 => depth.in_flight > 0 && now < last.busy_at.plus_seconds(WORKING_SECONDS),
        _ => now < last.whole_at.plus_seconds(MAX_BACKLOG_SECONDS),
    };
    match last.filter(unfinished) {
        Some(last) => {
            let busy_at = if depth.waiting > 0 { now } else { last.busy_at };
            (
                last.until.plus_millis(1).min(now)..=now,
                LastSweep {
                    until: now,
                    busy_at,
                    ..last
                },
            )
        }
        None => (
            Timestamp::MIN..=now,
            LastSweep {
                until: now,
                whole_at: now,
                busy_at: now,
            },
        ),
    }
}

/// A message holds reservations of one directory page. Neighbours in the queue are worked on at the same time, so
/// the pages take turns. Small pieces share a message.
fn messages(mut due: Vec<Due>) -> Vec<Message> {
    due.sort_unstable();
    due.dedup_by_key(|due| due.reservation);
    let groups = due.chunk_by(|one, other| one.group == other.group);
    let mut pieces: Vec<_> = groups
        .flat_map(|group| group.chunks(CHORES_A_MESSAGE).enumerate())
        .collect();
    pieces.sort_by_key(|(place, _)| *place);

    let mut lists: Vec<Vec<_>> = Vec::new();
    for (_, piece) in pieces {
        let ids = piece.iter().map(|due| due.reservation);
        match lists
            .last_mut()
            .filter(|list| list.len() + piece.len() <= CHORES_A_MESSAGE)
        {
            Some(list) => list.extend(ids),
            None => lists.push(ids.collect()),
        }
    }
    lists
        .into_iter()
        .map(|reservations| Message::Chores { reservations })
        .collect()
}

async fn count_refunds(engine: &Engine) -> Result<()> {
    if engine.metrics.are_on() {
        let owed = engine.store.owed_refunds(&Paging::first(MAX_REFUNDS_COUNTED)).await?;
        engine.metrics.record(Metric::RefundsDue(owed.items.len()));
    }
    Ok(())
}
