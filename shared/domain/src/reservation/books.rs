//! Where a reservation's money is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Receipt, RefundState, Reservation, State};

/// Where the money of one currency is, in minor units. In sound books, `taken = kept + refunded + due`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Totals {
    pub taken: u64,
    pub kept: u64,
    pub refunded: u64,
    pub due: u64,
}

impl Totals {
    pub(crate) fn add(&mut self, other: Self) {
        self.taken = self.taken.saturating_add(other.taken);
        self.kept = self.kept.saturating_add(other.kept);
        self.refunded = self.refunded.saturating_add(other.refunded);
        self.due = self.due.saturating_add(other.due);
    }

    pub(crate) fn balances(&self) -> bool {
        u128::from(self.taken) == u128::from(self.kept) + u128::from(self.refunded) + u128::from(self.due)
    }
}

impl Reservation {
    /// By currency. What is kept is counted from the items and what is taken from the payments, so
    /// that the two can disagree.
    pub fn money(&self) -> BTreeMap<String, Totals> {
        let mut books = BTreeMap::<String, Totals>::new();
        let mut book = |currency: &str, totals| books.entry(currency.to_owned()).or_default().add(totals);
        for Receipt { payment, .. } in &self.payments {
            book(
                &payment.currency,
                Totals {
                    taken: payment.amount,
                    ..Totals::default()
                },
            );
        }
        for refund in &self.refunds {
            let totals = match refund.state {
                RefundState::Due | RefundState::Failed => Totals {
                    due: refund.amount,
                    ..Totals::default()
                },
                RefundState::Done => Totals {
                    refunded: refund.amount,
                    ..Totals::default()
                },
                RefundState::Reversed => Totals::default(),
            };
            book(&refund.currency, totals);
        }
        if matches!(self.state, State::Confirmed | State::Refunded) {
            book(
                &self.currency,
                Totals {
                    kept: self.kept(),
                    ..Totals::default()
                },
            );
        }
        books
    }

    /// The fares and fees, less goodwill and what went back at the provider without Berth's asking.
    pub(super) fn kept(&self) -> u64 {
        let fares = sum(self.items().map(|item| item.fee_kept.unwrap_or(item.amount)));
        let applied = self.applied_payment().map(|payment| &payment.id);
        let outside = self
            .refunds
            .iter()
            .filter(|refund| refund.is_outside() && Some(&refund.payment_id) == applied);
        fares.saturating_sub(sum(outside.map(|refund| refund.amount).chain([self.goodwill])))
    }
}

pub(super) fn sum(amounts: impl Iterator<Item = u64>) -> u64 {
    amounts.fold(0, u64::saturating_add)
}
