//! Removes the items of a sale that has been deleted.

use berth_domain::{Reservation, ReservationId, SaleId, job::Job, waitlist::Waiter};
use berth_store::{FAN_OUT, OrderBook};
use futures_util::{StreamExt, stream};

use super::{Next, RESERVATIONS_A_PAGE, next_at, paging, tally};
use crate::{Cursor, Engine, Error, Result, catalog, matcher, publish, support::step, waitlist};

const MAX_TRIES: usize = 4;
/// They are removed one by one.
const WAITERS_A_PAGE: usize = 50;
const BLOCKS_OF_SEATS_A_PAGE: u32 = 8;

/// Removes a reservation and its order, or leaves its [remains](berth_domain::Reservation::remains).
pub(crate) async fn reservation(engine: &Engine, book: OrderBook<'_>, id: ReservationId) -> Result<()> {
    let sale = book.sale;
    let store = &engine.store;
    for _ in 0..MAX_TRIES {
        let found = store.find_reservation(id).await?.filter(|found| !found.is_remains());
        let now = engine.now();
        let may_come_back = found.as_ref().is_some_and(|found| found.order_may_be_on_its_way(now));
        let is_gone = match found {
            Some(found) if found.other_sales(sale).next().is_some() => leave(engine, sale, found).await?,
            Some(found) => {
                // The feed and the ledger outlive it, and there is no order left to wait for.
                let last_news = Reservation {
                    resend_at: None,
                    ..found.clone()
                }
                .news();
                publish::tell(engine, &[], [&last_news]).await?;
                store
                    .remove_reservation(&found, found.remains(engine.now()).as_ref())
                    .await?
            }
            None => true,
        };
        if is_gone && may_come_back {
            return store.empty_order(book, id, now).await;
        }
        if is_gone {
            return store.remove_order(book, id).await;
        }
    }
    Err(Error::OutOfTries)
}

/// For one that other sales still have. False if those have been deleted meanwhile.
async fn leave(engine: &Engine, sale: &SaleId, reservation: Reservation) -> Result<bool> {
    let left = step::take(engine, reservation, |reservation, now| {
        if reservation.other_sales(sale).next().is_some() {
            reservation.leave_sale(sale, now);
        }
    })
    .await?;
    engine.store.remove_count(sale, left.id).await?;
    Ok(left.other_sales(sale).next().is_some())
}

pub(super) async fn reservations(engine: &Engine, job: &mut Job, id: &SaleId) -> Result<Next> {
    let Some(sale) = catalog::load(engine, id).await? else {
        return Ok(None);
    };
    let book = OrderBook::of(&sale);
    let page = engine.store.order_ids(book, &paging(job, RESERVATIONS_A_PAGE)?).await?;
    let removals: Vec<_> = page.items.iter().map(|id| reservation(engine, book, *id)).collect();
    let outcomes: Vec<_> = stream::iter(removals).buffered(FAN_OUT).collect().await;
    for (id, outcome) in page.items.iter().zip(outcomes) {
        tally(job, *id, outcome)?;
    }
    Ok(next_at(page.next))
}

pub(super) async fn waiters(engine: &Engine, job: &Job, sale: &SaleId) -> Result<Next> {
    let page = engine.store.roster(sale, &paging(job, WAITERS_A_PAGE)?).await?;
    let lapse = |waiter: Waiter| Ok(waiter.is_waiting().then(|| waiter.lapsed("closed", engine.now())));
    let mut ended = Vec::new();
    for waiter in page.items {
        ended.push(waitlist::step(engine, waiter, lapse).await?);
    }
    engine.store.remove_waiters(&ended).await?;
    Ok(next_at(page.next))
}

/// A block can be older than the sale's numbering, so it leads to its own seats.
pub(super) async fn blocks(engine: &Engine, job: &Job, sale: &SaleId) -> Result<Next> {
    let store = &engine.store;
    let page = store.block_ids(sale, &paging(job, RESERVATIONS_A_PAGE)?).await?;
    for id in &page.items {
        if let Some(block) = store.find_reservation(*id).await? {
            if !store.remove_reservation(&block, None).await? {
                return Err(Error::OutOfTries);
            }
            store.remove_seats_of(sale, &block, engine.now()).await?;
        }
        store.remove_block_entry(sale, *id).await?;
    }
    Ok(next_at(page.next))
}

/// The cursor counts blocks of seats over all classes.
pub(super) async fn seats(engine: &Engine, job: &Job, id: &SaleId) -> Result<Next> {
    let Some(sale) = catalog::load(engine, id).await? else {
        return Ok(None);
    };
    let done = paging(job, 0)?.cursor.part;
    let mut first = done;
    for stock in sale.stored_stocks() {
        if first < stock.plan.blocks() {
            let count = BLOCKS_OF_SEATS_A_PAGE.min(stock.plan.blocks() - first);
            engine
                .store
                .remove_stock(stock, first..first + count, engine.now())
                .await?;
            return Ok(next_at(Some(Cursor::at(done + count))));
        }
        first -= stock.plan.blocks();
    }
    Ok(None)
}

pub(super) async fn sale(engine: &Engine, id: &SaleId) -> Result<Next> {
    if let Some(sale) = catalog::load(engine, id).await? {
        for list in matcher::lists_of(&sale) {
            engine.store.remove_matcher(&list).await?;
        }
        engine.store.remove_sale(&sale, engine.now()).await?;
    }
    Ok(None)
}
