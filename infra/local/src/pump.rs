//! Stands in for Lambda's queue pollers and the scheduler.

use std::time::Duration;

use aws_sdk_sqs::{
    config::timeout::TimeoutConfig,
    types::{DeleteMessageBatchRequestEntry, Message},
};
use berth_engine::{Engine, Error};
use berth_runtime::{Function, batch::SqsEvent};
use berth_sweeper::Event;
use serde_json::json;
use tokio::{
    task::JoinSet,
    time::{MissedTickBehavior, interval, sleep},
};

use crate::Instance;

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
pub async fn deliver(function: Function, instance: &Instance, bodies: &[&str]) -> Result<Vec<bool>, Error> {
    let engine = &instance.engine;
    let record = |(place, body): (usize, &&str)| json!({"messageId": place.to_string(), "body": body});
    let records: Vec<_> = bodies.iter().enumerate().map(record).collect();
    let event = serde_json::from_value::<SqsEvent>(json!({"Records": records}));
    let event = event.map_err(|error| Error::Damaged(error.to_string()))?;

    let response = match function {
        Function::OrderWriter => berth_order_writer::handle(engine, event).await,
        Function::Publisher => berth_publisher::handle(engine, event).await,
        Function::Webhooks => berth_webhooks::handle(engine, &instance.outlets, event).await,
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

/// One queue, and how its messages reach its function.
#[derive(Clone)]
pub(crate) struct Poller {
    pub(crate) function: Function,
    pub(crate) instance: Instance,
    pub(crate) sqs: aws_sdk_sqs::Client,
    pub(crate) url: String,
    pub(crate) batch_size: i32,
    pub(crate) at_once: usize,
}

impl Poller {
    pub(crate) async fn poll_for_ever(self) {
        let mut invocations = JoinSet::new();
        loop {
            while invocations.try_join_next().is_some() {}
            if invocations.len() >= self.at_once {
                invocations.join_next().await;
            }
            match self.receive().await {
                Ok(messages) if messages.is_empty() => {}
                Ok(messages) => drop(invocations.spawn(self.clone().invoke(messages))),
                Err(error) => {
                    tracing::warn!(%error, "a queue could not be polled");
                    sleep(Duration::from_secs(1)).await;
                }
            }
        }
    }

    async fn receive(&self) -> Result<Vec<Message>, Error> {
        let patience = Duration::from_secs(u64::from(WAIT_SECONDS) + 10);
        let timeouts = TimeoutConfig::builder()
            .operation_attempt_timeout(patience)
            .operation_timeout(patience)
            .build();
        let receive = (self.sqs.receive_message().queue_url(&self.url))
            .max_number_of_messages(self.batch_size)
            .wait_time_seconds(WAIT_SECONDS.into());
        let receive = receive
            .customize()
            .config_override(aws_sdk_sqs::Config::builder().timeout_config(timeouts));
        Ok(receive.send().await?.messages.unwrap_or_default())
    }

    async fn invoke(self, messages: Vec<Message>) {
        if let Err(error) = self.deliver_and_delete(&messages).await {
            tracing::warn!(%error, "a batch will be delivered again");
        }
    }

    /// Deletes the messages that did not fail.
    async fn deliver_and_delete(&self, messages: &[Message]) -> Result<(), Error> {
        let bodies: Vec<&str> = messages
            .iter()
            .map(|message| message.body().unwrap_or_default())
            .collect();
        let outcomes = deliver(self.function, &self.instance, &bodies).await?;

        let done = messages
            .iter()
            .zip(outcomes)
            .filter_map(|(message, done)| done.then_some(message));
        let entry = |(index, message): (usize, &Message)| {
            let entry = DeleteMessageBatchRequestEntry::builder().id(index.to_string());
            entry.set_receipt_handle(message.receipt_handle.clone()).build().ok()
        };
        let entries: Vec<_> = done.enumerate().filter_map(entry).collect();
        if !entries.is_empty() {
            let delete = self.sqs.delete_message_batch().queue_url(&self.url);
            delete.set_entries(Some(entries)).send().await?;
        }
        Ok(())
    }
}
