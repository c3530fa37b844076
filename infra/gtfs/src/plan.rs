//! Which trips run on which days, and the sale of each run.

use chrono::{NaiveDate, TimeDelta};

use crate::feed::{Call, Station, Trip};
use crate::template::{Stop, Time};
use crate::{Checked, Error, Feed, Template, distance, id, schedule};

const MAX_STOPS: usize = berth_domain::MAX_LEGS as usize + 1;
const MAX_NAME_CHARS: usize = 200;

/// The service days of one import, first and last included.
#[derive(Clone, Copy, Debug)]
pub struct Days {
    first: NaiveDate,
    last: NaiveDate,
}

impl Days {
    pub const MAX: i64 = 366;

    pub fn new(first: NaiveDate, last: NaiveDate) -> Result<Self, Error> {
        if (0..Self::MAX).contains(&(last - first).num_days()) {
            Ok(Self { first, last })
        } else {
            Err(Error::Days)
        }
    }
}

/// One trip on one service day.
#[derive(Debug, PartialEq)]
pub struct Run<'a> {
    pub trip: &'a str,
    pub day: NaiveDate,
    /// Its sale, or why it cannot be sold.
    pub sale: Result<Sale, String>,
}

/// What to send to `PUT /v1/admin/sales/{id}`.
#[derive(Debug, PartialEq)]
pub struct Sale {
    pub id: String,
    /// JSON that has passed the server's own checks.
    pub definition: String,
}

/// The runs that an import covers.
pub struct Plan<'a> {
    feed: &'a Feed,
    template: &'a Template,
    days: Days,
    trips: Vec<(&'a String, &'a Checked<Trip>)>,
}

impl Feed {
    /// Plans the trips with the given ids, or every trip if none is given.
    pub fn plan<'a>(&'a self, template: &'a Template, days: Days, only: &[String]) -> Result<Plan<'a>, Error> {
        if let Some(unknown) = only.iter().find(|id| !self.trips.contains_key(*id)) {
            return Err(Error::UnknownTrip(unknown.clone()));
        }
        let trips = self
            .trips
            .iter()
            .filter(|(id, _)| only.is_empty() || only.contains(id))
            .collect();
        Ok(Plan {
            feed: self,
            template,
            days,
            trips,
        })
    }
}

impl<'a> Plan<'a> {
    /// Every run, by day and then by trip id. Each sale is made when it is asked for.
    pub fn runs(&self) -> impl Iterator<Item = Run<'a>> {
        self.due().map(|(id, day, trip)| Run {
            trip: id,
            day,
            sale: trip.and_then(|trip| self.sale(id, day, trip)),
        })
    }

    /// How many runs there are, without making their sales.
    pub fn count(&self) -> usize {
        self.due().count()
    }

    /// What the operator should know although it stops nothing.
    pub fn warnings(&self) -> Vec<String> {
        let Days { first, last } = self.days;
        let mut warnings = self.feed.warnings.clone();
        if let Some(start) = self.feed.start_date.filter(|start| first < *start) {
            warnings.push(format!(
                "the feed starts on {start}, so its timetable may not hold before then"
            ));
        }
        if let Some(end) = self.feed.end_date.filter(|end| last > *end) {
            warnings.push(format!(
                "the feed ends on {end}, so its timetable may not hold after that"
            ));
        }
        if self.due().next().is_none() {
            warnings.push(format!("no trip runs from {first} to {last}"));
        }
        warnings
    }

    /// A trip whose days cannot be known is due on every day, so that it is reported and not lost.
    fn due(&self) -> impl Iterator<Item = (&'a str, NaiveDate, Checked<&'a Trip>)> {
        self.days
            .first
            .iter_days()
            .take_while(|day| *day <= self.days.last)
            .flat_map(move |day| {
                self.trips.iter().filter_map(move |&(id, trip)| {
                    let running = trip.as_ref().map_err(String::clone).and_then(|trip| {
                        let runs = self.feed.calendar.runs(&trip.service, day)?;
                        Ok(runs.then_some(trip))
                    });
                    Some((id.as_str(), day, running.transpose()?))
                })
            })
    }

    fn sale(&self, id: &str, day: NaiveDate, trip: &Trip) -> Checked<Sale> {
        let calls = sellable_calls(trip)?;
        let stations: Vec<&Station> = calls
            .iter()
            .map(|call| self.feed.stations.get(call.station))
            .collect::<Checked<_>>()?;
        let metres = distance::metres_along(calls, &stations, self.template.shape_dist_unit())?;
        let dwells = schedule::dwells(calls, &stations, &metres)?;
        let start = schedule::start_of_service_day(day, self.feed.zone)?;
        let stops: Vec<Stop> = (0..calls.len())
            .map(|index| {
                let call = &calls[index];
                let station = stations[index];
                let dwell = dwells[index];
                let arrives = index > 0;
                let departs = index + 1 < calls.len();
                let local = |seconds: u32| {
                    Time(
                        (start + TimeDelta::seconds(seconds.into()))
                            .with_timezone(&station.zone)
                            .fixed_offset(),
                    )
                };
                Stop {
                    name: &station.name,
                    code: station.code.as_deref(),
                    arrives_at: arrives.then(|| local(dwell.arrival)),
                    departs_at: departs.then(|| local(dwell.departure)),
                    board: (!call.board).then_some(false),
                    alight: (!call.alight).then_some(false),
                    metres: metres[index],
                }
            })
            .collect();
        let definition = self
            .template
            .fill(&self.name(trip, &stations), &stops)
            .map_err(|fault| fault.to_string())?;
        Ok(Sale {
            id: id::sale_id(self.template.id_prefix(), id, day),
            definition,
        })
    }

    /// As in "Intercity 693 Winnipeg – Churchill".
    fn name(&self, trip: &Trip, stations: &[&Station]) -> String {
        let line = self.template.name().or(trip.line.as_deref());
        let number = trip.number.as_deref().filter(|number| Some(*number) != line);
        let ends = format!("{} – {}", stations[0].name, stations[stations.len() - 1].name);
        let parts: Vec<&str> = [line, number, Some(&ends)].into_iter().flatten().collect();
        parts.join(" ").chars().take(MAX_NAME_CHARS).collect()
    }
}

/// A trip's calls, of which there are then at least two.
fn sellable_calls(trip: &Trip) -> Checked<&[Call]> {
    let calls = trip.calls.as_deref().map_err(String::clone)?;
    if !(2..=MAX_STOPS).contains(&calls.len()) {
        return Err(format!(
            "a sale needs 2 to {MAX_STOPS} stops, and it has {}",
            calls.len()
        ));
    }
    Ok(calls)
}
