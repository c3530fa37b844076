//! Secrets from Secrets Manager, and the URL-signing key that can be rotated during a sale.
//!
//! Every instance reads the current and the previous key once a minute. A new key signs nothing until
//! all of them must know it, so a forged URL never has to cause a call.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use aws_sdk_secretsmanager::{Client, error::DisplayErrorContext};
use berth_domain::{Secret, Timestamp};
use futures_util::future::try_join;
use tokio::time::Instant;

const REREAD_AFTER: Duration = Duration::from_secs(60);
const RETRY_AFTER: Duration = Duration::from_secs(5);
/// Three times [`REREAD_AFTER`], to allow for clocks and for a version that is staged before it is current.
const NEW_KEY_WAITS_SECONDS: u32 = 180;

/// One version of a secret.
pub(crate) struct Version {
    pub(crate) text: String,
    pub(crate) created_at: Timestamp,
}

impl Version {
    pub(crate) fn key(&self) -> Result<Secret, String> {
        Secret::new(&self.text).ok_or_else(|| format!("its secret must have {} characters or more", Secret::MIN_LENGTH))
    }
}

/// `None` if the secret has no version at this stage.
async fn read_stage(client: &Client, id: &str, stage: &str) -> Result<Option<Version>, String> {
    match client
        .get_secret_value()
        .secret_id(id)
        .version_stage(stage)
        .send()
        .await
    {
        Ok(output) => {
            let created_at = Timestamp::from_millis(output.created_date.map_or(0, |date| date.secs() * 1000));
            Ok(Some(Version {
                text: output.secret_string.unwrap_or_default(),
                created_at,
            }))
        }
        Err(error)
            if error
                .as_service_error()
                .is_some_and(|error| error.is_resource_not_found_exception()) =>
        {
            Ok(None)
        }
        Err(error) => Err(format!(
            "its secret could not be read: {:.300}",
            DisplayErrorContext(error).to_string()
        )),
    }
}

pub(crate) async fn read(client: &Client, id: &str) -> Result<Version, String> {
    let version = read_stage(client, id, "AWSCURRENT")
        .await?
        .ok_or("its secret does not exist or has no value")?;
    if version.text.trim().is_empty() {
        Err("its secret is empty".to_owned())
    } else {
        Ok(version)
    }
}

#[derive(Debug, Clone)]
pub struct KeyRing {
    current: Secret,
    current_since: Timestamp,
    previous: Option<Secret>,
    /// The last attempt to read it again failed, so there may be a newer key than these.
    pub outdated: bool,
}

impl KeyRing {
    async fn read(client: &Client, id: &str) -> Result<Self, String> {
        let (current, previous) = try_join(read(client, id), read_stage(client, id, "AWSPREVIOUS")).await?;
        let previous = previous.and_then(|previous| previous.key().ok());
        Ok(Self {
            current: current.key()?,
            current_since: current.created_at,
            previous,
            outdated: false,
        })
    }

    pub fn signing(&self, now: Timestamp) -> &Secret {
        let too_new = now < self.current_since.plus_seconds(NEW_KEY_WAITS_SECONDS);
        self.previous.as_ref().filter(|_| too_new).unwrap_or(&self.current)
    }

    pub fn verifying(&self) -> impl Iterator<Item = &Secret> {
        [&self.current].into_iter().chain(&self.previous)
    }
}

pub struct UrlKeys {
    source: Option<(Client, String)>,
    /// The keys, and when to read them again.
    known: Mutex<(Arc<KeyRing>, Instant)>,
}

impl UrlKeys {
    /// One key that never changes.
    pub fn fixed(current: Secret) -> Self {
        let ring = KeyRing {
            current,
            current_since: Timestamp::from_millis(0),
            previous: None,
            outdated: false,
        };
        Self {
            source: None,
            known: Mutex::new((Arc::new(ring), Instant::now())),
        }
    }

    pub(crate) async fn rotating(client: Client, id: String) -> Result<Self, String> {
        let known = Mutex::new((
            Arc::new(KeyRing::read(&client, &id).await?),
            Instant::now() + REREAD_AFTER,
        ));
        Ok(Self {
            source: Some((client, id)),
            known,
        })
    }

    /// Reads them again in the request that finds them old, because an idle function is frozen.
    pub async fn get(&self) -> Arc<KeyRing> {
        let (known, reread_at) = self.known.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let Some((client, id)) = self.source.as_ref().filter(|_| reread_at <= Instant::now()) else {
            return known;
        };
        let (ring, wait) = match KeyRing::read(client, id).await {
            Ok(ring) => (Arc::new(ring), REREAD_AFTER),
            Err(error) => {
                tracing::warn!(error, "going on with the URL keys that were read before");
                (
                    Arc::new(KeyRing {
                        outdated: true,
                        ..KeyRing::clone(&known)
                    }),
                    RETRY_AFTER,
                )
            }
        };
        *self.known.lock().unwrap_or_else(PoisonError::into_inner) = (ring.clone(), Instant::now() + wait);
        ring
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_key_signs_only_once_every_instance_knows_it() {
        let [old, new] = ["o", "n"].map(|letter| Secret::new(&letter.repeat(32)).unwrap());
        let rotated_at = Timestamp::from_millis(1_000_000);
        let ring = KeyRing {
            current: new.clone(),
            current_since: rotated_at,
            previous: Some(old.clone()),
            outdated: false,
        };
        let mark = |key: &Secret| key.hash("", &[]);
        assert_eq!(mark(ring.signing(rotated_at.plus_seconds(179))), mark(&old));
        assert_eq!(mark(ring.signing(rotated_at.plus_seconds(180))), mark(&new));
        assert_eq!(ring.verifying().map(mark).collect::<Vec<_>>(), [mark(&new), mark(&old)]);
    }
}
