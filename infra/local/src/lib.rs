//! All of Berth in one process: the real handlers and the real SDK code, with stand-ins for what AWS
//! puts around them. `berth dev`, the tests and the benchmark run on it. No Lambda binary links it.

pub mod api;
mod call;
mod data_folder;
mod demo;
pub mod embedded;
mod functions;
mod gateway;
mod pages;
mod pretend;
pub mod pump;
mod setup;
mod system;
mod throttle;
mod tokens;
pub mod wire;
mod wiring;

pub use call::{Call, Identity};
pub use functions::Instance;
pub use gateway::{Backend, Gateway};
pub use setup::Resources;
pub use system::{Options, Storage, System};
pub use throttle::Throttle;
pub use tokens::Tokens;
pub use wiring::{Keys, Payments, Wiring};
