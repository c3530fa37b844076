//! What other systems are told. An event names things by their ids, and holds nothing about a person.

use data_encoding::BASE32_DNSSEC;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use crate::{RefundId, ReservationId, SaleId, Timestamp, reservation::State, sale::Settings};

/// Declares the types with their names, which are the API's and are stored.
macro_rules! event_types {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum EventType {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl EventType {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

event_types! {
    Held = "reservation.held",
    Confirmed = "reservation.confirmed",
    Expired = "reservation.expired",
    Cancelled = "reservation.cancelled",
    Refunded = "reservation.refunded",
    Exchanged = "reservation.exchanged",
    Changed = "reservation.changed",
    CheckedIn = "reservation.checked_in",
    RefundDue = "refund.due",
    RefundDone = "refund.done",
    RefundFailed = "refund.failed",
    RefundReversed = "refund.reversed",
    SaleCreated = "sale.created",
    SaleChanged = "sale.changed",
    SaleCancelled = "sale.cancelled",
    SaleDeleted = "sale.deleted",
    Joined = "waitlist.joined",
    Offered = "waitlist.offered",
    Left = "waitlist.left",
    Lapsed = "waitlist.lapsed",
    Test = "webhook.test",
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Event {
    /// The same whenever this event comes again.
    pub id: String,
    /// An open set, such as `reservation.confirmed`, `refund.done` or `sale.changed`.
    #[serde(rename = "type")]
    #[schema(value_type = String)]
    pub kind: EventType,
    /// When the step was taken.
    pub timestamp: Timestamp,
    pub data: EventData,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct EventData {
    pub sale: SaleId,
    /// In `sale.` events: the sale's revision after the step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reservation: Option<ReservationId>,
    /// The reservation's, after the step.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub state: Option<State>,
    /// Counts one reservation's `reservation.` and `refund.` events from 1, without gaps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sequence: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub refund: Option<RefundId>,
    /// In `waitlist.` events: the entry and its class.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub entry: Option<ReservationId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
}

impl EventData {
    pub fn of(sale: &SaleId) -> Self {
        Self {
            sale: sale.clone(),
            revision: None,
            reservation: None,
            state: None,
            sequence: None,
            refund: None,
            entry: None,
            class: None,
        }
    }
}

impl Event {
    /// Its id follows from what it tells of, so it is not stored, and this rule must not change.
    pub fn new(kind: EventType, timestamp: Timestamp, data: EventData) -> Self {
        let subject = serde_json::json!([
            kind,
            timestamp,
            data.sale,
            data.revision,
            data.reservation,
            data.sequence,
            data.entry
        ]);
        let hash = Sha256::digest(subject.to_string());
        Self {
            id: format!("evt_{}", BASE32_DNSSEC.encode(&hash[..15])),
            kind,
            timestamp,
            data,
        }
    }

    fn of_sale(kind: EventType, sale: &SaleId, revision: u64, now: Timestamp) -> Self {
        let data = EventData {
            revision: Some(revision),
            ..EventData::of(sale)
        };
        Self::new(kind, now, data)
    }

    pub fn sale_created(sale: &SaleId, now: Timestamp) -> Self {
        Self::of_sale(EventType::SaleCreated, sale, 0, now)
    }

    /// `None` for a write that changed nothing of the sale.
    pub fn sale_changed(sale: &SaleId, before: &Settings, after: &Settings, now: Timestamp) -> Option<Self> {
        let kind = if after.deleted {
            EventType::SaleDeleted
        } else if after.cancellation != before.cancellation {
            EventType::SaleCancelled
        } else {
            EventType::SaleChanged
        };
        (after.revision() != before.revision()).then(|| Self::of_sale(kind, sale, after.revision(), now))
    }

    /// For an operator who tries a receiver out. It is in no feed.
    pub fn test(now: Timestamp) -> Self {
        Self::new(
            EventType::Test,
            now,
            EventData::of(&SaleId::from_stored("test".to_owned())),
        )
    }

    /// What a receiver gets.
    pub fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }
}
