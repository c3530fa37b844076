//! Takes the timer's ticks and the chores queue's messages: whatever is still owed.

use std::time::Duration;

use berth_engine::{Engine, Error, chores, jobs, matcher, sweep};
use berth_runtime::batch::{self, SqsBatchResponse, SqsEvent};
use berth_store::Message;
use serde::Deserialize;

/// Of the function's 60 seconds.
const PATIENCE: Duration = Duration::from_secs(50);

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Event {
    Chores(SqsEvent),
    /// Whatever the scheduler sends.
    Tick(serde::de::IgnoredAny),
}

pub async fn handle(engine: &Engine, event: Event) -> Result<SqsBatchResponse, Error> {
    match event {
        Event::Chores(event) => Ok(batch::process(event, PATIENCE, |message| work(engine, message)).await),
        Event::Tick(_) => sweep::sweep(engine).await.map(|()| SqsBatchResponse::default()),
    }
}

async fn work(engine: &Engine, message: Message) -> Result<(), Error> {
    match message {
        Message::Chores { reservations } => chores::do_chores(engine, &reservations).await,
        Message::Match { list } => matcher::work_on(engine, &list).await,
        Message::Job { job } => jobs::work_on(engine, &job).await,
        _ => Err(Error::Damaged("the message is not a chore".to_owned())),
    }
}
