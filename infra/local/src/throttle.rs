//! Mirrors API Gateway's token bucket, which is for the whole API and not for each buyer.

use std::sync::{Mutex, PoisonError};

use tokio::time::Instant;

#[derive(Debug)]
pub struct Throttle {
    per_second: f64,
    burst: f64,
    /// The tokens in the bucket, and when they were counted.
    bucket: Mutex<(f64, Instant)>,
}

impl Throttle {
    pub fn new(per_second: u32, burst: u32) -> Self {
        Self {
            per_second: per_second.into(),
            burst: burst.into(),
            bucket: Mutex::new((burst.into(), Instant::now())),
        }
    }

    pub fn admits(&self) -> bool {
        let mut bucket = self.bucket.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        let tokens = (bucket.0 + (now - bucket.1).as_secs_f64() * self.per_second).min(self.burst);
        let admitted = tokens >= 1.0;
        *bucket = (if admitted { tokens - 1.0 } else { tokens }, now);
        admitted
    }
}
