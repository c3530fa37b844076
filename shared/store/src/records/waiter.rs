//! The record of a waiting list's entry.

use std::collections::BTreeMap;

use berth_domain::{
    ReservationId, Span, Timestamp,
    picking::Preference,
    waitlist::{Details, Need, WaitState, Waiter},
};

use super::{
    people::{ContactRecord, PassengerRecord},
    plain::{BuyerIdRecord, SaleIdRecord},
    record,
};

record! {
    pub(crate) struct WaiterRecord for Waiter {
        always {
            id: ReservationId,
            buyer: BuyerIdRecord,
            sale: SaleIdRecord,
            class: String,
            need: NeedRecord,
            joined_at: Timestamp,
            state: WaitState,
            details: DetailsRecord,
            fingerprint: String,
        }
        since 3 {
            reservation: Option<ReservationId>,
            reason: Option<String>,
        }
        elsewhere { revision }
    }
}

record! {
    struct NeedRecord for Need {
        always {
            span: Span,
            quantity: usize,
        }
    }
}

record! {
    struct DetailsRecord for Details {
        always {}
        since 3 {
            preference: Option<Preference>,
            passengers: Vec<Option<PassengerRecord>>,
            types: Vec<Option<String>>,
            contact: ContactRecord,
            metadata: BTreeMap<String, String>,
        }
    }
}
