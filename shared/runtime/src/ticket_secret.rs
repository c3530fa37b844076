//! The ticket keys, from Secrets Manager. They are read when first needed, so a stack that signs nothing never does.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use aws_sdk_secretsmanager::Client;
use berth_engine::{
    Error, Result,
    ticket_keys::{KeySource, TicketKeys},
};
use tokio::{sync::Mutex, time::Instant};

use crate::secrets;

const REREAD_AFTER: Duration = Duration::from_secs(60);

pub(crate) struct TicketSecret {
    client: Client,
    id: String,
    /// The keys, and when they were last asked for.
    known: Mutex<Option<(Arc<TicketKeys>, Instant)>>,
}

impl TicketSecret {
    pub(crate) fn new(client: Client, id: String) -> Self {
        Self {
            client,
            id,
            known: Mutex::default(),
        }
    }

    async fn read(&self) -> Result<Arc<TicketKeys>> {
        let version = secrets::read(&self.client, &self.id).await.map_err(Error::Unanswered)?;
        TicketKeys::parse(&version.text, version.created_at).map(Arc::new)
    }
}

#[async_trait]
impl KeySource for TicketSecret {
    async fn keys(&self) -> Result<Arc<TicketKeys>> {
        let mut known = self.known.lock().await;
        let keys = match known.clone() {
            Some((keys, asked_at)) if asked_at.elapsed() < REREAD_AFTER => return Ok(keys),
            Some((old, _)) => self.read().await.unwrap_or_else(|error| {
                tracing::warn!(%error, "going on with the ticket keys that were read before");
                old
            }),
            None => self.read().await?,
        };
        *known = Some((keys.clone(), Instant::now()));
        Ok(keys)
    }
}
