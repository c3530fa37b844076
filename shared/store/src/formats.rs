//! Each kind of item, and the newest format of it that this release knows.
//!
//! An item has its format in `v`, and is written in the oldest format that can hold it. A newer one is neither read
//! nor written over, so in mid-deploy and after a rollback an old instance refuses what it would damage.

use std::ops::RangeInclusive;

/// The newest format of any item or message. It names this release's frozen dump.
pub const FORMAT: u64 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ItemKind {
    Definition,
    /// The definition in force, once it has changed.
    Edition,
    Settings,
    /// Says that a sale is in every list.
    Listed,
    /// An importer's record of a sale.
    LastImport,
    ListEntry,
    /// An entry of the lists by date and by word.
    FinderEntry,
    BlockEntry,
    Job,
    /// A train in a station's list of a day.
    Departure,
    /// A train in a station's list of those that come from far.
    LongRide,
    /// A station in the list by name, or under its code.
    Station,
    /// A station under a word or a whole name, or its count of trains.
    Place,
    Seat,
    DirectoryPage,
    Reservation,
    Count,
    Order,
    Payment,
    OwedRefund,
    Itinerary,
    RateWindow,
    /// The sweepers' share of the provider's calls.
    Budget,
    /// How far the last sweep got.
    Sweep,
    /// How far the marks of fresh holds have been checked.
    MarksChecked,
    /// Says that the table has had a high-volume sale.
    WideSweep,
    /// An event of a sale, until it is in the feed.
    Untold,
    FeedPage,
    LedgerEntry,
    Webhook,
    /// A webhook's place in one shard of the feed, or events to send it again.
    Lane,
    /// Leads from a reference, an email or an old ticket to a reservation.
    LookUp,
    /// Ties a counter's idempotency key to its reservation.
    CounterKey,
    /// An entry of a waiting list.
    Waiter,
    /// A waiter's row in one of the orders of its list.
    WaiterRow,
    /// A buyer's waiting entries in one sale.
    WaitingCount,
    /// A class's matcher: its lease, its last turn, and when it is next needed.
    Matcher,
    /// One that a later release has added.
    Unknown,
}

impl ItemKind {
    pub fn of(pk: &str, sk: &str) -> Self {
        let [pk, sk] = [pk, sk].map(|key| key.split('#').next().unwrap_or_default());
        match (pk, sk) {
            ("sale", "definition") => Self::Definition,
            ("sale", "settings") => Self::Settings,
            ("sale", "listed") => Self::Listed,
            ("sale", "edition") => Self::Edition,
            ("import", _) => Self::LastImport,
            ("finder", _) => Self::FinderEntry,
            ("blocks", _) => Self::BlockEntry,
            ("job", _) => Self::Job,
            ("sales", _) => Self::ListEntry,
            ("departures", _) => Self::Departure,
            ("station" | "stations", _) => Self::Station,
            ("rides", _) => Self::LongRide,
            ("place", _) => Self::Place,
            ("seats", _) => Self::Seat,
            ("directory", _) => Self::DirectoryPage,
            ("buyer", "reservation") => Self::Reservation,
            ("buyer", "count") => Self::Count,
            ("orders", _) => Self::Order,
            ("payment", _) => Self::Payment,
            ("refunds", _) => Self::OwedRefund,
            ("passenger", _) => Self::Itinerary,
            ("rate", _) => Self::RateWindow,
            ("budget", _) => Self::Budget,
            ("sweep", "marks") => Self::MarksChecked,
            ("sweep", "wide") => Self::WideSweep,
            ("sweep", _) => Self::Sweep,
            ("untold", _) => Self::Untold,
            ("feed", _) => Self::FeedPage,
            ("ledger", _) => Self::LedgerEntry,
            ("webhooks", _) => Self::Webhook,
            ("lane", _) => Self::Lane,
            ("lookup", _) => Self::LookUp,
            ("counter", _) => Self::CounterKey,
            ("buyer", "waiter") => Self::Waiter,
            ("buyer", "waiting") => Self::WaitingCount,
            ("waiters", _) => Self::WaiterRow,
            ("matcher", _) => Self::Matcher,
            _ => Self::Unknown,
        }
    }

    /// The format in which it first was stored.
    pub(crate) fn oldest_format(self) -> u64 {
        *self.formats().start()
    }

    pub fn newest_format(self) -> u64 {
        *self.formats().end()
    }

    fn formats(self) -> RangeInclusive<u64> {
        match self {
            Self::Unknown => 0..=0,
            // A format-1 release writes these without looking at `v`, so one can gain attributes and no more.
            Self::Count | Self::DirectoryPage | Self::RateWindow | Self::Station | Self::ListEntry => 1..=1,
            Self::Listed | Self::Order | Self::Payment | Self::Itinerary => 1..=1,
            Self::Departure => 1..=2,
            Self::OwedRefund => 1..=3,
            Self::Settings | Self::Seat => 1..=3,
            Self::Definition | Self::Reservation => 1..=4,
            Self::FinderEntry | Self::BlockEntry | Self::Budget | Self::Sweep => 2..=2,
            Self::Job => 2..=3,
            Self::Edition => 2..=4,
            Self::LookUp | Self::CounterKey | Self::LastImport => 3..=3,
            Self::LongRide | Self::Place => 3..=3,
            Self::Waiter | Self::WaiterRow | Self::WaitingCount | Self::Matcher => 3..=3,
            Self::Untold | Self::FeedPage | Self::LedgerEntry | Self::Webhook | Self::Lane => 3..=3,
            Self::MarksChecked | Self::WideSweep => 4..=4,
        }
    }
}
