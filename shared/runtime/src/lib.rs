//! What any of Berth's Lambda functions needs: settings, secrets, metrics, logs and queue batches.

pub mod batch;
mod function;
pub mod lambda;
pub mod metrics;
mod secrets;
mod settings;
mod ticket_secret;

pub use function::{Function, Spec};
pub use secrets::{KeyRing, UrlKeys};
pub use settings::{Settings, StartError};
