//! Loads sales with as few reads as the two-second promise allows.

use berth_domain::{Refusal, Sale, SaleId, sale::Class};
use tokio::time::Instant;

use super::memory::Aged;
use crate::{Engine, Error, Result};

/// The sale, as it was less than a second ago.
pub async fn sale(engine: &Engine, id: &SaleId) -> Result<Sale> {
    Ok(recent(engine, id).await?.value)
}

/// The same, with the moment at which its read began.
pub(crate) async fn recent(engine: &Engine, id: &SaleId) -> Result<Aged<Sale>> {
    match engine.memory.sales.get(id) {
        Some(known) if known.is_fresh() => Ok(known),
        None if engine.memory.unknown_sales.get(id).is_some_and(|miss| miss.is_fresh()) => {
            Err(Refusal::NotFound("sale").into())
        }
        _ => current(engine, id).await,
    }
}

/// The sale as it is now, whatever was remembered a moment ago.
pub(crate) async fn current(engine: &Engine, id: &SaleId) -> Result<Aged<Sale>> {
    let since = Instant::now();
    let sale = match engine.memory.sales.get(id) {
        Some(known) => Some(with_current_settings(engine, known.value).await?),
        None => engine.store.sale(id).await?.map(|stored| stored.sale),
    };
    let Some(sale) = sale else {
        engine
            .memory
            .unknown_sales
            .put(id.clone(), Aged { value: (), since }, 0);
        return Err(Refusal::NotFound("sale").into());
    };
    let known = Aged { value: sale, since };
    engine
        .memory
        .sales
        .put(id.clone(), known.clone(), heap_bytes(&known.value));
    Ok(known)
}

async fn with_current_settings(engine: &Engine, mut sale: Sale) -> Result<Sale> {
    if let Some(settings) = engine.store.settings(sale.id()).await? {
        sale.settings = settings;
    }
    Ok(sale)
}

/// For an id that came from the table: the sale exists, even if it was unknown a moment ago.
pub(crate) async fn existing(engine: &Engine, id: &SaleId) -> Result<Sale> {
    engine.memory.unknown_sales.forget(id);
    sale(engine, id).await.map_err(|error| match error {
        Error::Refused(_) => Error::Damaged(format!("sale {id} is missing")),
        error => error,
    })
}

/// Roughly what a sale takes in memory, which is also more than it takes as JSON.
pub(crate) fn heap_bytes(sale: &Sale) -> usize {
    let class = |class: &Class| 400 + 16 * class.leg_fares.len() + 48 * class.fares.len() + 400 * class.carriages.len();
    let classes: usize = sale.definition().classes.iter().map(class).sum();
    let stops: usize = sale
        .stops()
        .iter()
        .map(|stop| 200 + stop.names().map(str::len).sum::<usize>())
        .sum();
    600 + sale.definition().name.len() + stops + classes
}
