//! Money that goes back without Berth's asking: a refund made in the provider's dashboard, or a dispute.
//!
//! It frees no seat. It is entered among the refunds, and what Berth still owes shrinks so that no payment goes back
//! beyond its amount. A refund that may have been sent already is never touched.

use super::{Payment, Refund, RefundReason, RefundState, Reservation, Step, books::sum};
use crate::{Timestamp, text};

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

impl Reservation {
    /// Takes in a payment's paybacks, in any order and however often. `unsent` are the numbers of the refunds that the
    /// provider has just been seen not to have.
    pub fn take_in(&mut self, payment_id: &str, paybacks: &[Payback], unsent: &[usize], now: Timestamp) {
        let receipt = self.payments.iter().find(|receipt| receipt.payment.id == payment_id);
        let Some(payment) = receipt.map(|receipt| receipt.payment.clone()) else {
            return;
        };
        for payback in paybacks {
            self.enter(&payment, payback, unsent, now);
        }
        self.balance(&payment, None, unsent, now);
    }

    fn enter(&mut self, payment: &Payment, payback: &Payback, unsent: &[usize], now: Timestamp) {
        let detail = Some(format!(
            "{} of {}",
            payback.id,
            text::money(payback.amount, &payment.currency)
        ));
        let is_known = |refund: &Refund| {
            refund.payment_id == payment.id && refund.payback.as_ref().is_some_and(|known| known.id == payback.id)
        };
        let number = match self.refunds.iter().position(is_known) {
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

    /// A payback of the very amount that is owed pays that debt. Returns the number of its refund.
    fn enter_new(&mut self, payment: &Payment, payback: &Payback, unsent: &[usize]) -> usize {
        let pays = |(number, refund): &(usize, &Refund)| {
            let settled_first =
                refund.state == RefundState::Done && !refund.automatic && payback.kind == PaybackKind::Refund;
            let same = refund.payment_id == payment.id && refund.amount == payback.amount && refund.payback.is_none();
            same && !payback.reversed && (may_change(*number, refund, unsent) || settled_first)
        };
        let paid = self.refunds.iter().enumerate().find(pays).map(|(number, _)| number);
        let number = paid.unwrap_or_else(|| {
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

    /// Makes what is owed of a payment what the buyer is entitled to, as far as anything of it is left.
    pub(super) fn balance(
        &mut self,
        payment: &Payment,
        reason: Option<RefundReason>,
        unsent: &[usize],
        now: Timestamp,
    ) {
        let mut firm = 0_u64;
        let mut outside = Vec::new();
        let mut changeable = Vec::new();
        let mut last_reason = RefundReason::RequestedByOperator;
        for (number, refund) in self
            .refunds
            .iter()
            .enumerate()
            .filter(|(_, refund)| refund.payment_id == payment.id)
        {
            if !matches!(refund.reason, RefundReason::RefundedAtProvider | RefundReason::Disputed) {
                last_reason = refund.reason;
            }
            match refund.state {
                RefundState::Reversed => {}
                _ if refund.is_outside() => outside.push(number),
                _ if may_change(number, refund, unsent) => changeable.push(number),
                _ => firm = firm.saturating_add(refund.amount),
            }
        }

        let mut left = payment.amount.saturating_sub(firm);
        for number in outside {
            let refund = &mut self.refunds[number];
            refund.amount = refund
                .payback
                .as_ref()
                .map_or(refund.amount, |payback| payback.amount)
                .min(left);
            left -= refund.amount;
        }

        let mut to_owe = self.entitlement(payment).saturating_sub(firm).min(left);
        for number in changeable {
            let refund = &mut self.refunds[number];
            refund.amount = refund.amount.min(to_owe);
            to_owe -= refund.amount;
            if refund.amount == 0 {
                refund.state = RefundState::Done;
                refund.automatic = false;
            }
        }
        self.owe(payment, to_owe, reason.unwrap_or(last_reason), now);
    }

    /// All of a payment that confirmed nothing, and of the one that did, goodwill and the refunded items less their fees.
    fn entitlement(&self, payment: &Payment) -> u64 {
        if self.applied_payment() != Some(payment) {
            return payment.amount;
        }
        let refunded = self
            .items()
            .filter_map(|item| Some(item.amount.saturating_sub(item.fee_kept?)));
        sum(refunded.chain([self.goodwill])).min(payment.amount)
    }
}

/// Whether a refund is owed and certainly not on its way through the provider.
fn may_change(number: usize, refund: &Refund, unsent: &[usize]) -> bool {
    refund.is_owed() && (!refund.automatic || unsent.contains(&number))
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
