//! The operator changes a live sale, one patch after another.

use serde_json::Value;

use super::{desk::Desk, offers};
use crate::{
    Weather,
    edition::{Edition, Offer},
    journal::Change,
};

/// Trains first leave at 17:46, so the longest crosses midnight. From an hour on, a delay disrupts.
const DELAY_MINUTES: [usize; 5] = [0, 20, 60, 150, 420];

pub(super) async fn change(desk: &Desk, times: usize) -> anyhow::Result<()> {
    let weather = &desk.world.weather;
    for _ in 0..times {
        desk.bide().await;
        let mut next = desk.edition();
        let is_train = next.terms().is_train();
        let class = weather.between(0..=next.offers.len() - 1);
        let offer = &mut next.offers[class];

        let what = match weather.between(0..=if is_train { 11 } else { 4 }) {
            0 | 1 => reprice(weather, offer),
            2 | 3 => add_stock(weather, offer),
            4 => withdraw_class(offer),
            5..=7 => delay(weather, &mut next),
            8 => rename(&mut next),
            _ => {
                swap_carriage(desk, class).await?;
                continue;
            }
        };
        publish(desk, next, what).await?;
    }
    Ok(())
}

async fn publish(desk: &Desk, edition: Edition, what: &str) -> anyhow::Result<()> {
    let patched = desk.order("PATCH", "", &offers::patch(&edition), None).await?;
    desk.log().changes.push(Change {
        sent_at: patched.sent_at,
        answered_at: patched.answered_at,
        edition,
    });
    desk.count(what);
    Ok(())
}

fn reprice(weather: &Weather, offer: &mut Offer) -> &'static str {
    offer.price += weather.between(1..=300) as u64;
    "changed a price"
}

fn add_stock(weather: &Weather, offer: &mut Offer) -> &'static str {
    if !offer.is_train() {
        offer.seats += weather.between(1..=offer.seats.min(70));
        return "added stock";
    }
    offer.seats += offer.carriage_seats();
    offer.carriages += 1;
    offer.added_carriages += 1;
    "added a carriage"
}

/// Or puts it back on sale.
fn withdraw_class(offer: &mut Offer) -> &'static str {
    offer.withdrawn = !offer.withdrawn;
    "withdrew a class"
}

fn delay(weather: &Weather, edition: &mut Edition) -> &'static str {
    edition.delay_minutes = *weather.pick(&DELAY_MINUTES);
    edition.delayed_from = weather.between(0..=2);
    "delayed a train"
}

fn rename(edition: &mut Edition) -> &'static str {
    edition.renamed = !edition.renamed;
    "renamed stops"
}

/// Withdraws a carriage, mostly adds another, and mostly has its passengers moved.
async fn swap_carriage(desk: &Desk, class: usize) -> anyhow::Result<()> {
    let weather = &desk.world.weather;
    let mut next = desk.edition();
    let offer = &mut next.offers[class];
    offer.withdrawn_carriages.insert(weather.between(1..=offer.carriages));
    publish(desk, next.clone(), "withdrew a carriage").await?;

    if weather.chance(0.7) {
        let what = add_stock(weather, &mut next.offers[class]);
        publish(desk, next, what).await?;
    }
    if weather.chance(0.85) {
        let key = desk.log().changes.len().to_string();
        let job = desk.order("POST", "/reseat", &Value::Null, Some(&key)).await?;
        desk.log().reseat_jobs.push(job);
        desk.count("emptied a carriage");
    }
    Ok(())
}
