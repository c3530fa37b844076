//! The other ends of webhooks. No connection is made.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use async_trait::async_trait;
use berth_domain::webhook::{Post, Reach};
use berth_engine::{Dice, outlets::Courier};
use serde_json::Value;
use tokio::time::sleep;

use crate::{Fault, Weather, faults::lock};

const ANSWERING: Duration = Duration::from_millis(50);

#[derive(Debug, Clone, Copy)]
pub enum Manner {
    Answers(u16),
    Hangs,
}

pub struct Receivers {
    weather: Arc<Weather>,
    manners: Mutex<BTreeMap<String, Manner>>,
    posts: Mutex<Vec<Post>>,
    accepted: Mutex<Vec<Post>>,
}

/// In calm weather.
impl Default for Receivers {
    fn default() -> Self {
        Self::new(Arc::new(Weather::new(Dice::seeded(0))))
    }
}

impl Receivers {
    pub(crate) fn new(weather: Arc<Weather>) -> Self {
        Self {
            weather,
            manners: Mutex::default(),
            posts: Mutex::default(),
            accepted: Mutex::default(),
        }
    }

    /// Until then it answers 204, unless a fault strikes.
    pub fn behave(&self, url: &str, manner: Manner) {
        lock(&self.manners).insert(url.to_owned(), manner);
    }

    /// What a receiver has been sent since this was last called, whatever it answered.
    pub fn take_posts(&self, url: &str) -> Vec<Post> {
        lock(&self.posts).extract_if(.., |post| post.url == url).collect()
    }

    /// The `webhook-id` and the body of those that it has answered with a 2xx.
    pub(crate) fn take_accepted(&self, url: &str) -> Vec<(String, Value)> {
        let read = |post: Post| {
            let id = post.headers.into_iter().find(|(name, _)| *name == "webhook-id");
            let body = serde_json::from_str(&post.body).unwrap_or_default();
            (id.unwrap_or_default().1, body)
        };
        let mut accepted = lock(&self.accepted);
        accepted.extract_if(.., |post| post.url == url).map(read).collect()
    }

    fn manner_by_weather(&self) -> Manner {
        if self.weather.strikes(Fault::ReceiverHangs) {
            Manner::Hangs
        } else if self.weather.strikes(Fault::ReceiverFails) {
            Manner::Answers(*self.weather.pick(&[302, 404, 500]))
        } else {
            Manner::Answers(204)
        }
    }
}

#[async_trait]
impl Courier for Receivers {
    fn reach(&self) -> Reach {
        Reach::Public
    }

    async fn post(&self, post: Post) -> Result<u16, String> {
        let manner = lock(&self.manners).get(&post.url).copied();
        lock(&self.posts).push(post.clone());
        sleep(ANSWERING).await;
        match manner.unwrap_or_else(|| self.manner_by_weather()) {
            Manner::Answers(status @ 200..300) => {
                lock(&self.accepted).push(post);
                Ok(status)
            }
            Manner::Answers(status) => Ok(status),
            Manner::Hangs => std::future::pending().await,
        }
    }
}
