//! Sales, as the public sees them.

use axum::{extract::State, response::Response};
use berth_domain::sale::Kind;
use berth_engine::{Engine, browse, catalog};
use berth_web::{
    Answer, Cache, List, PUBLIC,
    extract::{InSale, Page, Query},
    views::SaleView,
};
use serde::Deserialize;
use utoipa::IntoParams;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct SaleFilter {
    /// Only sales of this kind.
    kind: Option<Kind>,
}

/// List sales by id
#[utoipa::path(
    get, path = "/v1/sales", tag = PUBLIC,
    params(SaleFilter, Page),
    responses((status = 200, body = [SaleView]), (status = 304)),
)]
pub(crate) async fn list_sales(
    State(engine): State<Engine>,
    Query(filter): Query<SaleFilter>,
    page: Page,
    cache: Cache,
) -> Answer<Response> {
    let started = engine.now();
    let sales = browse::sales(&engine, filter.kind, &page.paging()?).await?;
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
