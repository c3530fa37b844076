//! What buyers do with their own reservations.

use berth_domain::reservation::{ContactPatch, RefundRequest, Requester};
use berth_engine::look_up::own_reservation;
use berth_web::{
    Answer, BUYER, Json,
    extract::{Body, Caller, InReservation, InWaitlist},
    views::{CheckoutRequest, CheckoutView, ReservationView, WaiterView},
};

use crate::Shared;

/// Get the page on which to pay for a hold
#[utoipa::path(
    post, path = "/v1/reservations/{id}/checkout", tag = BUYER,
    params(InReservation),
    request_body = Option<CheckoutRequest>,
    responses((status = 200, body = CheckoutView)),
)]
pub(crate) async fn checkout(
    function: Shared,
    Caller(buyer): Caller,
    InReservation(id): InReservation,
    body: Body,
) -> Answer<Json<CheckoutView>> {
    let request: CheckoutRequest = body.json()?;
    let return_url = request
        .return_url
        .map(|url| url.replace("{reservation}", &id.to_string()));
    let return_url = return_url
        .map(|url| function.origins.check("return_url", &url))
        .transpose()?;
    let hold = own_reservation(&function.engine, &buyer, id).await?;
    let checkout_url = berth_engine::checkout::checkout(&function.engine, hold, return_url.as_deref()).await?;
    Ok(Json(CheckoutView { checkout_url }))
}

/// Set the contact of one of your reservations
#[utoipa::path(
    patch, path = "/v1/reservations/{id}", tag = BUYER,
    params(InReservation),
    request_body = Option<ContactPatch>,
    responses((status = 200, body = ReservationView)),
)]
pub(crate) async fn set_contact(
    function: Shared,
    Caller(buyer): Caller,
    InReservation(id): InReservation,
    body: Body,
) -> Answer<Json<ReservationView>> {
    let reservation = own_reservation(&function.engine, &buyer, id).await?;
    let edited = berth_engine::edit::as_buyer(&function.engine, reservation, &body.json()?).await?;
    Ok(Json(ReservationView::of(&function.engine, &edited).await?))
}

/// Give up a hold
#[utoipa::path(
    post, path = "/v1/reservations/{id}/cancel", tag = BUYER,
    params(InReservation),
    responses((status = 200, body = ReservationView)),
)]
pub(crate) async fn cancel(
    function: Shared,
    Caller(buyer): Caller,
    InReservation(id): InReservation,
    body: Body,
) -> Answer<Json<ReservationView>> {
    body.no_fields()?;
    let hold = own_reservation(&function.engine, &buyer, id).await?;
    let cancelled = berth_engine::cancel::cancel(&function.engine, hold).await?;
    Ok(Json(ReservationView::of(&function.engine, &cancelled).await?))
}

/// Refund items, less the sale's fee
#[utoipa::path(
    post, path = "/v1/reservations/{id}/refund", tag = BUYER,
    params(InReservation),
    request_body = Option<RefundRequest>,
    responses((status = 200, body = ReservationView)),
)]
pub(crate) async fn refund(
    function: Shared,
    Caller(buyer): Caller,
    InReservation(id): InReservation,
    body: Body,
) -> Answer<Json<ReservationView>> {
    let reservation = own_reservation(&function.engine, &buyer, id).await?;
    let refunded = berth_engine::refund::refund(&function.engine, reservation, &body.json()?, Requester::Buyer).await?;
    Ok(Json(ReservationView::of(&function.engine, &refunded).await?))
}

/// Leave a waiting list
#[utoipa::path(
    post, path = "/v1/waitlist/{id}/leave", tag = BUYER,
    params(InWaitlist),
    responses((status = 200, body = WaiterView)),
)]
pub(crate) async fn leave_waitlist(
    function: Shared,
    Caller(buyer): Caller,
    InWaitlist(id): InWaitlist,
    body: Body,
) -> Answer<Json<WaiterView>> {
    body.no_fields()?;
    Ok(Json(
        (&berth_engine::waitlist::leave(&function.engine, &buyer, id).await?).into(),
    ))
}
