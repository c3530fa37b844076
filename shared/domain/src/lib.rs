//! Berth's rules and types. Nothing here awaits, calls AWS or reads a clock: a rule takes the current
//! state, a command and the time, and returns a change or a refusal.

pub mod audit;
pub mod contact;
pub mod directory;
pub mod door;
pub mod event;
pub mod feed;
mod flow;
mod ids;
pub mod job;
pub mod json;
pub mod ledger;
mod legs;
pub mod look_up;
pub mod passenger;
pub mod picking;
pub mod reference;
mod refusal;
pub mod reservation;
pub mod sale;
pub mod search;
mod seat;
pub mod seat_changes;
mod secret;
pub mod text;
mod time;
pub mod waitlist;
pub mod webhook;
pub mod wish;

pub use ids::{BuyerId, RefundId, ReservationId, SaleId};
pub use legs::{MAX_LEGS, Mask, Span};
pub use refusal::{Invalid, Refusal};
pub use reservation::Reservation;
pub use sale::{Definition, Sale};
pub use seat::{Block, Owner, Placement, Seat, SeatId, Slot};
pub use secret::Secret;
pub use time::{LocalTime, Timestamp};

#[cfg(test)]
mod fixtures;
