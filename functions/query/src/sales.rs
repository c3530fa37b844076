//! Sales, as the public sees them.

use axum::{extract::State, response::Response};
use berth_domain::wish::SellRequest;
use berth_engine::{Engine, browse, catalog};
use berth_web::{
    Answer, Cache, Json, List, PUBLIC,
    extract::{Body, InSale, Page, SaleSearch},
    views::{QuoteView, SaleView},
};

/// List the sales that are not unlisted
#[utoipa::path(
    get, path = "/v1/sales", tag = PUBLIC,
    params(SaleSearch, Page),
    responses((status = 200, body = [SaleView]), (status = 304)),
)]
pub(crate) async fn list_sales(
    State(engine): State<Engine>,
    search: SaleSearch,
    page: Page,
    cache: Cache,
) -> Answer<Response> {
    let started = engine.now();
    let sales = browse::listed_sales(&engine, &search.filter()?, &page.paging()?).await?;
    cache.answer(
        &List::of(&sales, |sale| SaleView::new(sale, started)),
        engine.now().millis_since(started),
    )
}

/// Get a sale
#[utoipa::path(
    get, path = "/v1/sales/{sale}", tag = PUBLIC,
    params(InSale),
    responses((status = 200, body = SaleView), (status = 304)),
)]
pub(crate) async fn get_sale(State(engine): State<Engine>, InSale(id): InSale, cache: Cache) -> Answer<Response> {
    let started = engine.now();
    let sale = catalog::sale(&engine, &id).await?;
    cache.answer(&SaleView::new(&sale, started), engine.now().millis_since(started))
}

/// Get the price and terms of a sell request, whatever is left
#[utoipa::path(
    post, path = "/v1/sales/{sale}/quote", tag = PUBLIC,
    params(InSale),
    request_body = Option<SellRequest>,
    responses((status = 200, body = QuoteView)),
)]
pub(crate) async fn quote(State(engine): State<Engine>, InSale(id): InSale, body: Body) -> Answer<Json<QuoteView>> {
    let sale = catalog::sale(&engine, &id).await?;
    let wish = body.json::<SellRequest>()?.resolve_stock(&sale)?;
    Ok(Json(QuoteView::new(&sale, &wish.quote_at(&sale, engine.now())?)))
}
