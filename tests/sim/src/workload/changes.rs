//! The operator changes a live sale, one patch after another.

use serde_json::Value;

use super::{definitions, desk::Desk};
use crate::{
    Weather,
    edition::{Class, Edition},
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
        let place = weather.between(0..=next.classes.len() - 1);
        let class = &mut next.classes[place];

        if let Some(quota) = class.quota.as_mut().filter(|_| weather.chance(0.45)) {
            let what = move_quota(weather, quota);
            publish(desk, next, what).await?;
            continue;
        }
        let what = match weather.between(0..=if is_train { 11 } else { 4 }) {
            0 | 1 => reprice(weather, class),
            2 | 3 => add_stock(weather, class),
            4 => withdraw_class(class),
            5..=7 => delay(weather, &mut next),
            8 => rename(&mut next),
            _ => {
                swap_carriage(desk, place).await?;
                continue;
            }
        };
        publish(desk, next, what).await?;
    }
    Ok(())
}

async fn publish(desk: &Desk, edition: Edition, what: &str) -> anyhow::Result<()> {
    let patched = desk.order("PATCH", "", &definitions::patch(&edition), None).await?;
    desk.log().changes.push(Change {
        sent_at: patched.sent_at,
        answered_at: patched.answered_at,
        edition,
    });
    desk.count(what);
    Ok(())
}

fn reprice(weather: &Weather, class: &mut Class) -> &'static str {
    class.price += weather.between(1..=300) as u64;
    "changed a price"
}

/// It may be lowered below what is sold, and raised into another block of units.
fn move_quota(weather: &Weather, quota: &mut usize) -> &'static str {
    if *quota > 0 && weather.chance(0.55) {
        *quota = weather.between(0..=*quota - 1);
        return "lowered a quota";
    }
    *quota += weather.between(1..=*quota + 2);
    "raised a quota"
}

fn add_stock(weather: &Weather, class: &mut Class) -> &'static str {
    if !class.is_train() {
        class.seats += weather.between(1..=class.seats.min(70));
        return "added stock";
    }
    class.seats += class.carriage_seats();
    class.carriages += 1;
    class.added_carriages += 1;
    "added a carriage"
}

/// Or puts it back on sale.
fn withdraw_class(class: &mut Class) -> &'static str {
    class.withdrawn = !class.withdrawn;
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
async fn swap_carriage(desk: &Desk, place: usize) -> anyhow::Result<()> {
    let weather = &desk.world.weather;
    let mut next = desk.edition();
    let class = &mut next.classes[place];
    class.withdrawn_carriages.insert(weather.between(1..=class.carriages));
    publish(desk, next.clone(), "withdrew a carriage").await?;

    if weather.chance(0.7) {
        let what = add_stock(weather, &mut next.classes[place]);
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
