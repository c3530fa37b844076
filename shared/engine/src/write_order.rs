//! Writes a won reservation's order, once, however often its message comes.
//!
//! It then looks at the sale, which may have changed since a stale instance sold from it. A job that follows from the
//! change finds every order that was written before this look could have known of it.

use berth_domain::{Reservation, ReservationId, Sale};

use crate::{Engine, Error, Metric, Result, catalog, jobs::remove, reseat, support::step};

/// A message is sent only after its commit, so one that names no reservation is an error.
pub async fn write_order(engine: &Engine, id: ReservationId) -> Result<()> {
    let reservation = engine.store.reservation(id).await?;
    if reservation.is_ordered() {
        tracing::debug!("the order was written already");
        return Ok(());
    }

    // The order comes first: the reservation stays due until it says that there is one.
    engine.store.put_order(&reservation, engine.now()).await?;
    let Some(sale) = catalog::unless_deleted(engine, &reservation.first().sale).await? else {
        return undo(engine, reservation).await;
    };
    let reservation = leave_withdrawn_carriage(engine, &sale, reservation).await?;
    let note = |reservation: &mut Reservation, now| {
        reservation.order_written(now);
        reservation.follow(&sale, now);
    };
    let ordered = step::take(engine, reservation, note).await?;
    tracing::info!("order written");
    engine
        .metrics
        .record(Metric::OrderDelayMillis(engine.now().millis_since(ordered.created_at)));
    Ok(())
}

async fn leave_withdrawn_carriage(engine: &Engine, sale: &Sale, reservation: Reservation) -> Result<Reservation> {
    if !sale.settings.emptying {
        return Ok(reservation);
    }
    let id = reservation.id;
    match reseat::move_out(engine, reservation).await {
        Err(error @ (Error::Refused(_) | Error::Damaged(_))) => tracing::warn!(%error, "stays in a withdrawn carriage"),
        moved => moved?,
    }
    engine.store.reservation(id).await
}

/// It was won in the moment in which its sale was deleted. A sale that is merely missing is damage, and costs nothing.
async fn undo(engine: &Engine, reservation: Reservation) -> Result<()> {
    let sale = &reservation.first().sale;
    if !engine
        .store
        .settings(sale)
        .await?
        .is_some_and(|settings| settings.deleted)
    {
        return Err(Error::Damaged(format!("sale {sale} is missing")));
    }
    engine.store.remove_seats_of(&reservation).await?;
    remove::reservation(engine, sale, reservation.id).await
}
