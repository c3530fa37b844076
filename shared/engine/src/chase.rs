//! Goes to the provider for what it has not told: whether a checkout was paid, and refunds.
//!
//! The reservation records the work before any call is made and keeps it due until there is a final
//! answer, so a crash or an outage only delays it.

use std::time::Duration;

use berth_domain::Reservation;
use rand::RngExt;
use tokio::time::{Instant, timeout};

use crate::{
    Engine, Result, notice,
    provider::{ProviderError, Standing},
    send_refunds::send_refunds,
    support::{
        budget::{self, Lane},
        step, step_many,
    },
};

/// Enough for the calls that closing a checkout takes, and as long as stock may wait for a slow provider.
const ASKING_TIME: Duration = Duration::from_secs(12);
/// Shorter than a hold that is about to be released may wait, so those are asked first.
const MAX_WAIT_TO_ASK: Duration = Duration::from_secs(6);
const MAX_WAIT_TO_REFUND: Duration = Duration::from_secs(20);

/// Does what is owed to the provider as far as the budget goes, and puts off whatever remains.
pub async fn chase(engine: &Engine, owed: Vec<Reservation>) -> Result<()> {
    let started = Instant::now();
    let (questions, mut chased): (Vec<_>, Vec<_>) = owed.into_iter().partition(Reservation::has_question);
    let asking = budget::book(engine, Lane::Checkouts, questions, MAX_WAIT_TO_ASK).await?;
    let asked = budget::in_turn(asking.booked, |reservation| ask(engine, reservation)).await;
    chased.extend(asked.iter().flatten().cloned());

    // A refund does not wait for a question that got no turn.
    let (unasked_refunds, mut left_out): (Vec<_>, Vec<_>) = asking.left_out.into_iter().partition(has_refunds);
    let (mut refunds, answered): (Vec<_>, Vec<_>) = chased.into_iter().partition(has_refunds);
    refunds.extend(unasked_refunds);
    let sending = budget::book(
        engine,
        Lane::Refunds,
        refunds,
        MAX_WAIT_TO_REFUND.saturating_sub(started.elapsed()),
    )
    .await?;
    left_out.extend(sending.left_out);

    let by_lot =
        |reservation: &mut Reservation, now| reservation.chase_by_lot(now, engine.dice.roll(|rng| rng.random()));
    let mut stuck = step_many::take(engine, left_out, by_lot).await?;
    stuck.extend(step_many::take(engine, answered, Reservation::chase_later).await?);
    let sent = budget::in_turn(sending.booked, |reservation| refund(engine, reservation)).await;

    let failures = asked.into_iter().chain(sent).filter_map(Result::err);
    failures
        .chain(stuck.into_iter().map(|(_, error)| error))
        .next()
        .map_or(Ok(()), Err)
}

fn has_refunds(reservation: &Reservation) -> bool {
    reservation.refunds_to_send() > 0
}

async fn refund(engine: &Engine, reservation: Reservation) -> Result<Reservation> {
    step::take(
        engine,
        send_refunds(engine, reservation).await?,
        Reservation::chase_later,
    )
    .await
}

/// Asks whether its open checkout was paid, and ends it if not. Without an answer in time, nothing changes.
pub(crate) async fn ask(engine: &Engine, reservation: Reservation) -> Result<Reservation> {
    let Some((provider, checkout)) = engine.provider.as_ref().zip(reservation.open_checkout()) else {
        return Ok(reservation);
    };
    if budget::is_resting(engine, Lane::Checkouts) {
        return Ok(reservation);
    }

    let session = checkout.session.clone();
    let answer = timeout(ASKING_TIME, provider.close_checkout(&session)).await;
    match answer.unwrap_or_else(|_| Err(ProviderError::Unanswered("out of time".to_owned()))) {
        Ok(standing) => {
            if matches!(standing, Standing::Paid(_)) {
                tracing::info!(reservation = %reservation.id, "found a payment by asking");
            }
            notice::note_standing(engine, reservation, &session, standing).await
        }
        Err(error) => {
            tracing::warn!(reservation = %reservation.id, %error, "a checkout's standing is still unknown");
            if matches!(error, ProviderError::Throttled) {
                budget::rest(engine, Lane::Checkouts).await;
            }
            Ok(reservation)
        }
    }
}
