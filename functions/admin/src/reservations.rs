//! The desk's work on any buyer's reservation: finding, reading, moving, editing and selling.

use axum::http::StatusCode;
use berth_domain::{
    reservation::ReservationPatch,
    wish::{CounterRequest, ReseatRequest, SellRequest},
};
use berth_engine::{counter, edit, look_up, reseat::reseat, signed_tickets};
use berth_web::{
    Answer, CLERK, Json, List, OPERATOR,
    extract::{Body, Caller, IdempotencyKey, InReservation, InSale, Page, Query},
    views::{OperatorReservationView, QuoteView},
};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::Shared;

/// Get any reservation, with its history
#[utoipa::path(
    get, path = "/v1/admin/reservations/{id}", tags = [OPERATOR, CLERK],
    params(InReservation),
    responses((status = 200, body = OperatorReservationView)),
)]
pub(crate) async fn inspect_reservation(
    function: Shared,
    InReservation(id): InReservation,
) -> Answer<Json<OperatorReservationView>> {
    let reservation = look_up::reservation(&function.engine, id).await?;
    Ok(Json(OperatorReservationView::of(&function.engine, &reservation).await?))
}

/// Move a reservation within its class; price and tickets stay
#[utoipa::path(
    post, path = "/v1/admin/reservations/{id}/reseat", tags = [OPERATOR, CLERK],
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
    Ok(Json(OperatorReservationView::of(&function.engine, &moved).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct ReservationSearch {
    /// A whole id, reference, ticket, buyer, email or payment id.
    #[param(min_length = 1, max_length = 4000)]
    q: String,
}

/// Find reservations, up to 20 on a page
#[utoipa::path(
    get, path = "/v1/admin/reservations", tags = [OPERATOR, CLERK],
    params(ReservationSearch, Page),
    responses((status = 200, body = [OperatorReservationView])),
)]
pub(crate) async fn find_reservations(
    function: Shared,
    Query(search): Query<ReservationSearch>,
    page: Page,
) -> Answer<Json<List<OperatorReservationView>>> {
    let found = look_up::find(&function.engine, &search.q, &page.paging()?).await?;
    let signed = signed_tickets::sign(&function.engine, &found.items).await?;
    Ok(Json(List::of(&found, |reservation| {
        OperatorReservationView::new(reservation, &signed)
    })))
}

/// Change a reservation's contact, metadata or passengers
#[utoipa::path(
    patch, path = "/v1/admin/reservations/{id}", tags = [OPERATOR, CLERK],
    params(InReservation),
    request_body = Option<ReservationPatch>,
    responses((status = 200, body = OperatorReservationView)),
)]
pub(crate) async fn edit_reservation(
    function: Shared,
    Caller(by): Caller,
    InReservation(id): InReservation,
    body: Body,
) -> Answer<Json<OperatorReservationView>> {
    let engine = &function.engine.acting_as(&by);
    let reservation = look_up::reservation(engine, id).await?;
    let edited = edit::as_staff(engine, reservation, &body.json()?, &function.hash_key).await?;
    Ok(Json(OperatorReservationView::of(engine, &edited).await?))
}

/// Sell at the counter, or from a shop's own server
#[utoipa::path(
    post, path = "/v1/admin/sales/{sale}/sell", tags = [OPERATOR, CLERK],
    params(InSale, IdempotencyKey),
    request_body = Option<CounterRequest>,
    responses((status = 202, body = OperatorReservationView)),
)]
pub(crate) async fn sell_at_counter(
    function: Shared,
    Caller(clerk): Caller,
    InSale(sale): InSale,
    key: IdempotencyKey,
    body: Body,
) -> Answer<(StatusCode, Json<OperatorReservationView>)> {
    let engine = &function.engine;
    let sold = counter::sell(engine, &sale, &body.json()?, &clerk, key.checked()?, &function.hash_key).await?;
    Ok((
        StatusCode::ACCEPTED,
        Json(OperatorReservationView::of(engine, &sold).await?),
    ))
}

/// Get the price and terms of a sale at the counter; `replaces` may be any buyer's
#[utoipa::path(
    post, path = "/v1/admin/sales/{sale}/quote", tags = [OPERATOR, CLERK],
    params(InSale),
    request_body = Option<SellRequest>,
    responses((status = 200, body = QuoteView)),
)]
pub(crate) async fn quote_at_counter(function: Shared, InSale(sale): InSale, body: Body) -> Answer<Json<QuoteView>> {
    let priced = counter::quote(&function.engine, &sale, &body.json()?).await?;
    Ok(Json((&priced).into()))
}
