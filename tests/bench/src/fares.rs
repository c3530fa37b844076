//! Quotas and protected carriages, in the simulation's calm world.

use std::time::Duration;

use anyhow::ensure;
use berth_runtime::Function;
use berth_sim::{World, in_virtual_time, sales::DEPARTS_AFTER_SECONDS};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::json;
use tokio::time::sleep;

use crate::{
    demand::{self, LEGS, Wish},
    modelled::{self, Run},
    report::{
        Report,
        Target::{self, AtLeast, Exactly},
    },
};

const SELLERS: usize = 400;
const OFFER: &str = "early";

const SEATS: usize = 640;
const TRAIN_SELLERS: usize = 16;
const PROTECTED_CARRIAGES: usize = 6;
const LONG_JOURNEY: usize = 12;
const MAX_SHORT_JOURNEY: usize = 4;
const PROTECTED_SECONDS: u32 = 600;

/// Every buyer asks for the offer first, and for the plain price once that is sold out. A fifth of them can have it.
pub(crate) fn quota(report: &mut Report, units: usize) -> anyhow::Result<()> {
    let quota = units / 5;
    let plain = modelled::berth(&demand::goods(units), &demand::units("s", units), SELLERS, 0)?;

    let mut definition = demand::goods(units);
    definition["classes"][0]["offers"] = json!([{"id": OFFER, "percent": 60, "quota": quota}]);
    let early_bird = Wish {
        offer: Some(OFFER),
        ..Wish::unit("s")
    };
    let run = modelled::berth(&definition, &vec![early_bird; units], SELLERS, 0)?;
    ensure!(run.won.len() == units, "only {} of {units} were sold", run.won.len());

    let what = format!("{units} units, a quota of {quota}");
    let mut add = |name, value, target| report.modelled(&format!("{what}: {name}"), value, target);
    add("sales a second without it", plain.sales_a_second(), Target::None);
    add("sales a second", run.sales_a_second(), Target::None);
    add(
        "times the plain rate",
        run.sales_a_second() / plain.sales_a_second(),
        AtLeast(0.5),
    );
    let at_the_offer = run.amounts.iter().filter(|amount| **amount == 600).count();
    add("sold at that price", at_the_offer as f64, Exactly(quota as f64));
    Ok(())
}

pub(crate) fn protection(report: &mut Report) -> anyhow::Result<()> {
    let without = in_virtual_time(sell_train(0))?;
    let with = in_virtual_time(sell_train(PROTECTED_CARRIAGES))?;
    let revenue = |runs: &[Run]| runs.iter().flat_map(|run| &run.amounts).sum::<u64>() as f64 / 100.0;

    for (name, runs) in [("without", &without), ("with", &with)] {
        let what = format!("Short journeys first, {name} `protect`");
        let mut add = |name, value| report.modelled(&format!("{what}: {name}"), value, Target::None);
        let legs: usize = runs.iter().map(Run::legs_sold).sum();
        add("seat-legs filled, %", 100.0 * legs as f64 / (SEATS * LEGS) as f64);
        add("long journeys sold", runs[1].won.len() as f64);
        add("revenue, EUR", revenue(runs));
    }
    report.modelled(
        "Short journeys first: revenue with `protect`, ratio",
        revenue(&with) / revenue(&without),
        AtLeast(1.1),
    );
    Ok(())
}

/// Short journeys near one city come first, then long ones, and more short ones once the protection has ended.
async fn sell_train(protected_carriages: usize) -> anyhow::Result<Vec<Run>> {
    let mut train = demand::train(SEATS);
    let until = DEPARTS_AFTER_SECONDS as u32 - PROTECTED_SECONDS;
    for carriage in 0..protected_carriages {
        train["classes"][0]["carriages"][carriage]["protect"] =
            json!({"min_legs": LONG_JOURNEY, "until_seconds_before_departure": until});
    }
    let world = World::new(0).await?;
    let wiring = world.wiring(Function::Admin);
    demand::define(&wiring, "s", &train).await?;
    world.deliver();

    let rng = &mut StdRng::seed_from_u64(0);
    let early: Vec<Wish> = (0..SEATS * 3 / 2).map(|_| short_journey(rng)).collect();
    let long: Vec<Wish> = (0..SEATS * 3 / 4).map(|_| long_journey(rng)).collect();
    let late: Vec<Wish> = (0..SEATS / 2).map(|_| short_journey(rng)).collect();

    let mut runs = Vec::new();
    let mut first_buyer = 0;
    for wishes in [early, long, late] {
        runs.push(modelled::rush_from(first_buyer, &world, None, &wishes, TRAIN_SELLERS).await?);
        first_buyer += wishes.len();
        sleep(Duration::from_secs((PROTECTED_SECONDS * 2 / 3).into())).await;
    }
    demand::audit(&wiring, "s", runs.iter().map(|run| run.won.len()).sum()).await?;
    Ok(runs)
}

/// It starts or ends at the middle stop.
fn short_journey(rng: &mut StdRng) -> Wish {
    let city = LEGS / 2;
    let legs = rng.random_range(1..=MAX_SHORT_JOURNEY);
    Wish::journey(
        "s",
        if rng.random() {
            city..city + legs
        } else {
            city - legs..city
        },
    )
}

fn long_journey(rng: &mut StdRng) -> Wish {
    let legs = rng.random_range(LONG_JOURNEY..=LEGS);
    let from = rng.random_range(0..=LEGS - legs);
    Wish::journey("s", from..from + legs)
}
