//! Does what some reservations are owed. The index only hints, so each is read and judged afresh.

use berth_domain::{Reservation, ReservationId, Timestamp};
use berth_store::Message;

use crate::{Engine, Error, Result, chase, expire, publish};

/// About three transactions' worth, and few enough to ask the provider about in one function's time.
pub(crate) const CHORES_A_MESSAGE: usize = 100;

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

    let untold = those(Reservation::needs_publishing);
    let (expired, resent, chased, ()) = tokio::join!(
        expire::expire(engine, those(Reservation::is_overdue)),
        resend(engine, those(Reservation::needs_resend)),
        chase::chase(engine, those(Reservation::needs_chase)),
        publish::soon(engine, untold.iter().map(|reservation| reservation.id).collect()),
    );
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
