//! Writes a won reservation's order, once, however often its message comes.

use berth_domain::{Reservation, ReservationId};

use crate::{Engine, Metric, Result, support::step};

/// A message is sent only after its commit, so one that names no reservation is an error.
pub async fn write_order(engine: &Engine, id: ReservationId) -> Result<()> {
    let reservation = engine.store.reservation(id).await?;
    if reservation.is_ordered() {
        tracing::debug!("the order was written already");
        return Ok(());
    }

    // The order comes first: the reservation stays due until it says that there is one.
    engine.store.put_order(&reservation, engine.now()).await?;
    let ordered = step::take(engine, reservation, Reservation::order_written).await?;
    tracing::info!("order written");
    engine
        .metrics
        .record(Metric::OrderDelayMillis(engine.now().millis_since(ordered.created_at)));
    Ok(())
}
