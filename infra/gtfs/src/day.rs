//! One service day: its trips, set against the sales that the server has for it.

use std::collections::HashSet;

use jiff::civil::Date;

use crate::feed::Trip;
use crate::marks::Marks;
use crate::moment::Moment;
use crate::pairing::{self, Candidate};
use crate::plan::Due;
use crate::sale::Draft;
use crate::{Checked, Existing, Plan, Sale, course, id};

/// What a sale's `continues_as` can hold.
const MAX_CONTINUATIONS: usize = 8;

pub struct Day<'a> {
    plan: &'a Plan<'a>,
    pub date: Date,
    /// In order of their trips' ids.
    trains: Vec<Train<'a>>,
    /// The sales that an import made, and that no trip of the day belongs to.
    unpaired: Vec<Existing>,
}

struct Train<'a> {
    due: Due<'a>,
    marks: Marks,
    sale_id: String,
    existing: Option<Existing>,
}

/// One trip on one service day.
#[derive(Debug)]
pub struct Run<'a> {
    pub trip: &'a str,
    pub existing: Option<&'a Existing>,
    /// The sale that the feed and the template come to, or why it cannot be sold.
    pub sale: Result<Sale, String>,
}

impl<'a> Plan<'a> {
    /// `existing` has the sales whose ids start with [`Self::id_stem`].
    pub fn day(&'a self, date: Date, mut existing: Vec<Existing>) -> Day<'a> {
        let prefix = self.template.id_prefix();
        existing.retain(|sale| id::is_of_day(&sale.id, prefix, date));
        // Of two sales that one trip fits, it has moved on to the one that is not named after it.
        existing.sort_by_cached_key(|sale| (sale.cancelled, sale.id == self.last_seen_as(sale, date)));
        let sales: Vec<Candidate> = existing.iter().map(|sale| self.sale_candidate(sale, date)).collect();
        let due: Vec<Due> = self.due(date).collect();
        let trips: Vec<Candidate> = due.iter().map(|due| self.trip_candidate(due, date)).collect();
        let pairs = pairing::pair(&trips, &sales);

        let taken: HashSet<String> = existing.iter().map(|sale| sale.id.clone()).collect();
        let mut existing: Vec<Option<Existing>> = existing.into_iter().map(Some).collect();
        let mut trains = Vec::new();
        for ((due, Candidate { id, marks }), place) in due.into_iter().zip(trips).zip(pairs) {
            let existing = place.and_then(|place| existing[place].take());
            let mut spare_ids = (0..=taken.len()).map(|attempt| id::spare_id(prefix, due.id, date, attempt));
            let sale_id = match &existing {
                Some(sale) => sale.id.clone(),
                None if taken.contains(&id) => spare_ids.find(|spare| !taken.contains(spare)).unwrap_or(id),
                None => id,
            };
            trains.push(Train {
                due,
                marks,
                sale_id,
                existing,
            });
        }

        let mut unpaired: Vec<Existing> = existing.into_iter().flatten().collect();
        unpaired.retain(|sale| sale.marks().is_some());
        unpaired.sort_by(|a, b| a.id.cmp(&b.id));
        Day {
            plan: self,
            date,
            trains,
            unpaired,
        }
    }

    fn last_seen_as(&self, sale: &Existing, date: Date) -> String {
        let by_record = sale.record.as_ref().map(|record| self.usual_id(&record.trip, date));
        by_record.unwrap_or_else(|| sale.id.clone())
    }

    fn sale_candidate(&self, sale: &Existing, date: Date) -> Candidate {
        Candidate {
            id: self.last_seen_as(sale, date),
            marks: sale.marks().unwrap_or_default(),
        }
    }

    fn trip_candidate(&self, due: &Due, date: Date) -> Candidate {
        let marks = || -> Checked<Marks> {
            let visits = course::visits(self.feed, due.trip.clone()?)?;
            let start = Moment::start_of_service_day(date, &self.feed.zone)?;
            Ok(Marks::of_trip(&visits, start))
        };
        Candidate {
            id: self.usual_id(due.id, date),
            marks: marks().unwrap_or_default(),
        }
    }
}

impl Day<'_> {
    /// Whether one of its trains runs on as a trip of the next service day, whose sale's id it must then know.
    pub fn needs_the_next(&self) -> bool {
        let mut trips = self.trains.iter().filter_map(|train| train.due.trip.as_ref().ok());
        trips.any(|trip| trip.continues_as.iter().any(|onward| self.is_overnight(trip, onward)))
    }

    /// Every selected run, in order of trip id. Each sale is made when it is asked for.
    pub fn runs<'a>(&'a self, next: Option<&'a Day>) -> impl Iterator<Item = Run<'a>> {
        let selected = self.trains.iter().filter(|train| train.due.is_selected);
        selected.map(move |train| Run {
            trip: train.due.id,
            existing: train.existing.as_ref(),
            sale: self.sale(train, next),
        })
    }

    /// The ids of the sales whose trip has gone. A feed says nothing of a day that it does not cover.
    pub fn missing(&self) -> Vec<&str> {
        let Plan { feed, only, .. } = self.plan;
        if !feed.covers(self.date) || !self.trains.iter().any(|train| train.due.trip.is_ok()) {
            return Vec::new();
        }

        let mut asked_for = HashSet::new();
        let mut spared = HashSet::new();
        for (id, trip) in feed.trips.iter().filter(|_| !self.unpaired.is_empty()) {
            let sale_id = self.plan.usual_id(id, self.date);
            if feed.calendar.may_be_cut_short || !self.plan.selects(id, trip) {
                spared.insert(sale_id);
            } else {
                asked_for.insert(sale_id);
            }
        }
        let has_gone = |sale: &&Existing| {
            let id = self.plan.last_seen_as(sale, self.date);
            !sale.cancelled && !spared.contains(&id) && (only.is_empty() || asked_for.contains(&id))
        };
        self.unpaired.iter().filter(has_gone).map(|sale| &*sale.id).collect()
    }

    fn sale(&self, train: &Train, next: Option<&Day>) -> Checked<Sale> {
        let trip = train.due.trip.clone()?;
        let continues_as = trip.continues_as.iter().filter_map(|onward| {
            let day = if self.is_overnight(trip, onward) { next? } else { self };
            day.sale_id_of(onward)
        });
        let draft = Draft {
            plan: self.plan,
            date: self.date,
            trip_id: train.due.id,
            trip,
            marks: &train.marks,
            continues_as: continues_as.take(MAX_CONTINUATIONS).collect(),
        };
        draft.into_sale(train.sale_id.clone(), train.existing.as_ref())
    }

    fn sale_id_of(&self, trip: &str) -> Option<String> {
        let place = self.trains.binary_search_by_key(&trip, |train| train.due.id).ok()?;
        Some(self.trains[place].sale_id.clone())
    }

    /// A trip that by its times sets out before the first has arrived is the next service day's.
    fn is_overnight(&self, trip: &Trip, onward: &str) -> bool {
        let onward = self.plan.feed.trips.get(onward).into_iter().flatten();
        let sets_out = onward
            .flat_map(|trip| trip.calls.iter().flatten())
            .find_map(|call| call.left());
        let arrives = trip.calls.iter().flatten().rev().find_map(|call| call.reached());
        sets_out
            .zip(arrives)
            .is_some_and(|(sets_out, arrives)| sets_out < arrives)
    }
}
