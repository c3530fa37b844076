//! Defining, changing and listing sales.

use axum::http::StatusCode;
use berth_domain::{Definition, Sale, sale::SalePatch};
use berth_engine::{
    amend::amend,
    browse,
    define::{Defined, define},
};
use berth_web::{
    Answer, CLERK, Json, List, OPERATOR,
    extract::{Body, Caller, InSale, NewSale, Page, SaleSearch},
    views::{SaleRow, SaleView},
};

use crate::{Admin, Shared};

fn with_warnings(function: &Admin, sale: &Sale) -> SaleView {
    let mut view = SaleView::new(sale, function.engine.now());
    view.warnings = sale.warnings();
    if function.uses_stripe {
        view.warnings.extend(berth_money::stripe::warnings(sale.definition()));
    }
    view
}

/// Define a sale; 200 if it exists as defined
#[utoipa::path(
    put, path = "/v1/admin/sales/{sale}", tag = OPERATOR,
    params(NewSale),
    request_body = Definition,
    responses((status = 200, body = SaleView), (status = 201, body = SaleView)),
)]
pub(crate) async fn define_sale(
    function: Shared,
    NewSale(id): NewSale,
    Body(body): Body,
) -> Answer<(StatusCode, Json<SaleView>)> {
    let Defined { sale, created } = define(&function.engine, &id, Definition::parse(&body)?).await?;
    tracing::info!(sale = %id, created, "defined");
    let status = if created { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, Json(with_warnings(&function, &sale))))
}

/// Change a sale, or pause it
#[utoipa::path(
    patch, path = "/v1/admin/sales/{sale}", tag = OPERATOR,
    params(InSale),
    request_body = Option<SalePatch>,
    responses((status = 200, body = SaleView)),
)]
pub(crate) async fn change_sale(
    function: Shared,
    Caller(by): Caller,
    InSale(id): InSale,
    body: Body,
) -> Answer<Json<SaleView>> {
    let sale = amend(&function.engine, &id, &body.json()?).await?;
    tracing::info!(sale = %id, %by, revision = sale.settings.revision(), paused = sale.settings.paused, "changed");
    Ok(Json(with_warnings(&function, &sale)))
}

/// List every sale, unlisted ones too, as short rows
#[utoipa::path(
    get, path = "/v1/admin/sales", tags = [OPERATOR, CLERK],
    params(SaleSearch, Page),
    responses((status = 200, body = [SaleRow])),
)]
pub(crate) async fn list_all_sales(function: Shared, search: SaleSearch, page: Page) -> Answer<Json<List<SaleRow>>> {
    let sales = browse::sales(&function.engine, &search.filter()?, &page.paging()?).await?;
    Ok(Json(List::of(&sales, |sale| SaleRow::new(sale, function.engine.now()))))
}
