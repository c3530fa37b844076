//! The records of a sale's definition and its settings.

use berth_domain::{
    Definition, LocalTime,
    sale::{Carriage, Challenge, Class, Fare, Kind, RateLimit, Settings, Stop},
};

use super::record;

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
    }
}

record! {
    struct StopRecord for Stop {
        always {
            name: String,
            #[serde(default = "yes", skip_serializing_if = "Clone::clone")]
            board: bool,
            #[serde(default = "yes", skip_serializing_if = "Clone::clone")]
            alight: bool,
        }
        since 1 {
            code: Option<String>,
            arrives_at: Option<LocalTime>,
            departs_at: Option<LocalTime>,
        }
    }
}

fn yes() -> bool {
    true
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
        elsewhere { version }
    }
}
