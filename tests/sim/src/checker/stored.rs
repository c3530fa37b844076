//! The table's items, read without the product's own types.

use std::{collections::BTreeMap, ops::Range};

use serde::Deserialize;
use serde_json::Value;

use crate::journal::Story;

#[derive(Default)]
pub(super) struct Stored {
    pub(super) reservations: Vec<Reservation>,
    /// The ids of their reservations.
    pub(super) orders: Vec<String>,
    /// By sale and seat.
    pub(super) masks: BTreeMap<(String, usize), u128>,
    /// The ids on the operator's list of refunds.
    pub(super) listed_refunds: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Reservation {
    pub(super) id: String,
    pub(super) sale: String,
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

#[derive(Deserialize)]
pub(super) struct Refund {
    pub(super) provider: String,
    pub(super) payment_id: String,
    pub(super) amount: u64,
    pub(super) state: String,
}

impl Reservation {
    pub(super) fn legs(&self) -> Range<usize> {
        self.span.0..self.span.1
    }

    pub(super) fn live(&self) -> impl Iterator<Item = &Item> {
        self.items
            .iter()
            .filter(|item| matches!(self.state.as_str(), "held" | "confirmed") && item.fee_kept.is_none())
    }
}

impl Stored {
    /// What cannot be read is left out, and so shows as missing.
    pub(super) fn read(items: &[Value]) -> Self {
        let mut stored = Self::default();
        for item in items {
            let [pk, sk, doc] = ["pk", "sk", "doc"].map(|name| item[name]["S"].as_str().unwrap_or_default());
            match pk.split('#').collect::<Vec<_>>().as_slice() {
                ["buyer", _] if sk.starts_with("reservation#") => {
                    stored.reservations.extend(serde_json::from_str(doc).ok())
                }
                ["orders", ..] => stored.orders.push(sk.to_owned()),
                ["refunds", _] => stored.listed_refunds.push(sk.to_owned()),
                ["seats", sale, ..] => {
                    let bytes = data_encoding::BASE64.decode(item["mask"]["B"].as_str().unwrap_or_default().as_bytes());
                    let mask = bytes
                        .unwrap_or_default()
                        .iter()
                        .fold(0, |mask, byte| mask << 8 | u128::from(*byte));
                    stored
                        .masks
                        .extend(sk.parse().map(|seat| ((sale.to_string(), seat), mask)));
                }
                _ => {}
            }
        }
        stored
    }

    pub(super) fn of<'a>(&'a self, story: &'a Story) -> impl Iterator<Item = &'a Reservation> {
        self.reservations
            .iter()
            .filter(|reservation| reservation.items.iter().any(|item| item.passenger.name == story.name))
    }
}
