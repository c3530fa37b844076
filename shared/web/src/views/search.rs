//! Stations, and journeys with a change.

use berth_domain::{Timestamp, search::Suggestion};
use berth_engine::connections::Connection;
use serde::Serialize;
use utoipa::ToSchema;

use super::JourneyView;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Station)]
pub struct StationView {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    /// Its id. Search with this where there is one, since a name finds its namesakes too.
    #[serde(skip_serializing_if = "Option::is_none")]
    station: Option<String>,
    /// Tells a person which of several namesakes it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = "between Kelso and Portland")]
    hint: Option<String>,
}

impl From<&Suggestion> for StationView {
    fn from(Suggestion { station, hint }: &Suggestion) -> Self {
        Self {
            name: station.name.clone(),
            code: station.code.clone(),
            station: station.id.clone(),
            hint: hint.clone(),
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Connection)]
pub struct ConnectionView {
    #[schema(min_items = 2, max_items = 2)]
    segments: Vec<JourneyView>,
    /// From the first train's arrival to the second's departure.
    change_minutes: i64,
    /// The first train runs on as the second, so passengers stay on board. Their seats may differ.
    in_seat: bool,
}

impl ConnectionView {
    pub fn new(connection: &Connection, now: Timestamp) -> Self {
        Self {
            segments: connection
                .segments
                .iter()
                .map(|journey| JourneyView::new(journey, now))
                .collect(),
            change_minutes: connection.change_minutes,
            in_seat: connection.in_seat,
        }
    }
}
