//! Finds sales and journeys.

use berth_domain::{Sale, Span, sale::Kind, text};
use berth_store::FAN_OUT;
use chrono::NaiveDate;
use futures_util::{StreamExt, TryStreamExt, stream};

use crate::{
    Cursor, Engine, Paged, Paging, Result,
    availability::{self, Availability},
    catalog,
};

/// A page of sales ends early at this size, because a function's answer may be 6 MB at most.
const MAX_PAGE_BYTES: usize = 4 << 20;
/// Each journey's availability is counted, so a page holds few.
const MAX_JOURNEYS: usize = 25;
const JOURNEYS_AT_ONCE: usize = 4;

#[derive(Debug, Clone)]
pub struct Journey {
    pub sale: Sale,
    pub span: Span,
    /// One for each class.
    pub counts: Vec<Availability>,
}

/// In the order of their ids.
pub async fn sales(engine: &Engine, kind: Option<Kind>, paging: &Paging) -> Result<Paged<Sale>> {
    let Paged { items: ids, mut next } = engine.store.sale_ids(kind, paging).await?;
    let loads: Vec<_> = ids.iter().map(|id| catalog::existing(engine, id)).collect();
    let mut loads = stream::iter(loads).buffered(FAN_OUT);

    let mut items: Vec<Sale> = Vec::new();
    let mut bytes = 0;
    while let Some(sale) = loads.next().await.transpose()? {
        bytes += catalog::heap_bytes(&sale);
        if let Some(last) = items.last().filter(|_| bytes > MAX_PAGE_BYTES) {
            next = Some(Cursor::after(last.id().to_string()));
            break;
        }
        items.push(sale);
    }
    Ok(Paged { items, next })
}

/// The journeys between two stations that board on a local date, in order of departure.
pub async fn journeys(
    engine: &Engine,
    from: &str,
    to: &str,
    date: NaiveDate,
    paging: &Paging,
) -> Result<Paged<Journey>> {
    text::check("from", from, 200)?;
    text::check("to", to, 200)?;
    let paging = Paging {
        cursor: paging.cursor.clone(),
        limit: paging.limit.min(MAX_JOURNEYS),
    };
    let departures = engine.store.departures(from, to, date, &paging).await?;

    let loads: Vec<_> = departures
        .items
        .iter()
        .map(|departure| catalog::existing(engine, &departure.sale))
        .collect();
    let sales: Vec<Sale> = stream::iter(loads).buffered(FAN_OUT).try_collect().await?;
    let mut counts = Vec::new();
    for (sale, departure) in sales.into_iter().zip(&departures.items) {
        if let Some(span) = sale.journey_to(departure.stop, to) {
            counts.push(counted(engine, sale, span));
        }
    }
    let items = stream::iter(counts).buffered(JOURNEYS_AT_ONCE).try_collect().await?;
    Ok(Paged {
        items,
        next: departures.next,
    })
}

async fn counted(engine: &Engine, sale: Sale, span: Span) -> Result<Journey> {
    let counts = availability::count(engine, &sale.stocks_of(None)?, span).await?;
    Ok(Journey { sale, span, counts })
}
