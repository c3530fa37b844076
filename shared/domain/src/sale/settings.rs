//! The small part of a sale that instances read again every second: its door, its fate, and which edition is in force.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Definition;
use crate::{Invalid, LocalTime, Timestamp};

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
    /// Counts writes, so that two operators' changes cannot undo each other.
    pub version: u64,
    /// How many of those were for a block, a job or an importer's record, and changed nothing of the sale.
    pub silent_writes: u64,
    /// The number of the edition in force.
    pub edition: u64,
    /// Set where it is not the earlier of `opens_at` here and in the definition.
    pub first_opens_at: Option<Timestamp>,
    /// Whether a block has touched the seats as they are numbered now.
    pub had_blocks: bool,
    /// Whether everyone in a withdrawn carriage is to be moved.
    pub emptying: bool,
    /// Whether an earlier edition had a waiting list.
    pub had_list: bool,
    /// Counts the changes that may have opened seats while it had one.
    pub openings: u64,
    /// When the last of them was made.
    pub opened_at: Option<Timestamp>,
    pub cancellation: Option<Cancellation>,
    pub deleted: bool,
    pub paused: bool,
    pub opens_at: LocalTime,
    pub closes_at: Option<LocalTime>,
    pub spread_seconds: u32,
    pub challenge: Challenge,
    pub challenge_difficulty: u32,
    pub rate_limit: Option<RateLimit>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cancellation {
    pub at: Timestamp,
    pub reason: Option<String>,
}

impl Settings {
    pub(super) fn initial(definition: &Definition) -> Self {
        Self {
            version: 0,
            silent_writes: 0,
            edition: 0,
            first_opens_at: None,
            had_blocks: false,
            emptying: false,
            had_list: false,
            openings: 0,
            opened_at: None,
            cancellation: None,
            deleted: false,
            paused: false,
            opens_at: definition.opens_at,
            closes_at: definition.closes_at,
            spread_seconds: definition.spread_seconds,
            challenge: definition.challenge,
            challenge_difficulty: definition.challenge_difficulty,
            rate_limit: definition.rate_limit,
        }
    }

    /// Counts the sale's changes.
    pub fn revision(&self) -> u64 {
        self.version.saturating_sub(self.silent_writes)
    }

    /// The settings to write for a change of the sale.
    pub(super) fn next(&self) -> Self {
        Self {
            version: self.version + 1,
            ..self.clone()
        }
    }

    pub(super) fn next_silently(&self) -> Self {
        Self {
            silent_writes: self.silent_writes + 1,
            ..self.next()
        }
    }

    /// Written with a new block, so that the block and a change of the sale cannot miss each other.
    pub fn with_a_block(&self) -> Self {
        Self {
            had_blocks: true,
            ..self.next_silently()
        }
    }

    /// Written with the job that moves everyone out of withdrawn carriages.
    pub fn while_emptying(&self) -> Self {
        Self {
            emptying: true,
            ..self.next_silently()
        }
    }

    pub(super) fn with_door_of(self, definition: &Definition) -> Self {
        let Definition {
            opens_at,
            closes_at,
            spread_seconds,
            challenge,
            challenge_difficulty,
            rate_limit,
            ..
        } = *definition;
        Self {
            opens_at,
            closes_at,
            spread_seconds,
            challenge,
            challenge_difficulty,
            rate_limit,
            ..self
        }
    }

    /// A definition with this door in place of its own.
    pub(super) fn put_into(&self, definition: Definition) -> Definition {
        let Self {
            opens_at,
            closes_at,
            spread_seconds,
            challenge,
            challenge_difficulty,
            rate_limit,
            ..
        } = *self;
        Definition {
            opens_at,
            closes_at,
            spread_seconds,
            challenge,
            challenge_difficulty,
            rate_limit,
            ..definition
        }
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
