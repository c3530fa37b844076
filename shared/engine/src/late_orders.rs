//! Sends the orders of fresh holds again, if their messages were lost.
//!
//! A fresh hold is not due before it expires, so each tick looks for the marks of those that were won since the last.
//! One that it misses, because the index lagged too far, gets its order once it is paid or has expired.

use std::time::Duration;

use berth_domain::{ReservationId, Timestamp};
use berth_store::{BATCH_KEYS, FreshHold, Message};
use tokio::time::Instant;

use crate::{Engine, Result};

/// For a timer that ticks more often than this, as `berth dev`'s does.
const CHECK_EVERY_SECONDS: u32 = 2;
/// How much of its time the next check covers again, for entries that reached the index late.
const OVERLAP_SECONDS: i32 = 10;
/// Half of the function's time. The shards that are left then come first at the next tick.
const PATIENCE: Duration = Duration::from_secs(30);

/// `shards` are those of the index that have entries.
pub(crate) async fn check(engine: &Engine, mut shards: Vec<u32>) -> Result<()> {
    if shards.is_empty() {
        return Ok(());
    }
    let mut checked = engine.store.marks_checked().await?;
    let now = engine.now();
    if (checked.at..checked.at.plus_seconds(CHECK_EVERY_SECONDS)).contains(&now) {
        return Ok(());
    }

    let started = Instant::now();
    let mut outcome = Ok(());
    shards.sort_by_key(|shard| checked.until(*shard));
    for shard in shards.into_iter().take_while(|_| started.elapsed() < PATIENCE) {
        match check_shard(engine, shard, now.min(checked.until(shard)), now).await {
            Ok(further) => checked.set_until(shard, further),
            Err(error) => outcome = Err(error),
        }
    }
    checked.at = now;
    engine.store.put_marks_checked(&checked).await.and(outcome)
}

/// Says where the next check starts: no later than the first hold that lacks its mark, or that this one did not reach.
async fn check_shard(engine: &Engine, shard: u32, from: Timestamp, now: Timestamp) -> Result<Timestamp> {
    let holds = engine.store.fresh_holds(shard, &(from..now)).await?;
    let mut next_from = now.plus_seconds(-OVERLAP_SECONDS);
    if !holds.are_all {
        tracing::warn!(shard, "too many holds to check for their orders");
        next_from = next_from.min(from);
    }

    // One call at a time, which leaves the table's reads to the sale.
    for holds in holds.items.chunks(BATCH_KEYS) {
        let unmarked = unmarked(engine, holds).await?;
        resend(engine, unmarked.iter().map(|hold| hold.reservation).collect()).await?;
        next_from = unmarked
            .iter()
            .map(|hold| hold.resend_at)
            .fold(next_from, Timestamp::min);
    }
    Ok(next_from)
}

async fn unmarked(engine: &Engine, holds: &[FreshHold]) -> Result<Vec<FreshHold>> {
    let ids: Vec<ReservationId> = holds.iter().map(|hold| hold.reservation).collect();
    let marks = engine.store.marks(&ids).await?;
    let lacks_one = |hold: &&FreshHold| !marks.contains_key(&hold.reservation);
    Ok(holds.iter().filter(lacks_one).copied().collect())
}

/// They are sent at every tick, until the order writer has had one of the messages.
pub(crate) async fn resend(engine: &Engine, unordered: Vec<ReservationId>) -> Result<()> {
    let messages: Vec<_> = unordered.iter().map(|id| Message::Order { reservation: *id }).collect();
    for (id, sent) in unordered.iter().zip(engine.orders()?.send_all(&messages).await) {
        tracing::info!(reservation = %id, sent, "order sent again");
    }
    Ok(())
}
