//! Buyers who come to a drop at an even rate, and pay, walk away or lose.

use std::{rc::Rc, sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use berth_runtime::Function;
use berth_sim::{Answer, OPERATOR, World, sales};
use futures_util::{TryStreamExt, stream::FuturesUnordered};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{
    Replay,
    recording::Recording,
    stack::{Front, Stack},
    visitor::Visitor,
};
use crate::demand::{self, succeed};

const SALE: &str = "signal-lamp-2030";
/// The most that is counted unit by unit.
const STOCK: usize = 2000;
const MOST_AT_ONCE: usize = 20;
/// For the last batches, and a tick that finds whatever is still owed.
const SETTLING: Duration = Duration::from_secs(70);
const MAX_PAGES: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Paid,
    Expired,
    SoldOut,
}

#[derive(Clone, Copy)]
pub(super) struct Arrivals {
    pub(super) a_second: usize,
    pub(super) seconds: usize,
}

pub(super) async fn replay(
    story: &Recording,
    ending: Ending,
    front: Front,
    arrivals: Arrivals,
) -> anyhow::Result<Replay> {
    let stack = Stack::deploy(shop(ending).await?, front).await;
    stack.start_ticking();

    let buyers = arrivals.a_second * arrivals.seconds;
    let started = Instant::now();
    let visit = |number: usize| {
        let start = started + Duration::from_secs_f64(number as f64 / arrivals.a_second as f64);
        Visitor::new(&stack, [("sale", SALE.to_owned())]).play(&story.steps, start)
    };
    let visits: Vec<_> = (0..buyers)
        .map(visit)
        .collect::<FuturesUnordered<_>>()
        .try_collect()
        .await?;
    sleep(SETTLING).await;
    let replay = Replay::of(&stack, buyers as f64);

    if ending == Ending::Paid {
        visits.iter().try_for_each(|answers| check_ticket_shows(answers))?;
    }
    if ending != Ending::SoldOut {
        check_the_books(&stack.world, ending, buyers).await?;
    }
    Ok(replay)
}

async fn shop(ending: Ending) -> anyhow::Result<Arc<World>> {
    let world = World::new(0).await?;
    let wiring = world.wiring(Function::Admin);
    let is_sold_out = ending == Ending::SoldOut;
    let fields = json!({
        "name": "Signal lamp",
        "classes": [{"id": "brass", "stock": STOCK, "price": 4990}],
        "limit_per_buyer": if is_sold_out { MOST_AT_ONCE } else { 1 },
    });
    demand::define(&wiring, SALE, &sales::goods(STOCK, &fields)).await?;

    for number in (0..STOCK / MOST_AT_ONCE).filter(|_| is_sold_out) {
        let mut call = demand::Wish::unit(SALE).call(&wiring, number, true)?;
        call.body = json!({"quantity": MOST_AT_ONCE}).to_string().into_bytes();
        demand::win(&world, call).await?;
    }
    Ok(world)
}

/// The recorded page had its ticket on its first read after paying. Otherwise it would have gone on reading.
fn check_ticket_shows(answers: &[Rc<Answer>]) -> anyhow::Result<()> {
    let has_ticket = |answer: &Rc<Answer>| answer.body["items"][0]["ticket"].is_string();
    ensure!(answers.iter().any(has_ticket), "a buyer was shown no ticket");
    Ok(())
}

/// All that the price is said to cover has happened.
async fn check_the_books(world: &World, ending: Ending, buyers: usize) -> anyhow::Result<()> {
    let events = read_all(world, "events?limit=1000", "cursor").await?;
    let ledger = read_all(world, &format!("ledger?sale={SALE}&limit=1000"), "next").await?;
    let (last_event, payments) = match ending {
        Ending::Paid => ("reservation.confirmed", buyers),
        _ => ("reservation.expired", 0),
    };
    for kind in ["reservation.held", last_event] {
        let told = events.iter().filter(|event| event["type"] == kind).count();
        ensure!(told == buyers, "{buyers} buyers made {told} events of {kind}");
    }
    ensure!(
        ledger.len() == payments,
        "the ledger has {} of {payments} payments",
        ledger.len()
    );

    let is_owed = |item: &Value| item["due_shard"].is_object() && item["pk"].to_string().contains("buyer#");
    ensure!(!world.cloud.scan().iter().any(is_owed), "work is left for later");
    demand::audit(&world.wiring(Function::Admin), SALE, buyers).await
}

/// The feed ends with an empty page, and any other list with no `next`.
async fn read_all(world: &World, list: &str, cursor_field: &str) -> anyhow::Result<Vec<Value>> {
    let mut items = Vec::new();
    let mut line = format!("GET /v1/admin/{list}");
    for _ in 0..MAX_PAGES {
        let page = succeed(async || world.ask(OPERATOR, &line, &Value::Null).await).await?;
        let found = page["items"].as_array().context("a page has no items")?;
        items.extend_from_slice(found);
        match page[cursor_field].as_str().filter(|_| !found.is_empty()) {
            Some(cursor) => line = format!("GET /v1/admin/{list}&cursor={cursor}"),
            None => return Ok(items),
        }
    }
    anyhow::bail!("{list} has no end")
}
