//! Any buyer's reservation.

use berth_domain::wish::ReseatRequest;
use berth_engine::{look_up, reseat::reseat};
use berth_web::{
    Answer, Json, OPERATOR,
    extract::{Body, Caller, IdempotencyKey, InReservation},
    views::OperatorReservationView,
};

use crate::Shared;

/// Get any reservation, with its history
#[utoipa::path(
    get, path = "/v1/admin/reservations/{id}", tag = OPERATOR,
    params(InReservation),
    responses((status = 200, body = OperatorReservationView)),
)]
pub(crate) async fn inspect_reservation(
    function: Shared,
    InReservation(id): InReservation,
) -> Answer<Json<OperatorReservationView>> {
    let reservation = look_up::reservation(&function.engine, id).await?;
    Ok(Json((&reservation).into()))
}

/// Move a reservation within its class; price and tickets stay
#[utoipa::path(
    post, path = "/v1/admin/reservations/{id}/reseat", tag = OPERATOR,
    params(InReservation, IdempotencyKey),
    request_body = Option<ReseatRequest>,
    responses((status = 200, body = OperatorReservationView)),
)]
pub(crate) async fn reseat_reservation(
    function: Shared,
    Caller(by): Caller,
    InReservation(id): InReservation,
    key: IdempotencyKey,
    body: Body,
) -> Answer<Json<OperatorReservationView>> {
    let reservation = look_up::reservation(&function.engine, id).await?;
    let moved = reseat(
        &function.engine.acting_as(&by),
        reservation,
        &body.json()?,
        &by,
        key.checked()?,
    )
    .await?;
    Ok(Json((&moved).into()))
}
