//! The other systems: one follows the feed with a cursor, two get webhooks, and one closes the books.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::operator::list;
use crate::{
    Bug, OPERATOR, START, World,
    journal::{Books, Subscription},
};

const SOME_TYPES: [&str; 3] = ["reservation.confirmed", "refund.done", "sale.cancelled"];
/// Of the deployed timer. They cover the longest wait that a storm's failures lead to.
const WEBHOOK_TICKS: usize = 6;
const MAX_PAGES: usize = 1000;

pub(super) struct Followers {
    world: Arc<World>,
    cursor: Option<String>,
    /// In the order in which they were read.
    pub(super) events: Vec<Value>,
    pub(super) subscriptions: Vec<Subscription>,
}

impl Followers {
    /// Only some runs have webhooks, since those take as long to simulate as all the rest.
    pub(super) async fn start(world: &Arc<World>) -> anyhow::Result<Self> {
        let mut subscriptions = Vec::new();
        if world.weather.chance(0.2) || world.weather.has(Bug::WebhookRetriesForgotten) {
            subscriptions.push(subscribe(world, "all", None).await?);
            subscriptions.push(subscribe(world, "some", Some(&SOME_TYPES)).await?);
        }
        Ok(Self {
            world: world.clone(),
            cursor: None,
            events: Vec::new(),
            subscriptions,
        })
    }

    /// Says whether the page had any event.
    async fn read_page(&mut self, limit: usize) -> anyhow::Result<bool> {
        let after = self.cursor.as_ref().map(|cursor| format!("&cursor={cursor}"));
        let line = format!("GET /v1/admin/events?limit={limit}{}", after.unwrap_or_default());
        let page = self.world.insist(OPERATOR, &line, &Value::Null).await.body;
        let items = page["items"].as_array().with_context(|| format!("{line}: {page}"))?;
        ensure!(items.len() <= limit, "{line} gave {} events", items.len());

        self.cursor = Some(page["cursor"].as_str().context("a page has no cursor")?.to_owned());
        self.events.extend_from_slice(items);
        Ok(!items.is_empty())
    }

    /// Now behind the feed and now at its end, until it is dropped or fails.
    pub(super) async fn follow(&mut self) -> anyhow::Error {
        let weather = self.world.weather.clone();
        loop {
            sleep(weather.millis(100..=4000)).await;
            if let Err(error) = self.read_page(*weather.pick(&[1, 7, 40, 100])).await {
                return error;
            }
        }
    }

    /// Reads the feed to its end, and takes what the receivers have accepted.
    pub(super) async fn catch_up(&mut self) -> anyhow::Result<()> {
        for subscription in &mut self.subscriptions {
            let posts = self.world.receivers.take_accepted(&subscription.url);
            subscription.accepted.extend(posts);
        }
        for _ in 0..MAX_PAGES {
            if !self.read_page(200).await? {
                return Ok(());
            }
        }
        anyhow::bail!("the feed has no end")
    }

    /// Gives the retries their time. The checker reports what has still not arrived.
    pub(super) async fn wait_for_webhooks(&mut self) -> anyhow::Result<()> {
        for _ in 0..WEBHOOK_TICKS {
            self.catch_up().await?;
            let has_all = |subscription: &Subscription| subscription.missing(&self.events).is_empty();
            if self.subscriptions.iter().all(has_all) {
                break;
            }
            self.world.tick().await;
            sleep(Duration::from_secs(60)).await;
        }
        Ok(())
    }
}

async fn subscribe(world: &World, id: &str, types: Option<&'static [&str]>) -> anyhow::Result<Subscription> {
    let url = format!("https://{id}.example/berth");
    let line = format!("PUT /v1/admin/webhooks/{id}");
    let answer = world
        .insist(OPERATOR, &line, &json!({"url": url, "types": types}))
        .await;
    ensure!(answer.outcome() == "ok", "{line}: {}", answer.body);
    Ok(Subscription {
        url,
        types,
        accepted: Vec::new(),
    })
}

/// The ledger, read both ways.
pub(super) async fn close_books(world: &World, sales: impl Iterator<Item = &str>) -> anyhow::Result<Books> {
    let mut books = Books::default();
    for sale in sales {
        books
            .by_sale
            .extend(list(world, &format!("ledger?sale={sale}&")).await?);
    }
    let days = [START, world.clock.now()].map(|time| format!("{:.10}", time.to_string()));
    for day in BTreeSet::from(days) {
        books.by_day.extend(list(world, &format!("ledger?date={day}&")).await?);
    }
    Ok(books)
}
