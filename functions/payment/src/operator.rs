//! Money that operators take and give back.

use berth_domain::reservation::{PaymentReport, RefundRequest, Requester};
use berth_engine::{cancel::cancel, look_up, pay::pay, refund};
use berth_web::{
    Answer, CLERK, Json, List, OPERATOR,
    extract::{Body, Caller, IdempotencyKey, InRefund, InReservation, Page},
    views::{OperatorReservationView, OwedRefundView},
};

use crate::Shared;

/// Report money taken elsewhere
#[utoipa::path(
    post, path = "/v1/admin/reservations/{id}/payments", tags = [OPERATOR, CLERK],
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
    Ok(Json(OperatorReservationView::of(&function.engine, &paid).await?))
}

/// Refund items without a fee, or an amount
#[utoipa::path(
    post, path = "/v1/admin/reservations/{id}/refund", tags = [OPERATOR, CLERK],
    params(InReservation, IdempotencyKey),
    request_body = Option<RefundRequest>,
    responses((status = 200, body = OperatorReservationView)),
)]
pub(crate) async fn refund_as_operator(
    function: Shared,
    Caller(by): Caller,
    InReservation(id): InReservation,
    key: IdempotencyKey,
    body: Body,
) -> Answer<Json<OperatorReservationView>> {
    let engine = &function.engine.acting_as(&by);
    let reservation = look_up::reservation(engine, id).await?;
    let request: RefundRequest = body.json()?;
    let refunded = match request.amount {
        Some(_) => refund::refund_amount(engine, reservation, &request, &by, key.checked()?).await?,
        None => refund::refund(engine, reservation, &request, Requester::Operator).await?,
    };
    Ok(Json(OperatorReservationView::of(&function.engine, &refunded).await?))
}

/// Give up a hold for its buyer
#[utoipa::path(
    post, path = "/v1/admin/reservations/{id}/cancel", tags = [OPERATOR, CLERK],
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
    let cancelled = cancel(&function.engine.acting_as(&by), hold).await?;
    Ok(Json(OperatorReservationView::of(&function.engine, &cancelled).await?))
}

/// List the refunds that are owed
#[utoipa::path(
    get, path = "/v1/admin/refunds", tag = OPERATOR,
    params(Page),
    responses((status = 200, body = [OwedRefundView])),
)]
pub(crate) async fn list_refunds(function: Shared, page: Page) -> Answer<Json<List<OwedRefundView>>> {
    let owed = function.engine.store.owed_refunds(&page.paging()?).await?;
    Ok(Json(List::of(&owed, |(id, refund)| {
        OwedRefundView::new(*id, refund, None)
    })))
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
    let (refund, settlement) = refund::settle(&function.engine.acting_as(&by), id).await?;
    Ok(Json(OwedRefundView::new(id, &refund, settlement)))
}
