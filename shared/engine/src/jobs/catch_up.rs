//! Enters what earlier releases stored in the ledger and the look-ups. It changes no reservation, and may be done any number of times.
//!
//! It runs at the first tick after an upgrade, and once more an hour later, for what old instances wrote in mid-deploy.

use berth_domain::{
    BuyerId, Reservation, SaleId,
    job::{Job, JobId, JobKind, Stage},
};
use berth_store::OrderBook;

use super::{Next, RESERVATIONS_A_PAGE, start, tally};
use crate::{Cursor, Engine, Paging, Result, SaleFilter};

const FIRST: &str = "format 3";
const SECOND: &str = "format 3, again";
const SECONDS_BETWEEN: u32 = 3600;
/// Enough for all the shards of a small sale's order book.
const READS_A_PAGE: usize = 20;

fn id(name: &str) -> JobId {
    JobId::new(JobKind::CatchUp, &[name])
}

/// For after a rollback. Asking again under the same key gives the same job.
pub async fn on_request(engine: &Engine, by: &BuyerId, key: Option<&str>) -> Result<Job> {
    start_named(engine, &format!("{} {by}", engine.dice.key_unless(key))).await
}

async fn start_named(engine: &Engine, name: &str) -> Result<Job> {
    if let Some(job) = engine.store.job(&id(name)).await? {
        return Ok(job);
    }
    let job = Job::new(id(name), JobKind::CatchUp, None, &[Stage::CatchUp], engine.now());
    start(engine, &job).await.map(|()| job)
}

pub(super) async fn start_after_upgrade(engine: &Engine) -> Result<()> {
    if engine.memory.duties.get(&SECOND.to_owned()).is_none() {
        let first = start_named(engine, FIRST).await?;
        if first.is_done() && first.touched_at.plus_seconds(SECONDS_BETWEEN) <= engine.now() {
            start_named(engine, SECOND).await?;
            engine.memory.duties.put(SECOND.to_owned(), (), 0);
        }
    }
    Ok(())
}

/// Whether everything that was stored before the upgrade has been gone through.
pub(crate) async fn is_done(engine: &Engine) -> Result<bool> {
    Ok(engine.store.job(&id(FIRST)).await?.is_some_and(|job| job.is_done()))
}

/// The cursor is a place in the list of sales, and after a space, one in the next sale's order book.
pub(super) async fn reservations(engine: &Engine, job: &mut Job) -> Result<Next> {
    let (sales, orders) = match job.cursor.split_once(' ') {
        Some((sales, orders)) => (sales.parse()?, orders.parse()?),
        None => (Cursor::default(), Cursor::default()),
    };
    let paging = Paging {
        cursor: sales,
        limit: 1,
    };
    let Some((sale, after)) = engine
        .store
        .find_sales(&SaleFilter::default(), &paging)
        .await?
        .items
        .pop()
    else {
        return Ok(None);
    };
    Ok(Some(match orders_of(engine, job, &sale, orders).await? {
        Some(orders) => format!("{} {orders}", paging.cursor),
        None => format!("{after} {}", Cursor::default()),
    }))
}

async fn orders_of(engine: &Engine, job: &mut Job, sale: &SaleId, from: Cursor) -> Result<Option<Cursor>> {
    let mut ids = Vec::new();
    let mut next = Some(from);
    for _ in 0..READS_A_PAGE {
        let Some(cursor) = next.take_if(|_| ids.len() < RESERVATIONS_A_PAGE) else {
            break;
        };
        let paging = Paging {
            cursor,
            limit: RESERVATIONS_A_PAGE,
        };
        let page = engine
            .store
            .order_ids(OrderBook::before_format_4(sale), &paging)
            .await?;
        ids.extend(page.items);
        next = page.next;
    }

    let read = engine.store.each_reservation(&ids).await?;
    enter(engine, read.values().flatten().collect()).await?;
    for (id, reservation) in read {
        tally(job, id, reservation.map(drop))?;
    }
    Ok(next)
}

async fn enter(engine: &Engine, mut reservations: Vec<&Reservation>) -> Result<()> {
    reservations.retain(|reservation| reservation.is_inherited() && reservation.is_visible());
    engine.store.enter_in_look_ups(&reservations).await?;

    // One that has been stepped since has its old money in its own outbox.
    let untouched = reservations.iter().filter(|reservation| reservation.outbox.is_none());
    let entries: Vec<_> = untouched.flat_map(|reservation| reservation.news().entries).collect();
    engine.store.enter_in_ledger(&entries).await
}
