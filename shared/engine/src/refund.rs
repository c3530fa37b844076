//! Owes money back, and records that an operator has paid it.

use berth_domain::{
    RefundId, Refusal, Reservation,
    reservation::{Refund, RefundRequest, Requester},
};

use crate::{Engine, Result, catalog, send_refunds::send_refunds, support::step};

/// The commit is the refund. Sending it now only saves waiting for the sweeper.
pub async fn refund(
    engine: &Engine,
    reservation: Reservation,
    items: &RefundRequest,
    by: Requester,
) -> Result<Reservation> {
    // A delay or a cancellation waives the fee at once, though its job may not have got here yet.
    let sale = catalog::unless_deleted(engine, &reservation.first().sale)
        .await?
        .ok_or(Refusal::NotFound("reservation"))?;
    let refund = |reservation: &mut Reservation, now| {
        reservation.follow(&sale, now);
        reservation.refund(items, by, now)
    };
    let owed = step::try_take(engine, reservation, refund).await?;
    tracing::info!(?by, "refunded");
    Ok(send_refunds(engine, owed.clone()).await.unwrap_or(owed))
}

/// The operator has paid a refund back by hand.
pub async fn settle(engine: &Engine, id: RefundId) -> Result<Refund> {
    let reservation = engine
        .store
        .find_reservation(id.reservation)
        .await?
        .ok_or(Refusal::NotFound("refund"))?;
    let settled = step::try_take(engine, reservation, |reservation, now| {
        reservation.settle(id.number, now)
    })
    .await?;
    tracing::info!(refund = %id, "settled");
    Ok(settled
        .refunds
        .get(id.number)
        .cloned()
        .ok_or(Refusal::NotFound("refund"))?)
}
