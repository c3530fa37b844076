//! The records of passenger types, offers and protection.

use berth_domain::sale::{Offer, PassengerType, Protect, quota::PastQuota};

use super::record;

record! {
    pub(super) struct PassengerTypeRecord for PassengerType {
        always {
            id: String,
            percent: u32,
        }
        since 3 {
            name: Option<String>,
        }
    }
}

record! {
    pub(super) struct OfferRecord for Offer {
        always {
            id: String,
            percent: u32,
        }
        since 3 {
            name: Option<String>,
            quota: Option<u32>,
            until_seconds_before_departure: Option<u32>,
            refundable: Option<bool>,
            refund_fee_percent: Option<u8>,
            exchangeable: Option<bool>,
            exchange_fee: Option<u64>,
        }
    }
}

record! {
    pub(super) struct PastQuotaRecord for PastQuota {
        always {
            class: String,
            offer: String,
            highest: u32,
            was_uncounted: bool,
        }
    }
}

record! {
    pub(super) struct ProtectRecord for Protect {
        always {
            min_legs: u32,
            until_seconds_before_departure: u32,
        }
    }
}
