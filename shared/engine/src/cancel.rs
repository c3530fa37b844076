//! Gives up a hold.

use berth_domain::Reservation;

use crate::{Engine, Result, support::step};

pub async fn cancel(engine: &Engine, reservation: Reservation) -> Result<Reservation> {
    step::try_take(engine, reservation, Reservation::cancel).await
}
