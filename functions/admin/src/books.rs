//! What a sale holds: its orders, its waiters, its seats' owners, and its audit.

use berth_domain::audit::{Evidence, Report};
use berth_engine::{audit, catalog, seat_map, signed_tickets, waitlist};
use berth_web::{
    Answer, CLERK, Json, List, OPERATOR, Problem,
    extract::{InSale, Page, Query},
    views::{OperatorWaiterView, OrderView, SeatOwnersView},
};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::Shared;

/// List a sale's orders
#[utoipa::path(
    get, path = "/v1/admin/sales/{sale}/orders", tags = [OPERATOR, CLERK],
    params(InSale, Page),
    responses((status = 200, body = [OrderView])),
)]
pub(crate) async fn list_orders(function: Shared, InSale(id): InSale, page: Page) -> Answer<Json<List<OrderView>>> {
    let sale = catalog::sale(&function.engine, &id).await?;
    let orders = function.engine.store.orders(&sale, &page.paging()?).await?;
    let signed = signed_tickets::sign(&function.engine, &orders.items).await?;
    Ok(Json(List::of(&orders, |order| OrderView::new(order, &signed))))
}

/// List every entry of a sale's waiting lists, in the order of joining
#[utoipa::path(
    get, path = "/v1/admin/sales/{sale}/waitlist", tag = OPERATOR,
    params(InSale, Page),
    responses((status = 200, body = [OperatorWaiterView])),
)]
pub(crate) async fn list_waiters(
    function: Shared,
    InSale(id): InSale,
    page: Page,
) -> Answer<Json<List<OperatorWaiterView>>> {
    let entries = waitlist::entries(&function.engine, &id, &page.paging()?).await?;
    Ok(Json(List::of(&entries, |standing| standing.into())))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct ClassFilter {
    /// Only this class.
    class: Option<String>,
}

/// List a sale's seats or units with their owners
#[utoipa::path(
    get, path = "/v1/admin/sales/{sale}/seats", tag = OPERATOR,
    params(InSale, ClassFilter, Page),
    responses((status = 200, body = [SeatOwnersView])),
)]
pub(crate) async fn list_seat_owners(
    function: Shared,
    InSale(id): InSale,
    Query(filter): Query<ClassFilter>,
    page: Page,
) -> Answer<Json<List<SeatOwnersView>>> {
    let sale = catalog::sale(&function.engine, &id).await?;
    let stocks = sale.stocks_of(filter.class.as_deref())?;
    let seats = seat_map::owners(&function.engine, &stocks, &page.paging()?).await?;
    Ok(Json(List::of(&seats, SeatOwnersView::new)))
}

/// Page through what an audit compares; a page may exceed `limit`
#[utoipa::path(
    get, path = "/v1/admin/sales/{sale}/evidence", tag = OPERATOR,
    params(InSale, Page),
    responses((status = 200, body = [Evidence])),
)]
pub(crate) async fn list_evidence(function: Shared, InSale(id): InSale, page: Page) -> Answer<Json<List<Evidence>>> {
    let sale = catalog::sale(&function.engine, &id).await?;
    let facts = audit::evidence(&function.engine, &sale, &page.paging()?).await?;
    Ok(Json(List::of(&facts, Evidence::clone)))
}

/// Audit a sale that is small enough for one request
#[utoipa::path(
    get, path = "/v1/admin/sales/{sale}/audit", tag = OPERATOR,
    params(InSale),
    responses((status = 200, body = Report)),
)]
pub(crate) async fn audit_sale(function: Shared, InSale(id): InSale) -> Answer<Json<Report>> {
    let sale = catalog::sale(&function.engine, &id).await?;
    let report = audit::audit(&function.engine, &sale).await?;
    report
        .map(Json)
        .ok_or_else(|| Problem::too_large("this sale is too large to audit in one request; use `berth audit`"))
}
