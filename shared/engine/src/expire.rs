//! Releases the holds whose time is up.

use std::time::Duration;

use berth_domain::Reservation;
use futures_util::{StreamExt, stream};
use tokio::time::Instant;

use crate::{Engine, Result, chase, chores::PROVIDER_CALLS_AT_ONCE, support::step_many};

/// How long stock may wait for a slow provider before it is released anyway.
const ASKING_TIME: Duration = Duration::from_secs(12);

/// A payment whose event was lost is found by asking first. If no answer comes, the hold is released
/// all the same, the question stays due, and the payment counts as late.
pub async fn expire(engine: &Engine, overdue: Vec<Reservation>) -> Result<()> {
    let deadline = Instant::now() + ASKING_TIME;
    let asked: Vec<_> = overdue.into_iter().map(|hold| ask(engine, hold, deadline)).collect();
    let asked: Vec<_> = stream::iter(asked)
        .buffer_unordered(PROVIDER_CALLS_AT_ONCE)
        .collect()
        .await;

    let answered = asked.iter().flatten().cloned().collect();
    let stuck = step_many::take(engine, answered, Reservation::expire).await?;
    let mut failures = stuck
        .into_iter()
        .map(|(_, error)| error)
        .chain(asked.into_iter().filter_map(Result::err));
    failures.next().map_or(Ok(()), Err)
}

async fn ask(engine: &Engine, hold: Reservation, deadline: Instant) -> Result<Reservation> {
    match chase::ask(engine, hold.clone(), deadline).await {
        // The answer may have been "paid", so the hold stays until that can be written.
        Err(error) if error.is_transient() => Err(error),
        asked => Ok(asked.unwrap_or(hold)),
    }
}
