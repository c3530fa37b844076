//! Berth under the faults that real DynamoDB, SQS, Lambda and Stripe have, in virtual time on one thread.
//!
//! The handlers and the SDK are the real ones; the faults sit below the SDK's HTTP client. The same seed
//! gives the same run. The integration tests and the benchmark use the same [`World`] in calm weather.

mod checker;
pub mod cloud;
mod edition;
mod faults;
mod fleet;
mod journal;
mod listen;
mod paths;
pub mod pollers;
pub mod receivers;
pub mod sales;
mod scenario;
mod settle;
pub mod stripe;
mod trace;
mod workload;
mod world;

/// A quarter of a run's time goes to the system's allocator. This serves every binary that links the simulation.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub use faults::{Bug, Fault, Tally, Weather};
pub use fleet::Invocations;
pub use listen::listen;
pub use scenario::{Outcome, expected_hits, run_seed, run_seeds, trace_seed};
pub use world::{Answer, OPERATOR, START, World, in_virtual_time};
