//! A reservation's record. It is kept short: a plain one stays within one write unit.

use std::collections::BTreeMap;

use berth_domain::{
    LocalTime, Reservation, ReservationId, Slot, Span, Timestamp,
    passenger::Travel,
    reservation::{
        BlockTerms, Chase, Checkout, Disruption, Entry, Item, Move, PaybackRef, Payment, Receipt, Refund, RefundReason,
        RefundState, RequestMark, Segment, State, Step, Terms, TicketStop,
    },
};
use nonempty::NonEmpty;

use super::{
    events::OutboxRecord,
    exchange::{ExchangeRecord, ReplacementRecord},
    people::{ContactRecord, PassengerRecord},
    plain::{BuyerIdRecord, SaleIdRecord},
    record,
};

record! {
    pub struct ReservationRecord for Reservation {
        always {
            id: ReservationId,
            buyer: BuyerIdRecord,
            state: State,
            created_at: Timestamp,
            expires_at: Timestamp,
            currency: String,
            #[serde(flatten)]
            segments: Box<SegmentsRecord>,
            fingerprint: String,
        }
        since 1 {
            resend_at: Option<Timestamp>,
            checkout: Option<CheckoutRecord>,
            chase: Option<ChaseRecord>,
            payments: Vec<ReceiptRecord>,
            refunds: Vec<RefundRecord>,
            history: Vec<EntryRecord>,
        }
        since 2 {
            extensions: u8,
            block: Option<BlockRecord>,
            deleted_at: Option<Timestamp>,
        }
        since 3 {
            outbox: Option<OutboxRecord>,
            contact: ContactRecord,
            metadata: BTreeMap<String, String>,
            sold_by: Option<BuyerIdRecord>,
            goodwill: u64,
            erased_at: Option<Timestamp>,
            exchange: Option<ExchangeRecord>,
            replacement: Option<ReplacementRecord>,
        }
        elsewhere { revision }
    }
}

record! {
    /// The first segment's fields lie among the reservation's own, so format 1 reads as one segment.
    struct SegmentsRecord for NonEmpty<Segment> {
        always {
            #[serde(flatten)]
            head: SegmentRecord,
        }
        since 2 {
            #[serde(rename = "then")]
            tail: Vec<SegmentRecord>,
        }
    }
}

record! {
    struct SegmentRecord for Segment {
        always {
            sale: SaleIdRecord,
            class: String,
            span: Span,
            items: Vec<ItemRecord>,
            terms: TermsRecord,
        }
        since 1 {
            #[serde(rename = "calls")]
            stops: Option<[TicketStopRecord; 2]>,
            released: Vec<u32>,
        }
        since 2 {
            edition: u64,
            bought: Option<[TicketStopRecord; 2]>,
            disruption: Option<DisruptionRecord>,
            sale_cancelled: bool,
        }
        since 3 {
            offer: Option<String>,
            released_units: Vec<u32>,
            has_list: bool,
            misses_connection: bool,
            sale_deleted: bool,
            allowance: u32,
        }
        since 4 {
            high_volume: bool,
        }
    }
}

record! {
    struct DisruptionRecord for Disruption {
        always {
            until: Option<Timestamp>,
        }
    }
}

record! {
    struct BlockRecord for BlockTerms {
        always {
            note: Option<String>,
            until: Option<LocalTime>,
        }
    }
}

record! {
    struct TicketStopRecord for TicketStop {
        always {
            name: String,
        }
        since 1 {
            code: Option<String>,
            at: Option<LocalTime>,
        }
        since 3 {
            station: Option<String>,
        }
    }
}

record! {
    struct ItemRecord for Item {
        always {
            slot: SlotRecord,
            amount: u64,
        }
        since 1 {
            label: Option<(String, String)>,
            passenger: Option<PassengerRecord>,
            ticket: Option<String>,
            fee_kept: Option<u64>,
        }
        since 3 {
            revoked: Vec<String>,
            used_at: Option<Timestamp>,
            kind: Option<String>,
            unit: Option<SlotRecord>,
            moves: Vec<MoveRecord>,
            exchanged: bool,
        }
    }
}

record! {
    struct MoveRecord for Move {
        always {
            at: usize,
            slot: SlotRecord,
            label: Option<(String, String)>,
        }
    }
}

record! {
    pub(super) struct SlotRecord for Slot {
        always {
            page: u32,
            block: u32,
            seat: u32,
        }
        since 2 {
            generation: u32,
        }
    }
}

record! {
    struct TermsRecord for Terms {
        always {}
        since 1 {
            limit: Option<u32>,
            fee_percent: Option<u8>,
            departs_at: Option<Timestamp>,
            travel: Option<TravelRecord>,
        }
        since 3 {
            exchangeable: Option<bool>,
            exchange_fee: u64,
        }
    }
}

record! {
    pub(super) struct TravelRecord for Travel {
        always {
            departs_at: Timestamp,
            arrives_at: Timestamp,
        }
    }
}

record! {
    struct CheckoutRecord for Checkout {
        always {
            number: u8,
            session: String,
            url: Option<String>,
        }
    }
}

record! {
    struct ChaseRecord for Chase {
        always {
            at: Timestamp,
            tries: u8,
        }
    }
}

record! {
    struct ReceiptRecord for Receipt {
        always {
            payment: PaymentRecord,
            at: Timestamp,
            applied: bool,
        }
        since 3 {
            brought: Option<u64>,
            passed_on: u64,
        }
    }
}

record! {
    struct PaymentRecord for Payment {
        always {
            id: String,
            provider: String,
            amount: u64,
            currency: String,
            automatic: bool,
        }
    }
}

record! {
    /// Also the row of the operator's list.
    pub(crate) struct RefundRecord for Refund {
        always {
            provider: String,
            payment_id: String,
            amount: u64,
            currency: String,
            reason: RefundReason,
            state: RefundState,
            automatic: bool,
        }
        since 2 {
            payback: Option<PaybackRecord>,
        }
    }
}

record! {
    struct PaybackRecord for PaybackRef {
        always {
            id: String,
            amount: u64,
        }
    }
}

record! {
    struct EntryRecord for Entry {
        always {
            at: Timestamp,
            #[serde(rename = "event")]
            step: Step,
        }
        since 1 {
            detail: Option<String>,
        }
        since 2 {
            request: Option<RequestMarkRecord>,
        }
        since 3 {
            by: Option<BuyerIdRecord>,
        }
    }
}

record! {
    struct RequestMarkRecord for RequestMark {
        always {
            key: String,
            body: String,
        }
    }
}
