//! Takes one step on one reservation: decide on a copy, and write on the revision that was loaded.

use std::collections::BTreeSet;

use berth_domain::{
    Refusal, Reservation, SeatId, Timestamp,
    reservation::{Basis, Change, Obstacle},
};
use berth_store::{Commit, Guard, ListId, Store};

use crate::{Engine, Error, Result, matcher, publish};

const MAX_TRIES: u32 = 12;

/// Takes a step on a reservation that has just been read, and again on a newer one whenever
/// someone else got there first. A step that changes nothing writes nothing.
pub(crate) async fn try_take(
    engine: &Engine,
    mut current: Reservation,
    mut step: impl FnMut(&mut Reservation, Timestamp) -> std::result::Result<(), Refusal>,
) -> Result<Reservation> {
    for tries in 0..MAX_TRIES {
        let mut after = current.clone();
        step(&mut after, engine.now())?;
        if after == current {
            return Ok(current);
        }

        let change = Change::new(Some(current), after, &engine.stamp());
        current = match commit(
            engine,
            std::slice::from_ref(&change),
            Basis::default(),
            &Guard::default(),
        )
        .await?
        {
            Commit::Done => return Ok(change.after),
            Commit::ReservationChanged(Some(now)) => {
                tracing::debug!("a step met a newer reservation");
                *now
            }
            _ => {
                engine.dice.back_off(tries).await;
                engine.store.reservation(change.after.id).await?
            }
        };
    }
    Err(Error::OutOfTries)
}

/// The same for a step that cannot be refused.
pub(crate) async fn take(
    engine: &Engine,
    current: Reservation,
    mut step: impl FnMut(&mut Reservation, Timestamp),
) -> Result<Reservation> {
    try_take(engine, current, |reservation, now| {
        step(reservation, now);
        Ok(())
    })
    .await
}

/// Reads whatever else the changes depend on, commits them, and wakes whoever has to act on them.
pub(crate) async fn commit(engine: &Engine, changes: &[Change], mut read: Basis, guard: &Guard<'_>) -> Result<Commit> {
    let store = &engine.store;
    read.extend(
        store
            .basis(read.missing_seats(changes), read.missing_documents(changes))
            .await?,
    );
    match read.after(changes, engine.now()) {
        Ok(next) => {
            let commit = store.commit(changes, &read, &next, guard).await?;
            // A commit that met a newer reservation may have met its own first try, and the timer sees to that.
            if matches!(commit, Commit::Done) {
                publish::after(engine, changes).await;
                let fed = changes.iter().flat_map(Change::feeds_lists);
                let lists: BTreeSet<ListId> = fed.map(|segment| ListId::new(&segment.sale, &segment.class)).collect();
                matcher::wake(engine, lists).await;
            }
            Ok(commit)
        }
        Err(Obstacle::SeatTaken(_)) => Ok(Commit::SeatChanged),
        Err(Obstacle::Passenger(refusal)) => Err(refusal.into()),
        Err(Obstacle::NotOwner(seat)) => stale_or_damaged(store, changes, &seat).await,
    }
}

/// A seat did not name a reservation that owns it. If it still does not when read alone, and the reservation has
/// not changed by then, no retry will help.
async fn stale_or_damaged(store: &Store, changes: &[Change], id: &SeatId) -> Result<Commit> {
    let seat = store.seat(id).await?;
    for change in changes {
        let names_it = |span| {
            seat.owners
                .iter()
                .any(|owner| (owner.reservation, owner.span) == (change.after.id, span))
        };
        if change
            .released()
            .iter()
            .all(|holding| holding.seat != *id || names_it(holding.span))
        {
            continue;
        }
        let now = store.find_reservation(change.after.id).await?;
        if now.as_ref().is_none_or(|now| now.revision != change.revision_before()) {
            return Ok(Commit::ReservationChanged(now.map(Box::new)));
        }
        let item = Store::seat_item(id);
        return Err(Error::Damaged(format!(
            "item {item} does not name its owner, reservation {}",
            change.after.id
        )));
    }
    Ok(Commit::SeatChanged)
}
