//! Webhooks, their lanes and their retries.

use berth_domain::{
    feed::FEED_SHARDS,
    webhook::{Lane, Retry, Webhook},
};
use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};

use crate::{
    Error, Result, Store, TTL_ATTRIBUTE,
    keys::{self, RETRY_PREFIX, WEBHOOKS},
    records::{LaneRecord, RetryRecord, WebhookRecord},
    table::{Item, Slice, Write, number, text},
};

/// A retry outlasts its last try by this much, which is how those of a deleted webhook go.
const KEEP_RETRY_SECONDS: u32 = 7 * 86_400;
/// More than one round has.
const MAX_RETRIES_OF_ONE_KEY: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LaneId {
    /// A webhook's salt, or the bus's name for itself.
    pub destination: String,
    pub shard: u8,
}

impl LaneId {
    pub fn all_of(destination: &str) -> Vec<Self> {
        let lane = |shard| Self {
            destination: destination.to_owned(),
            shard,
        };
        (0..FEED_SHARDS).map(lane).collect()
    }
}

fn decode_webhook(item: &Item) -> Result<Webhook> {
    Ok(Webhook {
        revision: item.counter("revision")?,
        ..item.doc::<WebhookRecord>()?
    })
}

fn decode_lane(item: &Item) -> Result<Lane> {
    Ok(Lane {
        revision: item.counter("revision")?,
        ..item.doc::<LaneRecord>()?
    })
}

impl Store {
    /// In the order of their ids.
    pub async fn webhooks(&self) -> Result<Vec<Webhook>> {
        let items = self.query_all(WEBHOOKS).await?;
        items.into_values().map(|item| decode_webhook(&item?)).collect()
    }

    /// Stores the revision after the one that it has. False if someone else got there first.
    pub async fn save_webhook(&self, webhook: &Webhook) -> Result<bool> {
        let item = Item::new(&keys::webhook(&webhook.id)).with("revision", number(webhook.revision + 1));
        let write = Write::replace(item.with_doc::<WebhookRecord>(webhook)?, "revision", webhook.revision);
        Ok(self.write(write).await?.is_done())
    }

    pub async fn remove_webhook(&self, webhook: &Webhook) -> Result<()> {
        self.write(Write::delete(keys::webhook(&webhook.id))).await?;
        let lanes = LaneId::all_of(&webhook.salt);
        self.write_each(lanes.iter().map(keys::lane).map(Write::delete).collect())
            .await
    }

    /// In the order that they are asked for. One that nobody has worked on is `None`.
    pub async fn lanes(&self, ids: &[LaneId]) -> Result<Vec<Option<Lane>>> {
        let mut items = self.get_many(ids.iter().map(keys::lane).collect()).await?;
        let lane = |id| {
            items
                .remove(&keys::lane(id))
                .map(|item| decode_lane(&item?))
                .transpose()
        };
        ids.iter().map(lane).collect()
    }

    /// Moves it on to its next revision, and stores that. False if someone else got there first.
    pub async fn save_lane(&self, id: &LaneId, lane: &mut Lane) -> Result<bool> {
        lane.revision += 1;
        let item = Item::new(&keys::lane(id)).with("revision", number(lane.revision));
        let write = Write::replace(item.with_doc::<LaneRecord>(lane)?, "revision", lane.revision - 1);
        Ok(self.write(write).await?.is_done())
    }

    /// The first few, in the order in which they are due, and whether there may be more.
    pub async fn retries(&self, lane: &LaneId, limit: usize) -> Result<(Vec<Retry>, bool)> {
        let slice = Slice {
            pk: &keys::lane(lane).pk,
            prefix: RETRY_PREFIX,
            limit: Some(limit),
            ..Slice::default()
        };
        let (items, next) = self.query(slice).await?;
        let retries = items.into_values().map(|item| item?.doc::<RetryRecord>());
        Ok((retries.collect::<Result<_>>()?, next.is_some()))
    }

    /// The new ones are stored first, so that a crash in between loses no event.
    pub async fn replace_retries(&self, lane: &LaneId, old: &[Retry], new: &[Retry]) -> Result<()> {
        let additions: Vec<_> = new.iter().map(|retry| self.add_retry(lane, retry)).collect();
        try_join_all(additions).await?;
        self.write_each(
            old.iter()
                .map(|retry| Write::delete(keys::retry(lane, retry)))
                .collect(),
        )
        .await
    }

    /// An event can be in the feed twice, and so be the first of two retries that are due together. Since that gives
    /// them one key, the second is put off by a millisecond.
    async fn add_retry(&self, lane: &LaneId, retry: &Retry) -> Result<()> {
        let mut retry = retry.clone();
        for _ in 0..MAX_RETRIES_OF_ONE_KEY {
            let forget_at = retry.gives_up_at().plus_seconds(KEEP_RETRY_SECONDS);
            let item = Item::new(&keys::retry(lane, &retry))
                .with(TTL_ATTRIBUTE, number(forget_at.seconds()))
                .with_doc::<RetryRecord>(&retry)?;
            let same = text(item.text("doc")?);
            let write = Write::put(item).only_if("attribute_not_exists(#pk) OR #doc = :same");
            if self.try_each(vec![write.value(":same", same)]).await? {
                return Ok(());
            }
            retry.due_at = retry.due_at.plus_millis(1);
        }
        Err(Error::OutOfTries)
    }
}
