//! Does what some reservations are owed. The index only hints, so each is read and judged afresh.

use std::time::Duration;

use berth_domain::{Reservation, ReservationId, Timestamp};
use berth_store::Message;
use futures_util::{StreamExt, stream};

use crate::{Engine, Error, Result, chase, expire};

/// About three transactions' worth, and few enough to ask the provider about in one function's time.
pub(crate) const CHORES_A_MESSAGE: usize = 100;
/// With 16 sweepers and calls of a third of a second, about a hundred calls a second.
pub(crate) const PROVIDER_CALLS_AT_ONCE: usize = 2;
const CHASING_TIME: Duration = Duration::from_secs(20);

/// Each kind of work is tried whatever became of the one before, and of a reservation that cannot be read.
pub async fn do_chores(engine: &Engine, ids: &[ReservationId]) -> Result<()> {
    if ids.len() > CHORES_A_MESSAGE {
        return Err(Error::Damaged(format!(
            "the message has more than {CHORES_A_MESSAGE} chores"
        )));
    }
    let read = engine.store.each_reservation(ids).await?;
    let now = engine.now();
    let those = |owed: fn(&Reservation, Timestamp) -> bool| -> Vec<Reservation> {
        read.values()
            .flatten()
            .filter(|reservation| owed(reservation, now))
            .cloned()
            .collect()
    };

    let expired = expire::expire(engine, those(Reservation::is_overdue)).await;
    let resent = resend(engine, those(Reservation::needs_resend)).await;
    let chased = chase_all(engine, those(Reservation::needs_chase)).await;
    read.into_values()
        .try_for_each(|reservation| reservation.map(drop))
        .and(expired)
        .and(resent)
        .and(chased)
}

/// They stay due, and are sent at every sweep, until the order writer has had one of the messages.
async fn resend(engine: &Engine, unordered: Vec<Reservation>) -> Result<()> {
    let messages: Vec<_> = unordered
        .iter()
        .map(|reservation| Message::Order {
            reservation: reservation.id,
        })
        .collect();
    for (reservation, sent) in unordered.iter().zip(engine.orders()?.send_all(&messages).await) {
        tracing::info!(reservation = %reservation.id, sent, "order sent again");
    }
    Ok(())
}

/// What there is no time for stays due.
async fn chase_all(engine: &Engine, owed: Vec<Reservation>) -> Result<()> {
    let chases: Vec<_> = owed
        .into_iter()
        .map(|reservation| chase::chase(engine, reservation))
        .collect();
    let chases = stream::iter(chases).buffer_unordered(PROVIDER_CALLS_AT_ONCE);
    let outcomes: Vec<_> = chases.take_until(tokio::time::sleep(CHASING_TIME)).collect().await;
    outcomes.into_iter().try_for_each(|outcome| outcome.map(drop))
}
