//! Changes a sale on the version that was read, so that two operators' changes cannot undo each other.

use berth_domain::{Sale, SaleId, event::Event, job::Job, sale::Settings};
pub(crate) use berth_store::SaleChange;

use super::catalog;
use crate::{Engine, Error, Result, jobs, matcher, publish};

const MAX_TRIES: u32 = 12;

/// What to do with a sale as it is now, and what to answer then.
pub(crate) enum Decision<T> {
    Leave(T),
    Write { answer: T, change: Box<SaleChange> },
}

impl Decision<Job> {
    pub(crate) fn start(job: Job, settings: Settings) -> Self {
        let change = Box::new(SaleChange {
            settings,
            edition: None,
            last_import: None,
            job: Some(job.clone()),
        });
        Self::Write { answer: job, change }
    }
}

pub(crate) async fn change<T, F>(engine: &Engine, id: &SaleId, decide: impl Fn(Sale) -> F) -> Result<T>
where
    F: Future<Output = Result<Decision<T>>>,
{
    for tries in 0..MAX_TRIES {
        let sale = catalog::current(engine, id).await?.value;
        let before = sale.settings.clone();
        let lists = matcher::lists_of(&sale);
        let (answer, mut change) = match decide(sale).await? {
            Decision::Leave(answer) => return Ok(answer),
            Decision::Write { answer, change } => (answer, change),
        };
        if let Some(job) = &mut change.job {
            job.by.clone_from(&engine.by);
        }
        let event = Event::sale_changed(id, &before, &change.settings, engine.now());

        if engine.store.change_sale(id, &change, event.as_ref()).await? {
            // The event calls the matchers too, but later, and their classes may be shut until they have run.
            matcher::wake(engine, lists).await;
            publish::events_soon(engine, event.as_slice()).await;
            engine.memory.sales.forget(id);
            if let Some(job) = &change.job {
                jobs::wake(engine, &job.id).await;
            }
            return Ok(answer);
        }
        engine.dice.back_off(tries).await;
    }
    Err(Error::OutOfTries)
}
