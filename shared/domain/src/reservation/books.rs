//! Where a reservation's money is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{RefundState, Reservation};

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
        for receipt in &self.payments {
            book(
                &receipt.payment.currency,
                Totals {
                    taken: receipt.share(),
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
        if self.state.was_confirmed() {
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

    /// The fares and fees, less goodwill, what went back at the provider without Berth's asking, and what an exchange has
    /// taken away.
    pub(super) fn kept(&self) -> u64 {
        let fares = self.items().map(|item| item.fee_kept.unwrap_or(item.amount));
        // An exchange's fee, and whatever else the old one had kept beyond the new fares.
        let beyond_fares = (self.exchange.as_ref()).map(|exchange| {
            exchange
                .moved
                .saturating_add(self.amount())
                .saturating_sub(self.fares())
        });

        let applied = || self.payments.iter().filter(|receipt| receipt.applied);
        let refunds = applied().flat_map(|receipt| self.refunds_of(&receipt.payment.id));
        let outside = refunds.filter(|refund| refund.is_outside()).map(|refund| refund.amount);
        let surplus = self.replacement.as_ref().map(|replacement| replacement.refund);
        let gone = outside.chain(surplus).chain([self.goodwill, self.passed_on()]);
        sum(fares.chain(beyond_fares)).saturating_sub(sum(gone))
    }

    /// The money that came from the reservation which it replaced.
    pub fn brought(&self) -> u64 {
        sum(self.payments.iter().filter_map(|receipt| receipt.brought))
    }

    /// The money that went to the reservation which replaced it.
    pub fn passed_on(&self) -> u64 {
        sum(self.payments.iter().map(|receipt| receipt.passed_on))
    }
}

pub(super) fn sum(amounts: impl Iterator<Item = u64>) -> u64 {
    amounts.fold(0, u64::saturating_add)
}
