//! Takes in money, however news of it arrives: it confirms the reservation or is owed back, in the one write that
//! records it.

use berth_domain::{
    Refusal, Reservation, Timestamp,
    reservation::{Payment, RefundReason, Verdict},
};

use crate::{
    Engine, Error, Result,
    exchange::{self, Old},
    late_payment,
    support::step,
};

/// A round is repeated only if a reservation, a seat or a sale changed under it.
const MAX_ROUNDS: u32 = 8;

/// What came of confirming a reservation that needs more than its own write: seats again, or the end of another.
pub(crate) enum Confirming {
    Done(Box<Reservation>),
    Changed,
    Failed(Failure),
}

#[derive(Clone, Copy)]
pub(crate) enum Failure {
    NoRoom,
    OldOneChanged,
}

pub(crate) struct Paying<'a> {
    pub(crate) engine: &'a Engine,
    payment: &'a Payment,
    session: Option<&'a str>,
}

/// `session` is the checkout that the payment ends, if it came through one.
pub async fn pay(
    engine: &Engine,
    mut current: Reservation,
    payment: &Payment,
    session: Option<&str>,
) -> Result<Reservation> {
    let paying = Paying {
        engine,
        payment,
        session,
    };
    for round in 0..MAX_ROUNDS {
        let mut failure = None;
        if let verdict @ (Verdict::Late | Verdict::Exchange) = current.judge(payment, engine.now())? {
            match paying.confirm(&current, verdict).await? {
                Confirming::Done(confirmed) => return Ok(*confirmed),
                Confirming::Failed(why) => failure = Some(why),
                Confirming::Changed => {
                    engine.dice.back_off(round).await;
                    current = engine.store.reservation(current.id).await?;
                    continue;
                }
            }
        }

        let mut verdict = None;
        let record = |reservation: &mut Reservation, now| {
            verdict = paying.record(reservation, failure, now)?;
            Ok(())
        };
        current = step::try_take(engine, current, record).await?;
        if let Some(verdict) = verdict {
            tracing::info!(reservation = %current.id, ?verdict, "payment");
            return Ok(current);
        }
        tracing::debug!("the hold expired while it was being paid");
    }
    Err(Error::OutOfTries)
}

impl Paying<'_> {
    /// `None` if that takes more than the reservation's own write.
    fn record(
        &self,
        reservation: &mut Reservation,
        failure: Option<Failure>,
        now: Timestamp,
    ) -> std::result::Result<Option<Verdict>, Refusal> {
        let verdict = match (reservation.judge(self.payment, now)?, failure) {
            (Verdict::Late | Verdict::Exchange, Some(Failure::OldOneChanged)) => {
                reservation.call_off(now);
                Verdict::Refund(RefundReason::Cancelled)
            }
            (Verdict::Late, Some(Failure::NoRoom)) => Verdict::Refund(RefundReason::LatePayment),
            (verdict, _) => verdict,
        };
        match verdict {
            Verdict::Late | Verdict::Exchange => return Ok(None),
            Verdict::Seen => {}
            Verdict::Confirm => self.engine.dice.roll(|rng| reservation.accept(self.payment, now, rng)),
            Verdict::Refund(reason) => reservation.reject(self.payment, reason, now),
        }
        self.close_checkout(reservation);
        Ok(Some(verdict))
    }

    fn close_checkout(&self, reservation: &mut Reservation) {
        if let Some(session) = self.session {
            reservation.checkout_closed(session);
        }
    }

    /// Confirms the reservation, in the place of the `old` one if it replaces one.
    pub(crate) fn accept(&self, reservation: &mut Reservation, old: Option<&mut Old>) {
        let now = self.engine.now();
        if let Some(old) = old {
            reservation.take_over(&mut old.current, now);
        }
        self.engine.dice.roll(|rng| reservation.accept(self.payment, now, rng));
        self.close_checkout(reservation);
    }

    async fn confirm(&self, unpaid: &Reservation, verdict: Verdict) -> Result<Confirming> {
        match (Old::behind(self.engine, unpaid).await?, verdict) {
            (None, _) if unpaid.exchange.is_some() => Ok(Confirming::Failed(Failure::OldOneChanged)),
            (Some(old), Verdict::Exchange) => self.exchange(unpaid, old).await,
            (old, _) => late_payment::retake(self, unpaid, old).await,
        }
    }

    async fn exchange(&self, hold: &Reservation, mut old: Old) -> Result<Confirming> {
        let mut confirmed = hold.clone();
        self.accept(&mut confirmed, Some(&mut old));
        match exchange::complete(self.engine, hold, confirmed, old).await {
            Ok(Some(confirmed)) => {
                tracing::info!(reservation = %confirmed.id, "exchanged");
                Ok(Confirming::Done(Box::new(confirmed)))
            }
            Ok(None) => Ok(Confirming::Changed),
            // It fitted when the hold was won, so the old one has been moved since.
            Err(Error::Refused(Refusal::TooManyWrites)) => Ok(Confirming::Failed(Failure::OldOneChanged)),
            Err(error) => Err(error),
        }
    }
}
