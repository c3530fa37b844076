//! What can go wrong, how often it does, and a count of what did.

use std::{
    collections::BTreeMap,
    ops::RangeInclusive,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use berth_engine::{Dice, Metric};
use rand::RngExt;

pub type Tally = BTreeMap<String, u64>;

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

macro_rules! faults {
    ($($(#[$doc:meta])* $name:ident $chance:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Fault {
            $($(#[$doc])* $name,)*
            /// A matcher is given a lease that another still holds. Only a run with waiting lists turns this on.
            LeaseRunsOut,
        }

        impl Fault {
            /// Each with the highest chance that it has at each opportunity.
            pub(crate) const ALL: &[(Self, f64)] = &[$((Self::$name, $chance)),*];
        }
    };
}

faults! {
    /// Up to 40 ms more each way, which is what lets one write slip between another's read and write.
    Jitter 1.0,
    SlowCall 0.1,
    ErrorBeforeEffect 0.08,
    ErrorAfterEffect 0.15,
    TimeoutBeforeEffect 0.02,
    TimeoutAfterEffect 0.08,
    /// A write takes effect after its caller has given up.
    LateWrite 0.05,
    /// A transaction keeps its locks for so long that the SDK sends it again meanwhile.
    SlowTransaction 0.03,
    /// Someone else uses up a partition's capacity for a while.
    HotPartition 0.04,
    /// A failed condition comes with a conflict or a throttle on another item.
    MixedReasons 0.3,
    /// An eventually consistent read, which every read of the index is, lags by up to three seconds.
    StaleRead 1.0,
    /// A Query or BatchGetItem shows a transaction's seats as they were, while its other items are written.
    TornRead 0.5,
    ShortPage 0.3,
    UnprocessedKeys 0.3,
    SendFailed 0.4,
    BatchEntryFailed 0.3,
    MessageDropped 0.3,
    MessageDoubled 0.3,
    /// This also reorders messages.
    MessageDelayed 0.4,
    InstanceKilled 0.15,
    InstanceFrozen 0.15,
    /// An instance's clock is up to two seconds off, either way.
    ClockSkew 1.0,
    EventLost 0.6,
    EventRepeated 0.5,
    /// This also reorders events.
    EventDelayed 0.5,
    ProviderDown 0.4,
    ProviderReplyLost 0.4,
    /// A 429, or a 400 that says `rate_limit` or `lock_timeout`, as when others use the account.
    ProviderThrottled 0.4,
    /// The list of a payment's refunds gets a 400 or a 404.
    ListingRefused 0.4,
    /// It comes one refund to a page.
    ListingShort 1.0,
    /// Someone refunds a card payment, or part of it, in Stripe's dashboard.
    DashboardRefund 0.8,
    Dispute 0.8,
    RefundPending 0.4,
    RefundRefused 0.2,
    /// A webhook's receiver answers with an error or a redirect.
    ReceiverFails 0.9,
    ReceiverHangs 0.3,
}

/// Bugs planted around the product, to show that the checker can fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Bug {
    SeatConditionDropped,
    ReleaseClearsWholeMask,
    NoResend,
    SoldOutForEver,
    NoRepeatLookup,
    RefundSentTwice,
    SummaryConditionDropped,
    OrderConditionDropped,
    OrderInTwoShards,
    OrderWithoutAmount,
    ClassesShareSeats,
    SellIgnoresPause,
    LatePaymentIgnoresPause,
    TokenIsReservationId,
    PaybacksIgnored,
    OrderWriterIgnoresCancellation,
    JobsMissOrders,
    FeedConditionDropped,
    HoldToldBeforeCommit,
    WebhookRetriesForgotten,
    LedgerMissesRefunds,
    CheckInConditionDropped,
    ErasureMissesOrder,
    QuotaConditionDropped,
    SellIgnoresProtection,
    SellIgnoresPool,
    PoolNeverCleared,
    ExchangeIgnoresOldRevision,
    ConnectionTakesOneTrain,
}

/// Decides which faults strike. It starts calm.
pub struct Weather {
    pub dice: Dice,
    chances: Mutex<BTreeMap<Fault, f64>>,
    bug: Mutex<Option<Bug>>,
    tally: Mutex<Tally>,
}

impl Weather {
    pub(crate) fn new(dice: Dice) -> Self {
        Self {
            dice,
            chances: Mutex::default(),
            bug: Mutex::default(),
            tally: Mutex::default(),
        }
    }

    /// Turns on about half of the faults, each at a strength of its own, so that they do not always
    /// mask each other.
    pub(crate) fn storm(&self) {
        for (fault, most) in Fault::ALL {
            if *fault == Fault::Jitter || self.chance(0.5) {
                self.set(*fault, self.dice.roll(|rng| rng.random_range(0.0..*most)));
            }
        }
    }

    pub fn calm(&self) {
        lock(&self.chances).clear();
    }

    pub fn set(&self, fault: Fault, chance: f64) {
        lock(&self.chances).insert(fault, chance);
    }

    pub fn plant(&self, bug: Option<Bug>) {
        *lock(&self.bug) = bug;
    }

    pub(crate) fn bug(&self) -> Option<Bug> {
        *lock(&self.bug)
    }

    pub(crate) fn has(&self, bug: Bug) -> bool {
        self.bug() == Some(bug)
    }

    pub(crate) fn strikes(&self, fault: Fault) -> bool {
        let chance = lock(&self.chances).get(&fault).copied();
        let struck = chance.is_some_and(|chance| self.chance(chance));
        if struck {
            self.count(&format!("fault: {fault:?}"));
        }
        struck
    }

    pub(crate) fn count(&self, what: &str) {
        *lock(&self.tally).entry(what.to_owned()).or_default() += 1;
    }

    /// Tests look for the metrics that raise an alarm.
    pub(crate) fn note(&self, metric: Metric) {
        use Metric::{CheckoutRefused, CheckoutThrottled, EventsGivenUp, Fault, RefundRefused, WebhooksFailing};
        if matches!(
            metric,
            Fault | CheckoutRefused | CheckoutThrottled | RefundRefused | EventsGivenUp(_) | WebhooksFailing(1..)
        ) {
            self.count(&format!("metric: {metric:?}"));
        }
    }

    pub fn tally(&self) -> Tally {
        lock(&self.tally).clone()
    }

    pub fn chance(&self, chance: f64) -> bool {
        self.dice.roll(|rng| rng.random_bool(chance))
    }

    pub fn between(&self, range: RangeInclusive<usize>) -> usize {
        self.dice.roll(|rng| rng.random_range(range))
    }

    pub(crate) fn pick<'a, T>(&self, choices: &'a [T]) -> &'a T {
        &choices[self.between(0..=choices.len() - 1)]
    }

    pub(crate) fn millis(&self, range: RangeInclusive<usize>) -> Duration {
        Duration::from_millis(self.between(range) as u64)
    }
}
