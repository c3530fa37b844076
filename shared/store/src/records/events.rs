//! The records of events, the ledger and webhooks.

use berth_domain::{
    RefundId, ReservationId, SaleId, Timestamp,
    event::{Event, EventData, EventType},
    feed::{FeedCursor, Page, Place},
    ledger::{EntryKind, LedgerEntry},
    reservation::{Movement, Outbox, State, Untold},
    webhook::{Health, Lane, Retry, Webhook},
};
use serde::{Deserialize, Serialize};

use super::{
    Record,
    plain::{BuyerIdRecord, SaleIdRecord},
    record,
};

/// Type, milliseconds, sale and subject. It has no field names, since the feed is paid for by the byte.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct EventRecord(EventType, i64, String, Subject);

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Subject {
    /// With its state, the event's sequence, and the number of a refund.
    Reservation(ReservationId, State, u32, Option<usize>),
    /// With its class, and the reservation that it was offered.
    Waiter(ReservationId, String, Option<ReservationId>),
    /// Its revision.
    Sale(Option<u64>),
}

impl Record for EventRecord {
    type Value = Event;

    fn of(
        Event {
            kind, timestamp, data, ..
        }: &Event,
    ) -> Self {
        let subject = match (data.reservation, data.state, data.sequence) {
            (Some(id), Some(state), Some(sequence)) => {
                Subject::Reservation(id, state, sequence, data.refund.map(|refund| refund.number))
            }
            _ => match data.entry.zip(data.class.clone()) {
                Some((entry, class)) => Subject::Waiter(entry, class, data.reservation),
                None => Subject::Sale(data.revision),
            },
        };
        Self(*kind, timestamp.millis(), data.sale.to_string(), subject)
    }

    fn value(self) -> Event {
        let Self(kind, millis, sale, subject) = self;
        let mut data = EventData::of(&SaleId::from_stored(sale));
        match subject {
            Subject::Reservation(reservation, state, sequence, refund) => {
                data.reservation = Some(reservation);
                data.state = Some(state);
                data.sequence = Some(sequence);
                data.refund = refund.map(|number| RefundId { reservation, number });
            }
            Subject::Waiter(entry, class, reservation) => {
                data.entry = Some(entry);
                data.class = Some(class);
                data.reservation = reservation;
            }
            Subject::Sale(revision) => data.revision = revision,
        }
        Event::new(kind, Timestamp::from_millis(millis), data)
    }
}

record! {
    pub(super) struct OutboxRecord for Outbox {
        always {}
        since 3 {
            published: u32,
            events: Vec<UntoldRecord>,
            movements: Vec<MovementRecord>,
            inherited: bool,
        }
    }
}

/// Type, milliseconds, state, and the number of a refund. A win must still fit one write unit with it.
#[derive(PartialEq, Serialize, Deserialize)]
struct UntoldRecord(EventType, i64, State, Option<usize>);

impl Record for UntoldRecord {
    type Value = Untold;

    fn of(untold: &Untold) -> Self {
        Self(untold.kind, untold.at.millis(), untold.state, untold.refund)
    }

    fn value(self) -> Untold {
        let Self(kind, millis, state, refund) = self;
        Untold {
            kind,
            at: Timestamp::from_millis(millis),
            state,
            refund,
        }
    }
}

record! {
    struct MovementRecord for Movement {
        always {
            name: String,
            at: Timestamp,
            kind: EntryKind,
            amount: u64,
            payment: usize,
        }
        since 3 {
            by: Option<BuyerIdRecord>,
        }
    }
}

record! {
    pub(crate) struct PageRecord for Page {
        always {
            first: u64,
            appended_at: Timestamp,
            events: Vec<EventRecord>,
        }
    }
}

record! {
    pub(crate) struct LedgerRecord for LedgerEntry {
        always {
            id: String,
            at: Timestamp,
            kind: EntryKind,
            amount: u64,
            currency: String,
            provider: String,
            payment_id: String,
            reservation: ReservationId,
            sale: SaleIdRecord,
        }
        since 3 {
            by: Option<BuyerIdRecord>,
            offer: Option<String>,
            types: Vec<String>,
        }
    }
}

record! {
    pub(crate) struct WebhookRecord for Webhook {
        always {
            id: String,
            url: String,
            types: Option<Vec<EventType>>,
            salt: String,
            start: CursorRecord,
            replay: Option<(u64, CursorRecord)>,
        }
        elsewhere { revision }
    }
}

record! {
    struct CursorRecord for FeedCursor {
        always {
            places: Vec<PlaceRecord>,
            as_of: Timestamp,
        }
    }
}

record! {
    struct PlaceRecord for Place {
        always {
            page: u64,
            read: usize,
        }
    }
}

record! {
    pub(crate) struct LaneRecord for Lane {
        always {
            cursor: CursorRecord,
            replays: u64,
            leased_until: Option<Timestamp>,
            retry_at: Option<Timestamp>,
            health: HealthRecord,
        }
        elsewhere { revision }
    }
}

record! {
    struct HealthRecord for Health {
        always {
            succeeded_at: Option<Timestamp>,
            failure: Option<(Timestamp, String)>,
            failing_since: Option<Timestamp>,
        }
    }
}

record! {
    pub(crate) struct RetryRecord for Retry {
        always {
            due_at: Timestamp,
            first_tried_at: Timestamp,
            tries: u32,
            events: Vec<EventRecord>,
        }
    }
}
