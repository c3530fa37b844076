//! Payment providers, behind the engine's [`Provider`](berth_engine::provider::Provider) trait.

pub mod stripe;
