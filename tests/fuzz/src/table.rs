//! Serves the dump to a real [`Store`], with one item replaced. Every write succeeds and changes nothing.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use async_trait::async_trait;
use berth_engine::{Clock, Dice, Engine};
use berth_local::wire::{Reply, Service, Target};
use berth_store::{Store, sdk};
use bytes::Bytes;
use serde_json::{Value, json};

use crate::{NOW, dump};

const NAME: &str = "berth";

#[derive(Clone, Default)]
pub(crate) struct Table {
    replacement: Value,
    served: Arc<AtomicBool>,
}

impl Table {
    pub(crate) fn with(replacement: Value) -> Self {
        Self {
            replacement,
            ..Self::default()
        }
    }

    /// Runs `work` in virtual time, on an engine that remembers nothing.
    pub(crate) fn serve<T>(&self, work: impl AsyncFnOnce(&Engine) -> T) -> T {
        self.served.store(false, Ordering::Relaxed);
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .start_paused(true)
            .build();
        let client = sdk::dynamodb(Target::InProcess(Arc::new(self.clone())).dynamodb());
        let engine = Engine::new(Store::new(client, NAME), Clock::new(|| NOW), Dice::seeded(0));
        runtime.expect("a runtime starts").block_on(work(&engine))
    }

    /// Whether the last `work` read the replacement.
    pub(crate) fn was_read(&self) -> bool {
        self.served.load(Ordering::Relaxed)
    }

    fn select(&self, wanted: impl Fn([&str; 2]) -> bool) -> Vec<&Value> {
        let replace = |item: &'static Value| {
            let replaced = dump::key(item) == dump::key(&self.replacement);
            self.served.fetch_or(replaced, Ordering::Relaxed);
            if replaced { &self.replacement } else { item }
        };
        dump::items()
            .filter(|item| wanted(dump::key(item)))
            .map(replace)
            .collect()
    }

    fn get(&self, request: &Value) -> Option<&Value> {
        self.select(|key| key == dump::key(&request["Key"])).pop()
    }

    fn query(&self, request: &Value) -> Vec<&Value> {
        let value = |name: &str| {
            request["ExpressionAttributeValues"][name]["S"]
                .as_str()
                .unwrap_or_default()
        };
        let [_, after] = dump::key(&request["ExclusiveStartKey"]);
        self.select(|[pk, sk]| pk == value(":pk") && sk.starts_with(value(":prefix")) && sk > after)
    }
}

#[async_trait]
impl Service for Table {
    async fn call(&self, operation: &str, body: Bytes) -> Option<Reply> {
        let request: Value = serde_json::from_slice(&body).ok()?;
        let answer = match operation {
            "GetItem" => json!({"Item": self.get(&request)}),
            "BatchGetItem" => {
                let keys: Vec<_> = request["RequestItems"][NAME]["Keys"]
                    .as_array()?
                    .iter()
                    .map(dump::key)
                    .collect();
                json!({"Responses": {NAME: self.select(|key| keys.contains(&key))}})
            }
            // A rate limit's window is only ever read from the answer to a write.
            "UpdateItem" if dump::key(&request["Key"])[0].starts_with("rate#") => {
                json!({"Attributes": self.get(&request)})
            }
            "Query" => json!({"Items": self.query(&request)}),
            _ => json!({}),
        };
        Some(Reply {
            status: 200,
            body: answer.to_string(),
        })
    }
}
