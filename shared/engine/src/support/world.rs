//! Time and chance, passed in so that tests can decide both.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, SystemTime},
};

use berth_domain::Timestamp;
use rand::{RngExt, SeedableRng, rngs::StdRng};

/// The time of day. Ages and deadlines use tokio's monotonic clock instead.
#[derive(Clone)]
pub struct Clock(Arc<dyn Fn() -> Timestamp + Send + Sync>);

impl Clock {
    pub fn new(now: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        Self(Arc::new(now))
    }

    pub fn system() -> Self {
        Self::new(|| Timestamp::from_millis(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64))
    }

    pub fn now(&self) -> Timestamp {
        self.0()
    }
}

/// A cryptographic generator, since it also draws tickets.
#[derive(Clone)]
pub struct Dice(Arc<Mutex<StdRng>>);

impl Dice {
    pub fn system() -> Self {
        Self(Arc::new(Mutex::new(rand::make_rng())))
    }

    pub fn seeded(seed: u64) -> Self {
        Self(Arc::new(Mutex::new(StdRng::seed_from_u64(seed))))
    }

    pub fn roll<T>(&self, draw: impl FnOnce(&mut StdRng) -> T) -> T {
        draw(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// A request's idempotency key, or without one, a key that no other request has.
    pub(crate) fn key_unless(&self, given: Option<&str>) -> String {
        given.map_or_else(|| self.roll(|rng| rng.random::<u128>()).to_string(), str::to_owned)
    }

    /// Sleeps for a random time whose ceiling doubles with each try, from 10 ms up to 160 ms.
    pub async fn back_off(&self, tries: u32) {
        self.wait_up_to(Duration::from_millis(10 << tries.min(4))).await;
    }

    pub(crate) async fn wait_up_to(&self, longest: Duration) {
        let millis = self.roll(|rng| rng.random_range(0..=longest.as_millis() as u64));
        tokio::time::sleep(Duration::from_millis(millis)).await;
    }
}
