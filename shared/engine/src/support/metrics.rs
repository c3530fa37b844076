//! What is counted for the dashboard and the alarms. Where it goes is the runtime's business.

use std::sync::Arc;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Metric {
    Win,
    /// With the problem's code.
    Refusal(&'static str),
    LostRaces(u32),
    OrderDelayMillis(i64),
    /// From a step to its event being in the feed, for the oldest of a batch.
    EventDelayMillis(i64),
    /// The destinations that have only failed for a while.
    WebhooksFailing(usize),
    EventsGivenUp(usize),
    RefundsDue(usize),
    CheckoutRefused,
    CheckoutThrottled,
    RefundRefused,
    /// An answer of 500, or a damaged seat that was passed over.
    Fault,
}

/// The default records nothing.
#[derive(Clone, Default)]
pub struct Metrics(Option<Arc<dyn Fn(Metric) + Send + Sync>>);

impl Metrics {
    pub fn new(record: impl Fn(Metric) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(record)))
    }

    pub fn are_on(&self) -> bool {
        self.0.is_some()
    }

    pub fn record(&self, metric: Metric) {
        if let Some(record) = &self.0 {
            record(metric);
        }
    }
}
