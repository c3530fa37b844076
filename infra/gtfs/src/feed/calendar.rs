//! The days that each service runs on: a weekly pattern, exceptions to it, or dates alone.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate};
use gtfs_structures::{CalendarDate, Exception};

use super::column::{Column, Form};
use super::source::Source;
use super::table::Table;
use crate::{Checked, Error};

const FLAG: Form = Form::OneOf(&["0", "1"]);
const WEEKS: Table = Table::new(
    "calendar.txt",
    &[
        Column::required("service_id"),
        Column::required("monday").of(FLAG),
        Column::required("tuesday").of(FLAG),
        Column::required("wednesday").of(FLAG),
        Column::required("thursday").of(FLAG),
        Column::required("friday").of(FLAG),
        Column::required("saturday").of(FLAG),
        Column::required("sunday").of(FLAG),
        Column::required("start_date").of(Form::Date),
        Column::required("end_date").of(Form::Date),
    ],
);
const DATES: Table = Table::new(
    "calendar_dates.txt",
    &[
        Column::required("service_id"),
        Column::required("date").of(Form::Date),
        Column::required("exception_type").of(Form::OneOf(&["1", "2"])),
    ],
)
.long();

#[derive(Default)]
pub(crate) struct Calendar(HashMap<String, Checked<Service>>);

#[derive(Default)]
struct Service {
    week: Option<Week>,
    /// Whether it runs, on the dates where the week does not decide.
    exceptions: HashMap<NaiveDate, bool>,
}

#[derive(PartialEq)]
struct Week {
    dates: RangeInclusive<NaiveDate>,
    from_monday: [bool; 7],
}

impl Calendar {
    pub(super) fn read(source: &mut Source) -> Result<Self, Error> {
        let mut calendar = Self::default();
        let has_weeks = WEEKS.read_if_present(source, |id, row: Checked<gtfs_structures::Calendar>| {
            calendar.amend(id, |service| {
                let row = row?;
                let week = Week {
                    dates: naive_date(row.start_date)?..=naive_date(row.end_date)?,
                    from_monday: [
                        row.monday,
                        row.tuesday,
                        row.wednesday,
                        row.thursday,
                        row.friday,
                        row.saturday,
                        row.sunday,
                    ],
                };
                if week.dates.is_empty() {
                    return Err(format!("calendar.txt ends its service {id:?} before starting it"));
                }
                if service.week.as_ref().is_some_and(|earlier| *earlier != week) {
                    return Err(format!("calendar.txt has different rows for its service {id:?}"));
                }
                service.week = Some(week);
                Ok(())
            });
        })?;
        let has_dates = DATES.read_if_present(source, |id, row: Checked<CalendarDate>| {
            calendar.amend(id, |service| {
                let row = row?;
                let date = naive_date(row.date)?;
                let runs = row.exception_type == Exception::Added;
                if service.exceptions.insert(date, runs) == Some(!runs) {
                    return Err(format!(
                        "calendar_dates.txt both adds and removes its service {id:?} on {date}"
                    ));
                }
                Ok(())
            });
        })?;
        if has_weeks || has_dates {
            Ok(calendar)
        } else {
            Err(Error::MissingFile("calendar.txt or calendar_dates.txt"))
        }
    }

    /// Applies a row to its service. The first fault stays.
    fn amend(&mut self, id: &str, change: impl FnOnce(&mut Service) -> Checked<()>) {
        let entry = self.0.entry(id.to_owned()).or_insert_with(|| Ok(Service::default()));
        if let Ok(Err(fault)) = entry.as_mut().map(change) {
            *entry = Err(fault);
        }
    }

    pub(crate) fn runs(&self, id: &str, day: NaiveDate) -> Checked<bool> {
        let service = self
            .0
            .get(id)
            .ok_or_else(|| format!("its service {id:?} is in no calendar"))?;
        let Service { week, exceptions } = service.as_ref().map_err(String::clone)?;
        let weekday = day.weekday().num_days_from_monday() as usize;
        let usually = week
            .as_ref()
            .is_some_and(|week| week.dates.contains(&day) && week.from_monday[weekday]);
        Ok(exceptions.get(&day).copied().unwrap_or(usually))
    }
}

/// Converts a date of `gtfs-structures`, which uses another date library, by way of ISO 8601.
pub(super) fn naive_date(date: impl ToString) -> Checked<NaiveDate> {
    let date = date.to_string();
    date.parse().map_err(|_| format!("{date} is not a date"))
}
