//! A buyer's own reservations.

use axum::extract::State;
use berth_engine::{Engine, look_up, signed_tickets};
use berth_web::{
    Answer, BUYER, Json, List,
    extract::{Caller, InReservation, Page},
    views::ReservationView,
};

/// List your reservations
#[utoipa::path(
    get, path = "/v1/reservations", tag = BUYER,
    params(Page),
    responses((status = 200, body = [ReservationView])),
)]
pub(crate) async fn list_reservations(
    State(engine): State<Engine>,
    Caller(buyer): Caller,
    page: Page,
) -> Answer<Json<List<ReservationView>>> {
    let reservations = look_up::own_reservations(&engine, &buyer, &page.paging()?).await?;
    let signed = signed_tickets::sign(&engine, &reservations.items).await?;
    Ok(Json(List::of(&reservations, |reservation| {
        ReservationView::new(reservation, &signed)
    })))
}

/// Get one of your reservations
#[utoipa::path(
    get, path = "/v1/reservations/{id}", tag = BUYER,
    params(InReservation),
    responses((status = 200, body = ReservationView)),
)]
pub(crate) async fn get_reservation(
    State(engine): State<Engine>,
    Caller(buyer): Caller,
    InReservation(id): InReservation,
) -> Answer<Json<ReservationView>> {
    let reservation = look_up::own_reservation(&engine, &buyer, id).await?;
    Ok(Json(ReservationView::of(&engine, &reservation).await?))
}
