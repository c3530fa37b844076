//! The ordinary ways in which a request does not get what it asked for.

use std::fmt::Display;

use crate::{Timestamp, passenger::MAX_JOURNEYS_AHEAD, waitlist::MAX_WAITING};

/// Input that breaks a rule, with the field that holds it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {detail}")]
pub struct Invalid {
    /// A path into the request, such as `classes[0].price`.
    pub field: String,
    pub detail: String,
}

impl Invalid {
    pub fn new(field: impl Display, detail: impl Display) -> Self {
        Self {
            field: field.to_string(),
            detail: detail.to_string(),
        }
    }

    /// Passes if `holds`, and otherwise blames `field`.
    pub fn unless(holds: bool, field: impl Display, detail: impl Display) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::new(field, detail)) }
    }

    /// Passes if `value` is within `least..=most`.
    pub fn range<T: PartialOrd + Display>(field: impl Display, value: T, least: T, most: T) -> Result<(), Self> {
        Self::unless(
            least <= value && value <= most,
            field,
            format_args!("must be {least} to {most}, not {value}"),
        )
    }

    /// Passes if a list's length is within `least..=most`.
    pub fn count(field: impl Display, length: usize, least: usize, most: usize) -> Result<(), Self> {
        let detail = format_args!("must have {least} to {most} entries, not {length}");
        Self::unless((least..=most).contains(&length), field, detail)
    }
}

/// A "no". Nothing was changed, and the same request would get the same answer at this moment.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("{0}")]
    BadUrl(&'static str),
    #[error("{0}")]
    ChallengeFailed(&'static str),
    #[error("there is no such {0}")]
    NotFound(&'static str),
    #[error("{0}")]
    Closed(&'static str),
    #[error("the operator has paused this sale")]
    Paused,
    #[error("nothing that fits this request is left")]
    SoldOut,
    #[error("seat {seat} in carriage {carriage} is taken or kept back on part of this journey")]
    SeatTaken { carriage: String, seat: String },
    #[error("a buyer may hold at most {0} of this sale")]
    LimitReached(u32),
    #[error("passengers[{0}] already has a journey at that time")]
    PassengerConflict(usize),
    #[error("passengers[{0}] has {MAX_JOURNEYS_AHEAD} journeys ahead, which is the most for one document")]
    TooManyJourneys(usize),
    #[error("a buyer may have at most {MAX_WAITING} waiting entries in one sale")]
    TooManyEntries,
    #[error("too many requests; try again in {wait_seconds} s")]
    RateLimited { wait_seconds: u32 },
    #[error("you are in line to pay, and your hold lasts until {expires_at}; ask again in {wait_seconds} s")]
    InLineToPay { expires_at: Timestamp, wait_seconds: u32 },
    #[error("{0}")]
    WrongState(String),
    #[error("{0}")]
    NotRefundable(&'static str),
    #[error("{0}")]
    NotExchangeable(&'static str),
    #[error("quantity: this group has more seats, documents and payments than one step can change; split it")]
    TooManyWrites,
    /// Of a reservation over several trains: the index of the one that caused it.
    #[error("{1}")]
    InSegment(usize, Box<Self>),
    #[error("this id belongs to a sale with another definition, or to one that was deleted")]
    SaleExists,
    #[error("the sale has changed, and is at revision {0}; read it again")]
    Changed(u64),
    #[error("{0}")]
    InUse(String),
    #[error("the total is now {0}, in minor units")]
    PriceChanged(u64),
    #[error("this Idempotency-Key was used for a different request")]
    KeyReused,
}

impl Refusal {
    /// Names the train that caused it. `segment` is `None` where there is only one.
    pub fn in_segment(self, segment: Option<usize>) -> Self {
        match segment {
            Some(index) if !matches!(self, Self::InSegment(..)) => Self::InSegment(index, Box::new(self)),
            _ => self,
        }
    }

    pub fn segment(&self) -> Option<usize> {
        match self {
            Self::InSegment(index, _) => Some(*index),
            _ => None,
        }
    }

    /// The same without its segment.
    pub fn cause(&self) -> &Self {
        match self {
            Self::InSegment(_, cause) => cause,
            _ => self,
        }
    }

    /// The stable name that clients see.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Invalid(_) | Self::TooManyWrites => "invalid",
            Self::InSegment(_, cause) => cause.code(),
            Self::BadUrl(_) => "bad_url",
            Self::ChallengeFailed(_) => "challenge_failed",
            Self::NotFound(_) => "not_found",
            Self::Closed(_) => "closed",
            Self::Paused => "paused",
            Self::SoldOut => "sold_out",
            Self::SeatTaken { .. } => "seat_taken",
            Self::LimitReached(_) | Self::TooManyJourneys(_) | Self::TooManyEntries => "limit_reached",
            Self::RateLimited { .. } => "rate_limited",
            Self::PassengerConflict(_) => "passenger_conflict",
            Self::WrongState(_) => "wrong_state",
            Self::NotRefundable(_) => "not_refundable",
            Self::NotExchangeable(_) => "not_exchangeable",
            Self::SaleExists => "sale_exists",
            Self::Changed(_) => "changed",
            Self::InUse(_) => "in_use",
            Self::PriceChanged(_) => "price_changed",
            Self::KeyReused => "key_reused",
            Self::InLineToPay { .. } => "busy",
        }
    }
}
