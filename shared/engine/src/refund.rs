//! Owes money back, sends it through the provider, and records that it was paid.

use berth_domain::{
    RefundId, Refusal, Reservation,
    reservation::{Refund, RefundRequest, Requester},
};

use crate::{
    Engine, Result,
    provider::{ProviderError, RefundProgress},
    support::step,
};

/// The commit is the refund. Sending it now only saves waiting for the sweeper.
pub async fn refund(
    engine: &Engine,
    reservation: Reservation,
    items: &RefundRequest,
    by: Requester,
) -> Result<Reservation> {
    let owed = step::try_take(engine, reservation, |reservation, now| {
        reservation.refund(items, by, now)
    })
    .await?;
    tracing::info!(?by, "refunded");
    Ok(send(engine, owed.clone()).await.unwrap_or(owed))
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

/// Sends the refunds that are in the provider's hands. Those without a final answer stay due.
pub(crate) async fn send(engine: &Engine, mut reservation: Reservation) -> Result<Reservation> {
    for number in 0..reservation.refunds.len() {
        let id = RefundId {
            reservation: reservation.id,
            number,
        };
        let Some(refund) = reservation
            .refunds
            .get(number)
            .filter(|refund| refund.awaits_provider())
        else {
            continue;
        };
        let outcome = match engine
            .provider
            .as_ref()
            .filter(|provider| provider.name() == refund.provider)
        {
            Some(provider) => provider.refund(id, refund).await,
            // It may have been sent already, so it must not pass to the operator.
            None => Err(ProviderError::Unanswered(format!(
                "{} is no longer connected",
                refund.provider
            ))),
        };
        let progress = match outcome {
            Ok(progress) => progress,
            Err(ProviderError::Refused(cause)) => RefundProgress::Failed(cause),
            Err(ProviderError::Unanswered(cause)) => {
                tracing::warn!(refund = %id, cause, "a refund stays due");
                break;
            }
        };
        reservation = note_progress(engine, reservation, number, &progress).await?;
    }
    Ok(reservation)
}

pub(crate) async fn note_progress(
    engine: &Engine,
    reservation: Reservation,
    number: usize,
    progress: &RefundProgress,
) -> Result<Reservation> {
    if let RefundProgress::Failed(cause) = progress {
        tracing::error!(reservation = %reservation.id, number, cause, "the provider refused a refund");
    }
    let note = |reservation: &mut Reservation, now| match progress {
        RefundProgress::Done => reservation.refund_done(number, now),
        RefundProgress::Failed(cause) => reservation.refund_failed(number, cause, now),
        RefundProgress::Pending => {}
    };
    step::take(engine, reservation, note).await
}
