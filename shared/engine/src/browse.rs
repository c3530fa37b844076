//! Finds sales and journeys.

use berth_domain::{
    Sale, SaleId, Span, Timestamp,
    reservation::TicketStop,
    search::{Identity, MaxAge},
};
use berth_store::FAN_OUT;
use futures_util::{StreamExt, TryStreamExt, stream};
use jiff::civil::Date;

use crate::{
    Engine, Error, Paged, Paging, Result, SaleFilter,
    availability::{self, ClassCount},
    catalog, stations,
};

/// A page of sales ends early at this size, because a function's answer may be 6 MB at most.
const MAX_PAGE_BYTES: usize = 3 << 20;
/// Each journey's availability is counted, so a page holds few.
pub(crate) const MAX_JOURNEYS: usize = 25;
pub(crate) const JOURNEYS_AT_ONCE: usize = 4;

#[derive(Debug, Clone)]
pub struct Journey {
    pub sale: Sale,
    pub span: Span,
    pub stops: [TicketStop; 2],
    /// One for each class.
    pub counts: Vec<ClassCount>,
}

impl Journey {
    /// When the oldest read behind its counts began.
    pub fn as_of(&self, now: Timestamp) -> Timestamp {
        self.counts.iter().map(ClassCount::as_of).fold(now, Timestamp::min)
    }
}

pub struct Search<'a> {
    pub from: &'a str,
    pub to: &'a str,
    /// The local date of boarding the first train.
    pub date: Date,
    /// Of the counts of seats. The trains, their times and their prices are always fresh.
    pub max_age: MaxAge,
}

/// A sale in a list.
#[derive(Debug)]
pub enum Listed {
    Sale(Sale),
    /// It is damaged, which must not hide the others.
    Unreadable(SaleId),
}

/// A page of the sales that match, unlisted ones too.
pub async fn sales(engine: &Engine, filter: &SaleFilter, paging: &Paging) -> Result<Paged<Listed>> {
    let Paged { items: found, mut next } = engine.store.find_sales(filter, paging).await?;
    let loads: Vec<_> = found
        .iter()
        .map(|(id, _)| catalog::unless_deleted(engine, id))
        .collect();
    let mut loads = stream::iter(loads).buffered(FAN_OUT);

    let mut items = Vec::new();
    let mut bytes = 0;
    for (id, after) in &found {
        match loads.next().await.transpose() {
            Ok(Some(Some(sale))) if filter.matches(&sale) => {
                bytes += catalog::heap_bytes(&sale);
                items.push(Listed::Sale(sale));
            }
            Ok(_) => {}
            Err(Error::Damaged(cause)) => {
                tracing::error!(cause, "a sale in a list is damaged");
                items.push(Listed::Unreadable(id.clone()));
            }
            Err(error) => return Err(error),
        }
        if bytes > MAX_PAGE_BYTES {
            next = Some(after.clone());
            break;
        }
    }
    Ok(Paged { items, next })
}

/// Those of them that the public may find.
pub async fn listed_sales(engine: &Engine, filter: &SaleFilter, paging: &Paging) -> Result<Paged<Sale>> {
    let Paged { items, next } = sales(engine, filter, paging).await?;
    let public = |listed| match listed {
        Listed::Sale(sale) if sale.definition().listed => Some(sale),
        _ => None,
    };
    Ok(Paged {
        items: items.into_iter().filter_map(public).collect(),
        next,
    })
}

/// The journeys between two stations that board on a local date, in order of departure.
pub async fn journeys(engine: &Engine, search: &Search<'_>, paging: &Paging) -> Result<Paged<Journey>> {
    let (from, to) = stations::ends(engine, search.from, search.to).await?;
    let paging = Paging {
        cursor: paging.cursor.clone(),
        limit: paging.limit.min(MAX_JOURNEYS),
    };
    let departures = engine.store.departures(&from, &to, search.date, &paging).await?;

    let loads: Vec<_> = departures
        .items
        .iter()
        .map(|departure| catalog::unless_deleted(engine, &departure.sale))
        .collect();
    let sales: Vec<Option<Sale>> = stream::iter(loads).buffered(FAN_OUT).try_collect().await?;
    let mut counts = Vec::new();
    for (sale, departure) in sales.into_iter().zip(&departures.items) {
        if let Some(sale) = sale.filter(|sale| sale.definition().listed && departure.is_current_in(sale))
            && from.includes(&Identity::of(&sale.stops()[departure.stop]))
            && let Some(span) = to.journey_from(&sale, departure.stop)
            && let Some(stops) = TicketStop::ends(&sale, span)
        {
            counts.push(counted(engine, sale, span, stops, search.max_age));
        }
    }
    let items = stream::iter(counts).buffered(JOURNEYS_AT_ONCE).try_collect().await?;
    Ok(Paged {
        items,
        next: departures.next,
    })
}

pub(crate) async fn counted(
    engine: &Engine,
    sale: Sale,
    span: Span,
    stops: [TicketStop; 2],
    max_age: MaxAge,
) -> Result<Journey> {
    let counts = availability::count(engine, &sale, &sale.stocks_of(None)?, span, max_age).await?;
    Ok(Journey {
        sale,
        span,
        stops,
        counts,
    })
}
