//! Erases a buyer from each of their reservations, and from everything that was copied from those.

use berth_domain::{
    BuyerId, Reservation,
    job::{Job, JobId, JobKind, Stage},
    reservation::News,
};

use super::{Next, next_at, paging, start, tally};
use crate::{Engine, Result, support::step, waitlist, write_order::write_order};

/// They are erased one by one.
const RESERVATIONS_A_PAGE: usize = 25;

/// Asking again under the same key gives the same job.
pub async fn erase(engine: &Engine, buyer: &BuyerId, by: &BuyerId, key: Option<&str>) -> Result<Job> {
    let digest = buyer.digest();
    let id = JobId::new(JobKind::Erase, &[&digest, by.as_str(), &engine.dice.key_unless(key)]);
    if let Some(job) = engine.store.job(&id).await? {
        return Ok(job);
    }
    let job = Job {
        buyer_digest: Some(digest),
        by: Some(by.clone()),
        ..Job::new(
            id,
            JobKind::Erase,
            None,
            &[Stage::EraseWaiters, Stage::Erase],
            engine.now(),
        )
    };
    start(engine, &job).await.map(|()| job)
}

/// These come first, so that none becomes a reservation behind the job.
pub(super) async fn waiters(engine: &Engine, job: &Job) -> Result<Next> {
    let digest = job.buyer_digest.as_deref().unwrap_or_default();
    let page = engine
        .store
        .waiters_by_digest(digest, &paging(job, RESERVATIONS_A_PAGE)?)
        .await?;
    for waiter in page.items {
        waitlist::step(engine, waiter, |waiter| Ok(waiter.erase(engine.now()))).await?;
    }
    Ok(next_at(page.next))
}

pub(super) async fn reservations(engine: &Engine, job: &mut Job) -> Result<Next> {
    let digest = job.buyer_digest.clone().unwrap_or_default();
    let page = engine
        .store
        .reservations_by_digest(&digest, &paging(job, RESERVATIONS_A_PAGE)?)
        .await?;
    for (id, read) in page.items {
        let outcome = match read {
            Ok(reservation) if !reservation.is_visible() || reservation.erased_at.is_some() => continue,
            Ok(reservation) => erase_one(engine, reservation).await,
            Err(error) => Err(error),
        };
        tally(job, id, outcome)?;
    }
    Ok(next_at(page.next))
}

async fn erase_one(engine: &Engine, mut reservation: Reservation) -> Result<()> {
    // Its order must exist first, or a slow order writer would bring the buyer back.
    if !reservation.is_ordered() {
        let id = reservation.id;
        write_order(engine, reservation, &News::default()).await?;
        reservation = engine.store.reservation(id).await?;
    }
    let reservation = step::try_take(engine, reservation, Reservation::leave_itineraries).await?;
    engine.store.remove_empty_itineraries(reservation.documents()).await?;
    step::try_take(engine, reservation, Reservation::erase).await.map(drop)
}
