//! One set of rules for money that arrives, however it arrives: it confirms the reservation, or it
//! is refunded in full.

use rand::Rng;
use serde::Deserialize;
use utoipa::ToSchema;

use super::{RefundReason, Reservation, State, Step};
use crate::{Invalid, Refusal, Timestamp, sale::validate, text};

/// Keeps a reservation far below DynamoDB's item size. Checkouts alone cannot reach it.
const MAX_PAYMENTS: usize = 50;
const MAX_AMOUNT: u64 = (1 << 53) - 1;

/// Money that was taken by a provider that Berth does not talk to.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PaymentReport {
    /// Unique over all providers. Reporting it again changes nothing.
    #[schema(min_length = 1, max_length = 255)]
    payment_id: String,
    #[schema(minimum = 1)]
    amount: u64,
    #[schema(example = "EUR")]
    currency: String,
    /// Shown with its refunds. Default `manual`.
    #[serde(default)]
    #[schema(min_length = 1, max_length = 64)]
    provider: Option<String>,
}

impl TryFrom<PaymentReport> for Payment {
    type Error = Invalid;

    fn try_from(report: PaymentReport) -> Result<Self, Invalid> {
        let provider = report.provider.unwrap_or_else(|| "manual".to_owned());
        let currency = report.currency.to_ascii_uppercase();
        text::check("payment_id", &report.payment_id, 255)?;
        text::check("provider", &provider, 64)?;
        Invalid::range("amount", report.amount, 1, MAX_AMOUNT)?;
        validate::currency("currency", &currency)?;
        Ok(Self {
            id: report.payment_id,
            provider,
            amount: report.amount,
            currency,
            automatic: false,
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Payment {
    pub id: String,
    pub provider: String,
    pub amount: u64,
    pub currency: String,
    /// Whether Berth took it through its provider, and so can send it back by itself.
    pub automatic: bool,
}

/// A payment that has been seen.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Receipt {
    pub payment: Payment,
    pub at: Timestamp,
    /// Whether it paid for the reservation.
    pub applied: bool,
    /// If it was made for a reservation that this one replaced: how much of it came along.
    pub brought: Option<u64>,
    /// How much of it went to the reservation that replaced this one.
    pub passed_on: u64,
}

impl Receipt {
    fn new(payment: &Payment, applied: bool, at: Timestamp) -> Self {
        Self {
            payment: payment.clone(),
            at,
            applied,
            brought: None,
            passed_on: 0,
        }
    }

    /// The part of it that this reservation accounts for.
    pub fn share(&self) -> u64 {
        self.brought
            .unwrap_or(self.payment.amount)
            .saturating_sub(self.passed_on)
    }
}

/// What a payment should do to a reservation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// Nothing: it has been seen before.
    Seen,
    Confirm,
    /// Confirm it together with ending the reservation that it replaces, and failing that refund.
    Exchange,
    /// The hold has expired: confirm it if seats can be had again, and otherwise refund.
    Late,
    Refund(RefundReason),
}

impl Reservation {
    /// Goes by the stored state and not the clock: a hold that has not been swept yet can still be paid.
    pub fn judge(&self, payment: &Payment, now: Timestamp) -> Result<Verdict, Refusal> {
        if self.payments.iter().any(|seen| seen.payment.id == payment.id) {
            return Ok(Verdict::Seen);
        }
        if self.payments.len() >= MAX_PAYMENTS && !payment.automatic {
            return Err(Refusal::WrongState(format!(
                "a reservation can record at most {MAX_PAYMENTS} payments"
            )));
        }
        Ok(match self.state {
            State::Confirmed | State::Refunded | State::Exchanged | State::Blocked => {
                Verdict::Refund(RefundReason::DuplicatePayment)
            }
            State::Cancelled => Verdict::Refund(RefundReason::Cancelled),
            _ if payment.currency != self.currency => Verdict::Refund(RefundReason::WrongCurrency),
            _ if payment.amount != self.amount() => Verdict::Refund(RefundReason::WrongAmount),
            State::Held if self.exchange.is_some() => Verdict::Exchange,
            State::Held => Verdict::Confirm,
            State::Expired
                if self.first().has_departed(now)
                    || self.erased_at.is_some()
                    || self.segments.iter().any(|segment| segment.sale_cancelled) =>
            {
                Verdict::Refund(RefundReason::LatePayment)
            }
            State::Expired => Verdict::Late,
        })
    }

    /// Carries out [`Verdict::Confirm`], or [`Verdict::Late`] on seats that are then taken again.
    pub fn accept(&mut self, payment: &Payment, now: Timestamp, rng: &mut impl Rng) {
        let step = if self.state == State::Expired {
            Step::ConfirmedLate
        } else {
            Step::Confirmed
        };
        self.payments.push(Receipt::new(payment, true, now));
        self.confirm(rng);
        self.record(now, step, Some(payment.to_string()));
        self.chase_soon(now);
    }

    /// Records a payment that confirms nothing, and owes all of it back.
    pub fn reject(&mut self, payment: &Payment, reason: RefundReason, now: Timestamp) {
        self.payments.push(Receipt::new(payment, false, now));
        self.record(now, Step::PaymentRejected, Some(format!("{payment}: {reason}")));
        self.owe(payment, payment.amount, reason, now);
    }
}

impl std::fmt::Display for Payment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} payment {} of {}",
            self.provider,
            self.id,
            text::money(self.amount, &self.currency)
        )
    }
}
