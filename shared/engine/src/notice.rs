//! Acts on the provider's news, which may come late, twice and in any order.

use berth_domain::Reservation;

use crate::{
    Engine, Error, Result, pay,
    provider::{Notice, Standing},
    send_refunds,
    support::{paybacks, step},
};

/// One account may serve several stacks, so an unknown reservation or payment is no error.
pub async fn notice(engine: &Engine, notice: Notice) -> Result<()> {
    if let Notice::Payback { payment_id, .. } = &notice
        && let Some(payment) = overtaken_payment(engine, payment_id).await?
    {
        take_in(engine, payment).await?;
    }
    take_in(engine, notice).await
}

/// A payback names only its payment, whose own news may be lost, still on its way, or only half written.
async fn overtaken_payment(engine: &Engine, payment_id: &str) -> Result<Option<Notice>> {
    match &engine.provider {
        Some(provider) if !is_recorded(engine, payment_id).await? => {
            let found = provider.find_checkout(payment_id).await;
            found.map_err(|error| Error::Unanswered(error.to_string()))
        }
        _ => Ok(None),
    }
}

async fn is_recorded(engine: &Engine, payment_id: &str) -> Result<bool> {
    let Some(id) = engine.store.reservation_paid_by(payment_id).await? else {
        return Ok(false);
    };
    let receipts = engine.store.find_reservation(id).await?.map(|found| found.payments);
    Ok(receipts
        .iter()
        .flatten()
        .any(|receipt| receipt.payment.id == payment_id))
}

async fn take_in(engine: &Engine, notice: Notice) -> Result<()> {
    let id = match &notice {
        Notice::Checkout { reservation, .. } => *reservation,
        Notice::Refund { id, .. } => id.reservation,
        Notice::Payback { payment_id, .. } => match engine.store.reservation_paid_by(payment_id).await? {
            Some(id) => id,
            None => return Ok(()),
        },
    };
    let Some(reservation) = engine.store.find_reservation(id).await? else {
        tracing::warn!(reservation = %id, "the provider sent news of a reservation that is not in this table");
        return Ok(());
    };
    match notice {
        Notice::Checkout { session, standing, .. } => note_standing(engine, reservation, &session, standing).await?,
        Notice::Refund { id, progress } => {
            send_refunds::note_progress(engine, reservation, id.number, &progress).await?
        }
        Notice::Payback { payment_id, payback } => {
            paybacks::take_in(engine, reservation, &payment_id, &[payback], &[]).await?
        }
    };
    Ok(())
}

pub(crate) async fn note_standing(
    engine: &Engine,
    reservation: Reservation,
    session: &str,
    standing: Standing,
) -> Result<Reservation> {
    match standing {
        Standing::Paid(payment) => pay::pay(engine, reservation, &payment, Some(session)).await,
        Standing::Pending => Ok(reservation),
        Standing::Closed => {
            step::take(engine, reservation, |reservation, _| {
                reservation.checkout_closed(session)
            })
            .await
        }
    }
}
