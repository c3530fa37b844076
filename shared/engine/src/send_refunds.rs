//! Sends refunds through the provider, each at most once.
//!
//! It looks before it sends: a provider forgets an idempotency key, and an operator may have refunded by other
//! means. Only a definite refusal of the refund itself hands it to the operator. Anything else leaves it due.

use std::collections::BTreeSet;

use berth_domain::{
    RefundId, Reservation,
    reservation::{Payback, Refund},
};

use crate::{
    Engine, Metric, Result,
    provider::{Provider, ProviderError, RefundProgress, Statement},
    support::{
        budget::{self, Lane},
        paybacks, step,
    },
};

pub(crate) async fn send_refunds(engine: &Engine, mut reservation: Reservation) -> Result<Reservation> {
    let waiting = reservation.refunds.iter().filter(|refund| refund.awaits_provider());
    let payments: BTreeSet<_> = waiting
        .map(|refund| (refund.provider.clone(), refund.payment_id.clone()))
        .collect();
    for (name, payment_id) in payments {
        match engine.provider.as_ref().filter(|provider| provider.name() == name) {
            Some(_) if budget::is_resting(engine, Lane::Refunds) => break,
            Some(provider) => reservation = send_for_payment(engine, &**provider, reservation, &payment_id).await?,
            // It may have been sent already, so it must not pass to the operator.
            None => {
                tracing::warn!(reservation = %reservation.id, cause = "its provider is not connected", "a refund stays due")
            }
        }
    }
    Ok(reservation)
}

async fn send_for_payment(
    engine: &Engine,
    provider: &dyn Provider,
    reservation: Reservation,
    payment_id: &str,
) -> Result<Reservation> {
    let statement = match provider.statement(payment_id).await {
        Ok(statement) => statement,
        Err(error) => return Ok(leave_due(engine, reservation, error).await),
    };
    let is_unsent = |(id, refund): &(RefundId, &Refund)| {
        refund.awaits_provider() && refund.payment_id == payment_id && statement.sent.iter().all(|(sent, _)| sent != id)
    };
    let unsent: Vec<usize> = reservation
        .identified_refunds()
        .filter(is_unsent)
        .map(|(id, _)| id.number)
        .collect();
    let mut reservation = note_statement(engine, reservation, payment_id, &statement, &unsent).await?;

    for number in unsent {
        let Some(refund) = reservation
            .refunds
            .get(number)
            .filter(|refund| refund.awaits_provider())
        else {
            continue;
        };
        let progress = match provider
            .refund(
                RefundId {
                    reservation: reservation.id,
                    number,
                },
                refund,
            )
            .await
        {
            Ok(progress) => progress,
            Err(ProviderError::Refused(cause)) => RefundProgress::Failed(cause),
            Err(error) => return Ok(leave_due(engine, reservation, error).await),
        };
        reservation = match progress {
            RefundProgress::Forestalled => note_forestalled(engine, provider, reservation, payment_id, number).await?,
            progress => note_progress(engine, reservation, number, &progress).await?,
        };
    }
    Ok(reservation)
}

/// Someone has refunded the payment since it was looked at. Their refund may yet fail, and this one is then owed again,
/// so it is taken in first. If it has failed already, this one stays due.
async fn note_forestalled(
    engine: &Engine,
    provider: &dyn Provider,
    reservation: Reservation,
    payment_id: &str,
    number: usize,
) -> Result<Reservation> {
    let statement = match provider.statement(payment_id).await {
        Ok(statement) => statement,
        Err(error) => return Ok(leave_due(engine, reservation, error).await),
    };
    let id = RefundId {
        reservation: reservation.id,
        number,
    };
    if statement.sent.iter().any(|(sent, _)| *sent == id) {
        return note_statement(engine, reservation, payment_id, &statement, &[]).await;
    }

    let reservation = note_statement(engine, reservation, payment_id, &statement, &[number]).await?;
    if statement.others.iter().any(|payback| payback.reversed) {
        return Ok(reservation);
    }
    note_progress(engine, reservation, number, &RefundProgress::Forestalled).await
}

async fn leave_due(engine: &Engine, reservation: Reservation, error: ProviderError) -> Reservation {
    tracing::warn!(reservation = %reservation.id, cause = %error, "a refund stays due");
    if matches!(error, ProviderError::Throttled) {
        budget::rest(engine, Lane::Refunds).await;
    }
    reservation
}

async fn note_statement(
    engine: &Engine,
    mut reservation: Reservation,
    payment_id: &str,
    statement: &Statement,
    unsent: &[usize],
) -> Result<Reservation> {
    for (id, progress) in &statement.sent {
        if id.reservation == reservation.id {
            reservation = note_progress(engine, reservation, id.number, progress).await?;
        }
    }
    let id = |&number: &usize| RefundId {
        reservation: reservation.id,
        number,
    };
    let unsent: Vec<RefundId> = unsent.iter().map(id).collect();
    paybacks::take_in(engine, reservation, payment_id, &statement.others, &unsent).await
}

pub(crate) async fn note_progress(
    engine: &Engine,
    mut reservation: Reservation,
    number: usize,
    progress: &RefundProgress,
) -> Result<Reservation> {
    let was_automatic = reservation.refunds.get(number).is_some_and(|refund| refund.automatic);
    if matches!(progress, RefundProgress::Disputed) {
        reservation = note_dispute(engine, reservation, number).await?;
    }
    let is_waiting = |reservation: &Reservation| reservation.refunds.get(number).is_some_and(Refund::awaits_provider);
    let note = |reservation: &mut Reservation, now| match progress {
        RefundProgress::Done | RefundProgress::Forestalled => reservation.refund_done(number, now),
        RefundProgress::Failed(cause) => reservation.refund_failed(number, cause, now),
        RefundProgress::Disputed if is_waiting(reservation) => {
            reservation.refund_failed(number, "the payment is disputed", now)
        }
        RefundProgress::Disputed | RefundProgress::Pending => {}
    };
    let noted = step::take(engine, reservation, note).await?;

    if was_automatic
        && noted
            .refunds
            .get(number)
            .is_some_and(|refund| refund.is_owed() && !refund.automatic)
    {
        tracing::error!(reservation = %noted.id, number, ?progress, "the provider refused a refund");
        engine.metrics.record(Metric::RefundRefused);
    }
    Ok(noted)
}

/// Unless the provider has told of a smaller dispute, the bank took all of it. Whatever that leaves owed, the provider
/// will not send.
async fn note_dispute(engine: &Engine, reservation: Reservation, number: usize) -> Result<Reservation> {
    let refund = reservation
        .refunds
        .get(number)
        .filter(|refund| refund.awaits_provider());
    let Some(receipt) = refund.and_then(|refund| reservation.receipt(&refund.payment_id)) else {
        return Ok(reservation);
    };
    let payment = receipt.payment.clone();
    let id = RefundId {
        reservation: reservation.id,
        number,
    };
    paybacks::take_in(
        engine,
        reservation,
        &payment.id,
        &[Payback::dispute(payment.amount, false)],
        &[id],
    )
    .await
}
