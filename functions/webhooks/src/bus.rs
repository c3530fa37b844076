//! Puts events on an EventBridge bus.

use async_trait::async_trait;
use aws_sdk_eventbridge::{
    Client,
    error::ProvideErrorMetadata,
    primitives::DateTime,
    types::{PutEventsRequestEntry, PutEventsResultEntry},
};
use berth_domain::event::Event;
use berth_engine::outlets::{Bus, Outcome};
use futures_util::future::join_all;

/// EventBridge's limit for one call.
const ENTRIES_A_CALL: usize = 10;

pub struct EventBridge {
    pub client: Client,
    /// Or its ARN.
    pub bus_name: String,
}

#[async_trait]
impl Bus for EventBridge {
    async fn put(&self, events: &[Event]) -> Vec<Outcome> {
        let calls: Vec<_> = events.chunks(ENTRIES_A_CALL).map(|events| self.call(events)).collect();
        join_all(calls).await.concat()
    }
}

impl EventBridge {
    async fn call(&self, events: &[Event]) -> Vec<Outcome> {
        let entries = events.iter().map(|event| self.entry(event)).collect();
        match self.client.put_events().set_entries(Some(entries)).send().await {
            Ok(output) => (0..events.len())
                .map(|place| outcome(output.entries().get(place)))
                .collect(),
            Err(error) => vec![Err(error.code().unwrap_or("no answer").to_owned()); events.len()],
        }
    }

    fn entry(&self, event: &Event) -> PutEventsRequestEntry {
        PutEventsRequestEntry::builder()
            .event_bus_name(&self.bus_name)
            .source("berth")
            .detail_type(event.kind.name())
            .time(DateTime::from_millis(event.timestamp.millis()))
            .detail(event.to_json())
            .build()
    }
}

/// Entries can fail while the call succeeds, so only those that were given an id count.
fn outcome(entry: Option<&PutEventsResultEntry>) -> Outcome {
    match entry {
        Some(entry) if entry.event_id().is_some() => Ok(()),
        _ => Err(entry
            .and_then(PutEventsResultEntry::error_code)
            .unwrap_or("no result")
            .to_owned()),
    }
}
