//! HTTP, and nothing else: declaring routes, who may call them, reading requests, and showing answers and problems.

mod answer;
pub mod extract;
mod front;
mod identity;
pub mod lambda;
pub mod openapi;
mod origins;
mod problem;
mod routes;
pub mod views;

pub use answer::{Cache, Json, List};
pub use front::Front;
use identity::Claims;
pub use identity::{Role, Staff};
pub use origins::Origins;
pub use problem::Problem;
pub use routes::{Access, BUYER, CLERK, INSPECTOR, OPERATOR, PUBLIC, Route, Routes};

/// What a handler gives.
pub type Answer<T> = Result<T, Problem>;
