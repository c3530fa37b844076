//! A payment provider that charges nothing. Its page stays usable after the hold has ended, which is
//! the way to try a late payment.

use async_trait::async_trait;
use axum::response::{IntoResponse, Redirect, Response};
use berth_domain::{
    RefundId, Refusal, Reservation,
    reservation::{Checkout, Payment, Refund},
};
use berth_engine::{
    Engine,
    provider::{Provider, ProviderError, RefundProgress, Standing},
};
use berth_web::Problem;

pub(crate) const PATH: &str = "/dev/checkout/";
const NAME: &str = "pretend";
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; frame-ancestors 'none'";

pub(crate) struct Pretend;

#[async_trait]
impl Provider for Pretend {
    fn name(&self) -> &'static str {
        NAME
    }

    async fn open_checkout(&self, reservation: &Reservation, number: u8) -> Result<Checkout, ProviderError> {
        let session = format!("{}-{number}", reservation.id);
        Ok(Checkout {
            number,
            url: Some(format!("{PATH}{session}")),
            session,
        })
    }

    /// Its page reports a payment before it answers, so none is ever left to find.
    async fn close_checkout(&self, _: &str) -> Result<Standing, ProviderError> {
        Ok(Standing::Closed)
    }

    async fn refund(&self, _: RefundId, _: &Refund) -> Result<RefundProgress, ProviderError> {
        Ok(RefundProgress::Done)
    }
}

async fn find(engine: &Engine, session: &str) -> Result<Reservation, Problem> {
    let id = session
        .split('-')
        .next()
        .and_then(|id| id.parse().ok())
        .ok_or(Refusal::NotFound("checkout"))?;
    let opened = |reservation: &Reservation| {
        reservation
            .checkout
            .as_ref()
            .is_some_and(|checkout| checkout.session == session)
    };
    Ok(engine
        .store
        .find_reservation(id)
        .await?
        .filter(opened)
        .ok_or(Refusal::NotFound("checkout"))?)
}

fn back(reservation: &Reservation) -> String {
    format!("/#/reservations/{}", reservation.id)
}

/// Only an id, a number and a checked currency code go into the page.
pub(crate) async fn page(engine: &Engine, session: &str) -> Result<Response, Problem> {
    let reservation = find(engine, session).await?;
    let amount = berth_domain::text::money(reservation.amount(), &reservation.currency);
    let page = include_str!("pretend.html")
        .replace("{amount}", &amount)
        .replace("{back}", &back(&reservation));
    let headers = [
        ("content-type", "text/html; charset=utf-8"),
        ("cache-control", "no-store"),
        ("content-security-policy", POLICY),
    ];
    Ok((headers, page).into_response())
}

pub(crate) async fn pay(engine: &Engine, session: &str) -> Result<Response, Problem> {
    let reservation = find(engine, session).await?;
    let payment = Payment {
        id: session.to_owned(),
        provider: NAME.to_owned(),
        amount: reservation.amount(),
        currency: reservation.currency.clone(),
        automatic: true,
    };
    let paid = berth_engine::pay::pay(engine, reservation, &payment, Some(session)).await?;
    Ok(Redirect::to(&back(&paid)).into_response())
}

/// Completes the URL in a checkout's answer. It is stored as a path, so that it follows the address in use.
pub(crate) async fn at_host(response: Response, host: &str) -> Result<Response, Problem> {
    let (mut parts, body) = response.into_parts();
    let body = axum::body::to_bytes(body, usize::MAX)
        .await
        .map_err(Problem::internal)?;
    let body = String::from_utf8_lossy(&body).replace(&format!(":\"{PATH}"), &format!(":\"http://{host}{PATH}"));
    parts.headers.remove(http::header::CONTENT_LENGTH);
    Ok(Response::from_parts(parts, body.into()))
}
