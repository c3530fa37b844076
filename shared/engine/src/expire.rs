//! Releases the holds whose time is up.

use std::time::Duration;

use berth_domain::{Reservation, Timestamp};

use crate::{
    Engine, Result, chase,
    support::{
        budget::{self, Lane},
        step_many,
    },
};

/// How long stock may wait for its turn to be asked about.
const MAX_WAIT_TO_ASK: Duration = Duration::from_secs(10);

/// A payment whose event was lost is found by asking first. If there is no budget for that, or no answer comes, the
/// hold is released all the same, the question stays due, and the payment counts as late.
pub async fn expire(engine: &Engine, overdue: Vec<Reservation>) -> Result<()> {
    let (paying, idle): (Vec<_>, Vec<_>) = overdue.into_iter().partition(|hold| hold.open_checkout().is_some());
    let released = release(engine, idle, Reservation::expire).await;

    let booking = budget::book(engine, Lane::Checkouts, paying, MAX_WAIT_TO_ASK).await?;
    let asking = budget::in_turn(booking.booked, |hold| ask(engine, hold));
    let (unasked, asked) = tokio::join!(release(engine, booking.left_out, Reservation::expire_unasked), asking);
    let answered = release(engine, asked.iter().flatten().cloned().collect(), Reservation::expire).await;
    released
        .and(unasked)
        .and(answered)
        .and(asked.into_iter().try_for_each(|asked| asked.map(drop)))
}

async fn release(engine: &Engine, holds: Vec<Reservation>, step: fn(&mut Reservation, Timestamp)) -> Result<()> {
    let stuck = step_many::take(engine, holds, step).await?;
    stuck.into_iter().next().map_or(Ok(()), |(_, error)| Err(error))
}

async fn ask(engine: &Engine, hold: Reservation) -> Result<Reservation> {
    match chase::ask(engine, hold.clone()).await {
        // The answer may have been "paid", so the hold stays until that can be written.
        Err(error) if error.is_transient() => Err(error),
        asked => Ok(asked.unwrap_or(hold)),
    }
}
