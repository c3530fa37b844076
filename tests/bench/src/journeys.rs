//! Seat changes, and reservations over two trains, in the simulation's calm world.

use crate::{
    demand::{self, LEGS, Wish},
    modelled::{self, SEEDS},
    report::{
        Report,
        Target::{self, AtMost, Exactly},
    },
};

const SEATS: usize = 640;
const SELLERS: usize = 100;

/// The demand of `contention`, from buyers who all accept one change.
pub(crate) fn seat_changes(report: &mut Report) -> anyhow::Result<()> {
    let percent = |legs: usize| 100.0 * legs as f64 / (SEATS * LEGS) as f64;
    for sellers in [16, SELLERS] {
        let mut below_head_count = 0.0;
        let mut changing = 0.0;
        for seed in 0..SEEDS {
            let mut wishes = demand::journeys("s", SEATS, seed);
            wishes.iter_mut().for_each(|wish| wish.seat_changes = Some(1));
            let run = modelled::berth(&demand::train(SEATS), &wishes, sellers, seed)?;
            below_head_count += percent(demand::filled_by_head_count(&wishes, SEATS)) - percent(run.legs_sold());
            changing += 100.0 * run.changing_seats as f64 / run.won.len() as f64;
        }

        let what = format!("{SEATS} seats, {sellers} sellers, one seat change");
        let mut add = |name, sum: f64, target| report.modelled(&format!("{what}: {name}"), sum / SEEDS as f64, target);
        add("points below selling by head count", below_head_count, AtMost(0.2));
        add("passengers who change, %", changing, Target::None);
    }
    Ok(())
}

/// Each crowd takes the first half of one train and the second half of the other, so both write the same seats.
pub(crate) fn opposite_crowds(report: &mut Report) -> anyhow::Result<()> {
    let connection = |first: &str, second: &str| Wish {
        then: Some(Box::new(Wish::journey(second, LEGS / 2..LEGS))),
        ..Wish::journey(first, 0..LEGS / 2)
    };
    let wishes: Vec<Wish> = (0..SEATS)
        .flat_map(|_| [connection("a", "b"), connection("b", "a")])
        .collect();
    let run = modelled::berth(&demand::train(SEATS), &wishes, SELLERS, 0)?;

    let what = format!("Two crowds of {SEATS}, two trains in opposite order");
    let mut add = |name, value, target| report.modelled(&format!("{what}: {name}"), value, target);
    add("sold", run.won.len() as f64, Exactly(wishes.len() as f64));
    add("transactions a sale", run.transactions_a_sale(), AtMost(2.0));
    add("sales a second", run.sales_a_second(), Target::None);
    Ok(())
}
