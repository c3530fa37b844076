//! Loads sales with as few reads as the two-second promise allows.

use std::collections::BTreeMap;

use berth_domain::{Refusal, Reservation, Sale, SaleId, sale::Stock};
use berth_store::SaleItems;
use tokio::time::Instant;

use super::memory::Aged;
use crate::{Engine, Error, Result};

/// A read that sees half of a change is repeated.
const MAX_LOAD_TRIES: u32 = 4;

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
        Some(known) => refresh(engine, known.value).await?,
        None => load(engine, id).await?,
    };
    let sale = sale.filter(|sale| !sale.settings.deleted);
    let Some(sale) = sale else {
        engine.memory.sales.forget(id);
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

/// Reads the settings, and the rest only if they name another edition.
async fn refresh(engine: &Engine, mut sale: Sale) -> Result<Option<Sale>> {
    match engine.store.settings(sale.id()).await? {
        Some(settings) if settings.edition != sale.edition().number => return load(engine, sale.id()).await,
        Some(settings) => sale.settings = settings,
        None => {}
    }
    Ok(Some(sale))
}

/// Straight from the table, also if it is being deleted.
pub(crate) async fn load(engine: &Engine, id: &SaleId) -> Result<Option<Sale>> {
    for tries in 0..MAX_LOAD_TRIES {
        match engine.store.sale(id).await {
            Ok(SaleItems::Present(stored)) => return Ok(Some(stored.sale)),
            Ok(SaleItems::Absent | SaleItems::Deleted) => return Ok(None),
            Err(Error::WriteInProgress) => engine.dice.back_off(tries).await,
            Err(error) => return Err(error),
        }
    }
    Err(Error::OutOfTries)
}

/// For an id that came from the table, so that it is known to have existed. `None` if it has been deleted.
pub(crate) async fn unless_deleted(engine: &Engine, id: &SaleId) -> Result<Option<Sale>> {
    engine.memory.unknown_sales.forget(id);
    match sale(engine, id).await {
        Err(Error::Refused(Refusal::NotFound(_))) => Ok(None),
        sale => sale.map(Some),
    }
}

/// All of a reservation's, in order. With one of them deleted, it is not found any more.
pub(crate) async fn sales_of(engine: &Engine, reservation: &Reservation) -> Result<Vec<Sale>> {
    let mut sales = Vec::new();
    for segment in reservation.segments.iter() {
        sales.push(
            unless_deleted(engine, &segment.sale)
                .await?
                .ok_or(Refusal::NotFound("reservation"))?,
        );
    }
    Ok(sales)
}

/// Roughly what a sale takes in memory, which is also more than it takes as JSON.
pub(crate) fn heap_bytes(sale: &Sale) -> usize {
    let pairs = |pairs: &BTreeMap<String, String>| {
        pairs
            .iter()
            .map(|(key, value)| 100 + key.len() + value.len())
            .sum::<usize>()
    };
    let class = |stock: Stock<'_>| {
        let class = stock.class;
        let fares = 16 * class.leg_fares.len() + 48 * class.fares.len();
        let extents = if stock.edition > 0 {
            4 * stock.plan.blocks() as usize
        } else {
            0
        };
        let seat_names = class.carriages.iter().flat_map(|carriage| &carriage.seat_names);
        400 + fares
            + seat_names.map(|name| 2 * (40 + name.len())).sum::<usize>()
            + extents
            + 400 * class.carriages.len()
            + 1200 * class.offers.len()
            + pairs(&class.metadata)
            + class.name.as_ref().map_or(0, String::len)
    };
    let classes: usize = sale.stocks().map(class).sum();
    let stops: usize = sale
        .stops()
        .iter()
        .map(|stop| {
            let aliases = stop.aliases.iter().map(|alias| 40 + alias.len());
            250 + stop.names().map(str::len).chain(aliases).sum::<usize>()
        })
        .sum();
    let definition = sale.definition();
    let texts = [&definition.description, &definition.image_url]
        .into_iter()
        .flatten()
        .chain([&definition.name]);
    600 + texts.map(String::len).sum::<usize>()
        + pairs(&definition.metadata)
        + stops
        + 100 * definition.continues_as.len()
        + classes
        + 400 * definition.passenger_types.len()
}
