//! What is free in one sale. Each answer is as old as its oldest read.

use axum::{extract::State, response::Response};
use berth_domain::{Invalid, Sale, Span, Timestamp, sale::Kind, search::MaxAge};
use berth_engine::{Engine, availability, catalog, seat_map};
use berth_web::{
    Answer, Cache, List, PUBLIC,
    extract::{InSale, Page, Query},
    views::{AvailabilityView, ClassView, SeatView},
};
use serde::Deserialize;
use utoipa::IntoParams;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct StockFilter {
    /// A stop's index, name or code. Default: that end of the route.
    from: Option<String>,
    /// A stop's index, name or code. Default: that end of the route.
    to: Option<String>,
    /// Only this class.
    class: Option<String>,
}

impl StockFilter {
    fn span(&self, sale: &Sale) -> Result<Span, Invalid> {
        let [from, to] = [&self.from, &self.to].map(|end| end.as_deref().map(|text| sale.stop_ref(text)));
        sale.journey(from.as_ref(), to.as_ref())
    }
}

/// Count what is free, at most 2 s ago
#[utoipa::path(
    get, path = "/v1/sales/{sale}/availability", tag = PUBLIC,
    params(InSale, StockFilter),
    responses((status = 200, body = AvailabilityView), (status = 304)),
)]
pub(crate) async fn get_availability(
    State(engine): State<Engine>,
    InSale(id): InSale,
    Query(filter): Query<StockFilter>,
    cache: Cache,
) -> Answer<Response> {
    let sale = catalog::sale(&engine, &id).await?;
    let stocks = sale.stocks_of(filter.class.as_deref())?;
    let span = filter.span(&sale)?;
    let counts = availability::count(&engine, &sale, &stocks, span, MaxAge::default()).await?;

    let as_of = counts
        .iter()
        .map(|count| count.as_of())
        .fold(engine.now(), Timestamp::min);
    let classes = stocks
        .into_iter()
        .zip(counts)
        .map(|(stock, count)| ClassView::new(&sale, stock.class, span, &count, engine.now()))
        .collect();
    let view = AvailabilityView {
        as_of,
        revision: sale.settings.revision(),
        state: sale.phase(engine.now()),
        classes,
    };
    cache.answer(&view, engine.now().millis_since(as_of))
}

/// List a train's seats for a journey
#[utoipa::path(
    get, path = "/v1/sales/{sale}/seats", tag = PUBLIC,
    params(InSale, StockFilter, Page),
    responses((status = 200, body = [SeatView]), (status = 304)),
)]
pub(crate) async fn list_seats(
    State(engine): State<Engine>,
    InSale(id): InSale,
    Query(filter): Query<StockFilter>,
    page: Page,
    cache: Cache,
) -> Answer<Response> {
    let sale = catalog::sale(&engine, &id).await?;
    Invalid::unless(
        sale.definition().kind == Kind::Train,
        "sale",
        "sells goods, which have no seats",
    )?;
    let stocks = sale.stocks_of(filter.class.as_deref())?;
    let (seats, as_of) = seat_map::free_seats(&engine, &sale, &stocks, filter.span(&sale)?, &page.paging()?).await?;
    cache.answer(
        &List::of(&seats, |seat| SeatView::from(seat)),
        engine.now().millis_since(as_of),
    )
}
