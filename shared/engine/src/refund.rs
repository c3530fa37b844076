//! Owes money back, and records that an operator has paid it.

use berth_domain::{
    BuyerId, RefundId, Refusal, Reservation,
    reservation::{Entry, Refund, RefundRequest, RequestMark, Requester},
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
    let sales = catalog::sales_of(engine, &reservation).await?;
    let refund = |reservation: &mut Reservation, now| {
        reservation.follow_all(&sales, now);
        reservation.refund(items, by, now)
    };
    let owed = step::try_take(engine, reservation, refund).await?;
    tracing::info!(?by, "refunded");
    Ok(send_refunds(engine, owed.clone()).await.unwrap_or(owed))
}

/// Pays money back and frees nothing.
pub async fn refund_amount(
    engine: &Engine,
    reservation: Reservation,
    request: &RefundRequest,
    by: &BuyerId,
    key: Option<&str>,
) -> Result<Reservation> {
    let mark = RequestMark::new(by, &format!("refund {}", engine.dice.key_unless(key)), request);
    let refund = |reservation: &mut Reservation, now| reservation.refund_amount(request, &mark, now);
    let owed = step::try_take(engine, reservation, refund).await?;
    tracing::info!("refunded an amount");
    Ok(send_refunds(engine, owed.clone()).await.unwrap_or(owed))
}

/// The operator has paid a refund back by hand. The step that says so may be an earlier one, by someone else.
pub async fn settle(engine: &Engine, id: RefundId) -> Result<(Refund, Option<Entry>)> {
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
    let refund = settled.refunds.get(id.number).ok_or(Refusal::NotFound("refund"))?;
    Ok((refund.clone(), settled.settlement(id.number).cloned()))
}
