//! Reading the feed's pages, through outages if need be.

use std::time::{Duration, Instant};

use anyhow::Context;
use reqwest::StatusCode;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    api::{self, Api, PAGE_SIZE, Problem},
    output,
};

const PATH: &str = "/v1/admin/events";
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const MAX_PAUSE: Duration = Duration::from_secs(30);
/// Longer than a deployment or a restart takes. After it, whoever runs the command should hear of the failure.
const MAX_OUTAGE: Duration = Duration::from_secs(3600);

pub(super) enum Place {
    Start,
    End,
    /// A cursor that the operator gave.
    After(String),
    /// The cursor of the last page that was printed.
    Reached(String),
}

#[derive(Deserialize)]
pub(super) struct Page {
    pub(super) items: Vec<Value>,
    pub(super) cursor: String,
}

pub(super) struct Feed<'a> {
    pub(super) api: &'a Api,
    pub(super) outlasts_outages: bool,
}

impl Feed<'_> {
    pub(super) async fn page(&self, place: &Place) -> anyhow::Result<Page> {
        let path = match place {
            Place::Start => format!("{PATH}?limit={PAGE_SIZE}"),
            Place::End => format!("{PATH}?from=now&limit={PAGE_SIZE}"),
            Place::After(cursor) | Place::Reached(cursor) => {
                format!("{}&limit={PAGE_SIZE}", api::with_query(PATH, "cursor", cursor))
            }
        };

        let started = Instant::now();
        let mut pause = FIRST_PAUSE;
        loop {
            match self.api.get(&path).await {
                Err(error) if self.outlasts_outages && is_transient(&error) && started.elapsed() < MAX_OUTAGE => {
                    output::note(format_args!("warning: {error:#}; trying again"));
                }
                outcome => return outcome.context("cannot read the feed"),
            }
            tokio::time::sleep(pause).await;
            pause = MAX_PAUSE.min(pause * 2);
        }
    }
}

/// Anything but a refusal of the request itself, as of its token or its cursor.
fn is_transient(error: &anyhow::Error) -> bool {
    error.downcast_ref::<Problem>().is_none_or(|problem| {
        problem.status.is_server_error()
            || [StatusCode::REQUEST_TIMEOUT, StatusCode::TOO_MANY_REQUESTS].contains(&problem.status)
    })
}
