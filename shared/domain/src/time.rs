//! Instants, and local times that keep the offset they were given with.

use std::fmt;

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, SecondsFormat};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// An instant in UTC, to the millisecond.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "LocalTime", into = "String")]
#[schema(value_type = String, format = DateTime)]
pub struct Timestamp(i64);

impl Timestamp {
    pub const MIN: Self = Self(i64::MIN);
    pub const MAX: Self = Self(i64::MAX);

    pub const fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    pub const fn millis(self) -> i64 {
        self.0
    }

    /// Whole seconds since 1970.
    pub const fn seconds(self) -> i64 {
        self.0.div_euclid(1000)
    }

    /// Its day in UTC.
    pub fn date(self) -> NaiveDate {
        DateTime::from_timestamp_millis(self.0).unwrap_or_default().date_naive()
    }

    pub const fn plus_millis(self, millis: i64) -> Self {
        Self(self.0.saturating_add(millis))
    }

    pub fn plus_seconds(self, seconds: impl Into<i64>) -> Self {
        self.plus_millis(seconds.into().saturating_mul(1000))
    }

    /// Negative if `earlier` is in fact later.
    pub const fn millis_since(self, earlier: Self) -> i64 {
        self.0.saturating_sub(earlier.0)
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = DateTime::from_timestamp_millis(self.0).unwrap_or_default();
        f.write_str(&time.to_rfc3339_opts(SecondsFormat::Millis, true))
    }
}

impl From<Timestamp> for String {
    fn from(time: Timestamp) -> Self {
        time.to_string()
    }
}

impl From<LocalTime> for Timestamp {
    fn from(time: LocalTime) -> Self {
        time.instant()
    }
}

/// An RFC 3339 time with an offset, in the years 1970 to 8999. It is shown with the offset it was given with.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String", into = "String")]
#[schema(value_type = String, format = DateTime)]
pub struct LocalTime(Spelling);

#[derive(Debug, Clone, Copy)]
struct Spelling {
    time: DateTime<FixedOffset>,
    zulu: bool,
}

impl LocalTime {
    pub fn instant(self) -> Timestamp {
        Timestamp(self.0.time.timestamp_millis())
    }

    /// The day and the minute that a clock shows where this time was given.
    pub fn on_the_clock(self) -> String {
        self.0
            .time
            .naive_local()
            .to_string()
            .chars()
            .take("2030-06-05 09:55".len())
            .collect()
    }

    /// The day on a calendar that hangs where this time was given.
    pub fn date(self) -> NaiveDate {
        self.0.time.date_naive()
    }
}

impl PartialEq for LocalTime {
    fn eq(&self, other: &Self) -> bool {
        self.0.time == other.0.time && self.0.time.offset() == other.0.time.offset()
    }
}

impl TryFrom<String> for LocalTime {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let time = DateTime::parse_from_rfc3339(&text)
            .map_err(|_| "must be an RFC 3339 time with an offset, such as 2030-06-05T09:55:00-04:00")?;
        if [time.year(), time.to_utc().year()]
            .iter()
            .any(|year| !(1970..9000).contains(year))
        {
            return Err("must be in the years 1970 to 8999");
        }
        Ok(Self(Spelling {
            time,
            zulu: text.ends_with(['Z', 'z']),
        }))
    }
}

impl From<LocalTime> for String {
    fn from(LocalTime(spelling): LocalTime) -> Self {
        spelling.time.to_rfc3339_opts(SecondsFormat::AutoSi, spelling.zulu)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_local_time_is_shown_as_it_was_given() {
        for text in [
            "2030-06-06T21:30:00-05:00",
            "2030-06-06T21:30:00+00:00",
            "2030-06-06T21:30:00.250Z",
        ] {
            let time = LocalTime::try_from(text.to_owned()).unwrap();
            assert_eq!(String::from(time), text);
            assert_eq!(time.date().to_string(), "2030-06-06");
        }
    }

    #[test]
    fn a_time_that_could_not_be_read_back_in_utc_is_refused() {
        for text in ["8999-12-31T23:00:00-05:00", "1970-01-01T00:00:00+01:00"] {
            assert!(LocalTime::try_from(text.to_owned()).is_err(), "{text}");
        }
    }

    #[test]
    fn a_time_without_an_offset_is_refused() {
        assert!(LocalTime::try_from("2030-01-01T10:00:00".to_owned()).is_err());
    }
}
