//! Prints a run as it goes: requests, the calls that DynamoDB carries out and the product's log, at their true times.

use std::fmt;

use berth_engine::Clock;
use tracing::Subscriber;
use tracing_subscriber::{
    Layer,
    fmt::{format::Writer, time::FormatTime},
    registry::LookupSpan,
};

struct TrueTime(Clock);

impl FormatTime for TrueTime {
    fn format_time(&self, writer: &mut Writer<'_>) -> fmt::Result {
        write!(writer, "{}", self.0.now())
    }
}

pub(crate) fn printer<S: Subscriber + for<'a> LookupSpan<'a>>(clock: Clock) -> impl Layer<S> {
    tracing_subscriber::fmt::layer().with_timer(TrueTime(clock))
}
