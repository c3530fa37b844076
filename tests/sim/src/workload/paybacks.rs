//! Money that goes back without Berth's asking, while the buyer goes on with the reservation.

use std::sync::Arc;

use serde_json::Value;
use tokio::time::sleep;

use super::events::announce_surely;
use crate::{Bug, Fault, World};

/// Perhaps refunds a card payment in the dashboard, disputes it, or both.
pub(super) async fn befall(world: Arc<World>, payment: String) {
    tokio::join!(biased; refund_in_dashboard(&world, &payment), dispute(&world, &payment));
}

async fn refund_in_dashboard(world: &World, payment: &str) {
    let weather = &world.weather;
    if !weather.strikes(Fault::DashboardRefund) {
        return;
    }
    sleep(weather.millis(0..=8000)).await;
    let left = world.stripe.account().left_of(payment);
    let amount = *weather.pick(&[left, left / 2, 100]);
    if let Some(created) = world.stripe.refund_in_dashboard(payment, amount) {
        let fails = weather.chance(0.2);
        announce_both(world, &created, || fails.then(|| world.stripe.fail_refund(&created))?).await;
    }
}

async fn dispute(world: &World, payment: &str) {
    let weather = &world.weather;
    if !weather.strikes(Fault::Dispute) {
        return;
    }
    sleep(weather.millis(0..=8000)).await;
    let courses = [
        ["needs_response", "lost"],
        ["needs_response", "won"],
        ["warning_needs_response", "warning_closed"],
    ];
    let [opening, ending] = *weather.pick(&courses);
    if let Some(created) = world.stripe.dispute(payment, opening) {
        announce_both(world, &created, || world.stripe.dispute(payment, ending)).await;
    }
}

/// The sequel happens a little later, and its event may overtake the first.
async fn announce_both(world: &World, first: &Value, sequel: impl FnOnce() -> Option<Value>) {
    if world.weather.has(Bug::PaybacksIgnored) {
        return;
    }
    let later = async {
        sleep(world.weather.millis(500..=6000)).await;
        if let Some(event) = sequel() {
            announce_surely(world, &event).await;
        }
    };
    tokio::join!(biased; announce_surely(world, first), later);
}
