//! The table's items, read without the product's own types.

use std::{collections::BTreeMap, ops::Range};

use serde::Deserialize;
use serde_json::Value;

use crate::journal::Story;

#[derive(Default)]
pub(super) struct Stored {
    pub(super) reservations: Vec<Reservation>,
    pub(super) orders: Vec<Order>,
    pub(super) masks: BTreeMap<Seat, u128>,
    /// The ids on the operator's list of refunds.
    pub(super) listed_refunds: Vec<String>,
}

/// One item of the table.
pub(super) enum Row {
    Reservation(Box<Reservation>),
    Order(Order),
    Seat(Seat, u128),
    ListedRefund(String),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Seat {
    pub(super) sale: String,
    class: String,
    index: usize,
}

pub(super) struct Order {
    pub(super) reservation: String,
    /// Its document, and as `sale` the book that it is in.
    pub(super) content: Value,
}

#[derive(Deserialize)]
pub(super) struct Reservation {
    pub(super) id: String,
    pub(super) sale: String,
    pub(super) class: String,
    pub(super) buyer: String,
    pub(super) state: String,
    span: (usize, usize),
    pub(super) items: Vec<Item>,
    #[serde(default)]
    pub(super) payments: Vec<Receipt>,
    #[serde(default)]
    pub(super) refunds: Vec<Refund>,
    #[serde(default)]
    pub(super) released: Vec<usize>,
}

#[derive(Deserialize)]
pub(super) struct Item {
    pub(super) slot: Slot,
    pub(super) passenger: Passenger,
    pub(super) amount: u64,
    pub(super) ticket: Option<String>,
    pub(super) fee_kept: Option<u64>,
}

#[derive(Deserialize)]
pub(super) struct Slot {
    pub(super) seat: usize,
}

#[derive(Deserialize)]
pub(super) struct Passenger {
    name: String,
    pub(super) document: Value,
}

#[derive(Deserialize)]
pub(super) struct Receipt {
    pub(super) payment: Payment,
    pub(super) applied: bool,
}

#[derive(Deserialize)]
pub(super) struct Payment {
    pub(super) id: String,
    pub(super) amount: u64,
}

#[derive(Debug, Deserialize)]
pub(super) struct Refund {
    pub(super) provider: String,
    pub(super) payment_id: String,
    pub(super) amount: u64,
    pub(super) state: String,
}

impl Reservation {
    pub(super) fn seat(&self, index: usize) -> Seat {
        Seat {
            sale: self.sale.clone(),
            class: self.class.clone(),
            index,
        }
    }

    pub(super) fn legs(&self) -> Range<usize> {
        self.span.0..self.span.1
    }

    pub(super) fn live(&self) -> impl Iterator<Item = &Item> {
        self.items
            .iter()
            .filter(|item| matches!(self.state.as_str(), "held" | "confirmed") && item.fee_kept.is_none())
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
            ["seats", sale, class, _] => {
                let seat = Seat {
                    sale: sale.to_owned(),
                    class: class.to_owned(),
                    index: sk.parse().ok()?,
                };
                let bytes = data_encoding::BASE64
                    .decode(item["mask"]["B"].as_str()?.as_bytes())
                    .ok()?;
                Some(Self::Seat(seat, u128::from_be_bytes(bytes.try_into().ok()?)))
            }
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
            }
        }
        stored
    }

    pub(super) fn in_sale(&self, sale: &str) -> impl Iterator<Item = &Reservation> {
        self.reservations
            .iter()
            .filter(move |reservation| reservation.sale == sale)
    }

    pub(super) fn of<'a>(&'a self, story: &'a Story) -> impl Iterator<Item = &'a Reservation> {
        self.reservations
            .iter()
            .filter(|reservation| reservation.items.iter().any(|item| item.passenger.name == story.name))
    }
}
