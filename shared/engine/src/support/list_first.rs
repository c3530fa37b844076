//! Keeps newcomers behind a waiting list. A sale without one costs no call here.

use std::time::Duration;

use berth_domain::{Refusal, Sale, sale::Stock, waitlist::Turn};
use berth_store::ListId;
use tokio::time::{Instant, sleep};

use super::memory::Aged;
use crate::{Engine, Error, Result};

/// How long a request waits for the matcher after a change, before it is `busy`.
const PAUSES_MILLIS: [u64; 3] = [50, 200, 500];

/// The class as a newcomer may have it.
///
/// After a change that may have opened seats, nobody can tell which those are. So the whole class waits for the matcher,
/// which is a moment unless the sale is paused.
pub(crate) async fn for_taking<'a>(engine: &Engine, sale: &Sale, stock: Stock<'a>) -> Result<Stock<'a>> {
    if !sale.keeps_a_list() {
        return Ok(stock);
    }
    let mut turn = last_turn(engine, sale, stock).await?;
    for pause in PAUSES_MILLIS {
        if turn.openings < sale.settings.openings {
            sleep(Duration::from_millis(pause)).await;
            turn = read_turn(engine, stock).await?;
        }
    }
    match turn.openings < sale.settings.openings {
        false => Ok(stock.behind_the_list(turn)),
        true if sale.makes_offers(engine.now()) => Err(Error::OutOfTries),
        true => Err(Refusal::SoldOut.into()),
    }
}

/// The same for a count, which does not wait.
pub(crate) async fn for_showing<'a>(engine: &Engine, sale: &Sale, stock: Stock<'a>) -> Result<Stock<'a>> {
    if !sale.keeps_a_list() {
        return Ok(stock);
    }
    Ok(stock.behind_the_list(last_turn(engine, sale, stock).await?))
}

/// Turns only go forward, so one that covers all that has opened need not be read again.
async fn last_turn(engine: &Engine, sale: &Sale, stock: Stock<'_>) -> Result<Turn> {
    let known = engine.memory.turns.get(&ListId::new(stock.sale, &stock.class.id));
    let turn = known.as_ref().map_or(Turn::NEVER, |known| known.value);
    let is_behind = turn.openings < sale.settings.openings
        || stock
            .protection_ends()
            .any(|end| turn.as_of < end && end <= engine.now());
    if is_behind && !known.is_some_and(|known| known.is_fresh()) {
        read_turn(engine, stock).await
    } else {
        Ok(turn)
    }
}

async fn read_turn(engine: &Engine, stock: Stock<'_>) -> Result<Turn> {
    let list = ListId::new(stock.sale, &stock.class.id);
    let since = Instant::now();
    let value = engine.store.last_turn(&list).await?;
    engine.memory.turns.put(list, Aged { value, since }, 0);
    Ok(value)
}
