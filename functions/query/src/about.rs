//! What the API says of itself.

use axum::{extract::State, response::Response};
use berth_engine::{Engine, signed_tickets};
use berth_web::{
    Answer, Cache, Json, PUBLIC,
    views::{HealthView, TicketKeysView},
};

/// Generated with `docs/openapi.json`, so that this function need not link all the others.
const OPENAPI: &str = include_str!("openapi.json");

/// Get the server's time
#[utoipa::path(get, path = "/v1/health", tag = PUBLIC, responses((status = 200, body = HealthView)))]
pub(crate) async fn get_health(State(engine): State<Engine>) -> Json<HealthView> {
    Json(HealthView { now: engine.now() })
}

/// Get this document
#[utoipa::path(get, path = "/v1/openapi.json", tag = PUBLIC, responses((status = 200, body = Object), (status = 304)))]
pub(crate) async fn get_open_api(cache: Cache) -> Response {
    cache.answer_json(OPENAPI.to_owned(), 0)
}

/// Get the public keys that verify signed tickets
#[utoipa::path(get, path = "/v1/ticket-keys", tag = PUBLIC, responses((status = 200, body = TicketKeysView), (status = 304)))]
pub(crate) async fn get_ticket_keys(State(engine): State<Engine>, cache: Cache) -> Answer<Response> {
    let keys = signed_tickets::keys(&engine).await?.public();
    cache.answer(&TicketKeysView { keys }, 0)
}
