//! A sale as its operator knows it, between one change and the next.

use std::collections::BTreeSet;

use berth_domain::Timestamp;

use crate::{START, sales::DEPARTS_AFTER_SECONDS};

#[derive(Debug, Clone)]
pub(crate) struct Edition {
    /// Each numbers its seats from 0, so only the class tells two seats apart.
    pub(crate) classes: Vec<Class>,
    /// Behind the first timetable, at every stop from `delayed_from` on.
    pub(crate) delay_minutes: usize,
    pub(crate) delayed_from: usize,
    /// Whether every other stop has a new name.
    pub(crate) renamed: bool,
}

/// One class of a sale.
#[derive(Debug, Clone, Default)]
pub(crate) struct Class {
    pub(crate) sale: &'static str,
    pub(crate) id: &'static str,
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
    /// For each item.
    pub(crate) exchange_fee: u64,
    pub(crate) real_name: bool,
    pub(crate) has_list: bool,
    /// Of the offer [`EARLY`]. Without one, the class has no offers.
    pub(crate) quota: Option<usize>,
    /// Until how many seconds before departure its first carriage is only for journeys of [`LONG_JOURNEY`] legs.
    pub(crate) protected_until: Option<i32>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Offer {
    pub(crate) id: &'static str,
    pub(crate) percent: u64,
    pub(crate) fee_percent: u64,
}

pub(crate) const EARLY: Offer = Offer {
    id: "early",
    percent: 61,
    fee_percent: 50,
};
/// It has no quota.
pub(crate) const FLEXIBLE: Offer = Offer {
    id: "flexible",
    percent: 130,
    fee_percent: 0,
};
pub(crate) const CHILD_PERCENT: u64 = 55;
pub(crate) const LONG_JOURNEY: usize = 3;

impl Edition {
    pub(crate) fn first(classes: Vec<Class>) -> Self {
        Self {
            classes,
            delay_minutes: 0,
            delayed_from: 0,
            renamed: false,
        }
    }

    /// For what all classes share.
    pub(crate) fn terms(&self) -> &Class {
        &self.classes[0]
    }

    pub(crate) fn class(&self, id: &str) -> &Class {
        let class = self.classes.iter().find(|class| class.id == id);
        class.expect("no class is ever removed")
    }

    /// Whether a journey of so many legs may be given this seat at that time.
    pub(crate) fn sells(&self, class: &str, seat: usize, legs: usize, time: Timestamp) -> bool {
        let class = self.class(class);
        let is_running = |seconds: i32| time < self.stop_time(0).plus_seconds(-seconds);
        let is_protected = class.carriage_of(seat) == Some(1) && class.protected_until.is_some_and(is_running);
        class.is_on_sale(seat) && (legs >= LONG_JOURNEY || !is_protected)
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

impl Class {
    pub(crate) fn is_train(&self) -> bool {
        self.carriages > 0
    }

    pub(crate) fn carriage_name(&self, number: usize) -> String {
        format!("{}{number}", &self.id[..1])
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

    fn is_on_sale(&self, seat: usize) -> bool {
        seat < self.seats && !self.withdrawn && !self.is_in_withdrawn_carriage(seat)
    }
}
