//! What Berth needs to send events out. A failure is a short text for the operator, with no URL or secret in it.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use berth_domain::{
    Secret, Timestamp,
    event::Event,
    webhook::{Post, Reach, Webhook},
};
use tokio::time::timeout;

const ANSWER_WITHIN: Duration = Duration::from_secs(10);

pub type Outcome = Result<(), String>;

#[async_trait]
pub trait Courier: Send + Sync {
    fn reach(&self) -> Reach;

    /// The answer's status. A redirect is an answer.
    async fn post(&self, post: Post) -> Result<u16, String>;
}

#[async_trait]
pub trait Bus: Send + Sync {
    /// One outcome for each event, in their order.
    async fn put(&self, events: &[Event]) -> Vec<Outcome>;
}

#[derive(Clone)]
pub struct Outlets {
    pub courier: Arc<dyn Courier>,
    /// Webhooks' secrets are derived from it.
    pub key: Secret,
    pub bus: Option<Arc<dyn Bus>>,
}

impl Outlets {
    pub(crate) async fn post(&self, webhook: &Webhook, event: &Event, now: Timestamp) -> Outcome {
        match timeout(ANSWER_WITHIN, self.courier.post(webhook.post(event, &self.key, now))).await {
            Ok(Ok(200..300)) => Ok(()),
            Ok(Ok(status @ 300..400)) => Err(format!("it answered {status}, and redirects are not followed")),
            Ok(Ok(status)) => Err(format!("it answered {status}")),
            Ok(Err(cause)) => Err(cause),
            Err(_) => Err(format!("it did not answer within {} s", ANSWER_WITHIN.as_secs())),
        }
    }
}
