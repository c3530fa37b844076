//! SQS events, whose messages fail one at a time.

use std::time::Duration;

use aws_lambda_events::sqs::SqsMessage;
pub use aws_lambda_events::sqs::{SqsBatchResponse, SqsEvent};
use berth_store::{Error, Message};
use futures_util::{StreamExt, stream};
use tokio::time::{Instant, timeout, timeout_at};
use tracing::{Instrument, field::Empty};

const MESSAGES_AT_ONCE: usize = 16;

/// Does `work` for each message, and names those that failed: SQS delivers them again, and after a few times sends
/// them to the dead-letter queue. What is not done within `patience` counts as failed, so that the function can
/// still say which messages were.
pub async fn process<F>(batch: SqsEvent, patience: Duration, work: impl Fn(Message) -> F) -> SqsBatchResponse
where
    F: Future<Output = Result<(), Error>>,
{
    let deadline = Instant::now() + patience;
    let work = &work;
    let failure_of = |message: SqsMessage| {
        let id = message.message_id.unwrap_or_default();
        let body = message.body.unwrap_or_default();
        let span = tracing::error_span!("message", request = id, reservation = Empty);
        let attempt = async move {
            let outcome = timeout_at(deadline, async { work(Message::decode(&body)?).await }).await;
            let error = outcome.unwrap_or_else(|_| Err(out_of_time())).err()?;
            tracing::warn!(%error, "message failed");
            Some(id)
        };
        attempt.instrument(span)
    };
    let attempts: Vec<_> = batch.records.into_iter().map(failure_of).collect();
    let failures: Vec<_> = stream::iter(attempts)
        .buffer_unordered(MESSAGES_AT_ONCE)
        .collect()
        .await;

    failing(failures.into_iter().flatten())
}

/// The same for `work` that takes the whole batch at once. It gives the outcome of each message, in their order, or
/// fails for all.
pub async fn process_together<F>(
    batch: SqsEvent,
    patience: Duration,
    work: impl FnOnce(Vec<Message>) -> F,
) -> SqsBatchResponse
where
    F: Future<Output = Result<Vec<Result<(), Error>>, Error>>,
{
    let mut outcomes = Vec::new();
    let mut ids = Vec::new();
    let mut messages = Vec::new();
    for record in batch.records {
        let id = record.message_id.unwrap_or_default();
        match Message::decode(&record.body.unwrap_or_default()) {
            Ok(message) => {
                ids.push(id);
                messages.push(message);
            }
            Err(error) => outcomes.push((id, Err(error))),
        }
    }

    let worked = timeout(patience, Box::pin(work(messages)))
        .await
        .unwrap_or_else(|_| Err(out_of_time()));
    let worked = worked.unwrap_or_else(|error| vec![Err(error); ids.len()]);
    outcomes.extend(ids.into_iter().zip(worked));

    failing(outcomes.into_iter().filter_map(|(id, outcome)| {
        let error = outcome.err()?;
        tracing::warn!(request = id, %error, "message failed");
        Some(id)
    }))
}

fn out_of_time() -> Error {
    Error::Unanswered("out of time".to_owned())
}

fn failing(ids: impl Iterator<Item = String>) -> SqsBatchResponse {
    let mut response = SqsBatchResponse::default();
    response.set_failures(ids);
    response
}
