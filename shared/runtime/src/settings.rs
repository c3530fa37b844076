//! A deployed function's settings, from its environment. One that is missing stops the start.

use std::time::Duration;

use aws_config::{SdkConfig, timeout::TimeoutConfig};
use berth_domain::Secret;
use berth_engine::{Clock, Dice, Engine};
use berth_store::{Queue, Store, sdk};

use crate::{UrlKeys, metrics, secrets};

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
        Ok(Self { aws, engine })
    }

    /// Without queues or a payment provider.
    pub fn engine(&self) -> Engine {
        self.engine.clone()
    }

    pub fn orders_queue(&self) -> Result<Queue, StartError> {
        self.queue("BERTH_ORDERS_QUEUE_URL")
    }

    pub fn chores_queue(&self) -> Result<Queue, StartError> {
        self.queue("BERTH_CHORES_QUEUE_URL")
    }

    fn queue(&self, name: &'static str) -> Result<Queue, StartError> {
        Ok(Queue::new(sdk::sqs((&self.aws).into()), &Self::required(name)?))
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

    /// The keys that sign URLs, and the one that hashes documents and draws the lottery.
    pub async fn keys(&self) -> Result<(UrlKeys, Secret), StartError> {
        const URL: &str = "BERTH_URL_SECRET_ID";
        const HASH: &str = "BERTH_HASH_SECRET_ID";
        let url_keys = UrlKeys::rotating(aws_sdk_secretsmanager::Client::new(&self.aws), Self::required(URL)?);
        let (url_keys, hash_key) = tokio::join!(url_keys, self.version(HASH));
        let hash_key = hash_key?.key().map_err(|cause| StartError::new(HASH, cause))?;
        Ok((url_keys.map_err(|cause| StartError::new(URL, cause))?, hash_key))
    }
}
