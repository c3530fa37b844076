//! The records of numbers, texts, ids, words and lists.

use std::collections::BTreeMap;

use berth_domain::{
    BuyerId, LocalTime, ReservationId, SaleId, Span, Timestamp,
    contact::ContactField,
    event::EventType,
    job::{JobId, JobKind, Stage},
    ledger::EntryKind,
    picking::Preference,
    reservation::{RefundReason, RefundState, State, Step},
    sale::{Challenge, Kind, LastImport},
    waitlist::WaitState,
};
use serde::{Deserialize, Serialize};

use super::Record;

/// For values that are their own record. The words among them are the API's, and so can never be respelled either.
macro_rules! stored_as_they_are {
    ($($type:ty $(: $format:expr)?),* $(,)?) => {$(
        impl Record for $type {
            type Value = Self;

            fn of(value: &Self) -> Self {
                value.to_owned()
            }

            fn value(self) -> Self {
                self
            }

            $(fn format(&self) -> u64 {
                $format(*self)
            })?
        }
    )*};
}

stored_as_they_are!(
    bool,
    u8,
    u32,
    u64,
    usize,
    String,
    Timestamp,
    LocalTime,
    Span,
    ReservationId,
    Kind,
    LastImport,
    Challenge
);
stored_as_they_are!(BTreeMap<String, String>, JobId, EventType, EntryKind, ContactField, Preference, WaitState);
stored_as_they_are!(JobKind: job_kind_format, Stage: stage_format);
stored_as_they_are!(State: state_format, Step: step_format, RefundState: refund_state_format, RefundReason: reason_format);

fn job_kind_format(kind: JobKind) -> u64 {
    use JobKind::*;
    match kind {
        CancelSale | DeleteSale | Reseat | FollowSale | IndexSales => 2,
        CatchUp | Erase => 3,
    }
}

fn stage_format(stage: Stage) -> u64 {
    use Stage::*;
    match stage {
        Wait | Relist | Follow | Count | Reseat | Index => 2,
        RemoveReservations | RemoveBlocks | RemoveSeats | RemoveSale => 2,
        RemoveWaiters | EraseWaiters | CatchUp | Erase => 3,
    }
}

fn state_format(state: State) -> u64 {
    use State::*;
    match state {
        Held | Confirmed | Expired | Cancelled | Refunded => 1,
        Blocked => 2,
        Exchanged => 3,
    }
}

fn step_format(step: Step) -> u64 {
    use Step::*;
    match step {
        Won | OrderWritten | CheckoutOpened | CheckoutAbandoned | Confirmed | ConfirmedLate | PaymentRejected => 1,
        Expired | Cancelled | Refunded | RefundDone | RefundFailed | RefundSettled => 1,
        HoldExtended | PaidBack | PaybackReversed | Retimed | Reseated => 2,
        Edited | PassengerChanged | AmountRefunded | CheckedIn | ScanRefused | Erased | Exchanged => 3,
    }
}

fn refund_state_format(state: RefundState) -> u64 {
    use RefundState::*;
    match state {
        Due | Done | Failed => 1,
        Reversed => 2,
    }
}

fn reason_format(reason: RefundReason) -> u64 {
    use RefundReason::*;
    match reason {
        RequestedByBuyer | RequestedByOperator | LatePayment | DuplicatePayment => 1,
        WrongAmount | WrongCurrency | Cancelled => 1,
        RefundedAtProvider | Disputed | SaleCancelled => 2,
        Exchanged => 3,
    }
}

macro_rules! stored_as_text {
    ($($name:ident for $id:ty),*) => {$(
        #[derive(PartialEq, Serialize, Deserialize)]
        pub(super) struct $name(String);

        impl Record for $name {
            type Value = $id;

            fn of(id: &$id) -> Self {
                Self(id.to_string())
            }

            fn value(self) -> $id {
                <$id>::from_stored(self.0)
            }
        }
    )*};
}

stored_as_text!(SaleIdRecord for SaleId, BuyerIdRecord for BuyerId);

impl<R: Record> Record for Box<R> {
    type Value = Box<R::Value>;

    fn of(value: &Self::Value) -> Self {
        Box::new(R::of(value))
    }

    fn value(self) -> Self::Value {
        Box::new((*self).value())
    }

    fn format(&self) -> u64 {
        R::format(self)
    }
}

impl<R: Record> Record for Option<R> {
    type Value = Option<R::Value>;

    fn of(value: &Self::Value) -> Self {
        value.as_ref().map(R::of)
    }

    fn value(self) -> Self::Value {
        self.map(R::value)
    }

    fn format(&self) -> u64 {
        self.as_ref().map_or(1, R::format)
    }
}

impl<R: Record> Record for Vec<R> {
    type Value = Vec<R::Value>;

    fn of(values: &Self::Value) -> Self {
        values.iter().map(R::of).collect()
    }

    fn value(self) -> Self::Value {
        self.into_iter().map(R::value).collect()
    }

    fn format(&self) -> u64 {
        self.iter().map(R::format).max().unwrap_or(1)
    }
}

impl<R: Record> Record for [R; 2] {
    type Value = [R::Value; 2];

    fn of(values: &Self::Value) -> Self {
        values.each_ref().map(R::of)
    }

    fn value(self) -> Self::Value {
        self.map(R::value)
    }

    fn format(&self) -> u64 {
        self[0].format().max(self[1].format())
    }
}

impl<A: Record, B: Record> Record for (A, B) {
    type Value = (A::Value, B::Value);

    fn of((first, second): &Self::Value) -> Self {
        (A::of(first), B::of(second))
    }

    fn value(self) -> Self::Value {
        (self.0.value(), self.1.value())
    }

    fn format(&self) -> u64 {
        self.0.format().max(self.1.format())
    }
}

/// A flag that is true unless it is stored as false.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct UsuallyTrue(bool);

impl Default for UsuallyTrue {
    fn default() -> Self {
        Self(true)
    }
}

impl Record for UsuallyTrue {
    type Value = bool;

    fn of(value: &bool) -> Self {
        Self(*value)
    }

    fn value(self) -> bool {
        self.0
    }
}
