//! Answers as JSON. They are private unless they go through a [`Cache`].

use std::{convert::Infallible, time::Duration};

use axum::{
    extract::FromRequestParts,
    response::{IntoResponse, Response},
};
use berth_engine::Paged;
use data_encoding::BASE64URL_NOPAD;
use http::{
    HeaderValue, StatusCode,
    header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH, X_CONTENT_TYPE_OPTIONS},
    request::Parts,
};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::Problem;

/// Older than this, a second in a cache would break the promise of two.
const MAX_CACHEABLE_AGE_MILLIS: i64 = 1000;

fn respond(json: String) -> Response {
    let headers = [
        (CONTENT_TYPE, HeaderValue::from_static("application/json")),
        (CACHE_CONTROL, HeaderValue::from_static("no-store")),
        (X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    ];
    (headers, json).into_response()
}

pub struct Json<T>(pub T);

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        serde_json::to_string(&self.0)
            .map(respond)
            .map_err(Problem::internal)
            .into_response()
    }
}

/// One page of a list. A route declares it as `body = [T]`.
#[derive(Serialize)]
pub struct List<T> {
    items: Vec<T>,
    next: Option<String>,
}

impl<T> List<T> {
    /// Shows each item through `view`.
    pub fn of<U>(page: &Paged<U>, view: impl FnMut(&U) -> T) -> Self {
        Self {
            items: page.items.iter().map(view).collect(),
            next: page.next.as_ref().map(ToString::to_string),
        }
    }
}

/// What a client says it has already.
pub struct Cache {
    tags: Option<HeaderValue>,
    longer: Duration,
}

impl<S: Sync> FromRequestParts<S> for Cache {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self {
            tags: parts.headers.get(IF_NONE_MATCH).cloned(),
            longer: Duration::ZERO,
        })
    }
}

impl Cache {
    /// For a client that has asked for no better: the answer may be kept so much `longer`.
    pub fn kept(self, longer: Duration) -> Self {
        Self { longer, ..self }
    }

    /// Lets a CDN keep the answer for a second if what it shows is young enough, and answers 304 to a
    /// client that has it already.
    pub fn answer(&self, body: &impl Serialize, age_millis: i64) -> Result<Response, Problem> {
        Ok(self.answer_json(serde_json::to_string(body).map_err(Problem::internal)?, age_millis))
    }

    pub fn answer_json(&self, json: String, age_millis: i64) -> Response {
        let tag = format!("\"{}\"", BASE64URL_NOPAD.encode(&Sha256::digest(&json)[..15]));
        let matches = |given: &str| given.trim() == "*" || given.trim().trim_start_matches("W/") == tag;
        let tags = self.tags.as_ref().and_then(|tags| tags.to_str().ok());
        let response = if tags.is_some_and(|tags| tags.split(',').any(matches)) {
            (StatusCode::NOT_MODIFIED, respond(String::new())).into_response()
        } else {
            respond(json)
        };

        let seconds = u64::from(age_millis <= MAX_CACHEABLE_AGE_MILLIS) + self.longer.as_secs();
        // Without the last part, CloudFront serves an old answer for as long as the origin fails.
        let lifetime = format!("public, max-age={seconds}, stale-if-error=0");
        ([(ETAG, tag), (CACHE_CONTROL, lifetime)], response).into_response()
    }
}
