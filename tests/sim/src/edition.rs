//! A sale as its operator knows it, between one change and the next.

use std::collections::BTreeSet;

use berth_domain::Timestamp;

use crate::{START, sales::DEPARTS_AFTER_SECONDS};

#[derive(Debug, Clone)]
pub(crate) struct Edition {
    /// Each numbers its seats from 0, so only the class tells two seats apart.
    pub(crate) offers: Vec<Offer>,
    /// Behind the first timetable, at every stop from `delayed_from` on.
    pub(crate) delay_minutes: usize,
    pub(crate) delayed_from: usize,
    /// Whether every other stop has a new name.
    pub(crate) renamed: bool,
}

/// One class of a sale.
#[derive(Debug, Clone, Default)]
pub(crate) struct Offer {
    pub(crate) sale: &'static str,
    pub(crate) class: &'static str,
    pub(crate) seats: usize,
    /// 0 for goods. They are of one size, and numbered from 1 in the order in which they were added.
    pub(crate) carriages: usize,
    /// How many of them came after the sale had opened.
    pub(crate) added_carriages: usize,
    pub(crate) withdrawn_carriages: BTreeSet<usize>,
    pub(crate) withdrawn: bool,
    pub(crate) legs: usize,
    /// Of one item on one leg.
    pub(crate) price: u64,
    /// Over all classes of the sale. 0 for none.
    pub(crate) limit: usize,
    pub(crate) fee_percent: u64,
    pub(crate) real_name: bool,
}

impl Edition {
    pub(crate) fn first(offers: Vec<Offer>) -> Self {
        Self {
            offers,
            delay_minutes: 0,
            delayed_from: 0,
            renamed: false,
        }
    }

    /// For what all classes share.
    pub(crate) fn terms(&self) -> &Offer {
        &self.offers[0]
    }

    pub(crate) fn offer(&self, class: &str) -> &Offer {
        let offer = self.offers.iter().find(|offer| offer.class == class);
        offer.expect("no class is ever removed")
    }

    pub(crate) fn stop_name(&self, stop: usize) -> String {
        if self.renamed && stop % 2 == 1 {
            format!("Halt {stop}")
        } else {
            format!("Stop {stop}")
        }
    }

    pub(crate) fn stop_time(&self, stop: usize) -> Timestamp {
        let delay = if stop < self.delayed_from {
            0
        } else {
            self.delay_minutes
        };
        START.plus_seconds(DEPARTS_AFTER_SECONDS + 60 * (60 * stop + delay) as i32)
    }
}

impl Offer {
    pub(crate) fn is_train(&self) -> bool {
        self.carriages > 0
    }

    pub(crate) fn carriage_name(&self, number: usize) -> String {
        format!("{}{number}", &self.class[..1])
    }

    pub(crate) fn carriage_seats(&self) -> usize {
        self.seats / self.carriages
    }

    /// `None` for goods.
    pub(crate) fn carriage_of(&self, seat: usize) -> Option<usize> {
        self.is_train().then(|| seat / self.carriage_seats() + 1)
    }

    pub(crate) fn is_in_withdrawn_carriage(&self, seat: usize) -> bool {
        self.carriage_of(seat)
            .is_some_and(|carriage| self.withdrawn_carriages.contains(&carriage))
    }

    pub(crate) fn is_on_sale(&self, seat: usize) -> bool {
        seat < self.seats && !self.withdrawn && !self.is_in_withdrawn_carriage(seat)
    }
}
