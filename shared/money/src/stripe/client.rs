//! Calls to Stripe's API, and what its errors mean.

use std::sync::Arc;

use berth_engine::provider::ProviderError;
use http::{Request, StatusCode, request::Builder};
use serde::{Deserialize, de::DeserializeOwned};

use super::Transport;

/// Pinned, so that the account's own version changes nothing.
const API_VERSION: &str = "2026-12-16.endive";
const MAX_MESSAGE_CHARS: usize = 300;

#[derive(Debug)]
pub(super) enum Failure {
    /// Stripe understood the request, and said no.
    Refused {
        code: String,
        message: String,
    },
    Throttled,
    /// This says nothing about the request itself, and Stripe's message would quote the key.
    Unauthorized,
    /// The request may have taken effect, or may if it is repeated.
    Unanswered(String),
}

impl From<Failure> for ProviderError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused { message, .. } => Self::Refused(message),
            Failure::Throttled => Self::Throttled,
            Failure::Unauthorized => Self::Unanswered("Stripe does not accept the API key".to_owned()),
            Failure::Unanswered(cause) => Self::Unanswered(cause),
        }
    }
}

#[derive(Deserialize)]
struct ErrorBody {
    error: ErrorObject,
}

#[derive(Deserialize)]
struct ErrorObject {
    #[serde(rename = "type")]
    kind: String,
    code: Option<String>,
    message: Option<String>,
}

fn failure(status: StatusCode, body: &str) -> Failure {
    let error = serde_json::from_str::<ErrorBody>(body).ok().map(|body| body.error);
    let code = error.as_ref().and_then(|error| error.code.clone()).unwrap_or_default();
    match (status.as_u16(), code.as_str(), error) {
        (_, "lock_timeout", _) => Failure::Unanswered("Stripe was busy with the same object".to_owned()),
        (429, ..) | (_, "rate_limit", _) => Failure::Throttled,
        (401 | 403, ..) => Failure::Unauthorized,
        (400 | 402 | 404, _, Some(error)) if matches!(error.kind.as_str(), "invalid_request_error" | "card_error") => {
            let message = error
                .message
                .unwrap_or_default()
                .chars()
                .take(MAX_MESSAGE_CHARS)
                .collect();
            Failure::Refused { code, message }
        }
        _ => Failure::Unanswered(format!("Stripe answered {status}")),
    }
}

pub(super) struct Client {
    transport: Arc<dyn Transport>,
    authorization: String,
}

fn form(fields: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new())
        .extend_pairs(fields)
        .finish()
}

impl Client {
    pub(super) fn new(transport: Arc<dyn Transport>, api_key: &str) -> Self {
        Self {
            transport,
            authorization: format!("Bearer {}", api_key.trim()),
        }
    }

    pub(super) async fn get<T: DeserializeOwned>(&self, path: &str, query: &[(&str, &str)]) -> Result<T, Failure> {
        self.call(Request::get(format!("{path}?{}", form(query))), String::new())
            .await
    }

    pub(super) async fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        key: Option<&str>,
        fields: &[(&str, &str)],
    ) -> Result<T, Failure> {
        let mut request = Request::post(path).header("content-type", "application/x-www-form-urlencoded");
        if let Some(key) = key {
            request = request.header("idempotency-key", key);
        }
        self.call(request, form(fields)).await
    }

    async fn call<T: DeserializeOwned>(&self, request: Builder, body: String) -> Result<T, Failure> {
        let request = request
            .header("authorization", &self.authorization)
            .header("stripe-version", API_VERSION);
        let request = request
            .body(body)
            .map_err(|error| Failure::Unanswered(error.to_string()))?;
        let response = self.transport.send(request).await.map_err(Failure::Unanswered)?;
        if !response.status().is_success() {
            return Err(failure(response.status(), response.body()));
        }
        serde_json::from_str(response.body())
            .map_err(|error| Failure::Unanswered(format!("Stripe's answer is unreadable at {}", error.column())))
    }
}
