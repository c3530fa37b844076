//! One class's matcher: it gives stock to the earliest waiter whom it fits, and puts what nobody fits back on sale.
//!
//! A pass reads the stock and then the queues, so it sees everyone who had joined when that stock came back. Each offer
//! is conditional on its entry and its seats, and each clearing on its seat. So the lease only saves work, and a matcher
//! that dies leaves the rest pooled for the next one.

mod offers;
mod queues;
mod survey;

use std::{collections::BTreeSet, time::Duration};

use berth_domain::{
    Refusal, Sale, Timestamp,
    event::{Event, EventType},
    waitlist::Turn,
};
use berth_store::{ListId, Message};
use tokio::time::Instant;

use self::{
    offers::{Offering, Outcome},
    survey::{Left, Survey},
};
use crate::{Engine, Error, Result, catalog};

const LEASE_SECONDS: u32 = 6;
/// No new pass starts after this, so that other chores get their turn.
const SLICE: Duration = Duration::from_secs(10);

/// What a pass came to.
enum Pass {
    /// There is more to do, or something changed under it.
    Again,
    /// Nothing is left to do before this time, or before the matcher is called.
    Done(Option<Timestamp>),
    /// Its sale or its class does not exist.
    Gone,
}

/// Saves waiting for the timer.
pub(crate) async fn wake(engine: &Engine, lists: impl IntoIterator<Item = ListId>) {
    let messages: Vec<Message> = lists.into_iter().map(|list| Message::Match { list }).collect();
    if let Ok(queue) = engine.chores() {
        queue.send_all(&messages).await;
    }
}

pub(crate) fn lists_of(sale: &Sale) -> Vec<ListId> {
    let stocks = sale.stocks().filter(|_| sale.has_had_a_list());
    stocks.map(|stock| ListId::new(stock.sale, &stock.class.id)).collect()
}

/// For the publisher, whose events no crash loses: a join and a change of the sale each call the matcher.
pub(crate) async fn call_for(engine: &Engine, events: &[Event]) -> Result<()> {
    let mut lists = BTreeSet::new();
    for Event { kind, data, .. } in events {
        match kind {
            EventType::Joined => lists.extend(data.class.as_ref().map(|class| ListId::new(&data.sale, class))),
            EventType::SaleCreated | EventType::SaleChanged | EventType::SaleCancelled => {
                match catalog::current(engine, &data.sale).await {
                    Ok(sale) => lists.extend(lists_of(&sale.value)),
                    Err(Error::Refused(_) | Error::Damaged(_)) => {}
                    Err(error) => return Err(error),
                }
            }
            _ => {}
        }
    }
    engine.store.call_matchers(&lists, engine.now()).await?;
    wake(engine, lists).await;
    Ok(())
}

/// For the timer.
pub(crate) async fn wake_due(engine: &Engine) -> Result<()> {
    wake(engine, engine.store.due_lists(engine.now()).await?).await;
    Ok(())
}

/// Makes passes until nothing is left to do, unless another worker has the list.
pub async fn work_on(engine: &Engine, list: &ListId) -> Result<()> {
    let store = &engine.store;
    let started = Instant::now();
    let mut free_at = Some(engine.now());
    while started.elapsed() < SLICE {
        let until = engine.now().plus_seconds(LEASE_SECONDS);
        let Some(calls) = store.lease_matcher(list, free_at.take(), until).await? else {
            return Ok(());
        };
        match pass(engine, list).await {
            Ok(Pass::Done(next)) if store.rest_matcher(list, calls, next).await? => {
                return look_again(engine, list).await;
            }
            Ok(Pass::Gone) => return store.remove_matcher(list).await,
            Ok(_) => {}
            Err(error) if error.is_transient() => {
                tracing::warn!(%error, "a matcher's pass is made again");
                engine.dice.back_off(4).await;
            }
            Err(error) => return Err(error),
        }
    }
    store.hand_matcher_on(list).await?;
    wake(engine, [list.clone()]).await;
    Ok(())
}

/// The message of a release that came during the last pass found the lease taken.
async fn look_again(engine: &Engine, list: &ListId) -> Result<()> {
    let sale = catalog::sale(engine, &list.sale).await?;
    let pages = survey::pages(engine, sale.stock(Some(&list.class))?).await?;
    if pages.iter().any(|page| page.is_due && page.is_watched) {
        wake(engine, [list.clone()]).await;
    }
    Ok(())
}

async fn pass(engine: &Engine, list: &ListId) -> Result<Pass> {
    let sale = match catalog::current(engine, &list.sale).await {
        Err(Error::Refused(Refusal::NotFound(_))) => return Ok(Pass::Gone),
        sale => sale?.value,
    };
    let Ok(stock) = sale.stock(Some(&list.class)) else {
        return Ok(Pass::Gone);
    };

    let mut survey = Survey::read(engine, &sale, stock).await?;
    let as_of = survey.vacancy.as_of;
    let left = match Offering::new(engine, &sale, list, &mut survey).run().await? {
        Outcome::Unfinished => Left::More,
        Outcome::HeldBack => survey.leave_pooled(engine).await?,
        Outcome::NobodyFits => {
            let openings = sale.settings.openings;
            engine.store.note_turn(list, Turn { openings, as_of }).await?;
            survey.put_back_on_sale(engine).await?
        }
    };
    Ok(match left {
        Left::Nothing => Pass::Done(sale.next_turn_at(stock, as_of)),
        Left::More => Pass::Again,
        Left::Unseen => Pass::Done(Some(as_of)),
    })
}
