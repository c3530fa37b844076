//! What the operator's tasks and the buyers of one sale share while it runs.

use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::ensure;
use serde_json::Value;
use tokio::time::{Instant, sleep, sleep_until};

use crate::{
    OPERATOR, START, World,
    edition::Edition,
    faults::lock,
    journal::{Change, Exchange, SaleLog, Story},
};

pub(super) struct Desk {
    pub(super) world: Arc<World>,
    pub(super) sale: &'static str,
    /// If so it is never deleted, since their money passes from one sale to the other.
    pub(super) has_travellers: bool,
    /// When the crowd arrives.
    rushes: [Instant; 2],
    log: Mutex<SaleLog>,
    /// The URLs of checkouts that buyers were given and left.
    pub(super) abandoned: Mutex<Vec<String>>,
    /// The wishes for its blocks.
    pub(super) block_sales: Mutex<Vec<Story>>,
}

impl Desk {
    pub(super) fn new(world: &Arc<World>, edition: Edition, rushes: [Instant; 2], has_travellers: bool) -> Self {
        let sale = edition.terms().sale;
        let defined = Change {
            sent_at: START,
            answered_at: START,
            edition,
        };
        Self {
            world: world.clone(),
            sale,
            has_travellers,
            rushes,
            log: Mutex::new(SaleLog {
                changes: vec![defined],
                ..SaleLog::default()
            }),
            abandoned: Mutex::default(),
            block_sales: Mutex::default(),
        }
    }

    pub(super) fn log(&self) -> MutexGuard<'_, SaleLog> {
        lock(&self.log)
    }

    /// As the operator was last told it is.
    pub(super) fn edition(&self) -> Edition {
        self.log().last_edition().clone()
    }

    /// Waits a while, or until just before the next rush, whose instances will then hold a stale definition.
    pub(super) async fn bide(&self) {
        let weather = &self.world.weather;
        let next_rush = self.rushes.iter().find(|rush| Instant::now() < **rush);
        match next_rush.filter(|_| weather.chance(0.35)) {
            Some(rush) => sleep_until(*rush - weather.millis(0..=200)).await,
            None => sleep(weather.millis(300..=3000)).await,
        }
    }

    /// Insists on a request to `/v1/admin/sales/{sale}` and then `path`.
    pub(super) async fn ask(&self, method: &str, path: &str, body: &Value, key: Option<&str>) -> Exchange {
        let line = format!("{method} /v1/admin/sales/{}{path}", self.sale);
        let call = World::request(OPERATOR, &line, body);
        self.world.timed(self.world.insist_on(World::keyed(call, key))).await
    }

    /// The same for a request that has no reason to be refused.
    pub(super) async fn order(
        &self,
        method: &str,
        path: &str,
        body: &Value,
        key: Option<&str>,
    ) -> anyhow::Result<Exchange> {
        let exchange = self.ask(method, path, body, key).await;
        let answer = &exchange.answer;
        ensure!(answer.status < 300, "{method} {}{path}: {}", self.sale, answer.body);
        Ok(exchange)
    }

    pub(super) fn count(&self, what: &str) {
        self.world.weather.count(&format!("operator: {what}"));
    }
}
