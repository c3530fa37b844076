//! Reads: the public ones, which a CDN may keep for a second, and a buyer's own reservations.

mod about;
mod issuer;
mod quote;
mod reservations;
mod sales;
mod stock;
mod timetable;
mod waitlist;

use std::sync::Arc;

use axum::extract::FromRef;
use berth_engine::Engine;
use berth_runtime::Function;
use berth_web::Routes;
pub use issuer::{Issuer, TokenCheck};
use utoipa_axum::routes;

#[derive(Clone)]
pub struct Query {
    pub engine: Engine,
    pub tokens: Arc<dyn TokenCheck>,
}

impl FromRef<Query> for Engine {
    fn from_ref(function: &Query) -> Self {
        function.engine.clone()
    }
}

pub fn routes() -> Routes<Query> {
    Routes::of(Function::Query)
        .with(routes!(about::get_health))
        .with(routes!(about::get_open_api))
        .with(routes!(about::get_ticket_keys))
        .with(routes!(sales::list_sales))
        .with(routes!(sales::get_sale))
        .with(routes!(quote::quote))
        .with(routes!(stock::get_availability))
        .with(routes!(stock::list_seats))
        .with(routes!(timetable::list_journeys))
        .with(routes!(timetable::list_connections))
        .with(routes!(timetable::list_stations))
        .with(routes!(reservations::list_reservations))
        .with(routes!(reservations::get_reservation))
        .with(routes!(waitlist::list_waitlist_entries))
        .with(routes!(waitlist::get_waitlist_entry))
}
