//! The records of the small items around reservations and sales.

use berth_domain::{ReservationId, Timestamp, audit::OrderContent, passenger::Itinerary};

use super::{record, reservation::TravelRecord};
use crate::Station;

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
    pub(crate) struct StationRecord for Station {
        always {
            name: String,
            code: Option<String>,
        }
    }
}
