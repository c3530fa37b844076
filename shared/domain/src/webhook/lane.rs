//! One destination's way through one shard of the feed, and the events that it must be sent again.
//!
//! One worker has a lane at a time. So a receiver that hangs ties up no more workers than the feed has shards.

use crate::{
    Timestamp,
    event::Event,
    feed::{FeedCursor, Place},
};

/// A worker renews it while it waits for a receiver.
const LEASE_SECONDS: u32 = 6;
const MAX_WAIT_SECONDS: u32 = 6 * 3600;
const GIVE_UP_SECONDS: u32 = 3 * 86_400;
/// Longer than a receiver's own deployment takes.
const ALARM_SECONDS: u32 = 900;

#[derive(Debug, Clone, PartialEq)]
pub struct Lane {
    /// Of one place.
    pub cursor: FeedCursor,
    /// How many of its webhook's replays it has obeyed.
    pub replays: u64,
    pub leased_until: Option<Timestamp>,
    /// When its earliest retry is due.
    pub retry_at: Option<Timestamp>,
    pub health: Health,
    pub revision: u64,
}

impl Lane {
    /// At its shard's place in `start`.
    pub fn new(start: &FeedCursor, shard: u8) -> Self {
        Self {
            cursor: FeedCursor {
                places: vec![start.places.get(usize::from(shard)).copied().unwrap_or_default()],
                as_of: start.as_of,
            },
            replays: 0,
            leased_until: None,
            retry_at: None,
            health: Health::default(),
            revision: 0,
        }
    }

    pub fn place(&self) -> Place {
        self.cursor.places.first().copied().unwrap_or_default()
    }

    pub fn is_leased(&self, now: Timestamp) -> bool {
        self.leased_until.is_some_and(|until| now < until)
    }

    pub fn lease(&mut self, now: Timestamp) {
        self.leased_until = Some(now.plus_seconds(LEASE_SECONDS));
    }

    /// Whether a worker should be woken for it. `end` is the number of its shard's next page.
    pub fn has_work(&self, end: u64, now: Timestamp) -> bool {
        let was_cut_short = self.leased_until.is_some();
        let is_owed = self.place().page < end || self.retry_at.is_some_and(|at| at <= now);
        (is_owed || was_cut_short) && !self.is_leased(now)
    }
}

/// Events that failed together.
#[derive(Debug, Clone, PartialEq)]
pub struct Retry {
    pub due_at: Timestamp,
    pub first_tried_at: Timestamp,
    pub tries: u32,
    pub events: Vec<Event>,
}

impl Retry {
    pub fn untried(events: Vec<Event>, now: Timestamp) -> Self {
        Self {
            due_at: now,
            first_tried_at: now,
            tries: 0,
            events,
        }
    }

    pub fn gives_up_at(&self) -> Timestamp {
        self.first_tried_at.plus_seconds(GIVE_UP_SECONDS)
    }

    /// The next try of those that `failed`, after twice the last wait. `None` once their time is up.
    pub fn again(&self, failed: Vec<Event>, now: Timestamp) -> Option<Self> {
        let tries = self.tries.saturating_add(1);
        let wait_seconds = 2_u32.saturating_pow(tries).min(MAX_WAIT_SECONDS);
        (now < self.gives_up_at()).then(|| Self {
            due_at: now.plus_seconds(wait_seconds).min(self.gives_up_at()),
            first_tried_at: self.first_tried_at,
            tries,
            events: failed,
        })
    }
}

/// How a destination has been answering.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Health {
    pub succeeded_at: Option<Timestamp>,
    /// When, and why.
    pub failure: Option<(Timestamp, String)>,
    /// The first failure after the last success.
    pub failing_since: Option<Timestamp>,
}

impl Health {
    pub fn note(&mut self, outcome: &Result<(), String>, now: Timestamp) {
        match outcome {
            Ok(()) => {
                self.succeeded_at = Some(now);
                self.failing_since = None;
            }
            Err(why) => {
                self.failure = Some((now, why.chars().take(200).collect()));
                self.failing_since.get_or_insert(now);
            }
        }
    }

    /// A success in any lane ends the failing of the others.
    pub fn of_all<'a>(lanes: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let succeeded_at = lanes.clone().filter_map(|lane| lane.succeeded_at).max();
        let still_failing = lanes
            .clone()
            .filter(|lane| lane.failure.as_ref().map(|(at, _)| *at) >= succeeded_at);
        Self {
            succeeded_at,
            failure: lanes.filter_map(|lane| lane.failure.clone()).max(),
            failing_since: still_failing
                .filter_map(|lane| lane.failing_since)
                .min()
                .and_then(|since| Some(since).max(succeeded_at)),
        }
    }

    pub fn keeps_failing(&self, now: Timestamp) -> bool {
        self.failing_since
            .is_some_and(|since| since.plus_seconds(ALARM_SECONDS) <= now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::NOW;

    #[test]
    fn tries_come_soon_at_first_and_end_after_three_days() {
        let first = Retry::untried(Vec::new(), NOW);
        let tries = std::iter::successors(Some(first), |retry| retry.again(Vec::new(), retry.due_at));
        let seconds: Vec<i64> = tries
            .take(100)
            .map(|retry| retry.due_at.millis_since(NOW) / 1000)
            .collect();
        assert_eq!(seconds[..5], [0, 2, 6, 14, 30]);
        assert_eq!((seconds.len(), seconds.last()), (26, Some(&259_200)));
    }

    #[test]
    fn a_destination_fails_only_since_its_last_success_in_any_lane() {
        let [mut one, mut other] = [Health::default(), Health::default()];
        let all = |one: &Health, other: &Health| Health::of_all([one, other].into_iter()).failing_since;

        one.note(&Err("answered 500".to_owned()), NOW);
        assert_eq!(all(&one, &other), Some(NOW));
        other.note(&Ok(()), NOW.plus_seconds(5));
        assert_eq!(all(&one, &other), None);
        one.note(&Err("answered 500".to_owned()), NOW.plus_seconds(9));
        assert_eq!(all(&one, &other), Some(NOW.plus_seconds(5)));
    }
}
