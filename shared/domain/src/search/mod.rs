//! Finding stations as people type them, and the trains between them.

mod connections;
mod identity;
mod max_age;
mod network;
mod place;
mod route;
mod spelling;
mod station;
mod suggestions;

pub use connections::{Checks, Draft, Page, Position};
pub use identity::{Identity, Tag};
pub use max_age::MaxAge;
pub use network::{Calling, Connection, MAX_RIDE_SECONDS, MAX_WAIT_MINUTES, Network, Ride};
pub use place::Place;
pub use route::{Call, Route};
pub use spelling::Spellings;
pub use station::{Station, StationEntry, Tally};
pub use suggestions::{StationQuery, Suggestion, Suggestions};
