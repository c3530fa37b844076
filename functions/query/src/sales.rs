//! Sales, as the public sees them.

use axum::{extract::State, response::Response};
use berth_engine::{Engine, browse, catalog};
use berth_web::{
    Answer, Cache, List, PUBLIC,
    extract::{InSale, Page, SaleSearch},
    views::SaleView,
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
