//! Every key of the table. Users' own text enters a partition key only as a hash.

use std::fmt;

use berth_domain::{
    BuyerId, LocalTime, RefundId, Reservation, ReservationId, SaleId, SeatId, Timestamp,
    job::JobId,
    ledger::LedgerEntry,
    look_up::Handle,
    sale::{Kind, Stock},
    search::Station,
    text::fold,
    waitlist::{Need, Queued, Waiter},
    webhook::Retry,
};
use data_encoding::HEXLOWER;
use jiff::civil::Date;
use sha2::{Digest, Sha256};

use crate::{Book, LaneId, ListId, OrderBook};

pub(crate) const REFUND_SHARDS: u8 = 16;

pub(crate) const LEDGER_SHARDS: u8 = 16;
/// A join writes one row to each order, so these carry 4,000 joins a second.
pub const LIST_SHARDS: u8 = 8;
pub(crate) const WAITER_PREFIX: &str = "waiter#";
pub(crate) const SHORT_HASH_BYTES: usize = 4;
/// Folding can make a name many times longer than a sort key may be.
const MAX_NAME_BYTES: usize = 300;

pub(crate) const JOB_PREFIX: &str = "job#";
/// Lists the sales that are in the lists by date and word, each with the format whose lists it was last entered in.
pub(crate) const FINDABLE: &str = "finder#all";
pub(crate) const UNTOLD_PREFIX: &str = "untold#";
pub(crate) const WEBHOOKS: &str = "webhooks";
pub(crate) const RETRY_PREFIX: &str = "retry#";
pub(crate) const STATIONS: &str = "stations";
pub(crate) const RESERVATION_PREFIX: &str = "reservation#";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub(crate) pk: String,
    pub(crate) sk: String,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} / {}", self.pk, self.sk)
    }
}

pub(crate) fn key(pk: impl Into<String>, sk: impl Into<String>) -> Key {
    Key {
        pk: pk.into(),
        sk: sk.into(),
    }
}

fn digest(text: &str) -> [u8; 32] {
    Sha256::digest(text).into()
}

pub(crate) fn short_hash(text: &str) -> [u8; SHORT_HASH_BYTES] {
    let digest = digest(text);
    std::array::from_fn(|index| digest[index])
}

fn hashed(text: &str) -> String {
    HEXLOWER.encode(&digest(text)[..16])
}

/// Holds a sale's `definition`, its `edition` and `settings` once they change, and `listed` once it is in every list.
/// Of a deleted sale, only the settings stay.
pub(crate) fn sale_partition(sale: &SaleId) -> String {
    format!("sale#{sale}")
}

pub(crate) fn definition(sale: &SaleId) -> Key {
    key(sale_partition(sale), "definition")
}

pub(crate) fn edition(sale: &SaleId) -> Key {
    key(sale_partition(sale), "edition")
}

pub(crate) fn settings(sale: &SaleId) -> Key {
    key(sale_partition(sale), "settings")
}

pub(crate) fn listed(sale: &SaleId) -> Key {
    key(sale_partition(sale), "listed")
}

/// Apart from the sale's own partition, which every instance that sells it reads whole.
pub(crate) fn last_import(sale: &SaleId) -> Key {
    key(format!("import#{sale}"), "last")
}

/// Lists all sales, or those of one kind.
pub(crate) fn sales_partition(kind: Option<Kind>) -> &'static str {
    match kind {
        None => "sales",
        Some(Kind::Train) => "sales#train",
        Some(Kind::Goods) => "sales#goods",
    }
}

/// Lists the trains that set out on a local date.
pub(crate) fn day_partition(date: Date) -> String {
    format!("finder#day#{date}")
}

/// Lists the sales that have a word with the same first letter as this one, by that word.
pub(crate) fn word_partition(word: &str) -> String {
    format!("finder#word#{}", hashed(&word[..word.ceil_char_boundary(1)]))
}

pub(crate) fn word(word: &str, sale: &SaleId) -> Key {
    key(word_partition(word), format!("{word}#{sale}"))
}

/// Lists every block that a sale has had, since an audit needs the ended ones too.
pub(crate) fn blocks_partition(sale: &SaleId) -> String {
    format!("blocks#{sale}")
}

pub(crate) fn block_entry(sale: &SaleId, id: ReservationId) -> Key {
    key(blocks_partition(sale), id.to_string())
}

pub(crate) fn job(id: &JobId) -> Key {
    key(format!("{JOB_PREFIX}{id}"), "job")
}

/// Names one class's stock in the keys of its seats and its directory.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StockName(String);

impl From<Stock<'_>> for StockName {
    fn from(stock: Stock<'_>) -> Self {
        Self::from(&stock.seat_id(0))
    }
}

impl From<&SeatId> for StockName {
    fn from(seat: &SeatId) -> Self {
        match seat.slot.generation {
            0 => Self(format!("{}#{}", seat.sale, seat.class)),
            generation => Self(format!("{}#{}~{generation}", seat.sale, seat.class)),
        }
    }
}

pub(crate) fn block_partition(stock: impl Into<StockName>, block: u32) -> String {
    format!("seats#{}#{block}", stock.into().0)
}

pub(crate) fn seat(seat: &SeatId) -> Key {
    key(block_partition(seat, seat.slot.block), seat_name(seat.slot.seat))
}

pub(crate) fn seat_name(index: u32) -> String {
    format!("{index:07}")
}

pub(crate) fn page(stock: impl Into<StockName>, page: u32) -> Key {
    key(format!("directory#{}#{page}", stock.into().0), "page")
}

/// Holds a buyer's reservations and counts.
pub(crate) fn buyer_partition(buyer_digest: &str) -> String {
    format!("buyer#{buyer_digest}")
}

pub(crate) fn reservation(id: ReservationId) -> Key {
    key(buyer_partition(&id.buyer_digest()), format!("{RESERVATION_PREFIX}{id}"))
}

/// The count of this reservation's buyer.
pub(crate) fn count(reservation: ReservationId, sale: &SaleId) -> Key {
    key(buyer_partition(&reservation.buyer_digest()), format!("count#{sale}"))
}

/// In a partition of its own, so that a buyer's hammering cannot throttle their payments.
pub(crate) fn window(buyer: &BuyerId, sale: &SaleId) -> Key {
    key(format!("rate#{}#{sale}", buyer.digest()), "window")
}

pub(crate) fn itinerary(document_hash: &str) -> Key {
    key(format!("passenger#{document_hash}"), "itinerary")
}

/// Ties a payment to the one reservation that it was reported for.
pub(crate) fn payment(payment_id: &str) -> Key {
    key(format!("payment#{}", hashed(payment_id)), "payment")
}

pub(crate) fn look_up_partition(handle: &Handle) -> String {
    match handle {
        Handle::Reference(reference) => format!("lookup#reference#{reference}"),
        Handle::OldTicket(code) => format!("lookup#ticket#{}", hashed(code)),
        Handle::Email(email) => format!("lookup#email#{}", hashed(email)),
    }
}

pub(crate) fn look_up(handle: &Handle, id: ReservationId) -> Key {
    key(look_up_partition(handle), id.to_string())
}

pub(crate) fn counter_key(scoped_key: &str) -> Key {
    key(format!("counter#{}", hashed(scoped_key)), "key")
}

pub(crate) fn waiter(id: ReservationId) -> Key {
    key(buyer_partition(&id.buyer_digest()), format!("{WAITER_PREFIX}{id}"))
}

/// The count of this entry's buyer.
pub(crate) fn waiting_count(id: ReservationId, sale: &SaleId) -> Key {
    key(buyer_partition(&id.buyer_digest()), format!("waiting#{sale}"))
}

/// Those who wait in a class, by need and then by time. For the matcher.
pub(crate) fn queue_partition(list: &ListId, shard: u8) -> String {
    format!("waiters#queue#{}#{}#{shard}", list.sale, list.class)
}

/// Those who wait in a class, by time. For their positions.
pub(crate) fn line_partition(list: &ListId, shard: u8) -> String {
    format!("waiters#line#{}#{}#{shard}", list.sale, list.class)
}

/// Every entry of a sale, by time. For the operator.
pub(crate) fn roster_partition(sale: &SaleId, shard: u8) -> String {
    format!("waiters#all#{sale}#{shard}")
}

pub(crate) fn need_prefix(need: Need) -> String {
    format!("{:03}#{:03}#{:02}#", need.span.start(), need.span.end(), need.quantity)
}

pub(crate) fn by_time(queued: &Queued) -> String {
    format!("{:015}#{}", queued.joined_at.millis(), queued.id)
}

/// Its rows in the queue, the line and the roster.
pub(crate) fn waiter_rows(waiter: &Waiter) -> [Key; 3] {
    let list = ListId::new(&waiter.sale, &waiter.class);
    let shard = waiter.id.shard(LIST_SHARDS);
    let place = by_time(&waiter.queued());
    [
        key(queue_partition(&list, shard), need_prefix(waiter.need) + &place),
        key(line_partition(&list, shard), &place),
        key(roster_partition(&waiter.sale, shard), &place),
    ]
}

pub(crate) fn matcher(list: &ListId) -> Key {
    key(format!("matcher#{}#{}", list.sale, list.class), "matcher")
}

/// The list that a matcher's item or a directory page belongs to.
pub(crate) fn list_of(pk: &str) -> Option<ListId> {
    let mut parts = pk.split(['#', '~']).skip(1);
    Some(ListId::new(&parts.next()?.parse().ok()?, parts.next()?))
}

pub(crate) fn budget(lane: &str) -> Key {
    key(format!("budget#{lane}"), "budget")
}

pub(crate) fn sweep() -> Key {
    key("sweep", "last")
}

pub(crate) fn marks_checked() -> Key {
    key("sweep", "marks")
}

pub(crate) fn wide_sweep() -> Key {
    key("sweep", "wide")
}

pub(crate) fn order_partition(sale: &SaleId, shard: u32) -> String {
    format!("orders#{sale}#{shard}")
}

pub(crate) fn order(book: OrderBook<'_>, id: ReservationId) -> Key {
    let shard = u32::from(id.shard_of_256()) % book.shards;
    key(order_partition(book.sale, shard), id.to_string())
}

pub(crate) fn refund_partition(shard: u8) -> String {
    format!("refunds#{shard}")
}

/// Exists while the refund is owed.
pub(crate) fn refund(id: RefundId) -> Key {
    key(refund_partition(id.reservation.shard(REFUND_SHARDS)), id.to_string())
}

pub(crate) fn untold(event_id: &str) -> Key {
    key(format!("{UNTOLD_PREFIX}{event_id}"), "event")
}

pub(crate) fn feed_page(shard: u8, first: u64) -> Key {
    key(format!("feed#{shard}"), format!("{first:020}"))
}

/// Each entry is stored twice: under its UTC day and under its sale.
pub(crate) fn ledger_partition(book: &Book, shard: u8) -> String {
    match book {
        Book::Day(date) => format!("ledger#day#{date}#{shard}"),
        Book::Sale(sale) => format!("ledger#sale#{sale}#{shard}"),
    }
}

pub(crate) fn ledger_entry(book: &Book, entry: &LedgerEntry) -> Key {
    let partition = ledger_partition(book, entry.reservation.shard(LEDGER_SHARDS));
    key(partition, format!("{:015}#{}", entry.at.millis(), entry.id))
}

pub(crate) fn webhook(id: &str) -> Key {
    key(WEBHOOKS, id)
}

/// Shares its partition with its retries.
pub(crate) fn lane(lane: &LaneId) -> Key {
    key(format!("lane#{}#{}", lane.destination, lane.shard), "lane")
}

pub(crate) fn retry(id: &LaneId, retry: &Retry) -> Key {
    let first = retry.events.first().map_or("", |event| &event.id);
    let name = format!("{RETRY_PREFIX}{:015}#{first}#{}", retry.due_at.millis(), retry.tries);
    key(lane(id).pk, name)
}

/// Holds the trains that call at a station on a local date, by its folded name or code.
pub(crate) fn departure_partition(folded_station: &str, date: Date) -> String {
    format!("departures#{}#{date}", hashed(folded_station))
}

pub(crate) fn departure(folded_station: &str, time: LocalTime, sale: &SaleId, stop: usize) -> Key {
    key(
        departure_partition(folded_station, time.date()),
        call_name(time, sale, stop),
    )
}

/// Holds the trains that have been under way for long when they call at a station, whatever the date.
pub(crate) fn long_ride_partition(folded_station: &str) -> String {
    format!("rides#{}", hashed(folded_station))
}

pub(crate) fn long_ride(folded_station: &str, time: LocalTime, sale: &SaleId, stop: usize) -> Key {
    key(long_ride_partition(folded_station), call_name(time, sale, stop))
}

fn call_name(time: LocalTime, sale: &SaleId, stop: usize) -> String {
    format!("{}#{sale}#{stop:03}", call_time(time.instant()))
}

pub(crate) fn call_time(time: Timestamp) -> String {
    format!("{:015}", time.millis())
}

pub(crate) fn sort_name(name: &str) -> String {
    let mut folded = fold(name);
    folded.truncate(folded.floor_char_boundary(MAX_NAME_BYTES));
    folded
}

/// Two towns can share a name, so the code and any id follow it. The separator sorts before any letter.
pub(crate) fn station_name(station: &Station) -> Key {
    let hex = |text: &str| HEXLOWER.encode(&short_hash(text));
    let code = hex(&fold(station.code.as_deref().unwrap_or_default()));
    let id = station.id.as_deref().map(hex).unwrap_or_default();
    key(STATIONS, format!("{}\u{1}{code}{id}", sort_name(&station.name)))
}

fn station_hash(station: &Station) -> String {
    let all = serde_json::json!([station.name, station.code, station.id, station.aliases]);
    HEXLOWER.encode(&digest(&all.to_string())[..8])
}

/// Written last, so it also says that the station is in every list.
pub(crate) fn station_tally(station: &Station) -> Key {
    key(format!("place#tally#{}", station_hash(station)), "tally")
}

/// Holds the stations that have a name, alias, code or id.
pub(crate) fn namesake_partition(whole: &str) -> String {
    format!("place#named#{}", hashed(whole))
}

pub(crate) fn namesake(whole: &str, station: &Station) -> Key {
    key(namesake_partition(whole), station_hash(station))
}

/// Holds the stations of one band that have a word with the same first letter as this one, by that word.
pub(crate) fn station_word_partition(band: usize, word: &str) -> String {
    let letter = short_hash(&word[..word.ceil_char_boundary(1)]);
    format!("place#word#{band}#{}", HEXLOWER.encode(&letter))
}

pub(crate) fn station_word(band: usize, word: &str, station: &Station) -> Key {
    key(
        station_word_partition(band, word),
        format!("{word}\u{1}{}", station_hash(station)),
    )
}

pub(crate) fn station_code(folded_code: &str) -> Key {
    key(format!("station#{}", hashed(folded_code)), "code")
}

/// The `due` index carries this, so that releases can be batched by the directory page that they write. Its other
/// sales follow, so that each sale finds all that is due in it.
pub(crate) fn due_group(reservation: &Reservation) -> String {
    let segment = reservation.first();
    let page = segment.items.first().map_or(0, |item| item.slot.page);
    let others: String = reservation
        .segments
        .tail
        .iter()
        .map(|onward| due_group_part(&onward.sale))
        .collect();
    let group = format!("{}{}#{page}{others}", due_group_prefix(&segment.sale), segment.class);
    match reservation.resend_at.filter(|_| reservation.is_fresh_hold()) {
        Some(resend_at) => format!("{}+{group}", fresh_hold_stamp(resend_at)),
        None => group,
    }
}

/// Starts a fresh hold's group with the time from which its order is late. These sort by time, after every sale's id.
pub(crate) fn fresh_hold_stamp(resend_at: Timestamp) -> String {
    format!("~{:013}", resend_at.millis())
}

/// A fresh hold's time if it has one, and the group itself.
pub(crate) fn split_due_group(stored: &str) -> (Option<Timestamp>, &str) {
    match stored.strip_prefix('~').and_then(|rest| rest.split_once('+')) {
        Some((millis, group)) => (millis.parse().ok().map(Timestamp::from_millis), group),
        None => (None, stored),
    }
}

pub(crate) fn due_group_part(onward_sale: &SaleId) -> String {
    format!("+{onward_sale}#")
}

pub(crate) fn due_group_prefix(sale: &SaleId) -> String {
    format!("{sale}#")
}
