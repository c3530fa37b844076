//! The sale that a trip comes to on one day, and how that stands to the sale that exists.

use berth_domain::{Definition, Invalid};
use jiff::civil::Date;

use crate::course::{self, Course, Visit};
use crate::feed::Trip;
use crate::marks::Marks;
use crate::moment::Moment;
use crate::template::{Stop, Terms};
use crate::{Checked, Existing, Plan, Record, digest, name, unrecorded};

#[derive(Debug, PartialEq)]
pub struct Sale {
    pub id: String,
    /// It has passed the server's own checks.
    pub definition: Definition,
    /// To be kept with a sale that is created with that definition.
    pub record: Record,
    pub standing: Standing,
    /// If the trip has a new id: the existing sale's record with only that changed, so that the train is still known
    /// when a later edition retimes it.
    pub renumbered: Option<Record>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// No sale exists.
    New,
    /// The last import came to the same.
    Same,
    /// The feed and the template say the same, but this release makes more or better of it.
    Outdated,
    Changed,
}

/// All that goes into a sale.
pub(crate) struct Draft<'a> {
    pub(crate) plan: &'a Plan<'a>,
    pub(crate) date: Date,
    pub(crate) trip_id: &'a str,
    pub(crate) trip: &'a Trip,
    pub(crate) marks: &'a Marks,
    pub(crate) continues_as: Vec<String>,
}

impl Draft<'_> {
    pub(crate) fn into_sale(self, id: String, existing: Option<&Existing>) -> Checked<Sale> {
        let Plan { feed, template, .. } = self.plan;
        let route = feed.route(self.trip)?;
        let terms = template.terms_for(route);
        let course = Course::of(feed, self.trip, terms.shape_dist_unit())?;
        let start = Moment::start_of_service_day(self.date, &feed.zone)?;
        let stops = Stop::all(&course.halts, start, template.id_prefix());
        let name = name::of(terms.name(), route, self.trip, &stops);
        let definition = terms.fill(&name, &stops, &self.continues_as);
        let definition = definition.map_err(|fault| with_station(&fault, &stops))?;

        let record = Record {
            trip: self.trip_id.to_owned(),
            marks: self.marks.clone(),
            source: Some(self.source(terms)?),
            result: Some(digest::of(&definition)),
            applied: None,
        };
        let standing = match existing {
            None => Standing::New,
            Some(Existing { record: Some(old), .. }) if old.result == record.result => Standing::Same,
            Some(Existing { record: Some(old), .. }) if old.source == record.source => Standing::Outdated,
            Some(Existing { record: Some(_), .. }) => Standing::Changed,
            Some(existing) => self.without_record(existing, &definition, terms, start),
        };
        let renumbered = existing.and_then(|existing| self.renumbered(existing, &record, standing));
        Ok(Sale {
            id,
            definition,
            record,
            standing,
            renumbered,
        })
    }

    /// A digest of what the sale is made from, as the feed and the template have it. It is kept in records, so the
    /// scheme must not change.
    fn source(&self, terms: &Terms) -> Checked<String> {
        let feed = self.plan.feed;
        let route = feed.route(self.trip)?;
        let labels = [
            &route.short_name,
            &route.long_name,
            &self.trip.short_name,
            &self.trip.headsign,
        ];
        let visits = course::visits(feed, self.trip)?;
        let rows = visits.iter().map(|Visit { call, station }| {
            let names = (&station.id, &station.name, &station.code, &station.aliases);
            let place = (station.latitude, station.longitude, station.zone.iana_name());
            let times = (call.arrival, call.departure);
            (names, place, times, call.board, call.alight, call.shape_distance)
        });
        let rows: Vec<_> = rows.collect();
        let zone = feed.zone.iana_name();
        Ok(digest::of(&(&terms.digest, zone, labels, rows, &self.continues_as)))
    }

    fn without_record(&self, existing: &Existing, planned: &Definition, terms: &Terms, start: Moment) -> Standing {
        let Some(mut first) = existing.first.clone() else {
            return Standing::Changed;
        };
        if existing.is_public_view {
            // An operator adjusts these without editing the train.
            first.opens_at = planned.opens_at;
            first.closes_at = planned.closes_at;
            first.spread_seconds = planned.spread_seconds;
            first.challenge = planned.challenge;
            first.challenge_difficulty = planned.challenge_difficulty;
            first.rate_limit = planned.rate_limit;
        }
        if first == *planned {
            Standing::Same
        } else if unrecorded::is_of(&first, self.plan.feed, self.trip, terms, start) == Ok(true) {
            Standing::Outdated
        } else {
            Standing::Changed
        }
    }

    fn renumbered(&self, existing: &Existing, new: &Record, standing: Standing) -> Option<Record> {
        match &existing.record {
            Some(old) if old.trip == new.trip => None,
            Some(old) => Some(Record {
                trip: new.trip.clone(),
                marks: new.marks.clone(),
                ..old.clone()
            }),
            None if existing.id == self.plan.usual_id(self.trip_id, self.date) => None,
            None => Some(Record {
                source: new.source.clone().filter(|_| standing != Standing::Changed),
                result: new.result.clone().filter(|_| standing == Standing::Same),
                ..new.clone()
            }),
        }
    }
}

/// Whoever mends the feed knows a stop by its name, not by its place in a sale.
fn with_station(fault: &Invalid, stops: &[Stop]) -> String {
    let index = fault
        .field
        .strip_prefix("stops[")
        .and_then(|rest| rest.split(']').next());
    match index.and_then(|index| stops.get(index.parse::<usize>().ok()?)) {
        Some(stop) => format!("at {}, {fault}", name::cut(stop.name)),
        None => fault.to_string(),
    }
}
