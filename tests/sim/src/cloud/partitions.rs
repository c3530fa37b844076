//! The physical partitions of the table and of its index, their limits, and the quota above them.
//!
//! A key stays on the partition that its hash gives. DynamoDB splits a hot partition only after minutes, and the model
//! never does.

use std::{collections::BTreeMap, time::Duration};

use sha2::{Digest, Sha256};
use tokio::time::Instant;

use super::{
    Cloud,
    request::{INDEX_PREFIX, Target},
};
use crate::faults::lock;

const PARTITION_WRITE_UNITS: u32 = 1000;
const PARTITION_READ_UNITS: u32 = 3000;
/// Capacity that was not used can be made up for, as far back as this.
const BURST: Duration = Duration::from_secs(1);

/// Units a second, for the table and again for its index.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TableSize {
    pub warm_write_units: u32,
    pub warm_read_units: u32,
    /// For writes, and again for reads.
    pub quota: u32,
}

impl TableSize {
    pub const NEW: Self = Self {
        warm_write_units: 4000,
        warm_read_units: 12_000,
        quota: 40_000,
    };
    pub const DEFAULT_QUOTA: Self = Self::warmed_to_quota(40_000);
    /// What a world starts with.
    pub const RAISED: Self = Self::warmed_to_quota(400_000);

    pub const fn warmed_to_quota(quota: u32) -> Self {
        Self {
            warm_write_units: quota,
            warm_read_units: quota,
            quota,
        }
    }

    pub fn partitions(self) -> u32 {
        let for_writes = self.warm_write_units.div_ceil(PARTITION_WRITE_UNITS);
        for_writes.max(self.warm_read_units.div_ceil(PARTITION_READ_UNITS))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Read,
    Write,
}

/// A partition key.
#[derive(Debug, Clone, Copy)]
pub(super) enum Place<'a> {
    Table(&'a str),
    Index(&'a str),
}

impl<'a> Place<'a> {
    pub(super) fn of(target: &'a Target) -> Self {
        match target.pk.strip_prefix(INDEX_PREFIX) {
            Some(shard) => Self::Index(shard),
            None => Self::Table(&target.pk),
        }
    }

    fn key(self) -> &'a str {
        let (Self::Table(key) | Self::Index(key)) = self;
        key
    }

    fn kind(self) -> &'a str {
        match self {
            Self::Table(key) => first_word(key),
            Self::Index(_) => "index",
        }
    }
}

pub(super) fn first_word(pk: &str) -> &str {
    pk.split('#').next().unwrap_or_default()
}

/// One thing that can throttle a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Limit {
    of_index: bool,
    access: Access,
    /// `None` for the quota.
    partition: Option<u32>,
}

/// How much of one limit was used.
#[derive(Debug, Clone, Default)]
pub struct Load {
    /// In seconds of its capacity, by the first word of the keys.
    pub by_key: BTreeMap<String, f64>,
}

impl Load {
    pub fn seconds(&self) -> f64 {
        self.by_key.values().sum()
    }
}

pub(super) struct Partitions {
    size: TableSize,
    /// Until when each limit's capacity is spoken for.
    spoken_for: BTreeMap<Limit, Instant>,
    loads: BTreeMap<Limit, Load>,
    /// By the first word of a key: the furthest ahead that its partition has been.
    furthest_ahead: BTreeMap<String, Duration>,
    /// Keys that a fault throttles, and until when.
    exhausted: BTreeMap<(String, Access), Instant>,
}

impl Partitions {
    pub(super) fn new(size: TableSize) -> Self {
        Self {
            size,
            spoken_for: BTreeMap::new(),
            loads: BTreeMap::new(),
            furthest_ahead: BTreeMap::new(),
            exhausted: BTreeMap::new(),
        }
    }

    /// The key's partition, and the quota.
    fn limits(&self, place: Place<'_>, access: Access) -> [Limit; 2] {
        let digest = Sha256::digest(place.key());
        let hash = u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]]);
        [Some(hash % self.size.partitions()), None].map(|partition| Limit {
            of_index: matches!(place, Place::Index(_)),
            access,
            partition,
        })
    }

    fn units_a_second(&self, limit: Limit) -> u32 {
        match (limit.partition, limit.access) {
            (None, _) => self.size.quota,
            (Some(_), Access::Write) => PARTITION_WRITE_UNITS,
            (Some(_), Access::Read) => PARTITION_READ_UNITS,
        }
    }

    pub(super) fn is_over(&self, place: Place<'_>, access: Access) -> bool {
        let now = Instant::now();
        let is_used_up = |limit| self.spoken_for.get(limit).is_some_and(|until| *until > now + BURST);
        let by_fault = self.exhausted.get(&(place.key().to_owned(), access));
        by_fault.is_some_and(|until| *until > now) || self.limits(place, access).iter().any(is_used_up)
    }

    pub(super) fn charge(&mut self, place: Place<'_>, access: Access, units: f64) {
        let now = Instant::now();
        for limit in self.limits(place, access) {
            let seconds = units / f64::from(self.units_a_second(limit));
            let until = self.spoken_for.entry(limit).or_insert(now);
            *until = now.max(*until) + Duration::from_secs_f64(seconds);

            let furthest = self.furthest_ahead.entry(place.kind().to_owned()).or_default();
            *furthest = until.duration_since(now).max(*furthest);
            let load = self.loads.entry(limit).or_default();
            *load.by_key.entry(place.kind().to_owned()).or_default() += seconds;
        }
    }

    /// Only this key, so that the fault is as severe on a table of any size.
    pub(super) fn exhaust(&mut self, place: Place<'_>, access: Access, how_long: Duration) {
        self.exhausted
            .insert((place.key().to_owned(), access), Instant::now() + how_long);
    }
}

impl Cloud {
    /// Spreads the keys over new partitions, which have used nothing yet.
    pub fn resize_table(&self, size: TableSize) {
        *lock(&self.partitions) = Partitions::new(size);
    }

    /// From now on, no partition has any capacity saved up.
    pub fn spend_burst(&self) {
        let spent = Instant::now() + BURST;
        for until in lock(&self.partitions).spoken_for.values_mut() {
            *until = spent.max(*until);
        }
    }

    /// For each kind of key, how far ahead its partition has used its capacity since this was last called. That grows
    /// as long as a partition is over its limit, and at one second it is throttled.
    pub fn take_furthest_ahead(&self) -> BTreeMap<String, Duration> {
        std::mem::take(&mut lock(&self.partitions).furthest_ahead)
    }

    /// The partition or quota that has used the most of its capacity since this was last called.
    pub fn take_busiest(&self) -> Load {
        let loads = std::mem::take(&mut lock(&self.partitions).loads).into_values();
        loads
            .max_by(|one, other| one.seconds().total_cmp(&other.seconds()))
            .unwrap_or_default()
    }
}
