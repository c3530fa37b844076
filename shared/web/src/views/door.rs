//! Asking for the sell URL.

use berth_domain::{LocalTime, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ExposureRequest {
    /// In a sale with a challenge: the ALTCHA payload, which is `{challenge, solution}` as JSON in base64.
    pub challenge: Option<String>,
}

/// The sell URL, or why there is none yet.
#[derive(Debug, Serialize, ToSchema)]
#[serde(untagged)]
pub enum Exposure {
    Exposed(Exposed),
    Withheld(Withheld),
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Exposed {
    pub exposed: bool,
    /// A path that is good for this buyer and sale.
    pub url: String,
    pub expires_at: Timestamp,
    pub now: Timestamp,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Withheld {
    pub exposed: bool,
    /// An open set: `not_open`, `waiting`, `paused`, `closed`.
    pub reason: &'static str,
    pub now: Timestamp,
    pub opens_at: LocalTime,
    #[schema(required)]
    pub closes_at: Option<LocalTime>,
    /// When to ask again. With `not_open` and `waiting` it is the buyer's fixed turn; with `closed`, null.
    #[schema(required)]
    pub retry_at: Option<Timestamp>,
}

/// A proof-of-work challenge of ALTCHA's protocol 2, for any of its solvers.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = AltchaChallenge)]
pub struct ChallengeView {
    #[schema(value_type = Object)]
    pub parameters: serde_json::Value,
    pub signature: String,
}
