//! Money that goes back: owing it, and recording that it was paid.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Entry, Item, PaybackRef, Payment, RequestMark, Reservation, Segment, State, Step};
use crate::{Invalid, RefundId, Refusal, Timestamp, text, wish::MAX_ITEMS};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RefundReason {
    RequestedByBuyer,
    RequestedByOperator,
    LatePayment,
    DuplicatePayment,
    WrongAmount,
    WrongCurrency,
    Cancelled,
    /// Someone refunded it in the provider's dashboard.
    RefundedAtProvider,
    /// The buyer's bank took it back.
    Disputed,
    SaleCancelled,
    /// It was exchanged for something cheaper.
    Exchanged,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RefundState {
    Due,
    Done,
    /// The provider refused it. It is still owed.
    Failed,
    /// It went back at the provider and has returned, as when a dispute is won.
    Reversed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refund {
    pub provider: String,
    pub payment_id: String,
    pub amount: u64,
    pub currency: String,
    pub reason: RefundReason,
    pub state: RefundState,
    /// Whether it is in the provider's hands. Once it has failed there, it is in the operator's.
    pub automatic: bool,
    /// Set if the money went back at the provider without Berth's asking.
    pub payback: Option<PaybackRef>,
}

impl Refund {
    pub(super) fn due(payment: &Payment, amount: u64, reason: RefundReason) -> Self {
        let Payment {
            id: payment_id,
            provider,
            currency,
            automatic,
            ..
        } = payment.clone();
        Self {
            provider,
            payment_id,
            amount,
            currency,
            reason,
            state: RefundState::Due,
            automatic,
            payback: None,
        }
    }

    pub fn is_owed(&self) -> bool {
        matches!(self.state, RefundState::Due | RefundState::Failed)
    }

    /// Whether it is money that went back though Berth did not owe it.
    pub(super) fn is_outside(&self) -> bool {
        matches!(self.reason, RefundReason::RefundedAtProvider | RefundReason::Disputed)
            && self.state == RefundState::Done
    }

    pub fn awaits_provider(&self) -> bool {
        self.automatic && self.state == RefundState::Due
    }
}

#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RefundRequest {
    /// Indexes into the reservation's `items`. Default: all of them.
    #[schema(min_items = 1, max_items = 20)]
    items: Option<Vec<usize>>,
    /// For staff, in place of `items`: pay this much back, and free nothing.
    #[schema(minimum = 1)]
    pub amount: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Requester {
    Buyer,
    Operator,
}

impl Segment {
    /// The share of an item that its refund keeps.
    fn fee_percent(&self, by: Requester, now: Timestamp) -> Result<u8, Refusal> {
        match (by, self.terms.fee_percent) {
            (Requester::Operator, _) => Ok(0),
            (Requester::Buyer, None) => Err(Refusal::NotRefundable("this sale gives no refunds")),
            (Requester::Buyer, _) if self.has_departed(now) => Err(Refusal::NotRefundable("the train has left")),
            (Requester::Buyer, Some(percent)) => Ok(percent.min(100)),
        }
    }
}

impl Reservation {
    /// Frees the items named that are not refunded yet, and owes their price less any fee.
    pub fn refund(&mut self, request: &RefundRequest, by: Requester, now: Timestamp) -> Result<(), Refusal> {
        Invalid::unless(request.amount.is_none(), "amount", "is only for staff")?;
        let indexes = self.requested(request)?;
        if !self.state.was_confirmed() {
            return Err(self.wrong_state("only a confirmed one can be refunded"));
        }

        let is_exchanged = |(index, item): (usize, &Item)| indexes.contains(&index) && item.exchanged;
        if self.items().enumerate().any(is_exchanged) {
            return Err(self.wrong_state("it is the one that replaced it that can be refunded"));
        }

        let is_free = self.is_free_to_leave(now);
        let mut fees = BTreeMap::new();
        for (index, (segment, item)) in self.items_with_segments().enumerate() {
            if !indexes.contains(&index) || item.is_refunded() {
                continue;
            }
            if by == Requester::Buyer && item.used_at.is_some() {
                return Err(Refusal::NotRefundable("a ticket that has been used cannot be refunded"));
            }
            let percent = if is_free { 0 } else { segment.fee_percent(by, now)? };
            fees.insert(index, item.amount.saturating_mul(percent.into()) / 100);
        }
        let reason = match by {
            Requester::Buyer => RefundReason::RequestedByBuyer,
            Requester::Operator => RefundReason::RequestedByOperator,
        };
        self.refund_items(&fees, reason, now);
        Ok(())
    }

    /// Owes back some of what is still kept, fees included. Later refunds give only what is left.
    pub fn refund_amount(
        &mut self,
        request: &RefundRequest,
        mark: &RequestMark,
        now: Timestamp,
    ) -> Result<(), Refusal> {
        Invalid::unless(request.items.is_none(), "amount", "cannot come with `items`")?;
        if self.has_answered(mark)? {
            return Ok(());
        }
        if !self.state.was_confirmed() {
            return Err(self.wrong_state("only a confirmed one can be refunded"));
        }
        let amount = request.amount.unwrap_or(0);
        let kept = self.kept();
        let detail = format_args!("must be at least 1, and at most the {kept} that is still kept");
        Invalid::unless((1..=kept).contains(&amount), "amount", detail)?;

        self.goodwill = self.goodwill.saturating_add(amount);
        self.record_for(
            Some(mark),
            now,
            Step::AmountRefunded,
            Some(text::money(amount, &self.currency)),
        );
        self.balance(Some(RefundReason::RequestedByOperator), &[], now);
        Ok(())
    }

    /// `fees` has the fee to keep for each item to refund, by its index.
    pub(super) fn refund_items(&mut self, fees: &BTreeMap<usize, u64>, reason: RefundReason, now: Timestamp) {
        let mut names = Vec::new();
        for (index, item) in self.items_mut().enumerate() {
            let Some(fee) = fees.get(&index) else { continue };
            item.fee_kept = Some(*fee);
            item.revoke_ticket();
            names.push(match item.seat_names() {
                Some(seats) => format!("seat {seats}"),
                None => format!("item {index}"),
            });
        }
        if names.is_empty() {
            return;
        }

        if self.state == State::Confirmed && self.live_items().next().is_none() {
            self.state = State::Refunded;
        }
        self.record(now, Step::Refunded, Some(format!("{}: {reason}", names.join(", "))));
        self.balance(Some(reason), &[], now);
    }

    fn requested(&self, request: &RefundRequest) -> Result<Vec<usize>, Invalid> {
        let count = self.items().count();
        let indexes = request.items.clone().unwrap_or_else(|| (0..count).collect());
        Invalid::count("items", indexes.len(), 1, MAX_ITEMS)?;
        for (place, index) in indexes.iter().enumerate() {
            Invalid::range(format_args!("items[{place}]"), *index, 0, count.saturating_sub(1))?;
        }
        Ok(indexes)
    }

    pub(super) fn owe(&mut self, payment: &Payment, amount: u64, reason: RefundReason, now: Timestamp) {
        if amount > 0 {
            self.refunds.push(Refund::due(payment, amount, reason));
            self.chase_soon(now);
        }
    }

    pub fn identified_refunds(&self) -> impl Iterator<Item = (RefundId, &Refund)> {
        self.refunds.iter().enumerate().map(|(number, refund)| {
            (
                RefundId {
                    reservation: self.id,
                    number,
                },
                refund,
            )
        })
    }

    /// The operator has paid a refund back by hand.
    pub fn settle(&mut self, number: usize, now: Timestamp) -> Result<(), Refusal> {
        let refund = self.refunds.get_mut(number).ok_or(Refusal::NotFound("refund"))?;
        if refund.awaits_provider() {
            let why = format!(
                "this refund is being sent through {}, so paying it by hand would pay it twice",
                refund.provider
            );
            return Err(Refusal::WrongState(why));
        }
        if refund.is_owed() {
            refund.state = RefundState::Done;
            self.record(now, Step::RefundSettled, Some(format!("refund {number}")));
        }
        Ok(())
    }

    /// The step in which someone said that they had paid a refund back.
    pub fn settlement(&self, number: usize) -> Option<&Entry> {
        let detail = Some(format!("refund {number}"));
        self.history
            .iter()
            .rfind(|entry| entry.step == Step::RefundSettled && entry.detail == detail)
    }

    /// The provider has paid a refund back.
    pub fn refund_done(&mut self, number: usize, now: Timestamp) {
        if let Some(refund) = self.refunds.get_mut(number).filter(|refund| refund.awaits_provider()) {
            refund.state = RefundState::Done;
            self.record(now, Step::RefundDone, Some(format!("refund {number}")));
        }
    }

    /// The provider has refused a refund, which a bank can also do days after it seemed done.
    pub fn refund_failed(&mut self, number: usize, why: &str, now: Timestamp) {
        if let Some(refund) = self.refunds.get_mut(number).filter(|refund| refund.automatic) {
            refund.state = RefundState::Failed;
            refund.automatic = false;
            let payment_id = refund.payment_id.clone();
            let why: String = why.chars().take(200).collect();
            self.record(now, Step::RefundFailed, Some(format!("refund {number}: {why}")));
            self.balance_payment(&payment_id, &[], now);
        }
    }
}

impl fmt::Display for RefundReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::RequestedByBuyer => "the buyer asked",
            Self::RequestedByOperator => "an operator asked",
            Self::LatePayment => "it came too late",
            Self::DuplicatePayment => "nothing was left to pay",
            Self::WrongAmount => "the amount is wrong",
            Self::WrongCurrency => "the currency is wrong",
            Self::RefundedAtProvider => "it was refunded at the provider",
            Self::Disputed => "the payment was disputed",
            Self::SaleCancelled => "the sale was cancelled",
            Self::Exchanged => "it was exchanged for less",
            Self::Cancelled => "the hold was cancelled",
        })
    }
}
