//! The days that each service runs on: a weekly pattern, exceptions to it, or dates alone.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use jiff::civil::Date;

use super::row::Row;
use super::source::Source;
use super::table::{Presence, Table};
use crate::{Checked, Error};

const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];
const WEEKS: Table = Table::new(
    "calendar.txt",
    &[
        "service_id",
        "monday",
        "tuesday",
        "wednesday",
        "thursday",
        "friday",
        "saturday",
        "sunday",
        "start_date",
        "end_date",
    ],
    &[],
);
const DATES: Table = Table::new("calendar_dates.txt", &["service_id", "date", "exception_type"], &[]).long();
/// The `exception_type` of a date on which a service runs.
const ADDED: u8 = 1;

#[derive(Default)]
pub(crate) struct Calendar {
    services: HashMap<String, Checked<Service>>,
    /// Whether one of its two files is empty, so that a service may run on more days than it seems to.
    pub(crate) may_be_cut_short: bool,
}

#[derive(Default)]
struct Service {
    week: Option<Week>,
    /// Whether it runs, on the dates where the week does not decide.
    exceptions: HashMap<Date, bool>,
}

#[derive(PartialEq)]
struct Week {
    dates: RangeInclusive<Date>,
    from_monday: [bool; 7],
}

impl Calendar {
    pub(super) fn read(source: &mut Source) -> Result<Self, Error> {
        let mut calendar = Self::default();
        let weeks = WEEKS.read_if_present(source, |row| calendar.amend(row, Service::add_week))?;
        let dates = DATES.read_if_present(source, |row| calendar.amend(row, Service::add_exception))?;
        if ![weeks, dates].contains(&Presence::Present) {
            return Err(Error::MissingFile("calendar.txt or calendar_dates.txt"));
        }
        calendar.may_be_cut_short = [weeks, dates].contains(&Presence::Empty);
        Ok(calendar)
    }

    /// Applies a row to its service. The first fault stays.
    fn amend(&mut self, row: &Row, change: fn(&mut Service, &Row) -> Checked<()>) {
        let entry = self.services.entry(row.key().to_owned());
        let entry = entry.or_insert_with(|| Ok(Service::default()));
        if let Ok(service) = entry
            && let Err(fault) = change(service, row)
        {
            *entry = Err(fault);
        }
    }

    pub(crate) fn runs(&self, id: &str, day: Date) -> Checked<bool> {
        let service = self.services.get(id);
        let service = service.ok_or_else(|| format!("its service {id:?} is in no calendar"))?;
        let Service { week, exceptions } = service.as_ref().map_err(String::clone)?;
        let weekday = day.weekday().to_monday_zero_offset() as usize;
        let usually = week
            .as_ref()
            .is_some_and(|week| week.dates.contains(&day) && week.from_monday[weekday]);
        Ok(exceptions.get(&day).copied().unwrap_or(usually))
    }
}

impl Service {
    fn add_week(&mut self, row: &Row) -> Checked<()> {
        let id = row.key();
        let mut week = Week {
            dates: date(row, "start_date")?..=date(row, "end_date")?,
            from_monday: [false; 7],
        };
        for (runs, name) in week.from_monday.iter_mut().zip(WEEKDAYS) {
            *runs = row.choice(name, 0..=1)?.ok_or_else(|| row.lacks(name))? == 1;
        }

        if week.dates.is_empty() {
            return Err(format!("calendar.txt ends its service {id:?} before starting it"));
        }
        if self.week.as_ref().is_some_and(|earlier| *earlier != week) {
            return Err(format!("calendar.txt has different rows for its service {id:?}"));
        }
        self.week = Some(week);
        Ok(())
    }

    fn add_exception(&mut self, row: &Row) -> Checked<()> {
        let date = date(row, "date")?;
        let kind = row.choice("exception_type", 1..=2)?;
        let runs = kind.ok_or_else(|| row.lacks("exception_type"))? == ADDED;
        if self.exceptions.insert(date, runs) == Some(!runs) {
            let id = row.key();
            return Err(format!(
                "calendar_dates.txt both adds and removes its service {id:?} on {date}"
            ));
        }
        Ok(())
    }
}

fn date(row: &Row, column: &str) -> Checked<Date> {
    row.date(column)?.ok_or_else(|| row.lacks(column))
}
