//! Goes to the provider for what it has not told: whether a checkout was paid, and refunds.
//!
//! The reservation records the work before any call is made and keeps it due until there is a final
//! answer, so a crash or an outage only delays it.

use std::time::Duration;

use berth_domain::{Reservation, reservation::State};
use tokio::time::{Instant, timeout_at};

use crate::{
    Engine, Result, notice,
    provider::{ProviderError, Standing},
    refund,
    support::step,
};

/// Enough for the three calls that closing a checkout can take.
const ASKING_TIME: Duration = Duration::from_secs(15);

/// Does all that is owed to the provider, and puts off whatever remains.
pub async fn chase(engine: &Engine, mut reservation: Reservation) -> Result<Reservation> {
    if reservation.state != State::Held {
        reservation = ask(engine, reservation, Instant::now() + ASKING_TIME).await?;
    }
    let reservation = refund::send(engine, reservation).await?;
    step::take(engine, reservation, Reservation::chase_later).await
}

/// Asks whether its open checkout was paid, and ends it if not. Without an answer in time, nothing changes.
pub(crate) async fn ask(engine: &Engine, reservation: Reservation, deadline: Instant) -> Result<Reservation> {
    let Some((provider, checkout)) = engine.provider.as_ref().zip(reservation.open_checkout()) else {
        return Ok(reservation);
    };
    let session = checkout.session.clone();
    let answer = timeout_at(deadline, provider.close_checkout(&session)).await;
    match answer.unwrap_or_else(|_| Err(ProviderError::Unanswered("out of time".to_owned()))) {
        Ok(standing) => {
            if matches!(standing, Standing::Paid(_)) {
                tracing::info!(reservation = %reservation.id, "found a payment by asking");
            }
            notice::note_standing(engine, reservation, &session, standing).await
        }
        Err(error) => {
            tracing::warn!(reservation = %reservation.id, %error, "a checkout's standing is still unknown");
            Ok(reservation)
        }
    }
}
