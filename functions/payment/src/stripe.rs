//! Stripe's events. Any answer but 2xx makes Stripe send one again, for three days.

use axum::http::HeaderMap;
use berth_domain::Refusal;
use berth_engine::notice::notice;
use berth_web::{Answer, Json, PUBLIC, extract::Body};
use serde_json::{Value, json};

use crate::Shared;

/// Receive Stripe's signed events
#[utoipa::path(
    post, path = "/v1/webhooks/stripe", tag = PUBLIC,
    params(("Stripe-Signature" = String, Header, description = "As Stripe sends it.")),
    request_body = Object,
    responses((status = 200, body = Object)),
)]
pub(crate) async fn stripe_webhook(function: Shared, headers: HeaderMap, Body(body): Body) -> Answer<Json<Value>> {
    let webhook = function
        .webhook
        .as_ref()
        .ok_or(Refusal::NotFound("webhook: Stripe is not connected"))?;
    let signature = headers
        .get("stripe-signature")
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default();
    if let Some(news) = webhook.read(signature, &body, function.engine.now())? {
        notice(&function.engine, news).await?;
    }
    Ok(Json(json!({"received": true})))
}
