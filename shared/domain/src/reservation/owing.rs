//! Keeps what a reservation owes equal to what its buyer is entitled to, as far as its payments still go.
//!
//! After an exchange it has several that paid for it. The newest is drawn on first.

use super::{Payment, Receipt, Refund, RefundReason, RefundState, Reservation, books::sum};
use crate::Timestamp;

/// Where one payment stands.
struct Account {
    payment: Payment,
    /// What has gone back at Berth's asking, or may be on its way.
    firm: u64,
    /// The numbers of the refunds that are owed, and can still be made smaller.
    changeable: Vec<usize>,
    /// What is left for those and for new ones.
    left: u64,
}

/// Whether a refund is owed and certainly not on its way through the provider.
pub(super) fn may_change(number: usize, refund: &Refund, unsent: &[usize]) -> bool {
    refund.is_owed() && (!refund.automatic || unsent.contains(&number))
}

impl Reservation {
    pub fn receipt(&self, payment_id: &str) -> Option<&Receipt> {
        self.payments.iter().find(|receipt| receipt.payment.id == payment_id)
    }

    pub(super) fn refunds_of(&self, payment_id: &str) -> impl Iterator<Item = &Refund> {
        self.refunds
            .iter()
            .filter(move |refund| refund.payment_id == payment_id)
    }

    /// What has neither gone back nor is owed.
    pub(super) fn left_of(&self, receipt: &Receipt) -> u64 {
        let refunds = self
            .refunds_of(&receipt.payment.id)
            .filter(|refund| refund.state != RefundState::Reversed);
        receipt.share().saturating_sub(sum(refunds.map(|refund| refund.amount)))
    }

    /// For the payments that paid for it. They owe goodwill, an exchange's surplus, and refunded items less their fees.
    pub(super) fn balance(&mut self, reason: Option<RefundReason>, unsent: &[usize], now: Timestamp) {
        let refunded = self
            .items()
            .filter_map(|item| Some(item.amount.saturating_sub(item.fee_kept?)));
        let surplus = self.replacement.as_ref().map(|replacement| replacement.refund);
        let entitlement = sum(refunded.chain(surplus).chain([self.goodwill]));
        let applied: Vec<Receipt> = self
            .payments
            .iter()
            .filter(|receipt| receipt.applied)
            .cloned()
            .collect();
        self.owe_over(&applied, entitlement, reason, unsent, now);
    }

    /// After news of one payment. All of it is owed if it confirmed nothing.
    pub(super) fn balance_payment(&mut self, payment_id: &str, unsent: &[usize], now: Timestamp) {
        match self.receipt(payment_id).cloned() {
            Some(receipt) if receipt.applied => self.balance(None, unsent, now),
            Some(rejected) => self.owe_over(std::slice::from_ref(&rejected), rejected.share(), None, unsent, now),
            None => {}
        }
    }

    fn owe_over(
        &mut self,
        receipts: &[Receipt],
        entitlement: u64,
        reason: Option<RefundReason>,
        unsent: &[usize],
        now: Timestamp,
    ) {
        let reason = reason.unwrap_or_else(|| self.last_reason(receipts));
        let mut accounts: Vec<Account> = receipts
            .iter()
            .rev()
            .map(|receipt| self.account(receipt, unsent))
            .collect();
        let mut to_owe = entitlement.saturating_sub(sum(accounts.iter().map(|account| account.firm)));

        for account in &mut accounts {
            for number in &account.changeable {
                let refund = &mut self.refunds[*number];
                refund.amount = refund.amount.min(to_owe).min(account.left);
                to_owe -= refund.amount;
                account.left -= refund.amount;
                if refund.amount == 0 {
                    refund.state = RefundState::Done;
                    refund.automatic = false;
                }
            }
        }
        for account in accounts {
            let amount = to_owe.min(account.left);
            to_owe -= amount;
            self.owe(&account.payment, amount, reason, now);
        }
    }

    /// Why Berth last owed anything of these payments.
    fn last_reason(&self, receipts: &[Receipt]) -> RefundReason {
        let is_theirs = |refund: &&Refund| receipts.iter().any(|receipt| receipt.payment.id == refund.payment_id);
        let mut reasons = self.refunds.iter().filter(is_theirs).map(|refund| refund.reason);
        let own = reasons.rfind(|reason| !matches!(reason, RefundReason::RefundedAtProvider | RefundReason::Disputed));
        own.unwrap_or(RefundReason::RequestedByOperator)
    }

    /// On the way, what went back without Berth's asking is cut to what the payment has room for.
    fn account(&mut self, receipt: &Receipt, unsent: &[usize]) -> Account {
        let mut firm = 0_u64;
        let mut outside = Vec::new();
        let mut changeable = Vec::new();
        let refunds = self.refunds.iter().enumerate();
        for (number, refund) in refunds.filter(|(_, refund)| refund.payment_id == receipt.payment.id) {
            match refund.state {
                RefundState::Reversed => {}
                _ if refund.is_outside() => outside.push(number),
                _ if may_change(number, refund, unsent) => changeable.push(number),
                _ => firm = firm.saturating_add(refund.amount),
            }
        }

        let mut left = receipt.share().saturating_sub(firm);
        for number in outside {
            let refund = &mut self.refunds[number];
            let told = refund.payback.as_ref().map_or(refund.amount, |payback| payback.amount);
            refund.amount = told.min(left);
            left -= refund.amount;
        }
        Account {
            payment: receipt.payment.clone(),
            firm,
            changeable,
            left,
        }
    }
}
