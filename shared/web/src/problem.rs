//! Errors as RFC 9457 problems. Every outcome becomes a status and a code here and nowhere else.

use axum::response::{IntoResponse, Response};
use berth_domain::{Invalid, Refusal, Timestamp};
use berth_engine::Error;
use http::{
    HeaderValue, StatusCode,
    header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE},
};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Json;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Problem {
    pub status: u16,
    title: &'static str,
    /// For people. It may change at any time.
    pub detail: String,
    /// For programs. An open set.
    pub code: &'static str,
    /// With `invalid`, or a refusal of one passenger: the path to the field, such as `classes[0].price`.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    /// Of a request for several trains: the index of the one that caused it.
    #[serde(skip_serializing_if = "Option::is_none")]
    segment: Option<u8>,
    /// With `busy` from a checkout: the buyer is in line to pay, and should ask again after `Retry-After`.
    #[serde(skip_serializing_if = "Option::is_none")]
    in_line: Option<bool>,
    /// With `in_line`: when the hold now ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    expires_at: Option<Timestamp>,
    #[serde(skip)]
    retry_after_seconds: Option<u32>,
    /// What went wrong inside, for the log alone.
    #[serde(skip)]
    pub(crate) cause: Option<String>,
}

impl Problem {
    pub fn new(status: u16, code: &'static str, detail: impl Into<String>) -> Self {
        let title = match status {
            400 => "Bad Request",
            401 => "Unauthorized",
            403 => "Forbidden",
            404 => "Not Found",
            405 => "Method Not Allowed",
            409 => "Conflict",
            413 => "Content Too Large",
            422 => "Unprocessable Content",
            429 => "Too Many Requests",
            503 => "Service Unavailable",
            _ => "Internal Server Error",
        };
        Self {
            status,
            title,
            detail: detail.into(),
            code,
            field: None,
            segment: None,
            in_line: None,
            expires_at: None,
            retry_after_seconds: None,
            cause: None,
        }
    }

    pub fn unauthenticated() -> Self {
        Self::new(
            401,
            "unauthenticated",
            "this route needs a valid token in `Authorization: Bearer`",
        )
    }

    pub fn forbidden(detail: &str) -> Self {
        Self::new(403, "forbidden", detail)
    }

    pub fn no_route() -> Self {
        Refusal::NotFound("route").into()
    }

    pub fn too_large(detail: impl Into<String>) -> Self {
        Self::new(413, "too_large", detail)
    }

    pub fn busy(cause: impl ToString) -> Self {
        let detail = "Berth is busy and the outcome may be unknown; repeat the request with the same Idempotency-Key";
        Self {
            cause: Some(cause.to_string()),
            retry_after_seconds: Some(1),
            ..Self::new(503, "busy", detail)
        }
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self {
            cause: Some(cause.to_string()),
            ..Self::new(500, "internal", "something is broken; the log says what")
        }
    }
}

impl IntoResponse for Problem {
    /// The problem stays with its response, for the front to log.
    fn into_response(self) -> Response {
        let mut response = Json(&self).into_response();
        *response.status_mut() = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let headers = response.headers_mut();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/problem+json"));
        if let Some(seconds) = self.retry_after_seconds {
            headers.insert(RETRY_AFTER, seconds.into());
        }
        if self.status == 401 {
            headers.insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response.extensions_mut().insert(self);
        response
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let with_status = |status| Self::new(status, refusal.code(), refusal.to_string());
        match &refusal {
            Refusal::Invalid(invalid) => Self {
                field: Some(invalid.field.clone()),
                ..with_status(400)
            },
            Refusal::TooManyWrites => Self {
                field: Some("quantity".to_owned()),
                ..with_status(400)
            },
            Refusal::PassengerConflict(index) | Refusal::TooManyJourneys(index) => Self {
                field: Some(format!("passengers[{index}].document")),
                ..with_status(409)
            },
            Refusal::InSegment(index, cause) => Self {
                segment: u8::try_from(*index).ok(),
                ..Refusal::clone(cause).into()
            },
            Refusal::BadUrl(_) | Refusal::ChallengeFailed(_) => with_status(403),
            Refusal::NotFound(_) => with_status(404),
            Refusal::KeyReused => with_status(422),
            Refusal::RateLimited { wait_seconds } => Self {
                retry_after_seconds: Some(*wait_seconds),
                ..with_status(429)
            },
            Refusal::InLineToPay {
                expires_at,
                wait_seconds,
            } => Self {
                in_line: Some(true),
                expires_at: Some(*expires_at),
                retry_after_seconds: Some(*wait_seconds),
                ..with_status(503)
            },
            _ => with_status(409),
        }
    }
}

impl From<Invalid> for Problem {
    fn from(invalid: Invalid) -> Self {
        Refusal::from(invalid).into()
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(refusal) => refusal.into(),
            Error::Throttled | Error::WriteInProgress | Error::OutOfTries | Error::Unanswered(_) => Self::busy(error),
            Error::NewerFormat { .. } => Self {
                detail: error.to_string(),
                ..Self::internal(error)
            },
            Error::Damaged(_) | Error::Rejected(_) => Self::internal(error),
        }
    }
}
