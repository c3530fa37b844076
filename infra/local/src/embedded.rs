//! The stand-ins: dynoxide for DynamoDB and rustack for SQS.

use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use dynoxide::{Database, actions::transact_write_items::TransactWriteItemsRequest};
use http_body_util::BodyExt;
use rustack_sqs_core::{config::SqsConfig, handler::RustackSqsHandler, provider::RustackSqs};
use rustack_sqs_http::{dispatch::SqsHandler, response::error_to_response, router::resolve_operation};
use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::{mpsc, oneshot};

use crate::wire::{Reply, Service};

/// Callers wait for room beyond this.
const MAX_WAITING_CALLS: usize = 1024;

/// Carries out one DynamoDB call, on this thread.
pub fn execute(database: &Database, operation: &str, body: &[u8]) -> Reply {
    match operation {
        "GetItem" => run(body, |request| database.get_item(request)),
        "PutItem" => run(body, |request| database.put_item(request)),
        "UpdateItem" => run(body, |request| database.update_item(request)),
        "DeleteItem" => run(body, |request| database.delete_item(request)),
        "Query" => run(body, |request| database.query(request)),
        "Scan" => run(body, |request| database.scan(request)),
        "BatchGetItem" => run(body, |request| database.batch_get_item(request)),
        "BatchWriteItem" => run(body, |request| database.batch_write_item(request)),
        "CreateTable" => run(body, |request| database.create_table(request)),
        "DescribeTable" => run(body, |request| database.describe_table(request)),
        // dynoxide scans ten minutes' worth of tokens for each new one. Berth relies on its conditions instead.
        "TransactWriteItems" => run(body, |mut request: TransactWriteItemsRequest| {
            request.client_request_token = None;
            database.transact_write_items(request)
        }),
        _ => Reply::error(400, "UnknownOperationException", operation),
    }
}

fn run<I: DeserializeOwned, O: Serialize>(body: &[u8], action: impl FnOnce(I) -> dynoxide::Result<O>) -> Reply {
    let output = match serde_json::from_slice(body).map(action) {
        Ok(Ok(output)) => output,
        Ok(Err(error)) => {
            return Reply {
                status: error.status_code(),
                body: error.to_json(),
            };
        }
        Err(error) => return Reply::error(400, "SerializationException", error),
    };
    match serde_json::to_string(&output) {
        Ok(body) => Reply { status: 200, body },
        Err(error) => Reply::error(500, "InternalServerError", error),
    }
}

/// An operation, its request, and where the answer goes.
type Call = (String, Bytes, oneshot::Sender<Reply>);

/// dynoxide on a thread of its own, since its calls block.
pub struct Dynamo {
    /// `None` tells the thread to close the database.
    calls: mpsc::Sender<Option<Call>>,
}

impl Dynamo {
    pub fn start(database: Database) -> Self {
        let (calls, mut waiting) = mpsc::channel::<Option<Call>>(MAX_WAITING_CALLS);
        std::thread::spawn(move || {
            while let Some(Some((operation, body, answer))) = waiting.blocking_recv() {
                // A caller that has timed out no longer listens.
                let _ = answer.send(execute(&database, &operation, &body));
            }
            // The channel closes after the database, which is what `close` waits for.
            drop(database);
        });
        Self { calls }
    }

    /// Finishes the calls that are waiting and closes the database, which folds its log into its file.
    pub async fn close(&self) {
        if self.calls.send(None).await.is_ok() {
            self.calls.closed().await;
        }
    }
}

#[async_trait]
impl Service for Dynamo {
    async fn call(&self, operation: &str, body: Bytes) -> Option<Reply> {
        let (answer, reply) = oneshot::channel();
        self.calls.send(Some((operation.to_owned(), body, answer))).await.ok()?;
        reply.await.ok()
    }
}

/// Queues in memory. A restart loses their messages, which the sweeper then sends again.
pub struct Sqs(RustackSqsHandler);

impl Default for Sqs {
    fn default() -> Self {
        Self(RustackSqsHandler::new(Arc::new(RustackSqs::new(SqsConfig::default()))))
    }
}

#[async_trait]
impl Service for Sqs {
    async fn call(&self, operation: &str, body: Bytes) -> Option<Reply> {
        let target = (
            http::HeaderName::from_static("x-amz-target"),
            format!("AmazonSQS.{operation}").parse().ok()?,
        );
        let outcome = match resolve_operation(&http::HeaderMap::from_iter([target])) {
            Ok(operation) => self.0.handle_operation(operation, body).await,
            Err(error) => Err(error),
        };
        let response = outcome.unwrap_or_else(|error| error_to_response(&error, "local"));
        let status = response.status().as_u16();
        let body = response.into_body().collect().await.ok()?.to_bytes();
        Some(Reply {
            status,
            body: String::from_utf8_lossy(&body).into_owned(),
        })
    }
}
