//! The queues' messages. They carry only ids: the table is the truth, and a message is a reminder
//! that may come late, twice or never.

use aws_sdk_sqs::types::{QueueAttributeName, SendMessageBatchRequestEntry};
use berth_domain::{ReservationId, job::JobId};
use futures_util::{FutureExt, StreamExt, stream};
use serde::{Deserialize, Serialize};

use crate::{Error, FAN_OUT, FORMAT, LaneId, ListId, Result};

/// SQS's limit for one batch.
const BATCH_MESSAGES: usize = 10;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Message {
    /// For the order writer.
    Order { reservation: ReservationId },
    /// For the sweeper: do whatever these are owed.
    Chores { reservations: Vec<ReservationId> },
    /// For the sweeper: go on with this job.
    Job { job: JobId },
    /// For the sweeper: run this list's matcher.
    Match { list: ListId },
    /// For the publisher: these have steps to tell of.
    Publish { reservations: Vec<ReservationId> },
    /// For the publisher: this event of a sale or a waiting list.
    PublishEvent { event: String },
    /// For the webhooks function: go on with this lane.
    Deliver { lane: LaneId },
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    v: u64,
    #[serde(flatten)]
    message: T,
}

impl Message {
    /// Each kind of message has a format of its own.
    fn format(&self) -> u64 {
        match self {
            Self::Order { .. } | Self::Chores { .. } => 1,
            Self::Job { .. } => 2,
            Self::Match { .. } | Self::Publish { .. } | Self::PublishEvent { .. } | Self::Deliver { .. } => 3,
        }
    }

    pub fn encode(&self) -> String {
        serde_json::json!(Envelope {
            v: self.format(),
            message: self
        })
        .to_string()
    }

    pub fn decode(body: &str) -> Result<Self> {
        let unreadable = |error: serde_json::Error| Error::Damaged(format!("the message is unreadable: {error}"));
        let Envelope { v, message } = serde_json::from_str::<Envelope<serde_json::Value>>(body).map_err(unreadable)?;
        match serde_json::from_value::<Self>(message) {
            Ok(message) if v > message.format() => Err(Error::NewerFormat {
                found: v,
                known: message.format(),
            }),
            Err(_) if v > FORMAT => Err(Error::NewerFormat {
                found: v,
                known: FORMAT,
            }),
            message => message.map_err(unreadable),
        }
    }
}

/// Roughly how many messages a queue has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Depth {
    pub waiting: u64,
    /// Being worked on, or failed and not yet delivered again.
    pub in_flight: u64,
}

#[derive(Clone)]
pub struct Queue {
    client: aws_sdk_sqs::Client,
    url: String,
}

impl Queue {
    pub fn new(client: aws_sdk_sqs::Client, url: &str) -> Self {
        Self {
            client,
            url: url.to_owned(),
        }
    }

    pub async fn send(&self, message: &Message) -> Result<()> {
        self.send_after(message, None).await
    }

    /// SQS delays a message by 900 seconds at most.
    pub async fn send_after(&self, message: &Message, seconds: Option<u16>) -> Result<()> {
        let request = self
            .client
            .send_message()
            .queue_url(&self.url)
            .message_body(message.encode());
        request.set_delay_seconds(seconds.map(i32::from)).send().boxed().await?;
        Ok(())
    }

    pub async fn depth(&self) -> Result<Depth> {
        let names = [
            QueueAttributeName::ApproximateNumberOfMessages,
            QueueAttributeName::ApproximateNumberOfMessagesNotVisible,
        ];
        let request = self
            .client
            .get_queue_attributes()
            .queue_url(&self.url)
            .set_attribute_names(Some(names.to_vec()));
        let attributes = request.send().boxed().await?.attributes.unwrap_or_default();
        let [waiting, in_flight] =
            names.map(|name| attributes.get(&name).and_then(|count| count.parse().ok()).unwrap_or(0));
        Ok(Depth { waiting, in_flight })
    }

    /// Sends what it can, and says for each message whether it went.
    pub async fn send_all(&self, messages: &[Message]) -> Vec<bool> {
        let batches: Vec<_> = messages
            .chunks(BATCH_MESSAGES)
            .map(|batch| self.send_batch(batch))
            .collect();
        stream::iter(batches).buffered(FAN_OUT).concat().await
    }

    /// Entries can fail while the call succeeds, so only those that are named as sent count.
    async fn send_batch(&self, messages: &[Message]) -> Vec<bool> {
        let entry = |(index, message): (usize, &Message)| {
            SendMessageBatchRequestEntry::builder()
                .id(index.to_string())
                .message_body(message.encode())
                .build()
                .ok()
        };
        let entries = messages.iter().enumerate().filter_map(entry).collect();
        let sent = match self
            .client
            .send_message_batch()
            .queue_url(&self.url)
            .set_entries(Some(entries))
            .send()
            .boxed()
            .await
        {
            Ok(output) => output.successful,
            Err(error) => {
                tracing::warn!(error = %Error::from(error), "a batch of messages was not sent");
                Vec::new()
            }
        };
        (0..messages.len())
            .map(|index| sent.iter().any(|entry| entry.id() == index.to_string()))
            .collect()
    }
}
