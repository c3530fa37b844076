//! Shares the payment provider's rate limit between buyers and the sweepers.
//!
//! Background work takes a fixed share of each endpoint, over all sweepers. A sweeper books a run of evenly spaced
//! turns in one item of the table, and does one errand in each. What gets no turn is left for later.

use std::time::Duration;

use berth_domain::Reservation;
use futures_util::{StreamExt, stream};
use tokio::time::{Instant, sleep_until};

use crate::{Engine, Error, Result};

/// Of each endpoint's limit. With Stripe's four that the sweepers call, it is 40 of the account's 100 a second.
const BACKGROUND_PERCENT: u32 = 40;
/// One sweeper books at most this much time, so that its message is done within the function's.
const MAX_BOOKING: Duration = Duration::from_secs(10);
const MAX_BOOKING_TRIES: u32 = 8;
/// After a throttle, no call of that kind is made for this long.
const REST_SECONDS: u32 = 2;
const ERRANDS_AT_ONCE: usize = 32;

/// The calls that use the same endpoints.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Lane {
    /// Opening checkouts, for buyers. It is never booked.
    Buyers,
    /// Asking about checkouts, and ending them.
    Checkouts,
    Refunds,
}

impl Lane {
    fn name(self) -> &'static str {
        match self {
            Self::Buyers => "buyers",
            Self::Checkouts => "checkouts",
            Self::Refunds => "refunds",
        }
    }

    fn turns_for(self, reservation: &Reservation) -> u32 {
        if self == Self::Refunds {
            reservation.refunds_to_send() as u32
        } else {
            1
        }
    }
}

pub(crate) struct Booking {
    /// Each with the moment of its turn.
    pub(crate) booked: Vec<(Instant, Reservation)>,
    pub(crate) left_out: Vec<Reservation>,
}

/// Books turns for as many as the budget covers, unless the first would be more than `max_wait` away. So whoever may
/// wait longer comes first.
pub(crate) async fn book(
    engine: &Engine,
    lane: Lane,
    mut errands: Vec<Reservation>,
    max_wait: Duration,
) -> Result<Booking> {
    let limit = engine
        .provider
        .as_ref()
        .and_then(|provider| provider.requests_a_second());
    let Some(limit) = limit.filter(|_| !errands.is_empty()) else {
        let booked = errands.into_iter().map(|errand| (Instant::now(), errand)).collect();
        return Ok(Booking {
            booked,
            left_out: Vec::new(),
        });
    };

    let turn = Duration::from_secs(100) / limit.saturating_mul(BACKGROUND_PERCENT).max(1);
    let mut offsets = Vec::new();
    let mut length = Duration::ZERO;
    for errand in &errands {
        if length >= MAX_BOOKING {
            break;
        }
        offsets.push(length);
        length += turn * lane.turns_for(errand);
    }

    let Some(start) = take_time(engine, lane, length, max_wait).await? else {
        return Ok(Booking {
            booked: Vec::new(),
            left_out: errands,
        });
    };
    let left_out = errands.split_off(offsets.len());
    Ok(Booking {
        booked: offsets.into_iter().map(|offset| start + offset).zip(errands).collect(),
        left_out,
    })
}

/// Takes the lane's next free stretch of this length, and says when it starts.
async fn take_time(engine: &Engine, lane: Lane, length: Duration, max_wait: Duration) -> Result<Option<Instant>> {
    for tries in 0..MAX_BOOKING_TRIES {
        let budget = engine.store.budget(lane.name()).await?;
        let now = engine.now();
        let wait = Duration::from_millis(budget.free_at.millis_since(now).max(0).unsigned_abs());
        if wait > max_wait {
            return Ok(None);
        }
        let start = Instant::now() + wait;
        if engine
            .store
            .book_budget(lane.name(), budget, now.plus_millis((wait + length).as_millis() as i64))
            .await?
        {
            return Ok(Some(start));
        }
        engine.dice.back_off(tries).await;
    }
    Err(Error::OutOfTries)
}

/// Does each errand at its turn.
pub(crate) async fn in_turn<T, F: Future<Output = T>>(
    booked: Vec<(Instant, Reservation)>,
    errand: impl Fn(Reservation) -> F,
) -> Vec<T> {
    let errand = &errand;
    let at_its_turn = |(turn, reservation)| async move {
        sleep_until(turn).await;
        errand(reservation).await
    };
    let errands: Vec<_> = booked.into_iter().map(at_its_turn).collect();
    stream::iter(errands).buffer_unordered(ERRANDS_AT_ONCE).collect().await
}

/// Whether this instance was throttled a moment ago.
pub(crate) fn is_resting(engine: &Engine, lane: Lane) -> bool {
    engine
        .memory
        .throttled
        .get(&lane)
        .is_some_and(|until| Instant::now() < until)
}

/// The provider has throttled a call. This instance rests, and for background work so does whoever books next.
pub(crate) async fn rest(engine: &Engine, lane: Lane) {
    if is_resting(engine, lane) {
        return;
    }
    let rest = Duration::from_secs(if lane == Lane::Buyers { 1 } else { REST_SECONDS.into() });
    engine.memory.throttled.put(lane, Instant::now() + rest, 0);
    if lane != Lane::Buyers
        && let Err(error) = take_time(engine, lane, rest, MAX_BOOKING).await
    {
        tracing::debug!(%error, "the other sweepers were not told to rest");
    }
}
