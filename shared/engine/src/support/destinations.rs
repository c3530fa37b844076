//! Where events go from the feed: the webhooks and the bus.

use berth_domain::{
    event::EventType,
    feed,
    webhook::{Health, Lane, Webhook},
};
use berth_store::LaneId;
use tokio::time::Instant;

use super::memory::Aged;
use crate::{Engine, Result};

/// No webhook's salt is a word.
const BUS: &str = "bus";
/// A bus starts with the events of the last hour, which covers the deployment that named it.
const BUS_STARTS_SECONDS_AGO: i32 = 3600;

#[derive(Debug, Clone)]
pub(crate) enum Destination {
    Webhook(Webhook),
    Bus,
}

/// As they were less than a second ago.
pub(crate) async fn all(engine: &Engine) -> Result<Vec<Destination>> {
    let webhooks = match engine.memory.webhooks.get(&()).filter(Aged::is_fresh) {
        Some(known) => known.value,
        None => {
            let since = Instant::now();
            let value = engine.store.webhooks().await?;
            engine.memory.webhooks.put(
                (),
                Aged {
                    value: value.clone(),
                    since,
                },
                0,
            );
            value
        }
    };
    let bus = engine.has_bus.then_some(Destination::Bus);
    Ok(webhooks.into_iter().map(Destination::Webhook).chain(bus).collect())
}

impl Destination {
    /// For the log.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Webhook(webhook) => &webhook.id,
            Self::Bus => "the event bus",
        }
    }

    pub(crate) fn key(&self) -> &str {
        match self {
            Self::Webhook(webhook) => &webhook.salt,
            Self::Bus => BUS,
        }
    }

    pub(crate) fn lane_id(&self, shard: u8) -> LaneId {
        LaneId {
            destination: self.key().to_owned(),
            shard,
        }
    }

    pub(crate) fn wants(&self, kind: EventType) -> bool {
        match self {
            Self::Webhook(webhook) => webhook.wants(kind),
            Self::Bus => true,
        }
    }

    /// One of its lanes, ready to go on from.
    pub(crate) async fn lane(&self, engine: &Engine, shard: u8, stored: Option<Lane>) -> Result<Lane> {
        let now = engine.now();
        let mut lane = match (self, stored) {
            (Self::Webhook(webhook), stored) => webhook.lane(shard, stored),
            (Self::Bus, Some(lane)) => lane,
            (Self::Bus, None) => {
                let start = crate::feed::since(engine, &[shard], now.plus_seconds(-BUS_STARTS_SECONDS_AGO)).await?;
                let mut lane = Lane::new(&start, 0);
                // Stored at once, or its start would move on with the clock.
                engine.store.save_lane(&self.lane_id(shard), &mut lane).await?;
                lane
            }
        };
        if !feed::reaches_back_to(lane.cursor.as_of, now) {
            lane.cursor = crate::feed::since(engine, &[shard], feed::starts_at(now)).await?;
        }
        Ok(lane)
    }

    pub(crate) async fn stored_lanes(&self, engine: &Engine) -> Result<Vec<Option<Lane>>> {
        engine.store.lanes(&LaneId::all_of(self.key())).await
    }
}

pub(crate) fn health(lanes: &[Option<Lane>]) -> Health {
    Health::of_all(lanes.iter().flatten().map(|lane| &lane.health))
}
