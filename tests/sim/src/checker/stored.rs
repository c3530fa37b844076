//! The table's items, read without the product's own types.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::reservation::{Reservation, Travel};
use crate::journal::Exchange;

#[derive(Default)]
pub(super) struct Stored {
    pub(super) reservations: Vec<Reservation>,
    pub(super) orders: Vec<Order>,
    pub(super) masks: BTreeMap<Seat, u128>,
    /// The ids on the operator's list of refunds.
    pub(super) listed_refunds: Vec<String>,
    pub(super) jobs: Vec<Job>,
    /// A reservation's id and a kind of handle, for each entry.
    pub(super) look_ups: Vec<(String, String)>,
    /// Of all itineraries: the document's hash, the reservation and its times.
    pub(super) journeys: BTreeSet<(String, String, Travel)>,
}

/// One item of the table.
pub(super) enum Row {
    Reservation(Box<Reservation>),
    Order(Order),
    Seat(Seat, u128),
    ListedRefund(String),
    Job(Job),
    Itinerary(String, Itinerary),
    /// Of this sale.
    Definition(String),
    Settings(String, Value),
    /// The events of reservations that a page of the feed has.
    FeedPage(Vec<Appended>),
    /// Its key.
    LedgerEntry(String),
    /// The reservation, the kind of entry, and whether it has the mark of the order.
    LookUp(String, String, bool),
}

#[derive(Debug)]
pub(super) struct Appended {
    pub(super) kind: String,
    pub(super) reservation: String,
    pub(super) sequence: usize,
}

impl Appended {
    /// It is stored as type, time, sale, and a list of reservation, state, sequence and refund.
    fn read(event: &Value) -> Option<Self> {
        Some(Self {
            kind: event[0].as_str()?.to_owned(),
            reservation: event[3][0].as_str()?.to_owned(),
            sequence: event[3][2].as_u64()? as usize,
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Seat {
    sale: String,
    class: String,
    index: usize,
}

pub(super) struct Order {
    pub(super) reservation: String,
    /// Its document, and as `sale` the book that it is in.
    pub(super) content: Value,
}

#[derive(Deserialize)]
pub(super) struct Itinerary {
    journeys: Vec<(String, Travel)>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Job {
    pub(super) id: String,
    pub(super) kind: String,
    /// Those that are left.
    pub(super) stages: Vec<String>,
    pub(super) failed: Vec<Failure>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Failure {
    pub(super) reservation: String,
}

impl Seat {
    pub(super) fn new(sale: &str, class: &str, index: usize) -> Self {
        Self {
            sale: sale.to_owned(),
            class: class.to_owned(),
            index,
        }
    }
}

impl Row {
    /// `None` for other kinds of item, and for what cannot be read, which then shows as missing.
    pub(super) fn read(item: &Value) -> Option<Self> {
        let [pk, sk, doc] = ["pk", "sk", "doc"].map(|name| item[name]["S"].as_str().unwrap_or_default());
        match *pk.split('#').collect::<Vec<_>>() {
            ["buyer", _] if sk.starts_with("reservation#") => serde_json::from_str(doc).ok().map(Self::Reservation),
            ["orders", sale, _] => {
                let mut content: Value = serde_json::from_str(doc).ok()?;
                content["sale"] = sale.into();
                Some(Self::Order(Order {
                    reservation: sk.to_owned(),
                    content,
                }))
            }
            ["refunds", _] => Some(Self::ListedRefund(sk.to_owned())),
            ["job", _] => serde_json::from_str(doc).ok().map(Self::Job),
            ["passenger", document] => Some(Self::Itinerary(document.to_owned(), serde_json::from_str(doc).ok()?)),
            ["seats", sale, class, _] => {
                let seat = Seat::new(sale, class, sk.parse().ok()?);
                let bytes = data_encoding::BASE64
                    .decode(item["mask"]["B"].as_str()?.as_bytes())
                    .ok()?;
                Some(Self::Seat(seat, u128::from_be_bytes(bytes.try_into().ok()?)))
            }
            ["sale", sale] if sk == "definition" => Some(Self::Definition(sale.to_owned())),
            ["sale", sale] if sk == "settings" => {
                Some(Self::Settings(sale.to_owned(), serde_json::from_str(doc).ok()?))
            }
            ["feed", _] => {
                let page: Value = serde_json::from_str(doc).ok()?;
                let events = page["events"].as_array()?.iter();
                Some(Self::FeedPage(events.filter_map(Appended::read).collect()))
            }
            ["lookup", kind, _] => {
                let has_mark = item.get("ordered_at").is_some();
                Some(Self::LookUp(sk.to_owned(), kind.to_owned(), has_mark))
            }
            ["ledger", ..] => Some(Self::LedgerEntry(format!("{pk} / {sk}"))),
            _ => None,
        }
    }
}

impl Stored {
    pub(super) fn read(items: &[Value]) -> Self {
        let mut stored = Self::default();
        for row in items.iter().filter_map(Row::read) {
            match row {
                Row::Reservation(reservation) => stored.reservations.push(*reservation),
                Row::Order(order) => stored.orders.push(order),
                Row::Seat(seat, mask) => drop(stored.masks.insert(seat, mask)),
                Row::ListedRefund(id) => stored.listed_refunds.push(id),
                Row::LookUp(id, kind, _) => stored.look_ups.push((id, kind)),
                Row::Job(job) => stored.jobs.push(job),
                Row::Itinerary(document, itinerary) => {
                    let journey = |(reservation, travel)| (document.clone(), reservation, travel);
                    stored.journeys.extend(itinerary.journeys.into_iter().map(journey));
                }
                Row::Definition(_) | Row::Settings(..) | Row::FeedPage(_) | Row::LedgerEntry(_) => {}
            }
        }
        stored
    }

    pub(super) fn in_sale(&self, sale: &str) -> impl Iterator<Item = &Reservation> {
        self.reservations
            .iter()
            .filter(move |reservation| reservation.sale == sale)
    }

    /// The job that a request started.
    pub(super) fn job(&self, asked: &Exchange) -> Option<&Job> {
        self.jobs.iter().find(|job| asked.answer.body["id"] == job.id)
    }
}
