//! Changes a sale on the version that was read, so that two operators' changes cannot undo each other.

use berth_domain::{
    Sale, SaleId,
    job::Job,
    sale::{Edition, Settings},
};

use super::catalog;
use crate::{Engine, Error, Result, jobs};

const MAX_TRIES: u32 = 12;

/// What to do with a sale as it is now, and what to answer then.
pub(crate) enum Decision<T> {
    Leave(T),
    Write { answer: T, change: Box<SaleChange> },
}

pub(crate) struct SaleChange {
    pub(crate) settings: Settings,
    pub(crate) edition: Option<Edition>,
    pub(crate) job: Option<Job>,
}

impl Decision<Job> {
    pub(crate) fn start(job: Job, settings: Settings) -> Self {
        let change = Box::new(SaleChange {
            settings,
            edition: None,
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
        let (answer, change) = match decide(catalog::current(engine, id).await?.value).await? {
            Decision::Leave(answer) => return Ok(answer),
            Decision::Write { answer, change } => (answer, change),
        };
        if engine
            .store
            .change_sale(id, &change.settings, change.edition.as_ref(), change.job.as_ref())
            .await?
        {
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
