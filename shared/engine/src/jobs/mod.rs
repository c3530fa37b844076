//! Runs jobs: lease one, do pages of it for a slice of time, and hand it on through the chores queue.
//!
//! Progress is stored after each page, and a page may be done twice, so a job survives any crash. If no message is on
//! its way, the timer finds the job in the `due` index.

pub mod catch_up;
mod empty;
pub mod erase;
mod follow;
mod index;
pub(crate) mod remove;

use std::time::Duration;

use berth_domain::{
    Refusal, ReservationId,
    job::{Job, JobId, Stage},
};
use berth_store::Message;
use tokio::time::{Instant, sleep};

use crate::{Cursor, Engine, Error, Paging, Result};

/// No new page is started after this, so that other chores get their turn.
const SLICE: Duration = Duration::from_secs(2);
/// No instance acts on a sale that it read longer ago than this.
const UNTIL_ALL_KNOW: Duration = Duration::from_secs(2);
/// Few enough to be done well within a lease.
const RESERVATIONS_A_PAGE: usize = 100;

pub async fn find(engine: &Engine, id: &JobId) -> Result<Job> {
    Ok(engine.store.job(id).await?.ok_or(Refusal::NotFound("job"))?)
}

/// Saves waiting for the timer.
pub(crate) async fn wake(engine: &Engine, id: &JobId) {
    let message = Message::Job { job: id.clone() };
    if let Err(error) = async { engine.chores()?.send(&message).await }.await {
        tracing::warn!(job = %id, %error, "a job waits for the next tick");
    }
}

/// For the timer: wakes the jobs that nobody has gone on with, and starts Berth's own.
pub(crate) async fn wake_due(engine: &Engine) -> Result<()> {
    let due = engine.store.due_jobs(engine.now()).await?;
    let messages: Vec<Message> = due.into_iter().map(|job| Message::Job { job }).collect();
    engine.chores()?.send_all(&messages).await;
    catch_up::start_after_upgrade(engine).await?;
    index::start_daily(engine).await
}

/// Stores a job and wakes it, unless there is one with its id.
async fn start(engine: &Engine, job: &Job) -> Result<()> {
    if engine.store.create_job(job).await? {
        wake(engine, &job.id).await;
    }
    Ok(())
}

/// Does one slice, unless another worker has the job.
pub async fn work_on(engine: &Engine, id: &JobId) -> Result<()> {
    let Some(mut job) = lease(engine, id).await? else {
        return Ok(());
    };
    let engine = &Engine {
        by: job.by.clone(),
        ..engine.clone()
    };
    let started = Instant::now();
    while job.leased {
        let mut next = job.clone();
        match do_page(engine, &mut next).await {
            Ok(()) => job = next,
            Err(error) if error.is_transient() => {
                tracing::warn!(job = %id, %error, "a job's page is done again");
                engine.dice.back_off(4).await;
            }
            Err(error) => return Err(error),
        }

        job.revision += 1;
        job.touched_at = engine.now();
        job.leased = !job.is_done() && started.elapsed() < SLICE;
        if !engine.store.save_job(&job).await? {
            tracing::debug!("another worker got further with a job");
            break;
        }
    }
    if !job.is_done() {
        wake(engine, id).await;
    }
    Ok(())
}

async fn lease(engine: &Engine, id: &JobId) -> Result<Option<Job>> {
    let read = engine.store.job(id).await?.filter(|job| job.may_be_taken(engine.now()));
    let Some(read) = read else { return Ok(None) };
    if read.leased {
        tracing::debug!(job = %id, "a job was taken over");
    }
    let leased = Job {
        leased: true,
        touched_at: engine.now().max(read.touched_at.plus_millis(1)),
        ..read.clone()
    };
    Ok(engine.store.lease_job(&read, &leased).await?.then_some(leased))
}

async fn do_page(engine: &Engine, job: &mut Job) -> Result<()> {
    let Some(stage) = job.stages.first().copied() else {
        return Ok(());
    };
    let next = match (stage, job.sale.clone()) {
        (Stage::Wait, _) => {
            sleep(UNTIL_ALL_KNOW).await;
            None
        }
        (Stage::Index, _) => index::sales(engine, job).await?,
        (Stage::CatchUp, _) => catch_up::reservations(engine, job).await?,
        (Stage::EraseWaiters, _) => erase::waiters(engine, job).await?,
        (Stage::Erase, _) => erase::reservations(engine, job).await?,
        (Stage::Relist, Some(sale)) => follow::lists(engine, job, &sale).await?,
        (Stage::Follow, Some(sale)) => follow::reservations(engine, job, &sale).await?,
        (Stage::Count, Some(sale)) => empty::count(engine, job, &sale).await?,
        (Stage::Reseat, Some(sale)) => empty::carriages(engine, job, &sale).await?,
        (Stage::RemoveReservations, Some(sale)) => remove::reservations(engine, job, &sale).await?,
        (Stage::RemoveBlocks, Some(sale)) => remove::blocks(engine, job, &sale).await?,
        (Stage::RemoveWaiters, Some(sale)) => remove::waiters(engine, job, &sale).await?,
        (Stage::RemoveSeats, Some(sale)) => remove::seats(engine, job, &sale).await?,
        (Stage::RemoveSale, Some(sale)) => remove::sale(engine, &sale).await?,
        (_, None) => return Err(Error::Damaged(format!("job {} names no sale", job.id))),
    };
    job.advance(next);
    Ok(())
}

/// Where a stage goes on. `None` once it is done.
type Next = Option<String>;

fn next_at(cursor: Option<Cursor>) -> Next {
    cursor.as_ref().map(Cursor::to_string)
}

/// The job's place in a list.
fn paging(job: &Job, limit: usize) -> Result<Paging> {
    let cursor = if job.cursor.is_empty() {
        Cursor::default()
    } else {
        job.cursor.parse()?
    };
    Ok(Paging { cursor, limit })
}

/// Counts a reservation as done or as failed. A transient error is neither, and makes the page be done again.
fn tally(job: &mut Job, id: ReservationId, outcome: Result<()>) -> Result<()> {
    match outcome {
        Ok(()) => job.done += 1,
        Err(Error::Refused(refusal)) => job.fail(id, refusal.code()),
        Err(error) if error.is_transient() => return Err(error),
        // In mid-deploy a newer worker will manage, so the job waits for one.
        Err(error @ (Error::NewerFormat { .. } | Error::Rejected(_))) => return Err(error),
        Err(error) => {
            tracing::error!(job = %job.id, reservation = %id, %error, "a job passes over a reservation");
            job.fail(id, "internal");
        }
    }
    Ok(())
}
