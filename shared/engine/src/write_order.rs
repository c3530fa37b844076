//! Writes each won reservation's order, once, however often its message comes.
//!
//! It then looks at its sales, which may have changed since a stale instance sold from them. A job that follows from the
//! change finds every order that was written before this look could have known of it.
//!
//! The batch's holds are published first, and the last write for a reservation says that all of this is done. For a fresh
//! hold that is a mark beside it, and for any other a step.

use std::{collections::BTreeMap, time::Duration};

use berth_domain::{Refusal, Reservation, ReservationId, Sale, reservation::News};
use berth_store::{FAN_OUT, OrderBook};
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
    if !matches!(timeout(PUBLISHING_TIME, telling).await, Ok(Ok(()))) {
        tracing::warn!("holds are left to the publisher");
        unordered.iter_mut().for_each(|(news, _)| *news = News::default());
    }

    let marked = work_on_each(engine, unordered, Left::Everything, &mut failures).await;
    let overtaken = overtaken(engine, marked).await?;
    work_on_each(engine, overtaken, Left::AllButTheOrder, &mut failures).await;
    Ok(failures)
}

#[derive(Clone, Copy)]
enum Left {
    Everything,
    AllButTheOrder,
}

/// Takes each with what has been told of it. Returns the same for those that got a mark.
async fn work_on_each(
    engine: &Engine,
    unordered: Vec<(News, Reservation)>,
    left: Left,
    failures: &mut BTreeMap<ReservationId, Error>,
) -> BTreeMap<ReservationId, News> {
    let write = |(told, reservation): (News, Reservation)| {
        let id = reservation.id;
        let writing = async move {
            let outcome = match left {
                Left::Everything => write_order(engine, reservation, &told).await,
                Left::AllButTheOrder => follow_up(engine, reservation, &told).await,
            };
            (id, outcome, told)
        };
        writing.instrument(tracing::error_span!("order", reservation = %id))
    };
    let writes: Vec<_> = unordered.into_iter().map(write).collect();
    let outcomes: Vec<_> = stream::iter(writes).buffer_unordered(FAN_OUT).collect().await;

    let mut marked = BTreeMap::new();
    for (id, outcome, told) in outcomes {
        match outcome {
            Ok(Ended::WithMark) => drop(marked.insert(id, told)),
            Ok(Ended::WithStep) => {}
            Err(error) => drop(failures.insert(id, error)),
        }
    }
    marked
}

/// Those that took a step without having seen their mark. Its events wait for the order, so they must be gone through again.
async fn overtaken(engine: &Engine, mut marked: BTreeMap<ReservationId, News>) -> Result<Vec<(News, Reservation)>> {
    let ids: Vec<ReservationId> = marked.keys().copied().collect();
    let stored = engine.store.each_without_mark(&ids).await?.into_values().flatten();
    let overtaken = stored.filter(|reservation| !reservation.is_ordered() && !reservation.is_fresh_hold());
    let with_news = |reservation: Reservation| {
        tracing::debug!("a step overtook the order's mark");
        Some((marked.remove(&reservation.id)?, reservation))
    };
    Ok(overtaken.filter_map(with_news).collect())
}

pub(crate) enum Ended {
    WithMark,
    WithStep,
}

pub(crate) async fn write_order(engine: &Engine, reservation: Reservation, told: &News) -> Result<Ended> {
    // The order comes first: it is sent again until the reservation or its mark says that there is one.
    engine.store.put_order(&reservation, engine.now()).await?;
    let created_at = reservation.created_at;
    let ended = follow_up(engine, reservation, told).await?;
    tracing::info!("order written");
    engine
        .metrics
        .record(Metric::OrderDelayMillis(engine.now().millis_since(created_at)));
    Ok(ended)
}

/// For one whose order is in the book.
async fn follow_up(engine: &Engine, mut reservation: Reservation, told: &News) -> Result<Ended> {
    let mut sales = Vec::new();
    for segment in *reservation.segments.clone() {
        let Some(sale) = catalog::unless_deleted(engine, &segment.sale).await? else {
            let book = OrderBook::of_segment(&segment);
            return undo(engine, reservation, book).await.map(|()| Ended::WithStep);
        };
        reservation = leave_withdrawn_carriage(engine, &sale, reservation).await?;
        sales.push(sale);
    }
    finish(engine, reservation, &sales, told).await
}

/// Enters the reservation in the look-ups, so that no ticket shows which a gate could not find, and says that it has its order.
async fn finish(engine: &Engine, reservation: Reservation, sales: &[Sale], told: &News) -> Result<Ended> {
    if !told.events.is_empty() && reservation.is_fresh_hold() && reservation.is_in_step(sales, engine.now()) {
        engine.store.put_mark(reservation.id, engine.now()).await?;
        return Ok(Ended::WithMark);
    }

    engine.store.enter_in_look_ups(&[&reservation]).await?;
    let note = |reservation: &mut Reservation, now| {
        reservation.published(told);
        reservation.order_written(now);
        reservation.follow_all(sales, now);
    };
    step::take(engine, reservation, note).await?;
    Ok(Ended::WithStep)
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
async fn undo(engine: &Engine, reservation: Reservation, book: OrderBook<'_>) -> Result<()> {
    let sale = book.sale;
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
    engine.store.remove_seats_of(sale, &reservation, engine.now()).await?;
    remove::reservation(engine, book, reservation.id).await
}
