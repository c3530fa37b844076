//! Takes the events queue's messages.

use std::time::Duration;

use berth_engine::{Engine, Error, Result, publish::publish};
use berth_runtime::batch::{self, SqsBatchResponse, SqsEvent};
use berth_store::Message;

/// Of the function's 30 seconds.
const PATIENCE: Duration = Duration::from_secs(25);

pub async fn handle(engine: &Engine, event: SqsEvent) -> SqsBatchResponse {
    batch::process_together(event, PATIENCE, |messages| publish_all(engine, messages)).await
}

async fn publish_all(engine: &Engine, messages: Vec<Message>) -> Result<Vec<Result<()>>> {
    let mut reservations = Vec::new();
    let mut loose_events = Vec::new();
    let mut outcomes = Vec::new();
    for message in messages {
        let mut outcome = Ok(());
        match message {
            Message::Publish { reservations: more } => reservations.extend(more),
            Message::PublishEvent { event } => loose_events.push(event),
            _ => outcome = Err(Error::Damaged("the message is nothing to publish".to_owned())),
        }
        outcomes.push(outcome);
    }
    publish(engine, &reservations, &loose_events).await.map(|()| outcomes)
}
