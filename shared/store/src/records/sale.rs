//! The records of a sale's definition and its settings.

use std::collections::BTreeMap;

use berth_domain::{
    Definition, LocalTime, Timestamp,
    contact::ContactField,
    sale::{Cancellation, Carriage, Challenge, Class, Edition, Fare, Kind, Numbering, RateLimit, Settings, Stop},
};

use super::{
    fares::{OfferRecord, PassengerTypeRecord, PastQuotaRecord, ProtectRecord},
    plain::{SaleIdRecord, UsuallyTrue},
    record,
};

record! {
    pub(crate) struct EditionRecord for Edition {
        always {
            number: u64,
            made_at: Option<Timestamp>,
            definition: DefinitionRecord,
            numbering: Vec<NumberingRecord>,
            generation: u32,
        }
        since 3 {
            past_quotas: Vec<PastQuotaRecord>,
        }
    }
}

record! {
    struct NumberingRecord for Numbering {
        always {}
        since 2 {
            order: Vec<usize>,
            extents: Vec<u32>,
        }
    }
}

record! {
    pub(crate) struct DefinitionRecord for Definition {
        always {
            kind: Kind,
            name: String,
            currency: String,
            opens_at: LocalTime,
            closes_at: Option<LocalTime>,
            hold_seconds: u32,
            limit_per_buyer: Option<u32>,
            classes: Vec<ClassRecord>,
            refundable: Option<bool>,
            refund_fee_percent: u8,
            real_name: bool,
            spread_seconds: u32,
            challenge: Challenge,
            challenge_difficulty: u32,
            rate_limit: Option<RateLimitRecord>,
        }
        since 1 {
            stops: Vec<StopRecord>,
        }
        since 2 {
            description: Option<String>,
            image_url: Option<String>,
            metadata: BTreeMap<String, String>,
            listed: UsuallyTrue,
        }
        since 3 {
            collect: Vec<ContactField>,
            signed_tickets: bool,
            waitlist: bool,
            offer_seconds: Option<u32>,
            passenger_types: Vec<PassengerTypeRecord>,
            exchangeable: Option<bool>,
            exchange_fee: u64,
            continues_as: Vec<SaleIdRecord>,
        }
        since 4 {
            high_volume: bool,
        }
        elsewhere { last_import }
    }
}

record! {
    struct StopRecord for Stop {
        always {
            name: String,
        }
        since 1 {
            board: UsuallyTrue,
            alight: UsuallyTrue,
            code: Option<String>,
            arrives_at: Option<LocalTime>,
            departs_at: Option<LocalTime>,
        }
        since 3 {
            station: Option<String>,
            aliases: Vec<String>,
        }
    }
}

record! {
    struct ClassRecord for Class {
        always {
            id: String,
        }
        since 1 {
            carriages: Vec<CarriageRecord>,
            leg_fares: Vec<u64>,
            fares: Vec<FareRecord>,
            stock: Option<u32>,
            price: Option<u64>,
        }
        since 2 {
            name: Option<String>,
            metadata: BTreeMap<String, String>,
            withdrawn: bool,
        }
        since 3 {
            base_fare: u64,
            offers: Vec<OfferRecord>,
        }
    }
}

record! {
    struct CarriageRecord for Carriage {
        always {
            name: String,
            seats: u32,
        }
        since 1 {
            layout: Option<String>,
        }
        since 2 {
            withdrawn: bool,
        }
        since 3 {
            protect: Option<ProtectRecord>,
            seat_names: Vec<String>,
        }
    }
}

record! {
    struct FareRecord for Fare {
        always {
            from: usize,
            to: usize,
            amount: u64,
        }
    }
}

record! {
    struct RateLimitRecord for RateLimit {
        always {
            requests: u32,
            seconds: u32,
        }
    }
}

record! {
    pub(crate) struct SettingsRecord for Settings {
        always {
            paused: bool,
            opens_at: LocalTime,
            closes_at: Option<LocalTime>,
            spread_seconds: u32,
            challenge: Challenge,
            challenge_difficulty: u32,
            rate_limit: Option<RateLimitRecord>,
        }
        since 2 {
            silent_writes: u64,
            edition: u64,
            first_opens_at: Option<Timestamp>,
            had_blocks: bool,
            emptying: bool,
            cancellation: Option<CancellationRecord>,
            deleted: bool,
        }
        since 3 {
            had_list: bool,
            openings: u64,
            opened_at: Option<Timestamp>,
        }
        elsewhere { version }
    }
}

record! {
    struct CancellationRecord for Cancellation {
        always {
            at: Timestamp,
            reason: Option<String>,
        }
    }
}
