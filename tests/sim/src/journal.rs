//! What the clients sent and were told, on the true clock.

use std::ops::Range;

use berth_domain::Timestamp;
use serde_json::Value;

use crate::Answer;

#[derive(Debug, Default)]
pub(crate) struct Journal {
    pub(crate) stories: Vec<Story>,
    pub(crate) pauses: Vec<Pause>,
    /// Every sale's orders, as the operator's list showed them at the end.
    pub(crate) orders: Vec<Value>,
}

/// One class of a sale, as its operator knows it.
#[derive(Debug, Clone)]
pub(crate) struct Offer {
    pub(crate) sale: &'static str,
    pub(crate) class: &'static str,
    pub(crate) seats: usize,
    /// 0 for goods.
    pub(crate) carriages: usize,
    pub(crate) legs: usize,
    /// Of one item on one leg.
    pub(crate) price: u64,
    /// Over all classes of the sale. 0 for none.
    pub(crate) limit: usize,
    pub(crate) fee_percent: u64,
    pub(crate) real_name: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Pause {
    pub(crate) sale: &'static str,
    pub(crate) answered_at: Timestamp,
    /// When the first request to resume was sent.
    pub(crate) lifted_at: Timestamp,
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
    pub(crate) offer: Offer,
    pub(crate) legs: Range<usize>,
    pub(crate) quantity: usize,
    pub(crate) sells: Vec<Exchange>,
    /// Every other answer about its reservation.
    pub(crate) news: Vec<Exchange>,
    /// When it first asked to cancel or refund.
    pub(crate) undone_at: Option<Timestamp>,
    /// When it first paid, in any way.
    pub(crate) paid_at: Option<Timestamp>,
    /// The ids and amounts of the payments that the operator reported.
    pub(crate) cash: Vec<(String, u64)>,
}

impl Story {
    /// What the wish costs, by the operator's price list.
    pub(crate) fn amount(&self) -> u64 {
        self.offer.price * (self.legs.len() * self.quantity) as u64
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
