//! What has happened: the event feed and the ledger.

use berth_domain::{Invalid, ledger::LedgerEntry};
use berth_engine::{Book, feed};
use berth_web::{
    Answer, Json, List, OPERATOR,
    extract::{Page, Query, date, limit},
    views::FeedView,
};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::Shared;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct FeedPlace {
    /// The `cursor` of the page before. Without one, the feed is read from its start, 30 days ago.
    cursor: Option<String>,
    /// In place of a cursor: start at the feed's end.
    #[param(pattern = "^now$")]
    from: Option<String>,
    /// The most to return. Default 100.
    #[param(value_type = Option<u32>, minimum = 1, maximum = 1000)]
    limit: Option<String>,
}

/// Follow the event feed
#[utoipa::path(
    get, path = "/v1/admin/events", tag = OPERATOR,
    params(FeedPlace),
    responses((status = 200, body = FeedView)),
)]
pub(crate) async fn list_events(function: Shared, Query(place): Query<FeedPlace>) -> Answer<Json<FeedView>> {
    let engine = &function.engine;
    let limit = limit(place.limit.as_deref())?;
    let mut cursor = match (place.cursor, place.from.as_deref()) {
        (Some(cursor), None) => cursor.parse()?,
        (None, None) => feed::start(engine).await?,
        (None, Some("now")) => feed::end(engine).await?,
        (_, Some(_)) => return Err(Invalid::new("from", "must be `now`, and comes in place of a cursor").into()),
    };
    let items = feed::read(engine, &mut cursor, limit).await?;
    Ok(Json(FeedView {
        items,
        cursor: cursor.to_string(),
    }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct LedgerPart {
    /// A day in UTC.
    #[param(format = Date)]
    date: Option<String>,
    /// In place of a date: a sale's id, also of one that was deleted.
    sale: Option<String>,
}

/// List the money of one day or one sale, in order of time
#[utoipa::path(
    get, path = "/v1/admin/ledger", tag = OPERATOR,
    params(LedgerPart, Page),
    responses((status = 200, body = [LedgerEntry])),
)]
pub(crate) async fn list_ledger(
    function: Shared,
    Query(part): Query<LedgerPart>,
    page: Page,
) -> Answer<Json<List<LedgerEntry>>> {
    let book = match (part.date, part.sale) {
        (Some(day), None) => Book::Day(date(&day)?),
        (None, Some(sale)) => Book::Sale(sale.parse()?),
        _ => return Err(Invalid::new("date", "is required, or else `sale`, and not both").into()),
    };
    let entries = function.engine.store.ledger(&book, &page.paging()?).await?;
    Ok(Json(List::of(&entries, LedgerEntry::clone)))
}
