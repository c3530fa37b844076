//! Counts the product's recovery paths by the log lines that they write anyway.

use std::{fmt, sync::Arc};

use tracing::{
    Event, Level, Metadata, Subscriber,
    field::{Field, Visit},
};
use tracing_subscriber::{Layer, layer::Context};

use crate::Weather;

pub(crate) const RECOVERY_PATHS: &[&str] = &[
    "a batch of messages was not sent",
    "a batch was read again",
    "a checkout's standing is still unknown",
    "a job waits for the next tick",
    "a job was taken over",
    "a job's page is done again",
    "a matcher lost a race",
    "a matcher's pass is made again",
    "a refund stays due",
    "a refusal gave way to an earlier win",
    "a repeat met its reservation",
    "a sold-out proof grew too old",
    "a step met a newer reservation",
    "a step overtook the order's mark",
    "a summary lost to a release",
    "an append lost its number",
    "another worker got further with a job",
    "another worker has taken a lane",
    "events wait for the next tick",
    "events will be sent again",
    "found a payment by asking",
    "holds are left to the publisher",
    "its events will be published again",
    "late payment confirmed",
    "lost a race",
    "message failed",
    "order sent again",
    "resting a throttled sale",
    "some chores wait for the next tick",
    "stays in a withdrawn carriage",
    "the hold expired while it was being paid",
    "the order is left to the sweeper",
    "the order was written already",
    "the provider refused a refund",
    "webhooks wait for the next tick",
];

pub(crate) struct Counter(pub(crate) Arc<Weather>);

#[derive(Default)]
struct Line {
    message: String,
    cause: String,
}

impl Visit for Line {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        match field.name() {
            "message" => self.message = format!("{value:?}"),
            "cause" => self.cause = format!("{value:?}"),
            _ => {}
        }
    }
}

impl<S: Subscriber> Layer<S> for Counter {
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        metadata.is_event() && metadata.target().starts_with("berth")
    }

    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        // Those are the simulation's own lines, which are long and only for `--trace`.
        if *event.metadata().level() == Level::TRACE {
            return;
        }
        let mut line = Line::default();
        event.record(&mut line);
        if RECOVERY_PATHS.contains(&line.message.as_str()) {
            self.0.count(&format!("recovery: {}", line.message));
        } else if line.message == "failed" {
            self.0.count(&format!("answered 500: {}", line.cause));
        }
    }
}
