//! What the history of writes shows of waiting lists: their entries, and when seats were pooled.

use std::{collections::BTreeMap, ops::Range};

use berth_domain::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::stored::{Row, Seat};
use crate::cloud::Put;

#[derive(Default)]
pub(super) struct Lists {
    /// By id.
    pub(super) entries: BTreeMap<String, Entry>,
    /// Each seat as each write left it.
    seats: BTreeMap<Seat, Vec<SeatWrite>>,
}

/// An entry as each write left it. There is at least one.
#[derive(Default)]
pub(super) struct Entry(pub(super) Vec<EntryWrite>);

pub(super) struct EntryWrite {
    pub(super) committed_at: Timestamp,
    pub(super) waiter: Waiter,
}

#[derive(Deserialize)]
pub(super) struct Waiter {
    pub(super) id: String,
    pub(super) buyer: String,
    pub(super) sale: String,
    pub(super) class: String,
    pub(super) need: Need,
    pub(super) joined_at: Timestamp,
    pub(super) state: String,
    pub(super) reservation: Option<String>,
    pub(super) reason: Option<String>,
    details: Value,
}

#[derive(Deserialize)]
pub(super) struct Need {
    span: (usize, usize),
    pub(super) quantity: usize,
}

struct SeatWrite {
    committed_at: Timestamp,
    visible_at: Timestamp,
    mask: u128,
    /// Whether it has had a release that no matcher has cleared.
    is_marked: bool,
}

impl Need {
    pub(super) fn legs(&self) -> Range<usize> {
        self.span.0..self.span.1
    }
}

impl Entry {
    pub(super) fn first(&self) -> &Waiter {
        &self.0[0].waiter
    }

    pub(super) fn last(&self) -> &Waiter {
        &self.0[self.0.len() - 1].waiter
    }

    pub(super) fn is_for(&self, name: &str) -> bool {
        self.first().details.to_string().contains(&format!("\"{name}\""))
    }

    /// The writes that changed its state, the first included.
    pub(super) fn steps(&self) -> impl Iterator<Item = &EntryWrite> {
        let runs = self.0.chunk_by(|one, next| one.waiter.state == next.waiter.state);
        runs.map(|run| &run[0])
    }

    /// Whether it had joined before `start`, and was still waiting after `end`.
    pub(super) fn waited(&self, start: Timestamp, end: Timestamp) -> bool {
        self.0[0].committed_at < start && self.steps().nth(1).is_none_or(|ending| end < ending.committed_at)
    }

    /// The earlier one has the lesser.
    pub(super) fn place(&self) -> (Timestamp, &str) {
        (self.first().joined_at, &self.first().id)
    }
}

impl SeatWrite {
    fn read(put: &Put, mask: u128) -> Self {
        let number = |name: &str| put.item[name]["N"].as_str().and_then(|text| text.parse().ok());
        let owners = put.item["owners"]["B"].as_str().unwrap_or_default();
        // An owner is an id of 20 bytes and two stops.
        let owners = data_encoding::BASE64
            .decode(owners.as_bytes())
            .unwrap_or_default()
            .len()
            / 22;
        let releases = number("version").unwrap_or(0_usize).saturating_sub(owners) / 2;
        Self {
            committed_at: put.committed_at,
            visible_at: put.visible_at,
            mask,
            is_marked: number("cleared").unwrap_or(0) < releases,
        }
    }

    fn is_pooled(&self, legs: usize) -> bool {
        self.is_marked && (self.mask.trailing_ones() as usize) < legs
    }
}

impl Lists {
    pub(super) fn read(history: &[Put]) -> Self {
        let mut lists = Self::default();
        for put in history {
            let [pk, sk, doc] = ["pk", "sk", "doc"].map(|name| put.item[name]["S"].as_str().unwrap_or_default());
            if pk.starts_with("seats#")
                && let Some(Row::Seat(seat, mask)) = Row::read(&put.item)
            {
                lists.seats.entry(seat).or_default().push(SeatWrite::read(put, mask));
            } else if sk.starts_with("waiter#")
                && let Ok(waiter) = serde_json::from_str::<Waiter>(doc)
            {
                let committed_at = put.committed_at;
                let entry = lists.entries.entry(waiter.id.clone()).or_default();
                entry.0.push(EntryWrite { committed_at, waiter });
            }
        }
        lists
    }

    pub(super) fn in_class(&self, sale: &str, class: &str) -> impl Iterator<Item = &Entry> {
        let entries = self.entries.values();
        entries.filter(move |entry| entry.first().sale == sale && entry.first().class == class)
    }

    /// The entry that this reservation was offered to.
    pub(super) fn offered(&self, reservation: &str) -> Option<&Entry> {
        let mut entries = self.entries.values();
        entries.find(|entry| entry.last().reservation.as_deref() == Some(reservation))
    }

    /// Whether a reader may have seen a seat of so many legs pooled at some moment from `start` to `end`.
    pub(super) fn was_pooled(&self, seat: &Seat, legs: usize, start: Timestamp, end: Timestamp) -> bool {
        let writes = self.seats.get(seat).map_or(&[][..], Vec::as_slice);
        let replaced_at = writes.iter().skip(1).map(|next| next.visible_at);
        let mut writes = writes.iter().zip(replaced_at.chain([Timestamp::MAX]));
        writes.any(|(write, replaced_at)| write.is_pooled(legs) && write.committed_at <= end && start <= replaced_at)
    }
}
