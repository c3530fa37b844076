//! Webhooks: what an operator sets up, and how a post is signed by the Standard Webhooks specification.

mod address;
mod lane;

use std::collections::BTreeSet;

use data_encoding::{BASE64, HEXLOWER};
use hmac::{Hmac, KeyInit, Mac};
use rand::{Rng, RngExt};
use serde::Deserialize;
use sha2::Sha256;
use utoipa::ToSchema;

pub use self::{
    address::Reach,
    lane::{Health, Lane, Retry},
};
use crate::{
    Invalid, Secret, Timestamp,
    event::{Event, EventType},
    feed::FeedCursor,
    ids::check_name,
};

/// With a lane for each shard of the feed, all of them hanging at once still leave the function room.
pub const MAX_WEBHOOKS: usize = 20;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct WebhookRequest {
    /// A public https address. `berth dev` also posts to loopback.
    #[schema(min_length = 1, max_length = 2000)]
    url: String,
    /// Default: all, those of later releases too.
    #[schema(value_type = Option<Vec<String>>, min_items = 1)]
    types: Option<BTreeSet<EventType>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Webhook {
    pub id: String,
    pub url: String,
    /// `None` for all.
    pub types: Option<Vec<EventType>>,
    /// Tells it from an earlier webhook of the same id, in its secret and in its lanes.
    pub salt: String,
    /// Where its lanes start.
    pub start: FeedCursor,
    /// How often they were sent back, and where to last.
    pub replay: Option<(u64, FeedCursor)>,
    pub revision: u64,
}

/// A signed request.
#[derive(Debug, Clone)]
pub struct Post {
    pub url: String,
    pub headers: [(&'static str, String); 4],
    pub body: String,
}

impl WebhookRequest {
    pub fn check(&self, id: &str, reach: Reach) -> Result<(), Invalid> {
        check_name("id", id)?;
        reach.check_url(&self.url)?;
        let has_types = self.types.as_ref().is_none_or(|types| !types.is_empty());
        Invalid::unless(has_types, "types", "must name a type, or be left out for all")
    }
}

impl Webhook {
    /// It gets what is published after `start`.
    pub fn new(id: &str, request: &WebhookRequest, start: FeedCursor, rng: &mut impl Rng) -> Self {
        let blank = Self {
            id: id.to_owned(),
            url: String::new(),
            types: None,
            salt: HEXLOWER.encode(&rng.random::<[u8; 16]>()),
            start,
            replay: None,
            revision: 0,
        };
        blank.with(request)
    }

    pub fn with(self, request: &WebhookRequest) -> Self {
        Self {
            url: request.url.clone(),
            types: request.types.clone().map(Vec::from_iter),
            ..self
        }
    }

    pub fn sent_back_to(self, cursor: &FeedCursor) -> Self {
        let replays = self.replay.as_ref().map_or(0, |(count, _)| *count);
        Self {
            replay: Some((replays + 1, cursor.clone())),
            ..self
        }
    }

    /// One of its lanes, from what is stored of it.
    pub fn lane(&self, shard: u8, stored: Option<Lane>) -> Lane {
        let mut lane = stored.unwrap_or_else(|| Lane::new(&self.start, shard));
        if let Some((replays, cursor)) = self.replay.as_ref().filter(|(replays, _)| lane.replays < *replays) {
            // Never forward, which would skip events.
            let wanted = Lane::new(cursor, shard);
            if wanted.place() < lane.place() {
                lane.cursor = wanted.cursor;
            }
            lane.replays = *replays;
        }
        lane
    }

    pub fn wants(&self, kind: EventType) -> bool {
        self.types.as_ref().is_none_or(|types| types.contains(&kind))
    }

    /// It is derived from the stack's key, so that neither the table nor its backups hold it.
    fn signing_key(&self, stack_key: &Secret) -> [u8; 32] {
        stack_key.hash("webhook", &[self.salt.as_bytes()])
    }

    pub fn secret(&self, stack_key: &Secret) -> String {
        format!("whsec_{}", BASE64.encode(&self.signing_key(stack_key)))
    }

    pub fn post(&self, event: &Event, stack_key: &Secret, now: Timestamp) -> Post {
        let body = event.to_json();
        let signature = sign(&self.signing_key(stack_key), &event.id, now, &body);
        Post {
            url: self.url.clone(),
            headers: [
                ("content-type", "application/json".to_owned()),
                ("webhook-id", event.id.clone()),
                ("webhook-timestamp", now.seconds().to_string()),
                ("webhook-signature", signature),
            ],
            body,
        }
    }
}

fn sign(key: &[u8], id: &str, at: Timestamp, body: &str) -> String {
    let signed = format!("{id}.{}.{body}", at.seconds());
    let tag = Hmac::<Sha256>::new_from_slice(key).map(|mac| mac.chain_update(signed).finalize().into_bytes());
    format!("v1,{}", BASE64.encode(&tag.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_signature_is_that_of_the_specifications_own_test() {
        let key = BASE64.decode(b"MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw").unwrap();
        let at = Timestamp::from_millis(1_614_265_330_000);
        assert_eq!(
            sign(&key, "msg_p5jXN8AQM9LWM0D4loKWxJek", at, r#"{"test": 2432232314}"#),
            "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
        );
    }
}
