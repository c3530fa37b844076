//! What the clients sent and were told, on the true clock.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use berth_domain::Timestamp;
use serde_json::Value;

use crate::{
    Answer,
    edition::{CHILD_PERCENT, Class, Edition, Offer},
};

#[derive(Debug, Default)]
pub(crate) struct Journal {
    pub(crate) stories: Vec<Story>,
    pub(crate) bookings: Vec<Booking>,
    pub(crate) sales: BTreeMap<&'static str, SaleLog>,
    /// Every sale's orders, as the operator's list showed them at the end.
    pub(crate) orders: Vec<Value>,
    /// All that one cursor was given, from the feed's start to its end.
    pub(crate) events: Vec<Value>,
    pub(crate) subscriptions: Vec<Subscription>,
    pub(crate) books: Books,
    pub(crate) erasures: Vec<Erasure>,
    /// When all owed work was done, and the last buyers had yet to come.
    pub(crate) settled_at: Option<Timestamp>,
}

#[derive(Debug)]
pub(crate) struct Erasure {
    pub(crate) buyer: String,
    pub(crate) asked: Exchange,
}

#[derive(Debug, Clone)]
pub(crate) struct Scan {
    /// Who made it, and no other scan of this reservation.
    pub(crate) gate: String,
    pub(crate) item: usize,
    pub(crate) code: String,
    pub(crate) is_offline: bool,
    pub(crate) exchange: Exchange,
}

/// A webhook, as its receiver knows it.
#[derive(Debug)]
pub(crate) struct Subscription {
    pub(crate) url: String,
    /// `None` for all.
    pub(crate) types: Option<&'static [&'static str]>,
    /// The `webhook-id` and the body of each post that it answered with a 2xx.
    pub(crate) accepted: Vec<(String, Value)>,
}

/// The ledger's entries at the end.
#[derive(Debug, Default)]
pub(crate) struct Books {
    pub(crate) by_sale: Vec<Value>,
    pub(crate) by_day: Vec<Value>,
}

/// What the operator did to one sale.
#[derive(Debug, Default)]
pub(crate) struct SaleLog {
    /// The first definition, and then one for each change.
    pub(crate) changes: Vec<Change>,
    pub(crate) pause: Option<Pause>,
    pub(crate) blocks: Vec<Block>,
    pub(crate) reseat_jobs: Vec<Exchange>,
    pub(crate) closing: Option<Exchange>,
    pub(crate) cancelling: Option<Exchange>,
    pub(crate) deleting: Option<Exchange>,
    /// The ids of the refunds that were paid back by hand.
    pub(crate) settled: Vec<String>,
    /// Made at the end.
    pub(crate) searches: Vec<Search>,
}

#[derive(Debug)]
pub(crate) struct Change {
    pub(crate) sent_at: Timestamp,
    pub(crate) answered_at: Timestamp,
    pub(crate) edition: Edition,
}

#[derive(Debug, Clone)]
pub(crate) struct Pause {
    pub(crate) answered_at: Timestamp,
    /// When the first request to resume was sent.
    pub(crate) lifted_at: Timestamp,
}

#[derive(Debug)]
pub(crate) struct Block {
    /// Also its idempotency key.
    pub(crate) note: String,
    pub(crate) answer: Answer,
    /// Whether it was lifted, or given a time to end.
    pub(crate) ends: bool,
    /// The name of the wish that asked for it at the counter.
    pub(crate) offered_to: Option<String>,
}

/// For the journeys from one stop to the last.
#[derive(Debug)]
pub(crate) struct Search {
    pub(crate) from: usize,
    pub(crate) date: String,
    /// Those of this sale.
    pub(crate) found: Vec<Value>,
}

#[derive(Debug, Clone)]
pub(crate) struct Exchange {
    pub(crate) sent_at: Timestamp,
    pub(crate) answered_at: Timestamp,
    pub(crate) answer: Answer,
}

/// One wish of one buyer, from the first request for it on.
#[derive(Debug, Clone)]
pub(crate) struct Story {
    /// The name of its passengers, by which a stored reservation is traced back to it.
    pub(crate) name: String,
    pub(crate) buyer: String,
    /// As the buyer first saw it.
    pub(crate) class: Class,
    pub(crate) legs: Range<usize>,
    pub(crate) quantity: usize,
    /// How many of its passengers are.
    pub(crate) children: usize,
    pub(crate) offer: Option<Offer>,
    /// The total that it sent with its request.
    pub(crate) amount: Option<u64>,
    /// Whether it asked for its stops by their first names.
    pub(crate) names_stops: bool,
    pub(crate) sells: Vec<Exchange>,
    /// In their place, if it went to the waiting list.
    pub(crate) joins: Vec<Exchange>,
    /// Every other answer about its entry.
    pub(crate) entry_news: Vec<Exchange>,
    pub(crate) asked_to_leave_at: Option<Timestamp>,
    /// Every other answer about its reservation.
    pub(crate) news: Vec<Exchange>,
    pub(crate) refunds_asked_at: Vec<Timestamp>,
    /// Each list of carriages and seats that the operator asked to move it to.
    pub(crate) seats_named: Vec<Vec<(String, String)>>,
    /// The ids and amounts of the payments that the operator reported.
    pub(crate) cash: Vec<(String, u64)>,
    /// The ids of those that the operator was told `not_found` for, and so returns.
    pub(crate) returned_cash: Vec<String>,
    /// The id of the payment that went with its request at the counter.
    pub(crate) counter_payment: Option<String>,
    /// Each amount that a clerk asked to refund, with every click's answer.
    pub(crate) compensations: Vec<(u64, Vec<Exchange>)>,
    pub(crate) scans: Vec<Scan>,
}

/// One request of a traveller. Its reservation is traced back to it by the story's name in its metadata.
#[derive(Debug)]
pub(crate) struct Booking {
    /// Of its first train, with all that it was told.
    pub(crate) story: Story,
    /// The wish for a second train.
    pub(crate) onward: Option<Story>,
    pub(crate) replaces: Option<String>,
    /// The most that it accepts.
    pub(crate) seat_changes: usize,
}

impl Booking {
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Story> {
        [&self.story].into_iter().chain(&self.onward)
    }
}

impl Journal {
    /// Those of travellers too.
    pub(crate) fn all_stories(&self) -> impl Iterator<Item = &Story> {
        let booked = self.bookings.iter().map(|booking| &booking.story);
        self.stories.iter().chain(booked)
    }

    pub(crate) fn may_be_erased_by(&self, buyer: &str, time: Timestamp) -> bool {
        let mut erasures = self.erasures.iter();
        erasures.any(|erasure| erasure.buyer == buyer && erasure.asked.sent_at <= time)
    }
}

impl Scan {
    /// Or the problem's code.
    pub(crate) fn result(&self) -> &str {
        let answer = &self.exchange.answer;
        answer.body["result"].as_str().unwrap_or(answer.outcome())
    }
}

impl Subscription {
    pub(crate) fn wants(&self, event: &Value) -> bool {
        self.types
            .is_none_or(|types| types.iter().any(|kind| event["type"] == *kind))
    }

    /// Those of the events that it wants and has not accepted.
    pub(crate) fn missing<'a>(&self, events: &'a [Value]) -> Vec<&'a Value> {
        let ids: BTreeSet<_> = self.accepted.iter().map(|(id, _)| Some(id.as_str())).collect();
        let is_missing = |event: &&Value| self.wants(event) && !ids.contains(&event["id"].as_str());
        events.iter().filter(is_missing).collect()
    }
}

impl SaleLog {
    pub(crate) fn last_edition(&self) -> &Edition {
        &self.changes.last().expect("a sale starts with a definition").edition
    }

    /// Those that the table may have had at some moment from `start` to `end`.
    pub(crate) fn editions(&self, start: Timestamp, end: Timestamp) -> impl Iterator<Item = &Edition> {
        let successors = self.changes.iter().skip(1);
        let gone_at = successors.map(|next| next.answered_at).chain([Timestamp::MAX]);
        self.changes
            .iter()
            .zip(gone_at)
            .filter(move |(change, gone_at)| change.sent_at <= end && start < *gone_at)
            .map(|(change, _)| &change.edition)
    }

    /// The request that stopped its selling for good.
    pub(crate) fn ending(&self) -> Option<&Exchange> {
        self.cancelling.as_ref().or(self.closing.as_ref())
    }

    pub(crate) fn may_be_deleted_by(&self, time: Timestamp) -> bool {
        self.deleting.as_ref().is_some_and(|deleting| deleting.sent_at <= time)
    }
}

impl Story {
    /// What the wish costs by this price list.
    pub(crate) fn cost_in(&self, edition: &Edition) -> u64 {
        let fare = edition.class(self.class.id).price * self.legs.len() as u64;
        let price = |type_percent: u64| fare * self.offer.map_or(100, |offer| offer.percent) * type_percent / 10_000;
        price(CHILD_PERCENT) * self.children as u64 + price(100) * (self.quantity - self.children) as u64
    }

    pub(crate) fn fee_percent(&self) -> u64 {
        self.offer.map_or(self.class.fee_percent, |offer| offer.fee_percent)
    }

    /// The answers that showed its reservation, with the state that they showed.
    pub(crate) fn sightings(&self) -> impl Iterator<Item = (&Exchange, &str)> {
        let all = self
            .sells
            .iter()
            .chain(&self.news)
            .filter(|exchange| exchange.answer.status < 300);
        all.filter_map(|exchange| Some((exchange, exchange.answer.body["state"].as_str()?)))
    }
}
