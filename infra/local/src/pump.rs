//! Stands in for Lambda's queue pollers and the scheduler.

use std::time::Duration;

use aws_sdk_sqs::{config::timeout::TimeoutConfig, types::DeleteMessageBatchRequestEntry};
use berth_engine::{Engine, Error};
use berth_runtime::{Function, batch::SqsEvent};
use berth_sweeper::Event;
use serde_json::json;
use tokio::time::{MissedTickBehavior, interval, sleep};

/// Leaves most of the two seconds in which a hold must be released for releasing it.
const TICK: Duration = Duration::from_millis(600);
const WAIT_SECONDS: u16 = 5;

/// Runs the sweeper's timer once.
pub async fn tick(engine: &Engine) -> Result<(), Error> {
    berth_sweeper::handle(engine, Event::Tick(serde::de::IgnoredAny))
        .await
        .map(drop)
}

/// Invokes a queue's consumer with these messages, and says for each whether it was done.
pub async fn deliver(function: Function, engine: &Engine, bodies: &[&str]) -> Result<Vec<bool>, Error> {
    let record = |(place, body): (usize, &&str)| json!({"messageId": place.to_string(), "body": body});
    let records: Vec<_> = bodies.iter().enumerate().map(record).collect();
    let event = serde_json::from_value::<SqsEvent>(json!({"Records": records}));
    let event = event.map_err(|error| Error::Damaged(error.to_string()))?;

    let response = match function {
        Function::OrderWriter => berth_order_writer::handle(engine, event).await,
        _ => berth_sweeper::handle(engine, Event::Chores(event)).await?,
    };
    let failed = |place: usize| {
        response
            .batch_item_failures
            .iter()
            .any(|failure| failure.item_identifier == place.to_string())
    };
    Ok((0..bodies.len()).map(|place| !failed(place)).collect())
}

pub(crate) async fn tick_for_ever(engine: Engine) {
    let mut ticks = interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        ticks.tick().await;
        if let Err(error) = tick(&engine).await {
            tracing::warn!(%error, "the sweep was not complete");
        }
    }
}

pub(crate) async fn poll_for_ever(function: Function, engine: Engine, sqs: aws_sdk_sqs::Client, url: String) {
    loop {
        if let Err(error) = poll(function, &engine, &sqs, &url).await {
            tracing::warn!(%error, "a queue could not be polled");
            sleep(Duration::from_secs(1)).await;
        }
    }
}

/// Delivers one batch, and deletes the messages that did not fail.
async fn poll(function: Function, engine: &Engine, sqs: &aws_sdk_sqs::Client, url: &str) -> Result<(), Error> {
    let patience = Duration::from_secs(u64::from(WAIT_SECONDS) + 10);
    let timeouts = TimeoutConfig::builder()
        .operation_attempt_timeout(patience)
        .operation_timeout(patience)
        .build();
    let receive = sqs
        .receive_message()
        .queue_url(url)
        .max_number_of_messages(10)
        .wait_time_seconds(WAIT_SECONDS.into());
    let receive = receive
        .customize()
        .config_override(aws_sdk_sqs::Config::builder().timeout_config(timeouts));
    let messages = receive.send().await?.messages.unwrap_or_default();
    if messages.is_empty() {
        return Ok(());
    }

    let bodies: Vec<&str> = messages
        .iter()
        .map(|message| message.body().unwrap_or_default())
        .collect();
    let outcomes = deliver(function, engine, &bodies).await?;
    let done = messages
        .iter()
        .zip(outcomes)
        .filter_map(|(message, done)| done.then_some(message));
    let entry = |(index, message): (usize, &aws_sdk_sqs::types::Message)| {
        let entry = DeleteMessageBatchRequestEntry::builder().id(index.to_string());
        entry.set_receipt_handle(message.receipt_handle.clone()).build().ok()
    };
    let entries: Vec<_> = done.enumerate().filter_map(entry).collect();
    if !entries.is_empty() {
        sqs.delete_message_batch()
            .queue_url(url)
            .set_entries(Some(entries))
            .send()
            .await?;
    }
    Ok(())
}
