//! Any buyer's reservation.

use berth_engine::look_up;
use berth_web::{Answer, Json, OPERATOR, extract::InReservation, views::OperatorReservationView};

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
