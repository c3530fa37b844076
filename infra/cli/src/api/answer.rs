//! A server's answer, read whole, and the problem that it reports.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, ensure};
use reqwest::header::RETRY_AFTER;
use reqwest::{RequestBuilder, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Lambda answers with at most 6 MB; `berth dev` has no such limit of its own.
const MAX_BYTES: usize = 64 << 20;

pub(crate) struct Answer {
    pub(crate) status: StatusCode,
    /// How often the request was sent again before this answer came.
    pub(crate) repeats: u32,
    pub(super) retry_after_seconds: u32,
    pub(super) body: Vec<u8>,
}

impl Answer {
    /// Sends the request once.
    pub(crate) async fn fetch(request: RequestBuilder) -> anyhow::Result<Self> {
        let mut response = request.send().await?;
        let retry_after = response
            .headers()
            .get(RETRY_AFTER)
            .and_then(|value| value.to_str().ok()?.parse().ok());
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            ensure!(
                body.len() + chunk.len() <= MAX_BYTES,
                "the answer is larger than {} MiB",
                MAX_BYTES >> 20
            );
            body.extend_from_slice(&chunk);
        }
        Ok(Self {
            status: response.status(),
            repeats: 0,
            retry_after_seconds: retry_after.unwrap_or(0),
            body,
        })
    }

    /// The least time to wait, if the request is worth sending again.
    pub(super) fn try_again_after(&self) -> Option<Duration> {
        matches!(self.status.as_u16(), 429 | 502..=504).then(|| Duration::from_secs(self.retry_after_seconds.into()))
    }

    /// The body of a success. Anything else is an error that downcasts to [`Problem`].
    pub(crate) fn json<T: DeserializeOwned>(&self) -> anyhow::Result<T> {
        match self.problem() {
            Some(problem) => Err(problem.into()),
            None => serde_json::from_slice(&self.body).context("the answer is not the JSON that was expected"),
        }
    }

    /// What went wrong, unless this is a success. A gateway's and an identity provider's errors are understood too.
    pub(crate) fn problem(&self) -> Option<Problem> {
        if self.status.is_success() {
            return None;
        }
        let body: Value = serde_json::from_slice(&self.body).unwrap_or_default();
        let text = |keys: &[&str]| keys.iter().find_map(|key| body[key].as_str()).map(str::to_owned);
        Some(Problem {
            status: self.status,
            code: text(&["code", "error"]),
            field: text(&["field"]),
            detail: text(&["detail", "error_description", "message", "title"]),
        })
    }
}

/// An answer that is not a success.
#[derive(Debug)]
pub(crate) struct Problem {
    pub(crate) status: StatusCode,
    /// Absent when something in front of Berth answered.
    pub(crate) code: Option<String>,
    field: Option<String>,
    detail: Option<String>,
}

impl Problem {
    /// Whether the error is a refusal with this code.
    pub(crate) fn is(error: &anyhow::Error, code: &str) -> bool {
        error
            .downcast_ref::<Self>()
            .is_some_and(|problem| problem.code.as_deref() == Some(code))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let detail = self
            .detail
            .as_deref()
            .or(self.status.canonical_reason())
            .unwrap_or("refused");
        if let Some(field) = self.field.as_ref().filter(|field| !detail.starts_with(*field)) {
            write!(f, "{field}: ")?;
        }
        match &self.code {
            Some(code) => write!(f, "{detail} ({} {code})", self.status.as_u16())?,
            None => write!(f, "{detail} (HTTP {})", self.status.as_u16())?,
        }
        if self.status == StatusCode::UNAUTHORIZED {
            f.write_str("; the token may have expired or belong to another stack")?;
        }
        Ok(())
    }
}

impl std::error::Error for Problem {}
