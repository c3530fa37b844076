//! A request's body.

use axum::extract::{FromRequest, Request};
use berth_domain::{Invalid, json};
use bytes::Bytes;
use serde::{Deserialize, de::DeserializeOwned};

use crate::Problem;

#[derive(Clone, Copy)]
pub(crate) struct BodyLimit(pub(crate) usize);

/// The bytes as they were sent, whatever their content type.
pub struct Body(pub Bytes);

impl<S: Sync> FromRequest<S> for Body {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let limit = request.extensions().get().map_or(0, |BodyLimit(limit)| *limit);
        let bytes = axum::body::to_bytes(request.into_body(), limit).await;
        bytes
            .map(Self)
            .map_err(|_| Problem::too_large(format!("the body may be at most {} KiB", limit >> 10)))
    }
}

impl Body {
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Invalid> {
        json::parse(&self.0)
    }

    /// For a route that takes no fields, so that one sent by mistake is not ignored.
    pub fn no_fields(&self) -> Result<(), Invalid> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Nothing {}
        self.json().map(|Nothing {}| ())
    }
}
