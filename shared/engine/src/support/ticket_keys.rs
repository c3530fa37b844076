//! The Ed25519 keys that sign tickets. Their secret is a text with one key on each line, the newest first.

use std::sync::Arc;

use async_trait::async_trait;
use aws_lc_rs::signature::{Ed25519KeyPair, KeyPair};
use berth_domain::{Secret, Timestamp};
use data_encoding::BASE64URL_NOPAD;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Serialize, de::DeserializeOwned};
use utoipa::ToSchema;

use crate::{Error, Result};

const MAX_KEYS: usize = 32;
/// A new key signs nothing until every instance, and every cache of the public keys, must know it.
const NEW_KEY_WAITS_SECONDS: u32 = 180;

#[async_trait]
pub trait KeySource: Send + Sync {
    async fn keys(&self) -> Result<Arc<TicketKeys>>;
}

/// Keys that never change.
#[async_trait]
impl KeySource for Arc<TicketKeys> {
    async fn keys(&self) -> Result<Arc<TicketKeys>> {
        Ok(self.clone())
    }
}

pub struct TicketKeys {
    keys: Vec<Key>,
    /// When the text was stored.
    since: Timestamp,
}

struct Key {
    signing: EncodingKey,
    verifying: DecodingKey,
    public: PublicKey,
}

/// A JSON Web Key of RFC 8037.
#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = TicketKey)]
pub struct PublicKey {
    kty: &'static str,
    crv: &'static str,
    alg: &'static str,
    #[serde(rename = "use")]
    purpose: &'static str,
    kid: String,
    x: String,
}

impl Key {
    fn derive(line: &str) -> Option<Self> {
        let pair = Ed25519KeyPair::from_seed_unchecked(&Secret::new(line)?.hash("ticket", &[])).ok()?;
        let x = BASE64URL_NOPAD.encode(pair.public_key().as_ref());
        Some(Self {
            signing: EncodingKey::from_ed_der(pair.to_pkcs8v1().ok()?.as_ref()),
            verifying: DecodingKey::from_ed_components(&x).ok()?,
            public: PublicKey {
                kty: "OKP",
                crv: "Ed25519",
                alg: "EdDSA",
                purpose: "sig",
                // Short, since every QR code holds it.
                kid: x.chars().take(8).collect(),
                x,
            },
        })
    }
}

impl TicketKeys {
    pub fn parse(text: &str, since: Timestamp) -> Result<Self> {
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        match lines.map(Key::derive).collect::<Option<Vec<_>>>() {
            Some(keys) if (1..=MAX_KEYS).contains(&keys.len()) => Ok(Self { keys, since }),
            _ => Err(Error::Rejected(format!(
                "the ticket secret must have 1 to {MAX_KEYS} lines, each of {} characters or more",
                Secret::MIN_LENGTH
            ))),
        }
    }

    pub fn public(&self) -> Vec<PublicKey> {
        self.keys.iter().map(|key| key.public.clone()).collect()
    }

    pub(crate) fn sign(&self, claims: &impl Serialize, now: Timestamp) -> Result<String> {
        let is_too_new = now < self.since.plus_seconds(NEW_KEY_WAITS_SECONDS) && self.keys.len() > 1;
        let key = &self.keys[usize::from(is_too_new)];
        let header = Header {
            typ: None,
            kid: Some(key.public.kid.clone()),
            ..Header::new(Algorithm::EdDSA)
        };
        jsonwebtoken::encode(&header, claims, &key.signing).map_err(|error| Error::Rejected(error.to_string()))
    }

    /// The claims, if one of the keys signed them.
    pub(crate) fn verify<T: DeserializeOwned>(&self, token: &str) -> Option<T> {
        let kid = jsonwebtoken::decode_header(token).ok()?.kid?;
        let key = self.keys.iter().find(|key| key.public.kid == kid)?;
        let mut validation = Validation::new(Algorithm::EdDSA);
        validation.required_spec_claims.clear();
        Some(jsonwebtoken::decode(token, &key.verifying, &validation).ok()?.claims)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    const NOW: Timestamp = Timestamp::from_millis(1_900_000_000_000);
    const OLD: &str = "an old key that is long enough to be one";
    const NEW: &str = "a new key that is long enough to be one";

    #[test]
    fn a_rotation_keeps_old_tickets_valid_and_signs_with_no_key_that_others_may_not_know() {
        let claims = BTreeMap::from([("ticket".to_owned(), 1)]);
        let before = TicketKeys::parse(OLD, Timestamp::from_millis(0)).unwrap();
        let after = TicketKeys::parse(&format!("{NEW}\r\n\r\n{OLD}\r\n"), NOW).unwrap();
        let retired = TicketKeys::parse(NEW, NOW).unwrap();
        let verifiers =
            |token: String| [&before, &after, &retired].map(|keys| keys.verify(&token) == Some(claims.clone()));

        assert_eq!(verifiers(before.sign(&claims, NOW).unwrap()), [true, true, false]);
        assert_eq!(
            verifiers(after.sign(&claims, NOW.plus_seconds(179)).unwrap()),
            [true, true, false]
        );
        assert_eq!(
            verifiers(after.sign(&claims, NOW.plus_seconds(180)).unwrap()),
            [false, true, true]
        );
        assert!(TicketKeys::parse(&format!("{NEW}\nshort"), NOW).is_err());
    }
}
