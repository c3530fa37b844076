//! Writes each won reservation's order, once, however often its message comes.
//!
//! It then looks at its sales, which may have changed since a stale instance sold from them. A job that follows from the
//! change finds every order that was written before this look could have known of it.
//!
//! The batch's holds are published on the way, so that marking a reservation as ordered also marks that.

use std::{collections::BTreeMap, time::Duration};

use berth_domain::{Refusal, Reservation, ReservationId, Sale, SaleId, reservation::News};
use berth_store::FAN_OUT;
use futures_util::{StreamExt, stream};
use tokio::time::timeout;
use tracing::Instrument;

use crate::{Engine, Error, Metric, Result, catalog, jobs::remove, publish, reseat, support::step};

/// Orders wait no longer than this for the feed. The publisher then takes over.
const PUBLISHING_TIME: Duration = Duration::from_millis(500);

/// Those that failed, and why. A message is sent only after its commit, so one that names no reservation is an error.
pub async fn write_orders(engine: &Engine, ids: &[ReservationId]) -> Result<BTreeMap<ReservationId, Error>> {
    let read = engine.store.each_reservation(ids).await?;
    let missing = ids.iter().filter(|id| !read.contains_key(id));
    let mut failures: BTreeMap<_, _> = missing
        .map(|id| (*id, Refusal::NotFound("reservation").into()))
        .collect();

    let mut unordered = Vec::new();
    for (id, reservation) in read {
        match reservation {
            Ok(reservation) if reservation.is_ordered() => tracing::debug!("the order was written already"),
            Ok(reservation) => unordered.push((reservation.news(), reservation)),
            Err(error) => drop(failures.insert(id, error)),
        }
    }

    let telling = publish::tell(engine, &[], unordered.iter().map(|(news, _)| news));
    let is_told = matches!(timeout(PUBLISHING_TIME, telling).await, Ok(Ok(())));
    if !is_told {
        tracing::warn!("holds are left to the publisher");
    }

    let write = |(news, reservation): (News, Reservation)| {
        let id = reservation.id;
        let told = if is_told { news } else { News::default() };
        let writing = async move {
            write_order(engine, reservation, &told)
                .await
                .err()
                .map(|error| (id, error))
        };
        writing.instrument(tracing::error_span!("order", reservation = %id))
    };
    let writes: Vec<_> = unordered.into_iter().map(write).collect();
    let outcomes: Vec<_> = stream::iter(writes).buffer_unordered(FAN_OUT).collect().await;
    failures.extend(outcomes.into_iter().flatten());
    Ok(failures)
}

pub(crate) async fn write_order(engine: &Engine, mut reservation: Reservation, told: &News) -> Result<()> {
    // The order comes first: the reservation stays due until it says that there is one.
    engine.store.put_order(&reservation, engine.now()).await?;
    let mut sales = Vec::new();
    for id in reservation.segments.clone().map(|segment| segment.sale) {
        let Some(sale) = catalog::unless_deleted(engine, &id).await? else {
            return undo(engine, reservation, &id).await;
        };
        reservation = leave_withdrawn_carriage(engine, &sale, reservation).await?;
        sales.push(sale);
    }
    let note = |reservation: &mut Reservation, now| {
        reservation.published(told);
        reservation.order_written(now);
        reservation.follow_all(&sales, now);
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
    match reseat::move_out(engine, sale.id(), reservation).await {
        Err(error @ (Error::Refused(_) | Error::Damaged(_))) => tracing::warn!(%error, "stays in a withdrawn carriage"),
        moved => moved?,
    }
    engine.store.reservation(id).await
}

/// It was won in the moment in which its sale was deleted. A sale that is merely missing is damage, and costs nothing.
async fn undo(engine: &Engine, reservation: Reservation, sale: &SaleId) -> Result<()> {
    if !engine
        .store
        .settings(sale)
        .await?
        .is_some_and(|settings| settings.deleted)
    {
        return Err(Error::Damaged(format!("sale {sale} is missing")));
    }
    // Its money is owed back, and its passengers are free again, unless the job has already removed its seats.
    let end = |reservation: &mut Reservation, now| reservation.undo(sale, now);
    match step::take(engine, reservation.clone(), end).await {
        Err(Error::Damaged(cause)) => tracing::warn!(cause, "a win in a deleted sale is removed as it is"),
        ended => drop(ended?),
    }
    engine.store.remove_seats_of(sale, &reservation).await?;
    remove::reservation(engine, sale, reservation.id).await
}
