//! The price of a sell request.

use axum::{
    extract::State,
    http::{HeaderMap, header::AUTHORIZATION},
};
use berth_domain::{BuyerId, wish::SellRequest};
use berth_web::{
    Answer, Json, PUBLIC, Problem,
    extract::{Body, InSale},
    views::QuoteView,
};

use crate::Query;

/// Get the price and terms of a sell request, whatever is left; `replaces` needs that buyer's token
#[utoipa::path(
    post, path = "/v1/sales/{sale}/quote", tag = PUBLIC,
    params(InSale),
    request_body = Option<SellRequest>,
    responses((status = 200, body = QuoteView)),
)]
pub(crate) async fn quote(
    State(function): State<Query>,
    InSale(sale): InSale,
    headers: HeaderMap,
    body: Body,
) -> Answer<Json<QuoteView>> {
    let request: SellRequest = body.json()?;
    let buyer = match request.is_an_exchange() {
        true => Some(caller(&function, &headers).await?),
        false => None,
    };
    let priced = berth_engine::quote::quote(&function.engine, &sale, &request, buyer.as_ref()).await?;
    Ok(Json((&priced).into()))
}

async fn caller(function: &Query, headers: &HeaderMap) -> Answer<BuyerId> {
    let authorization = headers
        .get(AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.split_once(' '));
    let (_, token) = authorization
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .ok_or_else(Problem::unauthenticated)?;
    let subject = function.tokens.subject(token.trim(), function.engine.now()).await?;
    subject.ok_or_else(Problem::unauthenticated)
}
