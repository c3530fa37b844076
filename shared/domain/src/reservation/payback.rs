//! Money that goes back without Berth's asking: a refund made in the provider's dashboard, or a dispute.
//!
//! It frees no seat. It is entered among the refunds, and what Berth still owes shrinks so that no payment goes back
//! beyond its amount. A refund that may have been sent already is never touched.

use super::{Payment, Receipt, Refund, RefundReason, RefundState, Reservation, Step, books::sum, owing::may_change};
use crate::{RefundId, Timestamp, text};

/// Keeps a reservation small. Beyond it, the provider still refuses to pay back more than it took.
const MAX_PAYBACKS: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PaybackKind {
    Refund,
    Dispute,
}

/// The provider's word of one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Payback {
    /// Tells it from the payment's other paybacks.
    pub id: String,
    pub kind: PaybackKind,
    pub amount: u64,
    /// The refund failed, or the dispute was won. That is final, whatever word comes later.
    pub reversed: bool,
}

impl Payback {
    /// A refused refund tells of a dispute without naming it, so a payment's dispute always has this id.
    pub fn dispute(amount: u64, reversed: bool) -> Self {
        Self {
            id: "dispute".to_owned(),
            kind: PaybackKind::Dispute,
            amount,
            reversed,
        }
    }
}

/// What a refund remembers of the payback that it stands for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PaybackRef {
    pub id: String,
    pub amount: u64,
}

/// Takes in a payment's paybacks, in any order and however often. The `holders` are the reservations that exchanges have
/// passed the payment through, newest first, and each payback enters their books once. `unsent` are the refunds that the
/// provider has just been seen not to have.
pub fn take_in_together(
    holders: &mut [Reservation],
    payment_id: &str,
    paybacks: &[Payback],
    unsent: &[RefundId],
    now: Timestamp,
) {
    let numbers_of = |holder: &Reservation| -> Vec<usize> {
        let own = unsent.iter().filter(|id| id.reservation == holder.id);
        own.map(|id| id.number).collect()
    };
    let unsent: Vec<Vec<usize>> = holders.iter().map(numbers_of).collect();
    let Some(payment) = holders
        .iter()
        .find_map(|holder| Some(holder.receipt(payment_id)?.payment.clone()))
    else {
        return;
    };

    for payback in paybacks {
        for (place, amount) in share_out(holders, &payment, payback, &unsent) {
            let part = Payback {
                amount,
                ..payback.clone()
            };
            holders[place].enter(&payment, &part, &unsent[place], now);
        }
    }
    for (holder, unsent) in holders.iter_mut().zip(&unsent) {
        holder.balance_payment(payment_id, unsent, now);
    }
}

/// Whose a payback is, and how much of it: theirs who know it, or else theirs whose debt it pays, or else each one's from
/// the newest on, as far as their share goes.
fn share_out(
    holders: &[Reservation],
    payment: &Payment,
    payback: &Payback,
    unsent: &[Vec<usize>],
) -> Vec<(usize, u64)> {
    let places = || 0..holders.len();
    let known_part = |place: usize| {
        let refund = &holders[place].refunds[holders[place].entry_of(payment, payback)?];
        Some((place, refund.payback.as_ref()?.amount))
    };
    let known: Vec<_> = places().filter_map(known_part).collect();
    if !known.is_empty() {
        return known;
    }
    if let Some(debtor) = places().find(|place| {
        holders[*place]
            .debt_paid_by(payment, payback, &unsent[*place])
            .is_some()
    }) {
        return vec![(debtor, payback.amount)];
    }

    let mut rest = payback.amount;
    let mut parts = Vec::new();
    for (place, holder) in holders.iter().enumerate() {
        let part = holder.not_paid_back(&payment.id).min(rest);
        parts.extend((part > 0 || place == 0).then_some((place, part)));
        rest -= part;
    }
    if let Some((_, newest)) = parts.first_mut() {
        *newest += rest;
    }
    parts
}

impl Reservation {
    /// The number of the refund that stands for a payback.
    fn entry_of(&self, payment: &Payment, payback: &Payback) -> Option<usize> {
        self.refunds.iter().position(|refund| {
            refund.payment_id == payment.id && refund.payback.as_ref().is_some_and(|known| known.id == payback.id)
        })
    }

    /// A payback of the very amount that is owed pays that debt.
    fn debt_paid_by(&self, payment: &Payment, payback: &Payback, unsent: &[usize]) -> Option<usize> {
        let pays = |(number, refund): &(usize, &Refund)| {
            let settled_first =
                refund.state == RefundState::Done && !refund.automatic && payback.kind == PaybackKind::Refund;
            let same = refund.payment_id == payment.id && refund.amount == payback.amount && refund.payback.is_none();
            same && !payback.reversed && (may_change(*number, refund, unsent) || settled_first)
        };
        self.refunds.iter().enumerate().find(pays).map(|(number, _)| number)
    }

    fn not_paid_back(&self, payment_id: &str) -> u64 {
        let done = self
            .refunds_of(payment_id)
            .filter(|refund| refund.state == RefundState::Done);
        let share = self.receipt(payment_id).map_or(0, Receipt::share);
        share.saturating_sub(sum(done.map(|refund| refund.amount)))
    }

    fn enter(&mut self, payment: &Payment, payback: &Payback, unsent: &[usize], now: Timestamp) {
        let detail = Some(format!(
            "{} of {}",
            payback.id,
            text::money(payback.amount, &payment.currency)
        ));
        let number = match self.entry_of(payment, payback) {
            Some(number) => number,
            None if self.refunds.iter().filter(|refund| refund.payback.is_some()).count() >= MAX_PAYBACKS => return,
            None => {
                self.record(now, Step::PaidBack, detail.clone());
                self.enter_new(payment, payback, unsent)
            }
        };
        if payback.reversed && self.refunds[number].state != RefundState::Reversed {
            self.refunds[number].state = RefundState::Reversed;
            self.record(now, Step::PaybackReversed, detail);
        }
    }

    /// Returns the number of its refund.
    fn enter_new(&mut self, payment: &Payment, payback: &Payback, unsent: &[usize]) -> usize {
        let number = self.debt_paid_by(payment, payback, unsent).unwrap_or_else(|| {
            let reason = match payback.kind {
                PaybackKind::Refund => RefundReason::RefundedAtProvider,
                PaybackKind::Dispute => RefundReason::Disputed,
            };
            self.refunds.push(Refund::due(payment, payback.amount, reason));
            self.refunds.len() - 1
        });

        let refund = &mut self.refunds[number];
        refund.state = RefundState::Done;
        refund.automatic = false;
        refund.payback = Some(PaybackRef {
            id: payback.id.clone(),
            amount: payback.amount,
        });
        number
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};
    use serde_json::json;

    use super::*;
    use crate::{
        fixtures::{NOW, goods, hold, payment, rng, seeded},
        reservation::{Requester, Totals},
    };

    impl Reservation {
        fn take_in(&mut self, payment_id: &str, paybacks: &[Payback], unsent: &[usize], now: Timestamp) {
            let reservation = self.id;
            let unsent: Vec<_> = unsent.iter().map(|&number| RefundId { reservation, number }).collect();
            take_in_together(std::slice::from_mut(self), payment_id, paybacks, &unsent, now);
        }
    }

    /// Two units at 1000, paid through the provider.
    fn paid() -> Reservation {
        let mut reservation = hold(&goods(json!({"limit_per_buyer": 2})), json!({"quantity": 2}));
        reservation.accept(
            &Payment {
                automatic: true,
                ..payment("p", 2000)
            },
            NOW,
            &mut rng(),
        );
        reservation
    }

    fn refund_item(reservation: &mut Reservation, index: usize) {
        let request = serde_json::from_value(json!({"items": [index]})).unwrap();
        reservation.refund(&request, Requester::Operator, NOW).unwrap();
    }

    fn dashboard(id: &str, amount: u64) -> Payback {
        Payback {
            id: id.to_owned(),
            kind: PaybackKind::Refund,
            amount,
            reversed: false,
        }
    }

    fn books(reservation: &Reservation) -> [u64; 3] {
        let Totals {
            kept, refunded, due, ..
        } = reservation.money()["EUR"];
        [kept, refunded, due]
    }

    #[test]
    fn later_refunds_give_only_what_is_left() {
        let mut reservation = paid();
        for _ in 0..2 {
            reservation.take_in("p", &[dashboard("re", 300)], &[], NOW);
        }
        assert_eq!(books(&reservation), [1700, 300, 0]);
        refund_item(&mut reservation, 0);
        refund_item(&mut reservation, 1);
        assert_eq!(books(&reservation), [0, 300, 1700]);
    }

    #[test]
    fn a_failed_refund_that_is_paid_in_the_dashboard_is_done() {
        let mut reservation = paid();
        refund_item(&mut reservation, 0);
        reservation.refund_failed(0, "declined", NOW);
        reservation.take_in("p", &[dashboard("re", 1000)], &[], NOW);
        assert_eq!((books(&reservation), reservation.refunds.len()), ([1000, 1000, 0], 1));
    }

    #[test]
    fn a_refund_that_may_be_on_its_way_waits_until_it_is_seen_not_to_be() {
        let mut reservation = paid();
        refund_item(&mut reservation, 0);
        reservation.take_in("p", &[Payback::dispute(2000, false)], &[], NOW);
        assert_eq!(books(&reservation), [0, 1000, 1000]);
        reservation.take_in("p", &[], &[0], NOW);
        assert_eq!(books(&reservation), [0, 2000, 0]);
    }

    #[test]
    fn a_dispute_that_is_won_makes_the_refund_owed_again_in_either_order_of_events() {
        for order in [[false, true], [true, false]] {
            let mut reservation = paid();
            reservation.take_in("p", &[Payback::dispute(2000, order[0])], &[], NOW);
            refund_item(&mut reservation, 0);
            reservation.take_in("p", &[Payback::dispute(2000, order[1])], &[], NOW);
            assert_eq!(
                (books(&reservation), reservation.refunds_to_send()),
                ([1000, 0, 1000], 1)
            );
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_books_balance_whatever_happens(steps in vec((0..6_u8, 0..2_usize, 1..6_u64), 0..12)) {
            let mut reservation = paid();
            for (kind, number, size) in steps {
                let payback = Payback { reversed: kind == 1, ..dashboard(&number.to_string(), size * 500) };
                match kind {
                    0 | 1 => reservation.take_in("p", &[payback], &[number], NOW),
                    2 => reservation.take_in("p", &[Payback::dispute(size * 500, number == 1)], &[], NOW),
                    3 => refund_item(&mut reservation, number),
                    4 => reservation.refund_done(number, NOW),
                    _ => reservation.refund_failed(number, "declined", NOW),
                }
                prop_assert!(reservation.money()["EUR"].balances(), "{:?}", reservation.refunds);
            }
        }
    }
}
