//! Checking tickets.

use berth_domain::reservation::{ListedTicket, ScanRequest};
use berth_engine::catalog;
use berth_web::{
    Answer, CLERK, INSPECTOR, Json, List, OPERATOR,
    extract::{Body, Caller, IdempotencyKey, InSale, Page},
    views::CheckInView,
};

use crate::Shared;

/// Check a ticket, and admit it once; for goods, hand them over
#[utoipa::path(
    post, path = "/v1/admin/sales/{sale}/check-ins", tags = [OPERATOR, CLERK, INSPECTOR],
    params(InSale, IdempotencyKey),
    request_body = ScanRequest,
    responses((status = 200, body = CheckInView)),
)]
pub(crate) async fn check_in(
    function: Shared,
    Caller(by): Caller,
    InSale(sale): InSale,
    key: IdempotencyKey,
    body: Body,
) -> Answer<Json<CheckInView>> {
    let checked = berth_engine::check_in::check_in(&function.engine, &sale, &body.json()?, &by, key.checked()?).await?;
    Ok(Json(checked.into()))
}

/// List a sale's tickets, revoked ones too, for a device that will go offline
#[utoipa::path(
    get, path = "/v1/admin/sales/{sale}/tickets", tags = [OPERATOR, CLERK, INSPECTOR],
    params(InSale, Page),
    responses((status = 200, body = [ListedTicket])),
)]
pub(crate) async fn list_tickets(function: Shared, InSale(id): InSale, page: Page) -> Answer<Json<List<ListedTicket>>> {
    let sale = catalog::sale(&function.engine, &id).await?;
    let tickets = function.engine.store.tickets(&sale, &page.paging()?).await?;
    Ok(Json(List::of(&tickets, ListedTicket::clone)))
}
