//! The records of the small items around reservations and sales.

use berth_domain::{
    ReservationId, Timestamp,
    audit::OrderContent,
    passenger::Itinerary,
    search::{Station, StationEntry},
};

use super::{record, reservation::TravelRecord};

record! {
    pub(crate) struct ItineraryRecord for Itinerary {
        always {
            journeys: Vec<(ReservationId, TravelRecord)>,
        }
        elsewhere { version }
    }
}

pub(crate) struct WrittenOrder {
    pub(crate) content: OrderContent,
    pub(crate) written_at: Timestamp,
}

record! {
    pub(crate) struct OrderRecord for WrittenOrder {
        always {
            #[serde(flatten)]
            content: OrderContentRecord,
            written_at: Timestamp,
        }
    }
}

record! {
    struct OrderContentRecord for OrderContent {
        always {
            id: String,
            buyer: String,
            amount: u64,
            currency: String,
        }
    }
}

record! {
    /// Earlier releases read only the name and the code, and pass over the rest.
    pub(crate) struct StationEntryRecord for StationEntry {
        always {
            #[serde(flatten)]
            station: StationRecord,
        }
        since 1 {
            neighbours: Vec<String>,
            calls: u64,
            entered_at: Option<Timestamp>,
        }
    }
}

record! {
    struct StationRecord for Station {
        always {
            name: String,
            code: Option<String>,
        }
        since 1 {
            id: Option<String>,
            aliases: Vec<String>,
        }
    }
}
