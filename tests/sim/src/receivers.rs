//! The other ends of webhooks. No connection is made.

use std::{collections::BTreeMap, sync::Mutex, time::Duration};

use async_trait::async_trait;
use berth_domain::webhook::{Post, Reach};
use berth_engine::outlets::Courier;
use tokio::time::sleep;

use crate::faults::lock;

const ANSWERING: Duration = Duration::from_millis(50);

#[derive(Debug, Clone, Copy)]
pub enum Manner {
    Answers(u16),
    Hangs,
}

#[derive(Default)]
pub struct Receivers {
    manners: Mutex<BTreeMap<String, Manner>>,
    posts: Mutex<Vec<Post>>,
}

impl Receivers {
    /// Until then it answers 204.
    pub fn behave(&self, url: &str, manner: Manner) {
        lock(&self.manners).insert(url.to_owned(), manner);
    }

    /// What a receiver has been sent since this was last called, whatever it answered.
    pub fn take_posts(&self, url: &str) -> Vec<Post> {
        lock(&self.posts).extract_if(.., |post| post.url == url).collect()
    }
}

#[async_trait]
impl Courier for Receivers {
    fn reach(&self) -> Reach {
        Reach::Public
    }

    async fn post(&self, post: Post) -> Result<u16, String> {
        let manner = lock(&self.manners).get(&post.url).copied();
        lock(&self.posts).push(post);
        sleep(ANSWERING).await;
        match manner.unwrap_or(Manner::Answers(204)) {
            Manner::Answers(status) => Ok(status),
            Manner::Hangs => std::future::pending().await,
        }
    }
}
