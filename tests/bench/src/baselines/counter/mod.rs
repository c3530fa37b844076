//! Stock as counters that take a conditional `ADD`, with no read before it.
//!
//! A sale also writes the buyer's count against their limit, and a reservation under the request's key that enters the
//! expiry index. It then queues the order. A repeat meets its reservation, and wins nothing more.

mod audit;
mod items;
mod orders;

use std::{collections::BTreeSet, sync::Mutex};

use anyhow::{Context, bail};
pub(crate) use audit::audit;
use aws_sdk_dynamodb::{
    config::retry::RetryConfig, error::ProvideErrorMetadata,
    operation::transact_write_items::TransactWriteItemsError::TransactionCanceledException, types::TransactWriteItem,
};
use berth_local::Wiring;
pub(crate) use items::Purchase;
pub(crate) use orders::write_orders;
use rand::RngExt;

const MAX_TRIES: u32 = 16;
const FAILED: &str = "ConditionalCheckFailed";

#[derive(Debug, Clone, Copy)]
pub(crate) struct Counter {
    pub(crate) stock: u32,
    pub(crate) shards: u32,
    pub(crate) add: Add,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Add {
    /// With the reservation and the buyer's count, so that no unit is ever lost.
    InTransaction,
    /// Alone and first, which takes no lock and costs one unit less. It never oversells, but a crash or a lost reply
    /// strands a unit, and one that is about to be given back can make another buyer's answer `sold_out`.
    Before,
}

impl Counter {
    /// How much of the stock a shard has.
    fn share(self, shard: u32) -> u32 {
        self.stock / self.shards + u32::from(shard < self.stock % self.shards)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Won,
    SoldOut,
    LimitReached,
}

/// What became of one try. Nothing was written unless it is `Taken`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Try {
    Taken,
    WonBefore,
    LimitReached,
    ShardIsEmpty,
    /// By a conflict or a throttle.
    TurnedAway,
}

/// One instance.
pub(crate) struct Seller {
    counter: Counter,
    wiring: Wiring,
    empty_shards: Mutex<BTreeSet<u32>>,
}

impl Seller {
    pub(crate) fn new(counter: Counter, wiring: Wiring) -> Self {
        Self {
            counter,
            wiring,
            empty_shards: Mutex::default(),
        }
    }

    pub(super) async fn sell(&self, purchase: &Purchase) -> anyhow::Result<Outcome> {
        for tries in 0..MAX_TRIES {
            let Some(shard) = self.choose_shard() else {
                return self.sold_out(purchase).await;
            };
            let tried = match self.counter.add {
                Add::InTransaction => self.reserve(purchase, Some(shard)).await?,
                Add::Before => self.add_then_reserve(purchase, shard).await?,
            };
            match tried {
                Try::Taken | Try::WonBefore => return self.queue_order(purchase).await,
                Try::LimitReached => return Ok(Outcome::LimitReached),
                Try::ShardIsEmpty => self.empty_shards.lock().into_iter().for_each(|mut empty| {
                    empty.insert(shard);
                }),
                // Another shard is worth a try at once.
                Try::TurnedAway if tries == 0 && self.counter.shards > 1 => {}
                Try::TurnedAway => self.wiring.dice.back_off(tries).await,
            }
        }
        bail!("turned away {MAX_TRIES} times")
    }

    /// Any that this instance has not found empty.
    fn choose_shard(&self) -> Option<u32> {
        let shards = self.counter.shards;
        let first = self.wiring.dice.roll(|rng| rng.random_range(0..shards));
        let empty = self.empty_shards.lock().ok()?;
        (first..shards).chain(0..first).find(|shard| !empty.contains(shard))
    }

    async fn sold_out(&self, purchase: &Purchase) -> anyhow::Result<Outcome> {
        let get = self.wiring.dynamodb.get_item().table_name(self.table());
        let get = get.set_key(Some(purchase.key())).consistent_read(true);
        match get.send().await?.item {
            Some(_) => self.queue_order(purchase).await,
            None => Ok(Outcome::SoldOut),
        }
    }

    /// One transaction, which also takes a unit from the shard if there is one.
    async fn reserve(&self, purchase: &Purchase, shard: Option<u32>) -> anyhow::Result<Try> {
        let table = self.table();
        let action = TransactWriteItem::builder;
        let mut actions = vec![
            action().put(purchase.reservation(table)?).build(),
            action().update(purchase.count(table)?).build(),
        ];
        if let Some(shard) = shard {
            let take = items::add(table, shard, self.counter.share(shard), 1)?;
            actions.push(action().update(take).build());
        }

        let transaction = self.wiring.dynamodb.transact_write_items();
        let Err(error) = transaction.set_transact_items(Some(actions)).send().await else {
            return Ok(Try::Taken);
        };
        let Some(TransactionCanceledException(cancelled)) = error.as_service_error() else {
            return Err(error.into());
        };
        let reasons = cancelled.cancellation_reasons().iter();
        let codes: Vec<&str> = reasons.map(|reason| reason.code().unwrap_or("None")).collect();
        Ok(match codes[..] {
            [FAILED, ..] => Try::WonBefore,
            ["None", FAILED, ..] => Try::LimitReached,
            ["None", "None", FAILED] => Try::ShardIsEmpty,
            _ => Try::TurnedAway,
        })
    }

    async fn add_then_reserve(&self, purchase: &Purchase, shard: u32) -> anyhow::Result<Try> {
        let taken = self.add(shard, 1).await?;
        if taken != Try::Taken {
            return Ok(taken);
        }
        let reserved = self.until_let_in(|| self.reserve(purchase, None)).await?;
        if reserved != Try::Taken {
            self.until_let_in(|| self.add(shard, -1)).await?;
        }
        Ok(reserved)
    }

    async fn until_let_in<F>(&self, write: impl Fn() -> F) -> anyhow::Result<Try>
    where
        F: Future<Output = anyhow::Result<Try>>,
    {
        for tries in 0..MAX_TRIES {
            match write().await? {
                Try::TurnedAway => self.wiring.dice.back_off(tries).await,
                tried => return Ok(tried),
            }
        }
        Ok(Try::TurnedAway)
    }

    /// The SDK must not send this again by itself: a unit that is given back twice is sold twice.
    async fn add(&self, shard: u32, units: i64) -> anyhow::Result<Try> {
        let update = items::add(self.table(), shard, self.counter.share(shard), units)?;
        let request = (self.wiring.dynamodb.update_item().table_name(update.table_name))
            .set_key(Some(update.key))
            .update_expression(update.update_expression)
            .set_condition_expression(update.condition_expression)
            .set_expression_attribute_values(update.expression_attribute_values);
        let once = aws_sdk_dynamodb::Config::builder().retry_config(RetryConfig::disabled());
        match request.customize().config_override(once).send().await {
            Ok(_) => Ok(Try::Taken),
            Err(error) => match error.code() {
                Some("ConditionalCheckFailedException") => Ok(Try::ShardIsEmpty),
                Some("ThrottlingException") => Ok(Try::TurnedAway),
                _ => Err(error.into()),
            },
        }
    }

    /// The message holds the whole order, so that its writer reads nothing.
    async fn queue_order(&self, purchase: &Purchase) -> anyhow::Result<Outcome> {
        let send = self.wiring.sqs.send_message();
        let send = send.queue_url(&self.wiring.resources.orders_url);
        let body = serde_json::to_string(purchase)?;
        send.message_body(body)
            .send()
            .await
            .context("the order is not queued")?;
        Ok(Outcome::Won)
    }

    fn table(&self) -> &str {
        &self.wiring.resources.table
    }
}
