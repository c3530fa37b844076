//! The stored facts that an audit compares. They hold no passenger's details.

use std::collections::BTreeMap;

use data_encoding::HEXLOWER;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use crate::{
    BuyerId, RefundId, Reservation, ReservationId, Sale, Seat, Timestamp,
    ledger::LedgerEntry,
    reservation::{Item, Refund, Segment, TicketStop, Totals},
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

/// A reservation's offer, and its units of that offer's quota.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct OfferUse {
    pub id: String,
    pub owns: Vec<u32>,
    pub released: Vec<u32>,
}

/// An entry of the sale's ledger.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LedgerFact {
    pub entry: LedgerEntry,
    /// Whether its day's ledger has the same.
    pub in_its_day: bool,
}

/// How far a reservation's steps have been told.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Telling {
    /// When the oldest step that is not in the feed and the ledger was taken.
    pub untold_since: Option<Timestamp>,
    /// Whether an earlier release wrote it last, so that its money reaches the ledger by a job.
    pub is_old: bool,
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

fn seat_name(index: u32, label: Option<&(String, String)>) -> String {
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

/// A reservation, and its segment in this sale.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReservationFact {
    pub id: ReservationId,
    pub revision: u64,
    pub buyer: BuyerId,
    pub class: String,
    pub from: usize,
    pub to: usize,
    pub created_at: Timestamp,
    /// Set while it is a hold, or a block that ends by itself.
    pub expires_at: Option<Timestamp>,
    /// The seats that it owns.
    pub owns: Vec<u32>,
    /// The seats that it has given back, once for each time.
    pub released: Vec<u32>,
    /// The buyer's limit, if the sale has one.
    pub limit: Option<u32>,
    pub ordered: bool,
    /// By currency.
    pub money: BTreeMap<String, Totals>,
    /// What its tickets call the seats in `owns`.
    #[serde(default)]
    pub seat_names: Vec<String>,
    /// A hash of each valid ticket's code.
    #[serde(default)]
    pub tickets: Vec<String>,
    /// What its order should say.
    #[serde(default)]
    pub order: Option<OrderContent>,
    /// What the operator's list should have.
    #[serde(default)]
    pub owed_refunds: Vec<RefundFact>,
    /// Whether it is a block, which has no order.
    #[serde(default)]
    pub block: bool,
    /// Whether it has seats, and shows other stops or times than the sale has.
    #[serde(default)]
    pub out_of_step: bool,
    #[serde(default)]
    pub telling: Option<Telling>,
    #[serde(default)]
    pub offer: Option<OfferUse>,
    /// When it took its last step.
    #[serde(default)]
    pub stepped_at: Option<Timestamp>,
}

impl ReservationFact {
    pub fn new(reservation: &Reservation, segment: &Segment, sale: &Sale) -> Self {
        let owned: Vec<&Item> = segment.unrefunded().filter(|_| reservation.state.is_live()).collect();
        let tickets = segment.items.iter().filter_map(|item| item.ticket.as_ref());
        let owed = reservation.identified_refunds().filter(|(_, refund)| refund.is_owed());
        Self {
            id: reservation.id,
            revision: reservation.revision,
            buyer: reservation.buyer.clone(),
            class: segment.class.clone(),
            from: segment.span.start(),
            to: segment.span.end(),
            created_at: reservation.created_at,
            expires_at: reservation.ends_at(),
            block: reservation.block.is_some(),
            out_of_step: !owned.is_empty() && segment.stops != TicketStop::ends(sale, segment.span),
            owns: owned.iter().map(|item| item.slot.seat).collect(),
            released: segment.released.clone(),
            limit: segment.terms.limit,
            ordered: reservation.is_ordered(),
            money: reservation.money(),
            seat_names: owned
                .iter()
                .map(|item| seat_name(item.slot.seat, item.label.as_ref()))
                .collect(),
            tickets: tickets
                .map(|code| HEXLOWER.encode(&Sha256::digest(code)[..16]))
                .collect(),
            order: Some(reservation.into()),
            offer: segment.offer.clone().map(|id| OfferUse {
                id,
                owns: owned.iter().filter_map(|item| Some(item.unit?.seat)).collect(),
                released: segment.released_units.clone(),
            }),
            stepped_at: reservation.history.last().map(|entry| entry.at),
            telling: Some(Telling {
                untold_since: reservation.untold_since(),
                is_old: reservation.outbox.is_none(),
            }),
            owed_refunds: owed.map(|(id, refund)| RefundFact::new(id, refund)).collect(),
        }
    }
}
