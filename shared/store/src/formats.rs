//! Each kind of item, and the newest format of it that this release knows.
//!
//! An item has its format in `v`, and is written in the oldest format that can hold it. A newer one is neither read
//! nor written over, so in mid-deploy and after a rollback an old instance refuses what it would damage.

/// The newest format of any item or message. It names this release's frozen dump.
pub const FORMAT: u64 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ItemKind {
    Definition,
    Settings,
    /// Says that a sale is in every list.
    Listed,
    ListEntry,
    Departure,
    Station,
    Seat,
    DirectoryPage,
    Reservation,
    Count,
    Order,
    Payment,
    OwedRefund,
    Itinerary,
    RateWindow,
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
            ("sales", _) => Self::ListEntry,
            ("departures", _) => Self::Departure,
            ("station" | "stations", _) => Self::Station,
            ("seats", _) => Self::Seat,
            ("directory", _) => Self::DirectoryPage,
            ("buyer", "reservation") => Self::Reservation,
            ("buyer", "count") => Self::Count,
            ("orders", _) => Self::Order,
            ("payment", _) => Self::Payment,
            ("refunds", _) => Self::OwedRefund,
            ("passenger", _) => Self::Itinerary,
            ("rate", _) => Self::RateWindow,
            _ => Self::Unknown,
        }
    }

    pub fn newest_format(self) -> u64 {
        match self {
            Self::Unknown => 0,
            // A format-1 release writes these without looking at `v`, so a change to one needs a new key.
            Self::Count | Self::DirectoryPage | Self::RateWindow | Self::Station => 1,
            Self::Listed | Self::Seat | Self::Order | Self::Payment | Self::Itinerary => 1,
            Self::Definition | Self::Settings | Self::ListEntry | Self::Departure | Self::OwedRefund => 1,
            Self::Reservation => 2,
        }
    }
}
