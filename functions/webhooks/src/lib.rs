//! Takes the webhooks queue's messages, each of which wakes one lane.

mod bus;

use std::time::Duration;

use berth_engine::{Engine, Error, deliver, outlets::Outlets};
use berth_runtime::batch::{self, SqsBatchResponse, SqsEvent};
use berth_store::Message;
pub use bus::EventBridge;

/// Of the function's 60 seconds.
const PATIENCE: Duration = Duration::from_secs(50);

pub async fn handle(engine: &Engine, outlets: &Outlets, event: SqsEvent) -> SqsBatchResponse {
    batch::process(event, PATIENCE, |message| work(engine, outlets, message)).await
}

async fn work(engine: &Engine, outlets: &Outlets, message: Message) -> Result<(), Error> {
    match message {
        Message::Deliver { lane } => deliver::work_on(engine, outlets, &lane).await,
        _ => Err(Error::Damaged("the message names no lane".to_owned())),
    }
}
