//! The stored facts that an audit compares. They hold no passenger's details.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{ExchangeFact, ReservationFact};
use crate::{
    BuyerId, RefundId, Reservation, ReservationId, Seat, Timestamp,
    ledger::LedgerEntry,
    reservation::Refund,
    sale::{QuotaStock, Stock},
    waitlist::Queued,
};

/// One stored fact about a sale. The same fact may come more than once, and more types may be added.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Evidence {
    Seat(SeatFact),
    Summary(SummaryFact),
    Reservation(Box<ReservationFact>),
    Order(OrderFact),
    Count(CountFact),
    OwedRefund(RefundFact),
    Ledger(LedgerFact),
    Waiter(WaiterFact),
    Exchange(ExchangeFact),
    Unreadable(UnreadableFact),
    Sale(SaleFact),
    Clock(ClockFact),
    #[serde(other)]
    Unknown,
}

/// What has become of the sale itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SaleFact {
    pub revision: u64,
    /// When its definition last changed, if it has.
    pub changed_at: Option<Timestamp>,
    pub cancelled: bool,
    /// Whether the job that cancels its reservations has ended.
    pub cancellation_done: bool,
    /// Whether the ledger has been given the money that earlier releases moved.
    #[serde(default)]
    pub caught_up: bool,
    #[serde(default)]
    pub quotas: Vec<QuotaFact>,
    /// Set while its waiting lists make offers: since when they have.
    #[serde(default)]
    pub offering_since: Option<Timestamp>,
}

/// The first who waits for one journey and quantity.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WaiterFact {
    pub id: ReservationId,
    pub class: String,
    pub from: usize,
    pub to: usize,
    pub quantity: usize,
    /// When they joined, or if that is later, when some protection ended.
    pub since: Timestamp,
    /// The seats that are on sale for the journey, as runs.
    pub on_sale: Vec<SeatRun>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SeatRun {
    pub first: u32,
    pub seats: u32,
}

impl WaiterFact {
    pub fn new(stock: Stock<'_>, queued: Queued, now: Timestamp) -> Self {
        let span = queued.need.span;
        let stock = stock.for_journey(span, now);
        let runs = stock
            .plan
            .carriage_seats()
            .into_iter()
            .filter(|seats| stock.is_on_sale(seats.start));
        let run = |seats: std::ops::Range<u32>| SeatRun {
            first: seats.start,
            seats: seats.end - seats.start,
        };
        Self {
            id: queued.id,
            class: stock.class.id.clone(),
            from: span.start(),
            to: span.end(),
            quantity: queued.need.quantity,
            since: stock
                .protection_ends()
                .filter(|end| *end <= now)
                .fold(queued.joined_at, Timestamp::max),
            on_sale: runs.map(run).collect(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct QuotaFact {
    pub class: String,
    pub offer: String,
    pub quota: u32,
    /// If so, more than the quota may still be taken.
    pub is_lowered: bool,
}

impl From<QuotaStock<'_>> for QuotaFact {
    fn from(quota: QuotaStock<'_>) -> Self {
        Self {
            class: quota.class.to_owned(),
            offer: quota.offer.to_owned(),
            quota: quota.size,
            is_lowered: quota.is_lowered,
        }
    }
}

/// An entry of the sale's ledger.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LedgerFact {
    pub entry: LedgerEntry,
    /// Whether its day's ledger has the same.
    pub in_its_day: bool,
}

/// An entry of the order book.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct OrderFact {
    pub reservation: ReservationId,
    /// The key of its item.
    #[serde(default)]
    pub item: String,
    /// Whether that is not the key which the reservation's order has.
    #[serde(default)]
    pub misplaced: bool,
    #[serde(default)]
    pub content: Option<OrderContent>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct OrderContent {
    pub id: String,
    pub buyer: String,
    pub amount: u64,
    pub currency: String,
}

impl From<&Reservation> for OrderContent {
    fn from(reservation: &Reservation) -> Self {
        Self {
            id: reservation.order_id(),
            buyer: reservation.buyer.to_string(),
            amount: reservation.amount(),
            currency: reservation.currency.clone(),
        }
    }
}

/// The count behind `limit_per_buyer`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CountFact {
    pub buyer: BuyerId,
    pub items: i64,
    pub version: u64,
}

/// A refund that is owed, as the operator's list or its reservation has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RefundFact {
    #[schema(value_type = String)]
    pub id: RefundId,
    /// All that the list shows of it, in words.
    pub says: String,
}

impl RefundFact {
    pub fn new(id: RefundId, refund: &Refund) -> Self {
        let Refund {
            provider,
            payment_id,
            amount,
            currency,
            reason,
            state,
            automatic,
            ..
        } = refund;
        let sender = if *automatic { "Berth" } else { "hand" };
        let says =
            format!("{amount} {currency} of {provider} payment {payment_id}, {state:?}, by {sender}, as {reason}");
        Self { id, says }
    }
}

/// An item that cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct UnreadableFact {
    /// Its key.
    pub item: String,
    pub detail: String,
    /// Set if it is a reservation.
    pub reservation: Option<ReservationId>,
}

/// The server's time when it read the facts beside this one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ClockFact {
    pub now: Timestamp,
}

/// A seat or unit that has been sold at some time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SeatFact {
    pub class: String,
    pub index: u32,
    /// As a person would say it.
    pub name: String,
    pub version: u64,
    /// The sold legs as a hexadecimal number, leg 0 being its lowest bit.
    pub mask: String,
    pub owners: Vec<OwnerFact>,
    /// Whether it has come back, and is shut to newcomers until a waiting list has had its turn.
    #[serde(default)]
    pub pooled: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct OwnerFact {
    pub reservation: ReservationId,
    pub from: usize,
    pub to: usize,
}

pub(super) fn seat_name(index: u32, label: Option<&(String, String)>) -> String {
    label.map_or_else(
        || format!("unit {index}"),
        |(carriage, seat)| format!("seat {carriage}/{seat}"),
    )
}

impl SeatFact {
    pub fn new(class: &str, index: u32, label: Option<(String, String)>, seat: &Seat) -> Self {
        let name = seat_name(index, label.as_ref());
        let owners = seat.owners.iter().map(|owner| OwnerFact {
            reservation: owner.reservation,
            from: owner.span.start(),
            to: owner.span.end(),
        });
        let mask = format!("{:x}", seat.mask.0);
        Self {
            class: class.to_owned(),
            index,
            name,
            version: seat.version,
            mask,
            owners: owners.collect(),
            pooled: false,
        }
    }
}

/// What the directory says about the seats `first..first + seats`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SummaryFact {
    pub class: String,
    pub first: u32,
    pub seats: u32,
    /// How many releases the seats are said to have had.
    pub releases: u64,
    /// For each boarding stop, the farthest stop that any of the seats is said to be free to.
    #[schema(value_type = Vec<u32>)]
    pub reach: Vec<u8>,
}
