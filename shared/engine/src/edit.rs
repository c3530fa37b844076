//! Changes a reservation's contact, metadata or passengers.

use berth_domain::{
    Reservation, Secret,
    reservation::{ContactPatch, ReservationPatch},
};

use crate::{Engine, Result, catalog, support::step};

pub async fn as_buyer(engine: &Engine, reservation: Reservation, patch: &ContactPatch) -> Result<Reservation> {
    let sales = catalog::sales_of(engine, &reservation).await?;
    let collects: Vec<_> = sales
        .iter()
        .flat_map(|sale| sale.definition().collect.clone())
        .collect();
    let edit = |reservation: &mut Reservation, now| reservation.edit_contact(patch, &collects, now);
    step::try_take(engine, reservation, edit).await
}

pub async fn as_staff(
    engine: &Engine,
    reservation: Reservation,
    patch: &ReservationPatch,
    document_key: &Secret,
) -> Result<Reservation> {
    let edit =
        |reservation: &mut Reservation, now| engine.dice.roll(|rng| reservation.edit(patch, document_key, now, rng));
    step::try_take(engine, reservation, edit).await
}
