//! Sends the feed's events on to webhooks and to the bus, one [`Lane`] at a time.
//!
//! A lane's place and its retries are in the table, and a message only wakes it. The place moves on once what failed is
//! stored as a retry, so a crash makes an event come twice and loses none.

use std::{pin::pin, time::Duration};

use berth_domain::{
    Timestamp,
    event::Event,
    feed::FeedCursor,
    webhook::{Lane, Retry},
};
use berth_store::{LaneId, Message};
use futures_util::future::join_all;
use tokio::time::{Instant, timeout};

use crate::{
    Engine, Metric, Result, feed,
    outlets::{Outcome, Outlets},
    support::destinations::{self, Destination},
};

/// A round posts about this many new events at once, and as many old ones.
const EVENTS_A_ROUND: usize = 32;
/// No new round starts after this, so that the last one ends within the function's time.
const SLICE: Duration = Duration::from_secs(20);
const RENEW_LEASE_AFTER: Duration = Duration::from_secs(2);
/// A retry that is further away is left to the timer.
const MAX_DELAY_SECONDS: i64 = 120;

/// Wakes the lanes of those who want one of the events that a shard has just been given.
pub(crate) async fn wake(engine: &Engine, shard: u8, events: &[Event]) {
    let waking = async {
        let mut all = destinations::all(engine).await?;
        all.retain(|destination| events.iter().any(|event| destination.wants(event.kind)));
        wake_lanes(
            engine,
            all.iter().map(|destination| destination.lane_id(shard)).collect(),
        )
        .await
    };
    if let Err(error) = waking.await {
        tracing::warn!(%error, "webhooks wait for the next tick");
    }
}

pub(crate) async fn wake_lanes(engine: &Engine, lanes: Vec<LaneId>) -> Result<()> {
    let messages: Vec<Message> = lanes.into_iter().map(|lane| Message::Deliver { lane }).collect();
    engine.webhooks()?.send_all(&messages).await;
    Ok(())
}

/// For the timer: wakes every lane that is owed something, and counts the destinations that keep failing.
pub(crate) async fn wake_due(engine: &Engine) -> Result<()> {
    let all = destinations::all(engine).await?;
    if all.is_empty() {
        return Ok(());
    }
    let end = feed::end(engine).await?;

    let mut due = Vec::new();
    let mut failing = 0;
    for destination in &all {
        let stored = destination.stored_lanes(engine).await?;
        failing += usize::from(destinations::health(&stored).keeps_failing(engine.now()));
        for ((shard, stored), end) in (0..).zip(stored).zip(&end.places) {
            if destination
                .lane(engine, shard, stored)
                .await?
                .has_work(end.page, engine.now())
            {
                due.push(destination.lane_id(shard));
            }
        }
    }
    engine.metrics.record(Metric::WebhooksFailing(failing));
    wake_lanes(engine, due).await
}

/// Works on a lane until it is owed nothing, unless another worker has it. That one looks again after letting go, so
/// no wake-up is lost.
pub async fn work_on(engine: &Engine, outlets: &Outlets, id: &LaneId) -> Result<()> {
    let started = Instant::now();
    let mut has_posted = false;
    while started.elapsed() < SLICE {
        let Some(round) = Round::prepare(engine, id).await? else {
            return Ok(());
        };
        if round.is_idle() {
            return if has_posted {
                wake_for_retry(engine, id, &round.lane).await
            } else {
                Ok(())
            };
        }
        has_posted |= !round.tries.is_empty();
        if !round.run(outlets).await? {
            tracing::debug!("another worker has taken a lane");
            return Ok(());
        }
    }
    wake_lanes(engine, vec![id.clone()]).await
}

async fn wake_for_retry(engine: &Engine, id: &LaneId, lane: &Lane) -> Result<()> {
    let seconds = lane.retry_at.map(|at| at.millis_since(engine.now()).max(0) / 1000 + 1);
    if let Some(seconds) = seconds.filter(|seconds| *seconds <= MAX_DELAY_SECONDS) {
        let message = Message::Deliver { lane: id.clone() };
        engine.webhooks()?.send_after(&message, Some(seconds as u16)).await?;
    }
    Ok(())
}

struct Round<'a> {
    engine: &'a Engine,
    id: &'a LaneId,
    destination: Destination,
    lane: Lane,
    /// Where the lane will be afterwards.
    cursor: FeedCursor,
    /// The retries that are due, and then the new events.
    tries: Vec<Retry>,
    /// When the retries that are left for later rounds begin.
    later: Option<Timestamp>,
}

impl<'a> Round<'a> {
    /// `None` if the destination is gone, or another worker has the lane.
    async fn prepare(engine: &'a Engine, id: &'a LaneId) -> Result<Option<Self>> {
        let mut all = destinations::all(engine).await?.into_iter();
        let Some(destination) = all.find(|destination| destination.key() == id.destination) else {
            return Ok(None);
        };
        let stored = engine.store.lanes(std::slice::from_ref(id)).await?.pop().flatten();
        let lane = destination.lane(engine, id.shard, stored).await?;
        if lane.is_leased(engine.now()) {
            return Ok(None);
        }

        let mut cursor = lane.cursor.clone();
        let mut new = feed::read_shards(engine, &[id.shard], &mut cursor, EVENTS_A_ROUND).await?;
        new.retain(|event| destination.wants(event.kind));

        let (mut tries, later) = due_retries(engine, id, &lane).await?;
        if !new.is_empty() {
            tries.push(Retry::untried(new, engine.now()));
        }
        Ok(Some(Self {
            engine,
            id,
            destination,
            lane,
            cursor,
            tries,
            later,
        }))
    }

    fn is_idle(&self) -> bool {
        let is_current = self.cursor.places == self.lane.cursor.places && self.lane.retry_at == self.later;
        self.tries.is_empty() && is_current && self.lane.leased_until.is_none()
    }

    /// False if another worker got the lane.
    async fn run(mut self, outlets: &Outlets) -> Result<bool> {
        let engine = self.engine;
        let Some(outcomes) = self.send_under_lease(outlets).await? else {
            return Ok(false);
        };

        let tries = std::mem::take(&mut self.tries);
        let again: Vec<Retry> = (tries.iter().zip(outcomes))
            .filter_map(|(tried, outcomes)| self.note(tried, outcomes))
            .collect();
        let stored: Vec<Retry> = tries.into_iter().filter(|tried| tried.tries > 0).collect();
        engine.store.replace_retries(self.id, &stored, &again).await?;

        self.lane.cursor = self.cursor;
        self.lane.retry_at = again.iter().map(|retry| retry.due_at).chain(self.later).min();
        self.lane.leased_until = None;
        engine.store.save_lane(self.id, &mut self.lane).await
    }

    async fn send_under_lease(&mut self, outlets: &Outlets) -> Result<Option<Vec<Vec<Outcome>>>> {
        if self.tries.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let engine = self.engine;
        let sends: Vec<_> = (self.tries.iter())
            .map(|tried| send(engine, outlets, &self.destination, &tried.events))
            .collect();
        let mut sending = pin!(join_all(sends));
        // Every outlet gives up within seconds, which ends this.
        loop {
            self.lane.lease(engine.now());
            if !engine.store.save_lane(self.id, &mut self.lane).await? {
                return Ok(None);
            }
            if let Ok(outcomes) = timeout(RENEW_LEASE_AFTER, &mut sending).await {
                return Ok(Some(outcomes));
            }
        }
    }

    /// Notes how a try went, and gives the next one if there is to be one.
    fn note(&mut self, tried: &Retry, outcomes: Vec<Outcome>) -> Option<Retry> {
        let now = self.engine.now();
        let destination = self.destination.name();
        for outcome in &outcomes {
            self.lane.health.note(outcome, now);
        }

        let cause = outcomes.iter().find_map(|outcome| outcome.as_ref().err())?;
        let results = tried.events.iter().zip(&outcomes);
        let failed: Vec<Event> = results
            .filter(|(_, outcome)| outcome.is_err())
            .map(|(event, _)| event.clone())
            .collect();
        let events = failed.len();
        let again = tried.again(failed, now);
        if again.is_some() {
            tracing::warn!(destination, events, cause, "events will be sent again");
        } else {
            tracing::error!(destination, events, cause, "events were given up");
            self.engine.metrics.record(Metric::EventsGivenUp(events));
        }
        again
    }
}

/// A round's worth of them, and when to look for more.
async fn due_retries(engine: &Engine, id: &LaneId, lane: &Lane) -> Result<(Vec<Retry>, Option<Timestamp>)> {
    // A lease that is left over means that a worker died, perhaps after storing a retry.
    if lane.retry_at.is_none() && lane.leased_until.is_none() {
        return Ok((Vec::new(), None));
    }
    let (retries, has_more) = engine.store.retries(id, EVENTS_A_ROUND).await?;

    let mut due = Vec::new();
    let mut events = 0;
    for retry in retries {
        if engine.now() < retry.due_at || events >= EVENTS_A_ROUND {
            return Ok((due, Some(retry.due_at)));
        }
        events += retry.events.len();
        due.push(retry);
    }
    Ok((due, has_more.then(|| engine.now())))
}

async fn send(engine: &Engine, outlets: &Outlets, destination: &Destination, events: &[Event]) -> Vec<Outcome> {
    match (destination, &outlets.bus) {
        (Destination::Webhook(webhook), _) => {
            let posts: Vec<_> = events
                .iter()
                .map(|event| outlets.post(webhook, event, engine.now()))
                .collect();
            join_all(posts).await
        }
        (Destination::Bus, Some(bus)) => bus.put(events).await,
        (Destination::Bus, None) => vec![Err("this function has no bus".to_owned()); events.len()],
    }
}
