//! Takes in money, however news of it arrives: it confirms the reservation or is owed back, in the one write that
//! records it.

use berth_domain::{
    Refusal, Reservation,
    reservation::{Payment, RefundReason, Verdict},
    wish::Wish,
};

use crate::{
    Engine, Error, Result, catalog,
    support::{
        seating::{Seated, Seating, Tries},
        step,
    },
};

/// A round is repeated only if the reservation or its sale changed under it.
const MAX_ROUNDS: usize = 5;

/// What came of trying to seat a late payment.
enum Retaken {
    Confirmed(Box<Reservation>),
    NoRoom,
    Changed,
}

/// `session` is the checkout that the payment ends, if it came through one.
pub async fn pay(
    engine: &Engine,
    mut current: Reservation,
    payment: &Payment,
    session: Option<&str>,
) -> Result<Reservation> {
    for _ in 0..MAX_ROUNDS {
        let mut no_room = false;
        if current.judge(payment, engine.now())? == Verdict::Late {
            match retake(engine, &current, payment, session).await? {
                Retaken::Confirmed(confirmed) => return Ok(*confirmed),
                Retaken::NoRoom => no_room = true,
                Retaken::Changed => {
                    current = engine.store.reservation(current.id).await?;
                    continue;
                }
            }
        }

        let mut verdict = Verdict::Seen;
        let record = |reservation: &mut Reservation, now| {
            verdict = match reservation.judge(payment, now)? {
                Verdict::Late if no_room => Verdict::Refund(RefundReason::LatePayment),
                verdict => verdict,
            };
            match verdict {
                Verdict::Late => return Ok(()),
                Verdict::Seen => {}
                Verdict::Confirm => engine.dice.roll(|rng| reservation.accept(payment, now, rng)),
                Verdict::Refund(reason) => reservation.reject(payment, reason, now),
            }
            if let Some(session) = session {
                reservation.checkout_closed(session);
            }
            Ok(())
        };
        current = step::try_take(engine, current, record).await?;
        if verdict != Verdict::Late {
            tracing::info!(reservation = %current.id, ?verdict, "payment");
            return Ok(current);
        }
        tracing::debug!("the hold expired while it was being paid");
    }
    Err(Error::OutOfTries)
}

/// Tries the seats that the hold had, and then any of its class, with its quota won again. The sale is read afresh, since the refund that
/// follows from a pause cannot be taken back.
async fn retake(engine: &Engine, expired: &Reservation, payment: &Payment, session: Option<&str>) -> Result<Retaken> {
    let segment = expired.first();
    let sale = match catalog::current(engine, &segment.sale).await {
        Err(Error::Refused(Refusal::NotFound(_))) => return Ok(Retaken::NoRoom),
        sale => sale?,
    };
    if !sale.value.takes_late_payments(segment.span, engine.now()) {
        return Ok(Retaken::NoRoom);
    }
    let stock = sale
        .value
        .stock(Some(&segment.class))
        .map_err(|invalid| Error::Damaged(invalid.to_string()))?;

    let mut confirmed = expired.clone();
    confirmed.follow(&sale.value, engine.now());
    engine.dice.roll(|rng| confirmed.accept(payment, engine.now(), rng));
    if let Some(session) = session {
        confirmed.checkout_closed(session);
    }
    let place = |seats: &[u32]| confirmed.seated(stock.plan, seats);

    let any_seats = Wish {
        offer: segment.offer.clone(),
        ..Wish::any(&segment.class, segment.span, segment.items.len())
    };
    let same_seats = Wish {
        seats: segment.items.iter().map(|item| item.slot.seat).collect(),
        ..any_seats.clone()
    };
    for wish in [&same_seats, &any_seats] {
        let seating = Seating {
            before: Some(expired),
            ..Seating::new(engine, &sale, wish, &place)
        };
        match seating.run(&mut Tries::default()).await {
            Ok(Seated::Won(confirmed)) => {
                tracing::info!(reservation = %confirmed.id, same_seats = !wish.seats.is_empty(), "late payment confirmed");
                return Ok(Retaken::Confirmed(confirmed));
            }
            Ok(Seated::ReservationChanged(_) | Seated::SaleChanged) => return Ok(Retaken::Changed),
            Ok(Seated::SoldOut { .. }) | Err(Error::Refused(Refusal::SoldOut)) => break,
            Err(Error::Refused(Refusal::SeatTaken { .. }) | Error::Damaged(_)) => {}
            Err(Error::Refused(
                Refusal::LimitReached(_) | Refusal::PassengerConflict(_) | Refusal::TooManyJourneys(_),
            )) => break,
            Err(error) => return Err(error),
        }
    }
    Ok(Retaken::NoRoom)
}
