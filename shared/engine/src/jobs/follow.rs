//! Brings lists and reservations in step with a sale that has been changed or cancelled.

use std::collections::BTreeMap;

use berth_domain::{
    SaleId,
    job::{Job, JobKind},
};
use berth_store::OrderBook;

use super::{Next, RESERVATIONS_A_PAGE, next_at, paging, tally};
use crate::{Engine, Result, catalog, stations, support::step_many};

pub(super) async fn lists(engine: &Engine, job: &mut Job, id: &SaleId) -> Result<Next> {
    match catalog::load(engine, id).await?.filter(|sale| !sale.settings.deleted) {
        Some(sale) => {
            stations::enter(engine, &sale).await?;
            engine.store.relist(&sale, &job.old_entries, engine.now()).await?;
        }
        None => {
            engine
                .store
                .empty_entries_for_good(&job.old_entries, engine.now())
                .await?
        }
    }
    job.old_entries.clear();
    Ok(None)
}

/// The job has waited since the change, so whatever is remembered of the sale includes it.
pub(super) async fn reservations(engine: &Engine, job: &mut Job, id: &SaleId) -> Result<Next> {
    let Some(sale) = catalog::unless_deleted(engine, id).await? else {
        return Ok(None);
    };
    let book = OrderBook::of(&sale);
    let page = engine.store.order_ids(book, &paging(job, RESERVATIONS_A_PAGE)?).await?;
    let read = engine.store.each_reservation(&page.items).await?;

    let readable = read.values().flatten().cloned().collect();
    let stuck = step_many::take(engine, readable, |reservation, now| reservation.follow(&sale, now)).await?;
    let mut stuck = BTreeMap::from_iter(stuck);
    for (id, reservation) in read {
        tally(job, id, reservation.and_then(|_| stuck.remove(&id).map_or(Ok(()), Err)))?;
    }
    // A reseat job counts only those whom it moves.
    if job.kind == JobKind::Reseat {
        job.done = 0;
    }
    Ok(next_at(page.next))
}
