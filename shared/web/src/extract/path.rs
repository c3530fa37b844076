//! The ids in a path.

use axum::extract::{FromRequestParts, RawPathParams};
use berth_domain::{RefundId, Refusal, ReservationId, SaleId, job::JobId};
use http::request::Parts;
use tracing::{Span, field::display};
use utoipa::IntoParams;

use super::extractor;

/// A part of the path, decoded. Empty if it is not text.
async fn path_part(parts: &mut Parts, name: &str) -> String {
    let all = RawPathParams::from_request_parts(parts, &()).await.ok();
    let found = all.iter().flatten().find(|(key, _)| *key == name);
    found.map(|(_, value)| value.to_owned()).unwrap_or_default()
}

#[derive(IntoParams)]
#[into_params(names("sale"), parameter_in = Path)]
pub struct InSale(
    /// The sale's id.
    pub SaleId,
);

// An id that no sale could have is simply not found.
extractor!(InSale, |parts| {
    let id = path_part(parts, "sale").await.parse();
    Ok(Self(id.map_err(|_| Refusal::NotFound("sale"))?))
});

/// The id for a sale that is being defined.
#[derive(IntoParams)]
#[into_params(names("sale"), parameter_in = Path)]
pub struct NewSale(
    /// The sale's id.
    pub SaleId,
);

extractor!(NewSale, |parts| Ok(Self(path_part(parts, "sale").await.parse()?)));

#[derive(IntoParams)]
#[into_params(names("pass"), parameter_in = Path)]
pub struct Pass(
    /// From the `url` that expose-url gave.
    pub String,
);

extractor!(Pass, |parts| Ok(Self(path_part(parts, "pass").await)));

#[derive(IntoParams)]
#[into_params(names("id"), parameter_in = Path)]
pub struct InReservation(
    /// The reservation's id.
    #[param(value_type = String)]
    pub ReservationId,
);

extractor!(InReservation, |parts| {
    let id: ReservationId = path_part(parts, "id")
        .await
        .parse()
        .map_err(|_| Refusal::NotFound("reservation"))?;
    Span::current().record("reservation", display(id));
    Ok(Self(id))
});

#[derive(IntoParams)]
#[into_params(names("id"), parameter_in = Path)]
pub struct InRefund(
    /// The refund's id.
    #[param(value_type = String)]
    pub RefundId,
);

extractor!(InRefund, |parts| {
    let id = path_part(parts, "id").await.parse();
    Ok(Self(id.map_err(|_| Refusal::NotFound("refund"))?))
});

#[derive(IntoParams)]
#[into_params(names("id"), parameter_in = Path)]
pub struct InBlock(
    /// The block's id.
    #[param(value_type = String)]
    pub ReservationId,
);

extractor!(InBlock, |parts| {
    let id = path_part(parts, "id").await.parse();
    Ok(Self(id.map_err(|_| Refusal::NotFound("block"))?))
});

#[derive(IntoParams)]
#[into_params(names("id"), parameter_in = Path)]
pub struct InJob(
    /// The job's id.
    #[param(value_type = String)]
    pub JobId,
);

extractor!(InJob, |parts| Ok(Self(path_part(parts, "id").await.parse()?)));

#[derive(IntoParams)]
#[into_params(names("id"), parameter_in = Path)]
pub struct InWebhook(
    /// Your name for the webhook.
    #[param(pattern = "^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$")]
    pub String,
);

extractor!(InWebhook, |parts| Ok(Self(path_part(parts, "id").await)));

#[derive(IntoParams)]
#[into_params(names("id"), parameter_in = Path)]
pub struct InWaitlist(
    /// The entry's id.
    #[param(value_type = String)]
    pub ReservationId,
);

extractor!(InWaitlist, |parts| {
    let id = path_part(parts, "id").await.parse();
    Ok(Self(id.map_err(|_| Refusal::NotFound("entry"))?))
});
