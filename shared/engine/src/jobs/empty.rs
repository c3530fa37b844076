//! Moves everyone out of a sale's withdrawn carriages.
//!
//! Passengers are moved in the order in which they board. Taken so, journeys that fitted one carriage always fit an
//! empty one of its size. At one stop the larger groups go first, while there is still room side by side.

use std::collections::BTreeMap;

use berth_domain::{ReservationId, Sale, SaleId, job::Job, wish::MAX_ITEMS};

use super::{Next, tally};
use crate::{Engine, Result, catalog, reseat};

/// They are moved one by one.
const MOVES_A_PAGE: usize = 25;

/// The owners of seats in withdrawn carriages, blocks among them, by a text that sorts in the order of moving.
async fn stranded(engine: &Engine, sale: &Sale) -> Result<BTreeMap<String, ReservationId>> {
    let mut groups = BTreeMap::<ReservationId, (usize, usize)>::new();
    for stock in sale.stocks() {
        let is_withdrawn = |seat: u32| stock.plan.is_in_withdrawn_carriage(seat);
        let numbers: Vec<u32> = (0..stock.plan.blocks())
            .filter(|block| stock.plan.seats_of(*block).any(is_withdrawn))
            .collect();
        for block in engine.store.blocks(stock, &numbers).await? {
            let owners = block
                .indexed()
                .filter(|(index, _)| is_withdrawn(*index))
                .flat_map(|(_, seat)| &seat.owners);
            for owner in owners {
                let (_, size) = groups.entry(owner.reservation).or_insert((owner.span.start(), 0));
                *size += 1;
            }
        }
    }
    let place = |(id, (stop, size)): (ReservationId, (usize, usize))| {
        (format!("{stop:03} {:02} {id}", MAX_ITEMS.saturating_sub(size)), id)
    };
    Ok(groups.into_iter().map(place).collect())
}

pub(super) async fn count(engine: &Engine, job: &mut Job, id: &SaleId) -> Result<Next> {
    if let Some(sale) = catalog::unless_deleted(engine, id).await? {
        job.total = stranded(engine, &sale).await?.len() as u64;
    }
    Ok(None)
}

pub(super) async fn carriages(engine: &Engine, job: &mut Job, id: &SaleId) -> Result<Next> {
    let Some(sale) = catalog::unless_deleted(engine, id).await? else {
        return Ok(None);
    };
    let stranded = stranded(engine, &sale).await?;
    // Whoever was moved has left the list, so this also counts the moves of a page that was cut short.
    job.done = job.done.max(job.total.saturating_sub(stranded.len() as u64));

    let page: Vec<_> = stranded
        .into_iter()
        .filter(|(place, _)| *place > job.cursor)
        .take(MOVES_A_PAGE)
        .collect();
    for (_, id) in &page {
        let outcome = match engine.store.reservation(*id).await {
            Ok(block) if block.block.is_some() => continue,
            Ok(reservation) => reseat::move_out(engine, sale.id(), reservation).await,
            Err(error) => Err(error),
        };
        tally(job, *id, outcome)?;
    }
    Ok(page.into_iter().next_back().map(|(place, _)| place))
}
