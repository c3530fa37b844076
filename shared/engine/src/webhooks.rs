//! What an operator does with webhooks: set them up, look at them, try them out and send them events again.

use berth_domain::{
    Invalid, Refusal,
    event::Event,
    feed::FeedCursor,
    webhook::{Health, MAX_WEBHOOKS, Webhook, WebhookRequest},
};
use berth_store::LaneId;

use crate::{
    Engine, Error, Result, deliver, feed,
    outlets::{Outcome, Outlets},
    support::destinations,
};

const MAX_TRIES: u32 = 8;

/// The webhook, and whether this call created it.
pub async fn put(engine: &Engine, outlets: &Outlets, id: &str, request: &WebhookRequest) -> Result<(Webhook, bool)> {
    request.check(id, outlets.courier.reach())?;
    for tries in 0..MAX_TRIES {
        let all = engine.store.webhooks().await?;
        let webhook = match all.iter().find(|webhook| webhook.id == id) {
            Some(existing) => existing.clone().with(request),
            None => {
                let detail = format!("would be one too many: a stack has at most {MAX_WEBHOOKS} webhooks");
                Invalid::unless(all.len() < MAX_WEBHOOKS, "id", detail)?;
                let start = feed::end(engine).await?;
                engine.dice.roll(|rng| Webhook::new(id, request, start, rng))
            }
        };
        if all.contains(&webhook) || engine.store.save_webhook(&webhook).await? {
            let created = webhook.revision == 0;
            return Ok((webhook, created));
        }
        engine.dice.back_off(tries).await;
    }
    Err(Error::OutOfTries)
}

pub async fn list(engine: &Engine) -> Result<Vec<(Webhook, Health)>> {
    let mut listed = Vec::new();
    for webhook in engine.store.webhooks().await? {
        let health = health(engine, &webhook).await?;
        listed.push((webhook, health));
    }
    Ok(listed)
}

async fn health(engine: &Engine, webhook: &Webhook) -> Result<Health> {
    Ok(destinations::health(
        &engine.store.lanes(&LaneId::all_of(&webhook.salt)).await?,
    ))
}

async fn find(engine: &Engine, id: &str) -> Result<Option<Webhook>> {
    Ok(engine
        .store
        .webhooks()
        .await?
        .into_iter()
        .find(|webhook| webhook.id == id))
}

/// Says whether there was one.
pub async fn remove(engine: &Engine, id: &str) -> Result<bool> {
    let Some(webhook) = find(engine, id).await? else {
        return Ok(false);
    };
    engine.store.remove_webhook(&webhook).await.map(|()| true)
}

/// Posts one event that tells of nothing, once.
pub async fn test(engine: &Engine, outlets: &Outlets, id: &str) -> Result<Outcome> {
    let webhook = find(engine, id).await?.ok_or(Refusal::NotFound("webhook"))?;
    Ok(outlets.post(&webhook, &Event::test(engine.now()), engine.now()).await)
}

/// Sends it the events after `cursor` again, or without one, all that the feed has.
pub async fn replay(engine: &Engine, id: &str, cursor: Option<FeedCursor>) -> Result<(Webhook, Health)> {
    let start = match cursor {
        Some(cursor) => cursor.check_age(engine.now()).map(|()| cursor)?,
        None => feed::start(engine).await?,
    };
    for tries in 0..MAX_TRIES {
        let webhook = find(engine, id).await?.ok_or(Refusal::NotFound("webhook"))?;
        let webhook = webhook.sent_back_to(&start);
        if engine.store.save_webhook(&webhook).await? {
            deliver::wake_lanes(engine, LaneId::all_of(&webhook.salt)).await?;
            let health = health(engine, &webhook).await?;
            return Ok((webhook, health));
        }
        engine.dice.back_off(tries).await;
    }
    Err(Error::OutOfTries)
}
