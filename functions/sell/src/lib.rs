//! The routes behind the sell URL: check it, and let the engine sell or enter the buyer in the waiting list.

use std::sync::Arc;

use axum::{extract::State, http::StatusCode};
use berth_domain::{BuyerId, SaleId, Secret, Timestamp, door, wish::SellRequest};
use berth_engine::{Engine, Error, Result, sell::Entrant};
use berth_runtime::{Function, UrlKeys};
use berth_web::{
    Answer, BUYER, Json, Routes,
    extract::{Body, Caller, IdempotencyKey, InSale, Pass},
    views::{ReservationView, WaiterView},
};
use utoipa_axum::routes;

pub struct Sell {
    pub engine: Engine,
    pub url_keys: UrlKeys,
    /// Hashes passengers' documents.
    pub hash_key: Secret,
}

pub fn routes() -> Routes<Arc<Sell>> {
    Routes::of(Function::Sell)
        .with(routes!(sell))
        .with(routes!(join_waitlist))
}

/// Try to win seats or goods
#[utoipa::path(
    post, path = "/v1/sales/{sale}/sell/{pass}", tag = BUYER,
    params(InSale, Pass, IdempotencyKey),
    request_body = Option<SellRequest>,
    responses((status = 202, body = ReservationView)),
)]
async fn sell(
    State(function): State<Arc<Sell>>,
    Caller(buyer): Caller,
    InSale(sale): InSale,
    Pass(pass): Pass,
    key: IdempotencyKey,
    Body(body): Body,
) -> Answer<(StatusCode, Json<ReservationView>)> {
    let check_pass = function.pass_check(&buyer).await;
    let entrant = function.admit(&buyer, &sale, check_pass(&pass, &sale)?, &key)?;
    let reservation = berth_engine::sell::sell(&function.engine, &entrant, &check_pass, &body).await?;
    Ok((
        StatusCode::ACCEPTED,
        Json(ReservationView::of(&function.engine, &reservation).await?),
    ))
}

/// Wait for seats or goods; the request names no `seats`, `offer`, `then` or `replaces`
#[utoipa::path(
    post, path = "/v1/sales/{sale}/sell/{pass}/wait", tag = BUYER,
    params(InSale, Pass, IdempotencyKey),
    request_body = Option<SellRequest>,
    responses((status = 201, body = WaiterView)),
)]
async fn join_waitlist(
    State(function): State<Arc<Sell>>,
    Caller(buyer): Caller,
    InSale(sale): InSale,
    Pass(pass): Pass,
    key: IdempotencyKey,
    Body(body): Body,
) -> Answer<(StatusCode, Json<WaiterView>)> {
    let check_pass = function.pass_check(&buyer).await;
    let entrant = function.admit(&buyer, &sale, check_pass(&pass, &sale)?, &key)?;
    let standing = berth_engine::waitlist::join(&function.engine, &entrant, &body).await?;
    Ok((StatusCode::CREATED, Json((&standing).into())))
}

impl Sell {
    /// Tells when a pass of this buyer's expires. No win can have come from a URL that was not issued, so its refusal needs
    /// no call to the store.
    async fn pass_check<'a>(&self, buyer: &'a BuyerId) -> impl Fn(&str, &SaleId) -> Result<Timestamp> + use<'a> {
        let keys = self.url_keys.get().await;
        move |pass, sale| match door::verify_pass(keys.verifying(), pass, buyer, sale) {
            Err(_) if keys.outdated => Err(Error::Unanswered(
                "the URL may be signed by a key that could not be read".to_owned(),
            )),
            verified => Ok(verified?),
        }
    }

    fn admit<'a>(
        &'a self,
        buyer: &'a BuyerId,
        sale: &'a SaleId,
        url_expires_at: Timestamp,
        key: &'a IdempotencyKey,
    ) -> Answer<Entrant<'a>> {
        Ok(Entrant {
            buyer,
            sale,
            key: key.checked()?,
            url_expires_at,
            document_key: &self.hash_key,
        })
    }
}
