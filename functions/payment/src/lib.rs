//! The routes for paying, cancelling and refunding. Each changes nothing when it is repeated.

mod buyer;
mod operator;
mod stripe;

use std::sync::Arc;

use berth_engine::Engine;
use berth_money::stripe::Webhook;
use berth_runtime::Function;
use berth_web::{Origins, Routes};
use utoipa_axum::routes;

pub struct Payment {
    pub engine: Engine,
    /// `None` if the stack does not use Stripe.
    pub webhook: Option<Webhook>,
    /// Where a checkout may return to.
    pub origins: Origins,
}

type Shared = axum::extract::State<Arc<Payment>>;

pub fn routes() -> Routes<Arc<Payment>> {
    Routes::of(Function::Payment)
        .with(routes!(buyer::checkout))
        .with(routes!(buyer::set_contact))
        .with(routes!(buyer::cancel))
        .with(routes!(buyer::refund))
        .with(routes!(buyer::leave_waitlist))
        .with(routes!(stripe::stripe_webhook))
        .with(routes!(operator::report_payment))
        .with(routes!(operator::refund_as_operator))
        .with(routes!(operator::cancel_as_operator))
        .with(routes!(operator::list_refunds))
        .with(routes!(operator::settle_refund))
}
