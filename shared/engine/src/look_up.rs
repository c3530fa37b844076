//! Finds reservations for those who ask.

use berth_domain::{BuyerId, Refusal, Reservation, ReservationId};

use crate::{Engine, Paged, Paging, Result};

/// For an operator.
pub async fn reservation(engine: &Engine, id: ReservationId) -> Result<Reservation> {
    let found = engine.store.find_reservation(id).await?;
    Ok(found
        .filter(Reservation::is_visible)
        .ok_or(Refusal::NotFound("reservation"))?)
}

/// Another buyer's looks like one that does not exist.
pub async fn own_reservation(engine: &Engine, buyer: &BuyerId, id: ReservationId) -> Result<Reservation> {
    if id.buyer_digest() == buyer.digest() {
        let found = reservation(engine, id).await?;
        if found.buyer == *buyer {
            return Ok(found);
        }
    }
    Err(Refusal::NotFound("reservation").into())
}

pub async fn own_reservations(engine: &Engine, buyer: &BuyerId, paging: &Paging) -> Result<Paged<Reservation>> {
    engine.store.reservations_of(buyer, paging).await
}
