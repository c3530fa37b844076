//! The part of a sale that its operator can change while it runs.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Definition;
use crate::{Invalid, LocalTime, json::present};

/// What a buyer must solve before getting the sell URL.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Challenge {
    #[default]
    None,
    Altcha,
}

/// How many sell requests one buyer may make in a window that starts with their first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RateLimit {
    #[schema(minimum = 1, maximum = 1000000)]
    pub requests: u32,
    #[schema(minimum = 1, maximum = 86400)]
    pub seconds: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// Counts changes, so that two operators' patches cannot undo each other.
    pub version: u64,
    pub paused: bool,
    pub opens_at: LocalTime,
    pub closes_at: Option<LocalTime>,
    pub spread_seconds: u32,
    pub challenge: Challenge,
    pub challenge_difficulty: u32,
    pub rate_limit: Option<RateLimit>,
}

/// The settings to change. Those left out stay as they are.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SalePatch {
    #[serde(default, deserialize_with = "present")]
    #[schema(nullable = false)]
    paused: Option<bool>,
    #[serde(default, deserialize_with = "present")]
    #[schema(nullable = false)]
    opens_at: Option<LocalTime>,
    /// Null removes the closing time.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<LocalTime>)]
    closes_at: Option<Option<LocalTime>>,
    #[serde(default, deserialize_with = "present")]
    #[schema(nullable = false, maximum = 86400)]
    spread_seconds: Option<u32>,
    #[serde(default, deserialize_with = "present")]
    #[schema(nullable = false)]
    challenge: Option<Challenge>,
    #[serde(default, deserialize_with = "present")]
    #[schema(nullable = false, minimum = 1, maximum = 100000)]
    challenge_difficulty: Option<u32>,
    /// Null removes the limit.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<RateLimit>)]
    rate_limit: Option<Option<RateLimit>>,
}

impl Settings {
    pub(super) fn initial(definition: &Definition) -> Self {
        Self {
            version: 0,
            paused: false,
            opens_at: definition.opens_at,
            closes_at: definition.closes_at,
            spread_seconds: definition.spread_seconds,
            challenge: definition.challenge,
            challenge_difficulty: definition.challenge_difficulty,
            rate_limit: definition.rate_limit,
        }
    }

    pub fn patched(&self, patch: &SalePatch) -> Result<Self, Invalid> {
        let next = Self {
            version: self.version + 1,
            paused: patch.paused.unwrap_or(self.paused),
            opens_at: patch.opens_at.unwrap_or(self.opens_at),
            closes_at: patch.closes_at.unwrap_or(self.closes_at),
            spread_seconds: patch.spread_seconds.unwrap_or(self.spread_seconds),
            challenge: patch.challenge.unwrap_or(self.challenge),
            challenge_difficulty: patch.challenge_difficulty.unwrap_or(self.challenge_difficulty),
            rate_limit: patch.rate_limit.unwrap_or(self.rate_limit),
        };
        next.check().map(|()| next)
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        let in_order = self
            .closes_at
            .is_none_or(|closes_at| closes_at.instant() > self.opens_at.instant());
        Invalid::unless(in_order, "closes_at", "must be later than opens_at")?;
        Invalid::range("spread_seconds", self.spread_seconds, 0, 86_400)?;
        Invalid::range("challenge_difficulty", self.challenge_difficulty, 1, 100_000)?;
        self.rate_limit.map_or(Ok(()), |limit| {
            Invalid::range("rate_limit.requests", limit.requests, 1, 1_000_000)?;
            Invalid::range("rate_limit.seconds", limit.seconds, 1, 86_400)
        })
    }
}
