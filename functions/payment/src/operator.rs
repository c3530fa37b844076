//! Money that operators take and give back.

use berth_domain::reservation::{PaymentReport, RefundRequest, Requester};
use berth_engine::{cancel::cancel, look_up, pay::pay, refund};
use berth_web::{
    Answer, Json, List, OPERATOR,
    extract::{Body, Caller, InRefund, InReservation, Page},
    views::{OperatorReservationView, OwedRefundView},
};

use crate::Shared;

/// Report money taken elsewhere
#[utoipa::path(
    post, path = "/v1/admin/reservations/{id}/payments", tag = OPERATOR,
    params(InReservation),
    request_body = PaymentReport,
    responses((status = 200, body = OperatorReservationView)),
)]
pub(crate) async fn report_payment(
    function: Shared,
    Caller(by): Caller,
    InReservation(id): InReservation,
    body: Body,
) -> Answer<Json<OperatorReservationView>> {
    let payment = body.json::<PaymentReport>()?.try_into()?;
    let reservation = look_up::reservation(&function.engine, id).await?;
    let paid = pay(&function.engine.acting_as(&by), reservation, &payment, None).await?;
    Ok(Json((&paid).into()))
}

/// Refund items without a fee
#[utoipa::path(
    post, path = "/v1/admin/reservations/{id}/refund", tag = OPERATOR,
    params(InReservation),
    request_body = Option<RefundRequest>,
    responses((status = 200, body = OperatorReservationView)),
)]
pub(crate) async fn refund_as_operator(
    function: Shared,
    Caller(by): Caller,
    InReservation(id): InReservation,
    body: Body,
) -> Answer<Json<OperatorReservationView>> {
    let reservation = look_up::reservation(&function.engine, id).await?;
    let refunded = refund::refund(
        &function.engine.acting_as(&by),
        reservation,
        &body.json()?,
        Requester::Operator,
    )
    .await?;
    Ok(Json((&refunded).into()))
}

/// Give up a hold for its buyer
#[utoipa::path(
    post, path = "/v1/admin/reservations/{id}/cancel", tag = OPERATOR,
    params(InReservation),
    responses((status = 200, body = OperatorReservationView)),
)]
pub(crate) async fn cancel_as_operator(
    function: Shared,
    Caller(by): Caller,
    InReservation(id): InReservation,
    body: Body,
) -> Answer<Json<OperatorReservationView>> {
    body.no_fields()?;
    let hold = look_up::reservation(&function.engine, id).await?;
    Ok(Json((&cancel(&function.engine.acting_as(&by), hold).await?).into()))
}

/// List the refunds that are owed
#[utoipa::path(
    get, path = "/v1/admin/refunds", tag = OPERATOR,
    params(Page),
    responses((status = 200, body = [OwedRefundView])),
)]
pub(crate) async fn list_refunds(function: Shared, page: Page) -> Answer<Json<List<OwedRefundView>>> {
    let owed = function.engine.store.owed_refunds(&page.paging()?).await?;
    Ok(Json(List::of(&owed, |(id, refund)| OwedRefundView::new(*id, refund))))
}

/// Mark a refund as paid back by hand
#[utoipa::path(
    post, path = "/v1/admin/refunds/{id}/settle", tag = OPERATOR,
    params(InRefund),
    responses((status = 200, body = OwedRefundView)),
)]
pub(crate) async fn settle_refund(
    function: Shared,
    Caller(by): Caller,
    InRefund(id): InRefund,
    body: Body,
) -> Answer<Json<OwedRefundView>> {
    body.no_fields()?;
    let settled = refund::settle(&function.engine.acting_as(&by), id).await?;
    Ok(Json(OwedRefundView::new(id, &settled)))
}
