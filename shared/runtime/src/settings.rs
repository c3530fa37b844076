//! A deployed function's settings, from its environment. One that is missing stops the start.

use std::{cell::LazyCell, sync::Arc, time::Duration};

use aws_config::{SdkConfig, timeout::TimeoutConfig};
use berth_domain::Secret;
use berth_engine::{Clock, Dice, Engine};
use berth_store::{Queue, Store, sdk};

use crate::{Function, UrlKeys, metrics, secrets, ticket_secret::TicketSecret};

#[derive(Debug, thiserror::Error)]
#[error("{setting}: {cause}")]
pub struct StartError {
    setting: &'static str,
    cause: String,
}

impl StartError {
    pub fn new(setting: &'static str, cause: impl ToString) -> Self {
        Self {
            setting,
            cause: cause.to_string(),
        }
    }
}

pub struct Settings {
    aws: SdkConfig,
    engine: Engine,
}

impl Settings {
    /// A template cannot leave a variable out, so an empty one counts as absent.
    pub fn optional(name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|value| !value.trim().is_empty())
    }

    pub fn required(name: &'static str) -> Result<String, StartError> {
        Self::optional(name).ok_or_else(|| StartError::new(name, "is not set"))
    }

    pub(crate) async fn load() -> Result<Self, StartError> {
        let table = Self::required("BERTH_TABLE")?;
        let stack = Self::required("BERTH_STACK")?;
        let timeouts = TimeoutConfig::builder().operation_attempt_timeout(Duration::from_secs(2));
        let timeouts = timeouts.operation_timeout(Duration::from_secs(4)).build();
        let aws = aws_config::defaults(sdk::behavior())
            .timeout_config(timeouts)
            .load()
            .await;
        let store = Store::new(sdk::dynamodb((&aws).into()), &table);
        let mut engine = Engine::new(store, Clock::system(), Dice::system());
        engine.metrics = metrics::for_stack(stack, engine.clock.clone());
        engine.has_bus = Self::event_bus().is_some();
        Ok(Self { aws, engine })
    }

    /// The name or ARN of the EventBridge bus that gets the stack's events.
    pub fn event_bus() -> Option<String> {
        Self::optional("BERTH_EVENT_BUS")
    }

    pub fn aws(&self) -> &SdkConfig {
        &self.aws
    }

    /// Without queues or a payment provider.
    pub fn engine(&self) -> Engine {
        self.engine.clone()
    }

    /// With the queues that this function sends to, and the ticket keys if it shows tickets.
    pub fn engine_of(&self, function: Function) -> Result<Engine, StartError> {
        let client = LazyCell::new(|| sdk::sqs((&self.aws).into()));
        let queue = |name, variable| {
            let url = function.spec().sends.contains(&name).then(|| Self::required(variable));
            Ok(url.transpose()?.map(|url| Queue::new(client.clone(), &url)))
        };

        let mut engine = self.engine();
        engine.orders = queue("orders", "BERTH_ORDERS_QUEUE_URL")?;
        engine.chores = queue("chores", "BERTH_CHORES_QUEUE_URL")?;
        engine.events = queue("events", "BERTH_EVENTS_QUEUE_URL")?;
        engine.webhooks = queue("webhooks", "BERTH_WEBHOOKS_QUEUE_URL")?;
        if function.spec().secrets.contains(&"ticket") {
            let client = aws_sdk_secretsmanager::Client::new(&self.aws);
            let id = Self::required("BERTH_TICKET_SECRET_ID")?;
            engine.ticket_keys = Some(Arc::new(TicketSecret::new(client, id)));
        }
        Ok(engine)
    }

    async fn version(&self, name: &'static str) -> Result<secrets::Version, StartError> {
        let id = Self::required(name)?;
        let client = aws_sdk_secretsmanager::Client::new(&self.aws);
        secrets::read(&client, &id)
            .await
            .map_err(|cause| StartError::new(name, cause))
    }

    /// The text of the secret that this variable names, if it names one.
    pub async fn optional_secret(&self, name: &'static str) -> Result<Option<String>, StartError> {
        match Self::optional(name) {
            Some(_) => Ok(Some(self.version(name).await?.text)),
            None => Ok(None),
        }
    }

    /// Hashes documents, draws the lottery, and gives webhooks their secrets.
    pub async fn hash_key(&self) -> Result<Secret, StartError> {
        const HASH: &str = "BERTH_HASH_SECRET_ID";
        self.version(HASH)
            .await?
            .key()
            .map_err(|cause| StartError::new(HASH, cause))
    }

    /// The keys that sign URLs, and the hash key.
    pub async fn keys(&self) -> Result<(UrlKeys, Secret), StartError> {
        const URL: &str = "BERTH_URL_SECRET_ID";
        let url_keys = UrlKeys::rotating(aws_sdk_secretsmanager::Client::new(&self.aws), Self::required(URL)?);
        let (url_keys, hash_key) = tokio::join!(url_keys, self.hash_key());
        let hash_key = hash_key?;
        Ok((url_keys.map_err(|cause| StartError::new(URL, cause))?, hash_key))
    }
}
