//! The feed and webhooks.

use berth_domain::{
    Secret, Timestamp,
    event::{Event, EventType},
    webhook::{Health, Webhook},
};
use berth_engine::outlets::Outcome;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Feed)]
pub struct FeedView {
    /// Empty if there is no more for now. An event may come twice, with the same `id`.
    pub items: Vec<Event>,
    /// Where to go on from. Keep the newest: one that is not followed for 30 days is refused.
    pub cursor: String,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = WebhookSettings)]
struct Settings {
    id: String,
    url: String,
    #[schema(value_type = Vec<String>)]
    types: Vec<EventType>,
    /// Whether it was set up without `types`, and so also gets those of later releases.
    all_types: bool,
}

impl From<&Webhook> for Settings {
    fn from(webhook: &Webhook) -> Self {
        let in_feed = EventType::ALL.iter().copied().filter(|kind| *kind != EventType::Test);
        Self {
            id: webhook.id.clone(),
            url: webhook.url.clone(),
            types: webhook.types.clone().unwrap_or_else(|| in_feed.collect()),
            all_types: webhook.types.is_none(),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = NewWebhook)]
pub struct NewWebhookView {
    #[serde(flatten)]
    settings: Settings,
    /// For any Standard Webhooks library.
    secret: String,
}

impl NewWebhookView {
    pub fn new(webhook: &Webhook, stack_key: &Secret) -> Self {
        Self {
            settings: webhook.into(),
            secret: webhook.secret(stack_key),
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Webhook)]
pub struct WebhookView {
    #[serde(flatten)]
    settings: Settings,
    #[schema(required)]
    last_success_at: Option<Timestamp>,
    #[schema(required)]
    last_failure_at: Option<Timestamp>,
    /// What went wrong then, for people.
    #[schema(required)]
    last_failure: Option<String>,
    /// Set while nothing has got through since a failure.
    #[schema(required)]
    failing_since: Option<Timestamp>,
}

impl WebhookView {
    pub fn new((webhook, health): &(Webhook, Health)) -> Self {
        let (last_failure_at, last_failure) = health.failure.clone().unzip();
        Self {
            settings: webhook.into(),
            last_success_at: health.succeeded_at,
            last_failure_at,
            last_failure,
            failing_since: health.failing_since,
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = DeletedWebhook)]
pub struct DeletedWebhookView {
    pub id: String,
    pub existed: bool,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = WebhookTest)]
pub struct TestView {
    delivered: bool,
    /// What went wrong, for people.
    #[schema(required)]
    failure: Option<String>,
}

impl From<Outcome> for TestView {
    fn from(outcome: Outcome) -> Self {
        Self {
            delivered: outcome.is_ok(),
            failure: outcome.err(),
        }
    }
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReplayRequest {
    /// One of the feed's. Default: the feed's start.
    pub cursor: Option<String>,
}
