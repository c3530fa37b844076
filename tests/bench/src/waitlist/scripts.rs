//! Scripts and people compete for the seats that come back on a sold-out train, with a list and without.

use std::{cell::Cell, time::Duration};

use anyhow::ensure;
use berth_runtime::Function;
use berth_sim::{OPERATOR, World, in_virtual_time};
use futures_util::future::try_join_all;
use serde_json::Value;
use tokio::time::sleep;

use super::{SALE, cancel, hold_all, join, with_a_list};
use crate::{
    demand::{self, LEGS, Wish, succeed},
    report::{
        Report,
        Target::{self, Exactly},
    },
};

const SEATS: usize = 64;
const SCRIPTS: usize = 50;
const SCRIPT_ASKS_EVERY: Duration = Duration::from_millis(200);
/// As many seats come back for them.
const PEOPLE: usize = 30;
/// Where there is no list.
const PERSON_ASKS_EVERY: Duration = Duration::from_secs(5);
/// These come back afterwards.
const SPARE_SEATS: usize = 5;
const RETURN_EVERY: Duration = Duration::from_millis(500);
/// Longer than an instance remembers `sold_out`.
const SETTLING: Duration = Duration::from_secs(3);

/// Who got how many seats.
struct Shares {
    people: usize,
    scripts: usize,
    scripts_of_spare: usize,
}

pub(crate) fn run(report: &mut Report) -> anyhow::Result<()> {
    let with = in_virtual_time(compete(true))?;
    let without = in_virtual_time(compete(false))?;
    let what = format!("{PEOPLE} seats come back, {SCRIPTS} scripts poll");
    let mut add = |name, seats: usize, target| report.modelled(&format!("{what}: {name}"), seats as f64, target);
    add("to waiters", with.people, Exactly(PEOPLE as f64));
    add("to scripts", with.scripts, Exactly(0.0));
    add(
        "to scripts, of those after the last waiter",
        with.scripts_of_spare,
        Exactly(SPARE_SEATS as f64),
    );
    add("to people, without a list", without.people, Target::None);
    add("to scripts, without a list", without.scripts, Target::None);
    Ok(())
}

async fn compete(has_list: bool) -> anyhow::Result<Shares> {
    let world = &World::new(0).await?;
    let wiring = &world.wiring(Function::Admin);
    let wish = &Wish::journey(SALE, 0..LEGS);
    let train = demand::train(SEATS);
    world.deliver_as_deployed();
    demand::define(wiring, SALE, &if has_list { with_a_list(train) } else { train }).await?;
    let holds = hold_all(world, wiring, wish, SEATS).await?;

    let people = SEATS..SEATS + PEOPLE;
    for number in people.clone().filter(|_| has_list) {
        join(world, wiring, wish, number).await?;
    }

    // Each asks at a steady pace from a moment of its own, until it has a seat.
    let poll = async |number: usize, every: Duration, wins: &Cell<usize>| {
        let call = wish.call(wiring, number, false)?;
        sleep(every.mul_f64((number % SCRIPTS) as f64 / SCRIPTS as f64)).await;
        loop {
            let answer = world.call(call.clone()).await;
            match answer.outcome() {
                "won" => break,
                "sold_out" | "busy" => sleep(every).await,
                _ => anyhow::bail!("a buyer was told {}", answer.body),
            }
        }
        wins.set(wins.get() + 1);
        Ok(())
    };
    let by_people = Cell::new(0);
    let by_scripts = Cell::new(0);
    let scripts = (people.end..people.end + SCRIPTS).map(|number| poll(number, SCRIPT_ASKS_EVERY, &by_scripts));
    let refreshers = people.clone().filter(|_| !has_list);
    let refreshers = refreshers.map(|number| poll(number, PERSON_ASKS_EVERY, &by_people));

    let returning = async {
        give_back(world, &holds[..PEOPLE]).await?;
        let people = by_people.get() + count_offers(world).await?;
        let scripts = by_scripts.get();
        ensure!(people + scripts == PEOPLE, "only {} seats were sold", people + scripts);
        give_back(world, &holds[PEOPLE..PEOPLE + SPARE_SEATS]).await?;
        Ok(Shares {
            people,
            scripts,
            scripts_of_spare: by_scripts.get() - scripts,
        })
    };
    let shares = tokio::select! {
        biased;
        shares = returning => shares,
        polled = try_join_all(scripts.chain(refreshers)) => polled.and(Err(anyhow::anyhow!("everyone got a seat"))),
    }?;
    sleep(SETTLING).await;
    demand::audit(wiring, SALE, SEATS + PEOPLE + SPARE_SEATS).await?;
    Ok(shares)
}

async fn give_back(world: &World, holds: &[Value]) -> anyhow::Result<()> {
    for hold in holds {
        sleep(RETURN_EVERY).await;
        cancel(world, hold).await?;
    }
    sleep(SETTLING).await;
    Ok(())
}

async fn count_offers(world: &World) -> anyhow::Result<usize> {
    let line = format!("GET /v1/admin/sales/{SALE}/waitlist?limit={PEOPLE}");
    let list = succeed(async || world.ask(OPERATOR, &line, &Value::Null).await).await?;
    let entries = list["items"].as_array().into_iter().flatten();
    Ok(entries.filter(|entry| entry["state"] == "offered").count())
}
