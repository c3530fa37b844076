//! Waiting lists, in the simulation's calm world.

pub(crate) mod crowd;
pub(crate) mod length;
pub(crate) mod scripts;

use anyhow::Context;
use berth_local::Wiring;
use berth_sim::{OPERATOR, World};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;

use crate::demand::{self, Wish, succeed};

const SALE: &str = "s";
const AT_ONCE: usize = 400;

fn with_a_list(mut definition: Value) -> Value {
    definition["waitlist"] = true.into();
    definition
}

/// Buyers 0, 1, 2, … each win this wish. Returns their holds.
async fn hold_all(world: &World, wiring: &Wiring, wish: &Wish, buyers: usize) -> anyhow::Result<Vec<Value>> {
    let win = async |number| demand::win(world, wish.call(wiring, number, true)?).await;
    let at_once = AT_ONCE.min(buyers.div_ceil(25));
    stream::iter(0..buyers).map(win).buffered(at_once).try_collect().await
}

/// Returns the entry.
async fn join(world: &World, wiring: &Wiring, wish: &Wish, number: usize) -> anyhow::Result<Value> {
    let mut call = wish.call(wiring, number, true)?;
    call.target.push_str("/wait");
    succeed(async || world.call(call.clone()).await).await
}

async fn cancel(world: &World, hold: &Value) -> anyhow::Result<()> {
    let id = hold["id"].as_str().context("a win has no id")?;
    let line = format!("POST /v1/admin/reservations/{id}/cancel");
    succeed(async || world.ask(OPERATOR, &line, &Value::Null).await).await?;
    Ok(())
}
