//! The operator's routes: defining and changing sales, and reading what they hold.

mod blocks;
mod books;
mod events;
mod gate;
mod imports;
mod jobs;
mod reservations;
mod sales;
mod webhooks;

use std::sync::Arc;

use berth_domain::Secret;
use berth_engine::{Engine, outlets::Outlets};
use berth_runtime::Function;
use berth_web::Routes;
use utoipa_axum::routes;

pub struct Admin {
    pub engine: Engine,
    pub outlets: Outlets,
    /// Hashes passengers' documents.
    pub hash_key: Secret,
    /// Whether checkouts go through Stripe, whose limits prices are then held against.
    pub uses_stripe: bool,
}

type Shared = axum::extract::State<Arc<Admin>>;

pub fn routes() -> Routes<Arc<Admin>> {
    Routes::of(Function::Admin)
        .with(routes!(sales::define_sale))
        .with(routes!(sales::change_sale))
        .with(routes!(sales::list_all_sales))
        .with(routes!(imports::list_imports))
        .with(routes!(imports::get_import))
        .with(routes!(jobs::cancel_sale))
        .with(routes!(jobs::delete_sale))
        .with(routes!(jobs::reseat_sale))
        .with(routes!(jobs::get_job))
        .with(routes!(blocks::create_block))
        .with(routes!(blocks::list_blocks))
        .with(routes!(blocks::lift_block))
        .with(routes!(reservations::reseat_reservation))
        .with(routes!(books::list_orders))
        .with(routes!(books::list_seat_owners))
        .with(routes!(books::list_waiters))
        .with(routes!(books::list_evidence))
        .with(routes!(books::audit_sale))
        .with(routes!(reservations::inspect_reservation))
        .with(routes!(reservations::find_reservations))
        .with(routes!(reservations::edit_reservation))
        .with(routes!(reservations::sell_at_counter))
        .with(routes!(reservations::quote_at_counter))
        .with(routes!(gate::check_in))
        .with(routes!(gate::list_tickets))
        .with(routes!(jobs::erase_buyer))
        .with(routes!(events::list_events))
        .with(routes!(events::list_ledger))
        .with(routes!(jobs::catch_up))
        .with(routes!(webhooks::put_webhook))
        .with(routes!(webhooks::list_webhooks))
        .with(routes!(webhooks::delete_webhook))
        .with(routes!(webhooks::test_webhook))
        .with(routes!(webhooks::replay_webhook))
}
