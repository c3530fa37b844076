//! The money that a reservation's steps move, on its way to the ledger.

use super::{Refund, RefundState, Reservation, Stamp, Step};
use crate::{
    BuyerId, ReservationId, Timestamp,
    ledger::{EntryKind, LedgerEntry},
};

#[derive(Debug, Clone, PartialEq)]
pub struct Movement {
    /// Unique in its reservation, and the same whoever works it out. So entering it twice is harmless.
    pub name: String,
    pub at: Timestamp,
    pub kind: EntryKind,
    pub amount: u64,
    /// The place of its payment among the reservation's.
    pub payment: usize,
    pub by: Option<BuyerId>,
}

impl Movement {
    pub(super) fn entry_id(&self, reservation: ReservationId) -> String {
        format!("{reservation}-{}", self.name)
    }
}

fn paid_back(refund: &Refund) -> u64 {
    if refund.state == RefundState::Done {
        refund.amount
    } else {
        0
    }
}

impl Reservation {
    pub(super) fn movements_since(&self, before: Option<&Self>, stamp: &Stamp) -> Vec<Movement> {
        let mut movements = self.payments_from(before.map_or(0, |before| before.payments.len()));

        for (number, refund) in self.refunds.iter().enumerate() {
            let was = before
                .and_then(|before| before.refunds.get(number))
                .map_or(0, paid_back);
            let is = paid_back(refund);
            let kind = if is > was {
                EntryKind::Refund
            } else {
                EntryKind::RefundReversed
            };
            let name = format!("r{number}v{}", self.revision);
            movements.extend(self.refund_movement(refund, name, kind, is.abs_diff(was), stamp.at));
        }
        for movement in &mut movements {
            movement.by.clone_from(&stamp.by);
        }
        movements
    }

    /// All that an earlier release moved, dated by the history.
    pub(super) fn earlier_movements(&self) -> Vec<Movement> {
        let mut movements = self.payments_from(0);
        for (number, refund) in self.refunds.iter().enumerate() {
            for (turn, (kind, at)) in self.turns_of(number, refund).into_iter().enumerate() {
                movements.extend(self.refund_movement(refund, format!("r{number}t{turn}"), kind, refund.amount, at));
            }
        }
        movements
    }

    /// When a refund went out and when it came back, ending as it stands now.
    fn turns_of(&self, number: usize, refund: &Refund) -> Vec<(EntryKind, Timestamp)> {
        let by_number = format!("refund {number}");
        let by_payback = refund.payback.as_ref().map(|payback| format!("{} of ", payback.id));
        let is_about_it = |detail: &str| {
            detail.split(':').next() == Some(&by_number) || by_payback.as_ref().is_some_and(|id| detail.starts_with(id))
        };
        let steps = self
            .history
            .iter()
            .filter(|entry| entry.detail.as_deref().is_some_and(is_about_it));
        let told = steps.map(|entry| {
            (
                matches!(entry.step, Step::RefundDone | Step::RefundSettled | Step::PaidBack),
                entry.at,
            )
        });
        let last_step_at = self.history.last().map_or(self.created_at, |entry| entry.at);

        let mut turns = Vec::new();
        let mut was_out = false;
        for (is_out, at) in told.chain([(refund.state == RefundState::Done, last_step_at)]) {
            if is_out != was_out {
                turns.push((
                    if is_out {
                        EntryKind::Refund
                    } else {
                        EntryKind::RefundReversed
                    },
                    at,
                ));
            }
            was_out = is_out;
        }
        turns
    }

    fn payments_from(&self, first: usize) -> Vec<Movement> {
        let receipts = self.payments.iter().enumerate().skip(first);
        // What an exchange brought is in the ledger already.
        let own = receipts.filter(|(_, receipt)| receipt.brought.is_none());
        let movements = own.map(|(place, receipt)| Movement {
            name: format!("p{place}"),
            at: receipt.at,
            kind: EntryKind::Payment,
            amount: receipt.payment.amount,
            payment: place,
            by: None,
        });
        movements.collect()
    }

    fn refund_movement(
        &self,
        refund: &Refund,
        name: String,
        kind: EntryKind,
        amount: u64,
        at: Timestamp,
    ) -> Option<Movement> {
        let payment = self
            .payments
            .iter()
            .position(|receipt| receipt.payment.id == refund.payment_id)?;
        (amount > 0).then_some(Movement {
            name,
            at,
            kind,
            amount,
            payment,
            by: None,
        })
    }

    pub(super) fn ledger_entries(&self, movements: &[Movement]) -> Vec<LedgerEntry> {
        let entry = |movement: &Movement| {
            let payment = &self.payments.get(movement.payment)?.payment;
            Some(LedgerEntry {
                id: movement.entry_id(self.id),
                at: movement.at,
                kind: movement.kind,
                amount: movement.amount,
                currency: payment.currency.clone(),
                provider: payment.provider.clone(),
                payment_id: payment.id.clone(),
                reservation: self.id,
                sale: self.first().sale.clone(),
                by: movement.by.clone(),
                offer: self.first().offer.clone(),
                types: self.items().filter_map(|item| item.kind.clone()).collect(),
            })
        };
        movements.iter().filter_map(entry).collect()
    }
}
