//! Deletes a sale that nobody needs any more. It is gone at once, behind a tombstone, and a job removes its items.

use std::time::Duration;

use berth_domain::{
    Refusal, Reservation, ReservationId, Sale, SaleId,
    job::{Job, JobId, JobKind, Stage},
};
use berth_store::OrderBook;
use tokio::time::Instant;

use crate::{
    Cursor, Engine, Error, Paging, Result, catalog,
    support::sale_change::{self, Decision},
};

/// Enough to check about 100,000 reservations. Past it, those that are still owed something outlive their sale.
const CHECKING_TIME: Duration = Duration::from_secs(15);
const ORDERS_A_READ: usize = 1000;
const STAGES: [Stage; 6] = [
    Stage::Wait,
    Stage::RemoveWaiters,
    Stage::RemoveReservations,
    Stage::RemoveBlocks,
    Stage::RemoveSeats,
    Stage::RemoveSale,
];

/// Asking again gives the same job.
pub async fn delete_sale(engine: &Engine, id: &SaleId) -> Result<Job> {
    match sale_change::change(engine, id, |sale| decide(engine, sale)).await {
        Err(missing @ Error::Refused(Refusal::NotFound(_))) => engine
            .store
            .job(&JobId::of_sale(JobKind::DeleteSale, id))
            .await?
            .ok_or(missing),
        started => started,
    }
}

async fn decide(engine: &Engine, sale: Sale) -> Result<Decision<Job>> {
    let tombstone = sale.deleted(engine.now())?;
    let cancelling = engine
        .store
        .job(&JobId::of_sale(JobKind::CancelSale, sale.id()))
        .await?;
    if cancelling.is_some_and(|job| !job.is_done()) {
        return Err(Refusal::InUse("this sale is still being cancelled".to_owned()).into());
    }

    // A reservation is due until it is in the order book, so reading the two in this order misses none.
    let deadline = Instant::now() + CHECKING_TIME;
    check_due(engine, &sale, deadline).await?;
    check_orders(engine, &sale, deadline).await?;

    let id = JobId::of_sale(JobKind::DeleteSale, sale.id());
    Ok(Decision::start(
        Job::new(id, JobKind::DeleteSale, Some(sale.id()), &STAGES, engine.now()),
        tombstone,
    ))
}

async fn check_due(engine: &Engine, sale: &Sale, deadline: Instant) -> Result<()> {
    let mut next = Some(Cursor::default());
    while let Some(cursor) = next.filter(|_| Instant::now() < deadline) {
        let page = engine.store.due_in_sale(sale, &cursor).await?;
        check(engine, sale, &page.items).await?;
        next = page.next;
    }
    Ok(())
}

async fn check_orders(engine: &Engine, sale: &Sale, deadline: Instant) -> Result<()> {
    let mut next = Some(Cursor::default());
    while let Some(cursor) = next.filter(|_| Instant::now() < deadline) {
        let page = engine
            .store
            .order_ids(
                OrderBook::of(sale),
                &Paging {
                    cursor,
                    limit: ORDERS_A_READ,
                },
            )
            .await?;
        check(engine, sale, &page.items).await?;
        next = page.next;
    }
    Ok(())
}

async fn check(engine: &Engine, sale: &Sale, ids: &[ReservationId]) -> Result<()> {
    for reservation in engine.store.reservations(ids).await? {
        if let Some(why) = need(engine, sale, &reservation).await? {
            return Err(Refusal::InUse(format!("reservation {} {why}", reservation.id)).into());
        }
    }
    Ok(())
}

/// Why the reservation keeps the sale from being deleted.
async fn need(engine: &Engine, sale: &Sale, reservation: &Reservation) -> Result<Option<String>> {
    let now = engine.now();
    if let Some(why) = reservation.needs_its_sale(sale, now) {
        return Ok(Some(why.to_owned()));
    }
    for id in reservation.other_sales(sale.id()) {
        let other = catalog::unless_deleted(engine, id).await?;
        if other.is_some_and(|other| other.deleted(now).is_err() || reservation.needs_its_sale(&other, now).is_some()) {
            return Ok(Some(format!("also belongs to sale {id}, which cannot be deleted yet")));
        }
    }
    Ok(None)
}
