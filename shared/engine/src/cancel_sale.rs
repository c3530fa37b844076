//! Cancels a sale: a flag and a job, never a condition in each buyer's transaction, which would be a hot key.
//!
//! An instance that has not seen the flag may still sell. The job waits until every instance must have seen it, and
//! then goes through the order book. The order writer writes an order, and then looks at the flag. So one of the two
//! reaches every reservation.

use berth_domain::{
    Refusal, Sale, SaleId,
    job::{Job, JobId, JobKind, Stage},
};

use crate::{
    Engine, Result,
    support::sale_change::{self, Decision},
};

/// Asking again gives the same job.
pub async fn cancel_sale(engine: &Engine, id: &SaleId, reason: Option<&str>) -> Result<Job> {
    sale_change::change(engine, id, |sale| decide(engine, sale, reason)).await
}

async fn decide(engine: &Engine, sale: Sale, reason: Option<&str>) -> Result<Decision<Job>> {
    let id = JobId::of_sale(JobKind::CancelSale, sale.id());
    let settings = sale.cancelled(reason, engine.now())?;
    if sale.is_cancelled() {
        return Ok(Decision::Leave(
            engine.store.job(&id).await?.ok_or(Refusal::NotFound("sale"))?,
        ));
    }
    let job = Job::new(
        id,
        JobKind::CancelSale,
        Some(sale.id()),
        &[Stage::Wait, Stage::Follow],
        engine.now(),
    );
    Ok(Decision::start(job, settings))
}
