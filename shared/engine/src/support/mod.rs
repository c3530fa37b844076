//! What several use cases share.

pub(crate) mod budget;
pub mod catalog;
pub(crate) mod destinations;
pub(crate) mod directory;
pub(crate) mod list_first;
pub(crate) mod listing;
pub(crate) mod memory;
pub(crate) mod metrics;
pub(crate) mod offered;
pub mod outlets;
pub(crate) mod part;
pub(crate) mod paybacks;
pub(crate) mod positions;
pub mod provider;
pub(crate) mod purchase;
pub(crate) mod quota;
pub(crate) mod rate_limit;
pub(crate) mod sale_change;
pub(crate) mod seat_changes;
pub(crate) mod seat_search;
pub(crate) mod seating;
pub(crate) mod step;
pub(crate) mod step_many;
pub(crate) mod stock_reads;
pub mod ticket_keys;
pub(crate) mod world;
