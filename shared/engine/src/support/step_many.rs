//! Takes one step on many reservations in as few transactions as hold them, so that a wave of releases writes each
//! directory page once for every few dozen.

use std::time::Duration;

use berth_domain::{
    Reservation, ReservationId, Timestamp,
    reservation::{Basis, Change},
};
use berth_store::{Commit, Footprint, Guard};

use super::step;
use crate::{Engine, Error, Result};

/// How often a batch is read before its reservations are taken one by one.
const MAX_READS: u32 = 8;
/// Sweepers take turns at a directory page, and a batch that is broken up only lengthens that line.
const MAX_WAITS: u32 = 32;
/// A transaction that meets another is paid for in full, so a larger batch waits for longer.
const WAIT_FOR_EACH: Duration = Duration::from_millis(10);
const WAIT_FOR_ANY: Duration = Duration::from_millis(30);

/// The reservations that cannot take a step however often it is tried, and why.
pub(crate) type Stuck = Vec<(ReservationId, Error)>;

/// Goes on past any failure. An error means that some of them are worth trying again.
pub(crate) async fn take(
    engine: &Engine,
    mut pending: Vec<Reservation>,
    step: impl Fn(&mut Reservation, Timestamp),
) -> Result<Stuck> {
    let mut alone = Vec::new();
    let mut transient = Ok(());
    while !pending.is_empty() {
        let batch = next_batch(engine, &mut pending, &step);
        match commit_batch(engine, batch, &step).await {
            Ok(left_over) => alone.extend(left_over),
            Err(error) => transient = transient.and(Err(error)),
        }
    }

    // One damaged reservation must not hold the others back.
    let mut stuck = Stuck::new();
    for reservation in alone {
        let id = reservation.id;
        match step::take(engine, reservation, &step).await {
            Ok(_) => {}
            Err(error) if error.is_transient() => transient = transient.and(Err(error)),
            Err(error) => stuck.push((id, error)),
        }
    }
    transient.map(|()| stuck)
}

/// Takes as many changes off `pending` as fit one transaction.
fn next_batch(
    engine: &Engine,
    pending: &mut Vec<Reservation>,
    step: &impl Fn(&mut Reservation, Timestamp),
) -> Vec<Change> {
    let mut batch = Vec::new();
    let mut footprint = Footprint::default();
    while let Some(before) = pending.pop() {
        let mut after = before.clone();
        step(&mut after, engine.now());
        if after == before {
            continue;
        }
        let change = Change::new(Some(before), after, &engine.stamp());
        footprint.add(&change);
        if !footprint.fits() && !batch.is_empty() {
            pending.extend(change.before);
            break;
        }
        batch.push(change);
    }
    batch
}

/// Returns the reservations that are left to be taken alone.
async fn commit_batch(
    engine: &Engine,
    mut batch: Vec<Change>,
    step: &impl Fn(&mut Reservation, Timestamp),
) -> Result<Vec<Reservation>> {
    let mut left_over = Vec::new();
    let mut reads = 0;
    let mut waits = 0;
    while !batch.is_empty() && reads < MAX_READS && waits < MAX_WAITS {
        match step::commit(engine, &batch, Basis::default(), &Guard::default()).await {
            Ok(Commit::Done) => batch.clear(),
            Ok(Commit::WriteInProgress | Commit::SeatWriteInProgress) => {
                waits += 1;
                engine
                    .dice
                    .wait_up_to(WAIT_FOR_ANY + WAIT_FOR_EACH * batch.len() as u32)
                    .await;
            }
            Ok(Commit::ReservationChanged(_) | Commit::SeatChanged | Commit::SaleChanged) => {
                tracing::debug!("a batch was read again");
                reads += 1;
                let ids: Vec<ReservationId> = batch.iter().map(|change| change.after.id).collect();
                let mut reloaded = engine.store.reservations(&ids).await?;
                batch = next_batch(engine, &mut reloaded, step);
                left_over.extend(reloaded);
            }
            Err(error) if error.is_transient() => return Err(error),
            Err(_) => break,
        }
    }
    left_over.extend(batch.into_iter().filter_map(|change| change.before));
    Ok(left_over)
}
