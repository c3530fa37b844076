//! Enters what went back at the provider in the books of the reservations that hold the payment.
//!
//! Exchanges may have passed it through several. They are all written together, so that two who learn of one payback at the
//! same moment cannot each enter it in another.

use berth_domain::{
    RefundId, Reservation,
    reservation::{Basis, Change, Payback, take_in_together},
};
use berth_store::{Commit, Guard};

use super::step;
use crate::{Engine, Error, Result};

const MAX_TRIES: u32 = 12;
/// More than a chain of exchanges can have.
const MAX_HOLDERS: usize = 32;

/// Returns the reservation as it is then. `unsent` are the refunds that the provider has just been seen not to have.
pub(crate) async fn take_in(
    engine: &Engine,
    mut reservation: Reservation,
    payment_id: &str,
    paybacks: &[Payback],
    unsent: &[RefundId],
) -> Result<Reservation> {
    let id = reservation.id;
    for tries in 0..MAX_TRIES {
        let before = match paybacks {
            [] => vec![reservation.clone()],
            _ => holders(engine, &reservation, payment_id).await?,
        };
        let mut after = before.clone();
        take_in_together(&mut after, payment_id, paybacks, unsent, engine.now());
        if after == before {
            return Ok(reservation);
        }

        let stamp = engine.stamp();
        let change = |(before, after)| Change::new(Some(before), after, &stamp);
        let changes: Vec<Change> = before.into_iter().zip(after).map(change).collect();
        if matches!(
            step::commit(engine, &changes, Basis::default(), &Guard::default()).await?,
            Commit::Done
        ) {
            let mut stored = changes.into_iter().map(|change| change.after);
            return Ok(stored.find(|holder| holder.id == id).unwrap_or(reservation));
        }
        engine.dice.back_off(tries).await;
        reservation = engine.store.reservation(id).await?;
    }
    Err(Error::OutOfTries)
}

/// Newest first, as far as they still exist.
async fn holders(engine: &Engine, one: &Reservation, payment_id: &str) -> Result<Vec<Reservation>> {
    let mut holders = vec![one.clone()];
    while holders.len() < MAX_HOLDERS
        && let Some(id) = holders.first().and_then(|newest| newest.passed_to(payment_id))
        && let Some(newer) = engine.store.find_reservation(id).await?
    {
        holders.insert(0, newer);
    }
    while holders.len() < MAX_HOLDERS
        && let Some(id) = holders.last().and_then(|oldest| oldest.brought_from(payment_id))
        && let Some(older) = engine.store.find_reservation(id).await?
    {
        holders.push(older);
    }
    Ok(holders)
}
