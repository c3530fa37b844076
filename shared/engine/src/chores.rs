//! Does what some reservations are owed. The index only hints, so each is read and judged afresh.

use berth_domain::{Reservation, ReservationId, Timestamp};

use crate::{Engine, Error, Result, chase, expire, late_orders, publish};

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
    let ids = |owed| those(owed).iter().map(|reservation| reservation.id).collect();

    let (expired, resent, chased, ()) = tokio::join!(
        expire::expire(engine, those(Reservation::is_overdue)),
        late_orders::resend(engine, ids(Reservation::needs_resend)),
        chase::chase(engine, those(Reservation::needs_chase)),
        publish::soon(engine, ids(Reservation::needs_publishing)),
    );
    read.into_values()
        .try_for_each(|reservation| reservation.map(drop))
        .and(expired)
        .and(resent)
        .and(chased)
}
