//! The timer's tick. Holds that were won in one rush expire as one wave, so it only reads the `due` index and fans
//! that out through the chores queue, in messages that are each a bounded piece of work.

use berth_domain::Timestamp;
use berth_store::{DUE_SHARDS, Due, FAN_OUT, Message};
use futures_util::{StreamExt, stream};

use crate::{Cursor, Engine, Metric, Paging, Result, chores::CHORES_A_MESSAGE};

/// With 64 shards, one sweep takes up to 192,000 reservations. The oldest come first.
const MAX_PER_SHARD: usize = 3000;
const MAX_READS_PER_SHARD: usize = 64;
/// The metric stops counting here, long after its alarm has gone off.
const MAX_REFUNDS_COUNTED: usize = 1000;

pub async fn sweep(engine: &Engine) -> Result<()> {
    let (fanned_out, counted) = tokio::join!(fan_out(engine), count_refunds(engine));
    fanned_out.and(counted)
}

/// A shard that cannot be read does not hide the others, and what is not sent stays in the index.
async fn fan_out(engine: &Engine) -> Result<()> {
    let now = engine.now();
    let reads: Vec<_> = (0..DUE_SHARDS).map(|shard| due_in_shard(engine, shard, now)).collect();
    let shards: Vec<_> = stream::iter(reads).buffered(FAN_OUT).collect().await;
    let due: Vec<Due> = shards.iter().flatten().flatten().cloned().collect();

    let unsent = engine
        .chores()?
        .send_all(&messages(due))
        .await
        .into_iter()
        .filter(|sent| !sent)
        .count();
    if unsent > 0 {
        tracing::warn!(unsent, "some chores wait for the next tick");
    }
    shards.into_iter().try_for_each(|shard| shard.map(drop))
}

async fn due_in_shard(engine: &Engine, shard: u8, now: Timestamp) -> Result<Vec<Due>> {
    let mut due = Vec::new();
    let mut at = Cursor::at(shard.into());
    for _ in 0..MAX_READS_PER_SHARD {
        let page = engine.store.due(&at, now, None).await?;
        due.extend(page.items);
        match page
            .next
            .filter(|next| next.part == at.part && due.len() < MAX_PER_SHARD)
        {
            Some(next) => at = next,
            None => break,
        }
    }
    Ok(due)
}

/// A message holds reservations of one directory page. Neighbours in the queue are worked on at the same time, so
/// the pages take turns.
fn messages(mut due: Vec<Due>) -> Vec<Message> {
    due.sort_unstable();
    due.dedup_by_key(|due| due.reservation);
    let groups = due.chunk_by(|one, other| one.group == other.group);
    let mut pieces: Vec<_> = groups
        .flat_map(|group| group.chunks(CHORES_A_MESSAGE).enumerate())
        .collect();
    pieces.sort_by_key(|(place, _)| *place);
    let message = |piece: &[Due]| Message::Chores {
        reservations: piece.iter().map(|due| due.reservation).collect(),
    };
    pieces.into_iter().map(|(_, piece)| message(piece)).collect()
}

async fn count_refunds(engine: &Engine) -> Result<()> {
    if engine.metrics.are_on() {
        let owed = engine.store.owed_refunds(&Paging::first(MAX_REFUNDS_COUNTED)).await?;
        engine.metrics.record(Metric::RefundsDue(owed.items.len()));
    }
    Ok(())
}
