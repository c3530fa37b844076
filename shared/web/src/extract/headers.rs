//! Who is asking, and under which key.

use berth_domain::{BuyerId, Invalid, text};
use utoipa::IntoParams;

use super::extractor;
use crate::Problem;

/// The subject of the token, on a route that needs one.
#[derive(Debug, Clone)]
pub struct Caller(pub BuyerId);

extractor!(Caller, |parts| parts
    .extensions
    .get()
    .cloned()
    .ok_or_else(Problem::unauthenticated));

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
pub struct IdempotencyKey {
    /// Repeating a request with the same key does nothing twice. Scoped to the caller and the sale.
    #[param(rename = "Idempotency-Key", pattern = "^[!-~]{1,255}$", nullable = false)]
    key: Option<String>,
}

extractor!(IdempotencyKey, |parts| {
    let value = parts.headers.get("idempotency-key");
    Ok(Self {
        key: value.map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned()),
    })
});

impl IdempotencyKey {
    pub fn checked(&self) -> Result<Option<&str>, Invalid> {
        let check = |key| text::check_token("Idempotency-Key", key, 255).map(|()| key);
        self.key.as_deref().map(check).transpose()
    }
}
