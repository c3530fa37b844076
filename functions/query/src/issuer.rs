//! Verifies a token as the gateway's authorizer does, for the one public route that sometimes needs to know who asks.
//!
//! A route either has an authorizer or has none. The quote is public, and with `replaces` it shows a buyer's own money.

use std::time::Duration;

use async_trait::async_trait;
use berth_domain::{BuyerId, Timestamp};
use berth_engine::{Error, Result};
use berth_runtime::Settings;
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Validation, jwk::Jwk};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::sync::Mutex;

/// As long as the gateway may keep them.
const KEEP_KEYS_SECONDS: u32 = 7200;
/// Anyone can make up a key's id, so that leads to a new look at the issuer no more often than this.
const LOOK_AGAIN_SECONDS: u32 = 30;
const FETCH_TIME: Duration = Duration::from_secs(4);
const MAX_DOCUMENT_BYTES: usize = 256 << 10;

#[async_trait]
pub trait TokenCheck: Send + Sync {
    /// Whose token it is. `None` unless it is valid.
    async fn subject(&self, token: &str, now: Timestamp) -> Result<Option<BuyerId>>;
}

/// The stack's OpenID provider. It is first called when a token has to be verified.
pub struct Issuer {
    url: String,
    audiences: Vec<String>,
    known: Mutex<KnownKeys>,
}

struct KnownKeys {
    keys: Vec<Jwk>,
    read_at: Timestamp,
    tried_at: Timestamp,
}

#[derive(Deserialize)]
struct Discovery {
    jwks_uri: String,
}

#[derive(Deserialize)]
struct KeySet {
    keys: Vec<Value>,
}

#[derive(Deserialize)]
struct Claims {
    sub: String,
    exp: f64,
    nbf: Option<f64>,
    aud: Option<Value>,
    /// Cognito's access tokens have this in place of `aud`.
    client_id: Option<String>,
}

impl Issuer {
    pub fn new(url: String, audiences: Vec<String>) -> Self {
        let known = KnownKeys {
            keys: Vec::new(),
            read_at: Timestamp::MIN,
            tried_at: Timestamp::MIN,
        };
        Self {
            url,
            audiences,
            known: Mutex::new(known),
        }
    }

    /// Without an issuer no token is valid, and everything else works.
    pub fn from_settings() -> Self {
        let audiences = Settings::optional("BERTH_AUDIENCES").unwrap_or_default();
        let audiences = audiences.split(',').map(|audience| audience.trim().to_owned());
        Self::new(
            Settings::optional("BERTH_ISSUER").unwrap_or_default(),
            audiences.collect(),
        )
    }

    async fn key(&self, id: &str, now: Timestamp) -> Result<Option<Jwk>> {
        let mut known = self.known.lock().await;
        let is_fresh = |known: &KnownKeys| now.plus_seconds(-i64::from(KEEP_KEYS_SECONDS)) < known.read_at;
        let find = |known: &KnownKeys| {
            known
                .keys
                .iter()
                .find(|key| key.common.key_id.as_deref() == Some(id))
                .cloned()
        };

        let may_look = known.tried_at <= now.plus_seconds(-i64::from(LOOK_AGAIN_SECONDS));
        if may_look && (!is_fresh(&known) || find(&known).is_none()) {
            known.tried_at = now;
            known.keys = self.read_keys().await?;
            known.read_at = now;
        }
        if is_fresh(&known) {
            Ok(find(&known))
        } else {
            Err(unanswered("it did not answer a moment ago"))
        }
    }

    /// A key of a kind that is not known here hides no other.
    async fn read_keys(&self) -> Result<Vec<Jwk>> {
        let client = reqwest::Client::builder()
            .timeout(FETCH_TIME)
            .build()
            .map_err(unanswered)?;
        let discovery = format!("{}/.well-known/openid-configuration", self.url.trim_end_matches('/'));
        let Discovery { jwks_uri } = fetch(&client, &discovery).await?;
        let KeySet { keys } = fetch(&client, &jwks_uri).await?;
        Ok(keys
            .into_iter()
            .filter_map(|key| serde_json::from_value(key).ok())
            .collect())
    }

    fn verify(&self, token: &str, key: &Jwk, now: Timestamp) -> Option<BuyerId> {
        let mut validation = Validation::new_for_family(AlgorithmFamily::Rsa);
        validation.set_issuer(&[&self.url]);
        validation.set_required_spec_claims(&["iss"]);
        // The library would ask the system's clock, and knows nothing of `client_id`.
        validation.validate_exp = false;
        validation.validate_aud = false;
        let claims: Claims = jsonwebtoken::decode(token, &DecodingKey::from_jwk(key).ok()?, &validation)
            .ok()?
            .claims;

        let audiences = match claims.aud {
            Some(Value::Array(several)) => several,
            one => Vec::from_iter(one.or(claims.client_id.map(Value::from))),
        };
        let is_for_us = self
            .audiences
            .iter()
            .any(|ours| audiences.iter().any(|given| given == ours));
        let is_in_force = (claims.nbf.unwrap_or(0.0)..claims.exp).contains(&(now.seconds() as f64));
        claims.sub.parse().ok().filter(|_| is_for_us && is_in_force)
    }
}

#[async_trait]
impl TokenCheck for Issuer {
    async fn subject(&self, token: &str, now: Timestamp) -> Result<Option<BuyerId>> {
        let key_id = jsonwebtoken::decode_header(token).ok().and_then(|header| header.kid);
        let Some(key_id) = key_id.filter(|_| !self.url.is_empty()) else {
            return Ok(None);
        };
        Ok(self
            .key(&key_id, now)
            .await?
            .and_then(|key| self.verify(token, &key, now)))
    }
}

async fn fetch<T: DeserializeOwned>(client: &reqwest::Client, url: &str) -> Result<T> {
    let answer = client
        .get(url)
        .send()
        .await
        .and_then(reqwest::Response::error_for_status);
    let mut answer = answer.map_err(unanswered)?;
    let mut body = Vec::new();
    while let Some(chunk) = answer.chunk().await.map_err(unanswered)? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_DOCUMENT_BYTES {
            return Err(unanswered("its answer is over 256 KiB"));
        }
    }
    serde_json::from_slice(&body).map_err(unanswered)
}

fn unanswered(cause: impl std::fmt::Display) -> Error {
    Error::Unanswered(format!("the issuer's keys could not be read: {cause}"))
}
