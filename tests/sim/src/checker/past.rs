//! What the history of writes shows, and the final table does not.

use std::{collections::BTreeMap, ops::Range};

use berth_domain::Timestamp;
use serde_json::Value;

use super::{
    reservation::Reservation,
    stored::{Appended, Row, Seat},
};
use crate::cloud::Put;

#[derive(Default)]
pub(super) struct Past {
    /// A reservation's id for each time that its order was put, other than to erase its buyer.
    pub(super) orders_written: Vec<String>,
    /// By reservation: the place and time of the write that marked its order as written.
    marks: BTreeMap<String, (usize, Timestamp)>,
    /// Of every reservation and block, by id.
    pub(super) lives: BTreeMap<String, Life>,
    pub(super) tenures: BTreeMap<Seat, Vec<Tenure>>,
    /// Each seat's mask as each write left it, with the place of that write.
    masks: BTreeMap<Seat, Vec<(usize, u128)>>,
    /// When each job was last written.
    pub(super) jobs_ended_at: BTreeMap<String, Timestamp>,
    /// Of each sale, from its creation on.
    pub(super) sale_changes: BTreeMap<String, Vec<SaleChange>>,
    /// By reservation: each event that was put in the feed, with the place of that write.
    pub(super) appended: BTreeMap<String, Vec<(usize, Appended)>>,
    /// An entry's key for each time that it was put in the ledger.
    pub(super) entries_written: Vec<String>,
}

pub(super) struct SaleChange {
    /// The type of its event.
    pub(super) kind: &'static str,
    commit: usize,
    pub(super) committed_at: Timestamp,
    /// The sale's settings, as far as the operator sets them.
    settings: Value,
}

/// The settings that the workload changes. Any other change has a new edition.
const SETTINGS: [&str; 5] = ["edition", "paused", "closes_at", "cancellation", "deleted"];

/// A field that is left out is null, false or 0.
fn operators_part(settings: &Value) -> Value {
    let field = |name: &&str| {
        let value = &settings[name];
        let is_set = !value.is_null() && *value != false && *value != 0;
        is_set.then(|| (name.to_string(), value.clone()))
    };
    Value::Object(SETTINGS.iter().filter_map(field).collect())
}

/// A reservation as each write left it. There is at least one.
#[derive(Default)]
pub(super) struct Life(pub(super) Vec<Version>);

pub(super) struct Version {
    /// Its place among all writes.
    pub(super) commit: usize,
    /// The place of the last write of its transaction.
    pub(super) transaction: usize,
    pub(super) sent_at: Timestamp,
    pub(super) committed_at: Timestamp,
    pub(super) visible_at: Timestamp,
    pub(super) reservation: Reservation,
}

/// One version's hold on some legs of a seat.
pub(super) struct Tenure {
    pub(super) owner: String,
    pub(super) legs: Range<usize>,
    pub(super) commits: Range<usize>,
    /// Until no reader can see it any more.
    pub(super) time: Range<Timestamp>,
}

impl Life {
    pub(super) fn first(&self) -> &Version {
        &self.0[0]
    }

    /// As it is now, or was when it was removed.
    pub(super) fn last(&self) -> &Reservation {
        &self.0[self.0.len() - 1].reservation
    }

    /// Each version but the first, after the reservation that it replaced.
    pub(super) fn steps(&self) -> impl Iterator<Item = (&Reservation, &Version)> {
        self.0.windows(2).map(|pair| (&pair[0].reservation, &pair[1]))
    }

    /// The win, and a late payment that took seats again.
    pub(super) fn seatings(&self) -> impl Iterator<Item = &Version> {
        let again = self
            .steps()
            .filter(|(before, after)| !before.is_live() && after.reservation.is_live());
        [self.first()].into_iter().chain(again.map(|(_, after)| after))
    }

    pub(super) fn before(&self, commit: usize) -> Option<&Reservation> {
        let version = self.0.iter().rfind(|version| version.commit < commit)?;
        Some(&version.reservation)
    }

    /// What a reader may have seen of it at some moment from `start` to `end`.
    pub(super) fn during(&self, start: Timestamp, end: Timestamp) -> impl Iterator<Item = &Reservation> {
        let replaced_at = self
            .0
            .iter()
            .skip(1)
            .map(|next| next.visible_at)
            .chain([Timestamp::MAX]);
        let versions = self.0.iter().zip(replaced_at);
        versions
            .filter(move |(version, replaced_at)| version.committed_at <= end && start <= *replaced_at)
            .map(|(version, _)| &version.reservation)
    }

    fn tenures(&self) -> impl Iterator<Item = (Seat, Tenure)> {
        let successors = self.0.iter().skip(1).map(|next| (next.commit, next.visible_at));
        let ends = successors.chain([(usize::MAX, Timestamp::MAX)]);
        self.0.iter().zip(ends).flat_map(|(version, (end, ends_at))| {
            let reservation = &version.reservation;
            reservation.holdings().into_iter().map(move |(seat, legs)| {
                let tenure = Tenure {
                    owner: reservation.id.clone(),
                    legs,
                    commits: version.commit..end,
                    time: version.committed_at..ends_at,
                };
                (seat, tenure)
            })
        })
    }
}

impl Past {
    pub(super) fn read(history: &[Put]) -> Self {
        let mut past = Self::default();
        for (commit, put) in history.iter().enumerate() {
            match Row::read(&put.item) {
                Some(Row::Order(order)) if !past.is_erasing(&order.reservation, put) => {
                    past.orders_written.push(order.reservation)
                }
                Some(Row::LookUp(id, _, true)) => drop(past.marks.insert(id, (commit, put.committed_at))),
                Some(Row::Job(job)) => drop(past.jobs_ended_at.insert(job.id, put.committed_at)),
                Some(Row::Reservation(reservation)) => {
                    let life = past.lives.entry(reservation.id.clone()).or_default();
                    life.0.push(Version {
                        commit,
                        transaction: commit + put.followers,
                        sent_at: put.sent_at,
                        committed_at: put.committed_at,
                        visible_at: put.visible_at,
                        reservation: *reservation,
                    });
                }
                Some(Row::Seat(seat, mask)) => past.masks.entry(seat).or_default().push((commit, mask)),
                Some(Row::Definition(sale)) => past.note_sale(sale, &Value::Null, commit, put),
                Some(Row::Settings(sale, settings)) => past.note_sale(sale, &settings, commit, put),
                Some(Row::FeedPage(events)) => {
                    for event in events {
                        let appended = past.appended.entry(event.reservation.clone()).or_default();
                        appended.push((commit, event));
                    }
                }
                Some(Row::LedgerEntry(key)) => past.entries_written.push(key),
                _ => {}
            }
        }
        for (seat, tenure) in past.lives.values().flat_map(Life::tenures) {
            past.tenures.entry(seat).or_default().push(tenure);
        }
        past
    }

    /// Whether this reservation was erased in the transaction of `put`.
    fn is_erasing(&self, id: &str, put: &Put) -> bool {
        let last_step = self.lives.get(id).and_then(|life| life.steps().last());
        last_step.is_some_and(|(before, after)| {
            !before.is_erased() && after.reservation.is_erased() && after.committed_at == put.committed_at
        })
    }

    /// Blocks and jobs write the settings too, and change nothing of the sale.
    fn note_sale(&mut self, sale: String, settings: &Value, commit: usize, put: &Put) {
        let settings = operators_part(settings);
        let changes = self.sale_changes.entry(sale).or_default();
        let kind = match changes.last().map(|last| &last.settings) {
            None => "sale.created",
            Some(before) if *before == settings => return,
            Some(_) if settings["deleted"] == true => "sale.deleted",
            Some(before) if before["cancellation"] != settings["cancellation"] => "sale.cancelled",
            Some(_) => "sale.changed",
        };
        changes.push(SaleChange {
            kind,
            commit,
            committed_at: put.committed_at,
            settings,
        });
    }

    /// The place and time of the first write to say that the order writer was done with it.
    pub(super) fn ordered(&self, life: &Life) -> Option<(usize, Timestamp)> {
        let version = life.0.iter().find(|version| version.reservation.resend_at.is_none());
        let stored = version.map(|version| (version.commit, version.committed_at));
        stored.into_iter().chain(self.marks.get(&life.last().id).copied()).min()
    }

    pub(super) fn mask_after(&self, seat: &Seat, commit: usize) -> u128 {
        let mut writes = self.masks.get(seat).into_iter().flatten();
        writes.rfind(|(place, _)| *place <= commit).map_or(0, |(_, mask)| *mask)
    }

    pub(super) fn was_deleted_before(&self, sale: &str, commit: usize) -> bool {
        let mut changes = self.sale_changes.get(sale).into_iter().flatten();
        changes.any(|change| change.kind == "sale.deleted" && change.commit < commit)
    }
}
