//! The records of the two sides of an exchange.

use berth_domain::{
    ReservationId, SeatId, Span,
    reservation::{Exchange, Holding, Replacement},
};

use super::{plain::SaleIdRecord, record, reservation::SlotRecord};

record! {
    pub(super) struct ExchangeRecord for Exchange {
        always {
            replaces: ReservationId,
            number: u8,
            items: Vec<usize>,
            kept: u64,
            credit: u64,
            moved: u64,
        }
        since 3 {
            fee: u64,
            refund: u64,
            borrowed: Vec<HoldingRecord>,
        }
    }
}

record! {
    pub(super) struct ReplacementRecord for Replacement {
        always {
            by: ReservationId,
            refund: u64,
        }
    }
}

record! {
    struct HoldingRecord for Holding {
        always {
            seat: SeatIdRecord,
            span: Span,
        }
    }
}

record! {
    struct SeatIdRecord for SeatId {
        always {
            sale: SaleIdRecord,
            class: String,
            slot: SlotRecord,
        }
    }
}
