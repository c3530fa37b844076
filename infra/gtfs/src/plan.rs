//! Which trips run on which days, and which of them an import is about.

use std::collections::BTreeSet;

use jiff::civil::Date;

use crate::feed::Trip;
use crate::warnings::Kind;
use crate::{Checked, Error, Feed, Template, doubts, id};

/// The service days of one import, first and last included.
#[derive(Clone, Copy, Debug)]
pub struct Days {
    first: Date,
    last: Date,
}

impl Days {
    pub const MAX: i64 = 366;

    pub fn new(first: Date, last: Date) -> Result<Self, Error> {
        if first <= last && first.duration_until(last).as_hours() / 24 < Self::MAX {
            Ok(Self { first, last })
        } else {
            Err(Error::Days)
        }
    }

    pub fn iter(self) -> impl Iterator<Item = Date> {
        std::iter::successors(Some(self.first), |day| day.tomorrow().ok()).take_while(move |day| *day <= self.last)
    }
}

/// What an import covers.
pub struct Plan<'a> {
    pub(crate) feed: &'a Feed,
    pub(crate) template: &'a Template,
    pub days: Days,
    /// The trips that were asked for. None means all.
    pub(crate) only: BTreeSet<&'a str>,
}

/// A trip on a day that it runs on.
pub(crate) struct Due<'a> {
    pub(crate) id: &'a str,
    /// One whose days cannot be known is due on every day, so that it is reported and not lost.
    pub(crate) trip: Checked<&'a Trip>,
    pub(crate) is_selected: bool,
}

impl Feed {
    /// Plans the trips with the given ids, or every trip if none is given.
    pub fn plan<'a>(&'a self, template: &'a Template, days: Days, only: &[String]) -> Result<Plan<'a>, Error> {
        let known = only.iter().map(|id| match self.trips.get_key_value(id) {
            Some((id, _)) => Ok(id.as_str()),
            None => Err(Error::UnknownTrip(id.clone())),
        });
        Ok(Plan {
            feed: self,
            template,
            days,
            only: known.collect::<Result<_, _>>()?,
        })
    }
}

impl<'a> Plan<'a> {
    /// How many runs there are, without making their sales.
    pub fn count(&self) -> usize {
        self.days.iter().map(|day| self.selected(day).count()).sum()
    }

    /// What the ids of that day's sales start with.
    pub fn id_stem(&self, day: Date) -> String {
        id::stem(self.template.id_prefix(), day)
    }

    /// The ids that the day's sales have, unless their trips were renumbered.
    pub fn usual_ids(&self, day: Date) -> impl Iterator<Item = String> {
        self.selected(day).map(move |due| self.usual_id(due.id, day))
    }

    /// What the operator should know although it stops nothing.
    pub fn warnings(&self) -> Vec<String> {
        let Days { first, last } = self.days;
        let mut lines = Vec::new();
        if let Some(start) = self.feed.start_date.filter(|start| first < *start) {
            lines.push(format!(
                "the feed starts on {start}, so its timetable may not hold before then"
            ));
        }
        if let Some(end) = self.feed.end_date.filter(|end| last > *end) {
            lines.push(format!(
                "the feed ends on {end}, so its timetable may not hold after that"
            ));
        }
        if self.days.iter().all(|day| self.selected(day).next().is_none()) {
            lines.push(format!("no trip runs from {first} to {last}"));
        }

        let mut warnings = self.feed.warnings.clone();
        for index in self.template.idle_rules(self.feed.routes.values()) {
            warnings.add(Kind::IdleRule, format_args!("routes[{index}]"));
        }
        let untyped = self.feed.routes.values().filter(|route| route.kind.is_none());
        let left_out = untyped.filter(|route| !self.template.takes(route));
        for id in left_out.map(|route| &route.id).collect::<BTreeSet<_>>() {
            warnings.add(Kind::UntypedRoute, format_args!("{id:?}"));
        }
        doubts::add(self, &mut warnings);
        lines.extend(warnings.lines());
        lines
    }

    pub(crate) fn usual_id(&self, trip: &str, day: Date) -> String {
        id::sale_id(self.template.id_prefix(), trip, day)
    }

    /// Every trip of that day, selected or not, in order of id.
    pub(crate) fn due(&self, day: Date) -> impl Iterator<Item = Due<'a>> {
        self.feed.trips.iter().filter_map(move |(id, trip)| {
            let running = trip.as_ref().map_err(String::clone).and_then(|trip| {
                let runs = self.feed.calendar.runs(&trip.service, day)?;
                Ok(runs.then_some(trip))
            });
            Some(Due {
                id,
                trip: running.transpose()?,
                is_selected: self.selects(id, trip),
            })
        })
    }

    pub(crate) fn selected(&self, day: Date) -> impl Iterator<Item = Due<'a>> {
        self.due(day).filter(|due| due.is_selected)
    }

    pub(crate) fn selects(&self, id: &str, trip: &Checked<Trip>) -> bool {
        let route = trip.as_ref().ok().and_then(|trip| self.feed.routes.get(&trip.route));
        (self.only.is_empty() || self.only.contains(id)) && route.is_none_or(|route| self.template.takes(route))
    }
}
