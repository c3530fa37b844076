//! Instants, and local times that keep the offset they were given with.

use std::fmt;

use jiff::{
    SignedDuration,
    civil::{Date, DateTime},
    fmt::temporal::Pieces,
    tz::Offset,
};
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
    pub fn date(self) -> Date {
        Offset::UTC.to_datetime(self.on_the_calendar()).date()
    }

    /// The start of 1970 stands for an instant that no calendar has, such as [`Self::MAX`].
    fn on_the_calendar(self) -> jiff::Timestamp {
        jiff::Timestamp::from_millisecond(self.0).unwrap_or_default()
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
        write!(f, "{:.3}", self.on_the_calendar())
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
    instant: jiff::Timestamp,
    offset: Offset,
    zulu: bool,
}

const NOT_RFC_3339: &str = "must be an RFC 3339 time with an offset, such as 2030-06-05T09:55:00-04:00";
const OUT_OF_RANGE: &str = "must be in the years 1970 to 8999";

impl LocalTime {
    fn new(spelling: Spelling) -> Result<Self, &'static str> {
        let years = [spelling.offset, Offset::UTC].map(|offset| offset.to_datetime(spelling.instant).year());
        let is_in_range = years.iter().all(|year| (1970..9000).contains(year));
        is_in_range.then_some(Self(spelling)).ok_or(OUT_OF_RANGE)
    }

    pub fn instant(self) -> Timestamp {
        Timestamp(self.0.instant.as_millisecond())
    }

    pub fn offset(self) -> Offset {
        self.0.offset
    }

    /// With the same offset.
    pub fn plus_seconds(self, seconds: i64) -> Result<Self, &'static str> {
        let instant = self.0.instant.checked_add(SignedDuration::from_secs(seconds));
        Self::new(Spelling {
            instant: instant.map_err(|_| OUT_OF_RANGE)?,
            ..self.0
        })
    }

    /// The day and the minute that a clock shows where this time was given.
    pub fn on_the_clock(self) -> String {
        self.clock().strftime("%Y-%m-%d %H:%M").to_string()
    }

    /// The day on a calendar that hangs where this time was given.
    pub fn date(self) -> Date {
        self.clock().date()
    }

    fn clock(self) -> DateTime {
        self.0.offset.to_datetime(self.0.instant)
    }
}

impl PartialEq for LocalTime {
    fn eq(&self, other: &Self) -> bool {
        self.0.instant == other.0.instant && self.0.offset == other.0.offset
    }
}

impl TryFrom<String> for LocalTime {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (clock, offset) = rfc_3339(&text).ok_or(NOT_RFC_3339)?;
        Self::new(Spelling {
            instant: offset.to_timestamp(clock).map_err(|_| OUT_OF_RANGE)?,
            offset,
            zulu: text.ends_with(['Z', 'z']),
        })
    }
}

/// The parser alone takes more of ISO 8601 than this: a time without seconds, say, or with a zone's name.
fn rfc_3339(text: &str) -> Option<(DateTime, Offset)> {
    const TO_THE_NANOSECOND: usize = "2030-06-05T09:55:00.123456789".len();

    let text = text.replace('\u{2212}', "-").to_ascii_uppercase();
    let form = text.replace(|c: char| c.is_ascii_digit(), "0");
    let time = form.strip_prefix("0000-00-00")?.strip_prefix(['T', ' '])?;
    let rest = time.strip_prefix("00:00:00")?;
    let offset = rest
        .strip_prefix(".0")
        .map_or(rest, |rest| rest.trim_start_matches('0'));
    if !matches!(offset, "Z" | "+00:00" | "-00:00") {
        return None;
    }

    let (clock, offset) = text.split_at(text.len() - offset.len());
    let text = [clock.get(..TO_THE_NANOSECOND).unwrap_or(clock), offset].concat();
    let pieces = Pieces::parse(&text).ok()?;
    let offset = pieces.to_numeric_offset()?;
    (offset.seconds().abs() < 86_400).then_some((pieces.date().to_datetime(pieces.time()?), offset))
}

impl From<LocalTime> for String {
    fn from(LocalTime(Spelling { instant, offset, zulu }): LocalTime) -> Self {
        let digits = match instant.subsec_nanosecond() {
            0 => 0,
            nanos if nanos % 1_000_000 == 0 => 3,
            nanos if nanos % 1000 == 0 => 6,
            _ => 9,
        };
        if zulu {
            format!("{instant:.digits$}")
        } else {
            format!("{:.digits$}", instant.display_with_offset(offset))
        }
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
            "2030-06-06T21:30:00Z",
            "2030-06-06T00:30:00.000250+05:45",
            "2030-06-06T23:30:00.000000250-00:30",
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
    fn every_spelling_of_rfc_3339_reads() {
        for (text, shown) in [
            ("2030-06-06t21:30:00z", "2030-06-06T21:30:00Z"),
            ("2030-06-06 21:30:00.5-00:00", "2030-06-06T21:30:00.500+00:00"),
            ("2030-06-06T21:30:00.000\u{2212}04:00", "2030-06-06T21:30:00-04:00"),
            ("2030-06-06T21:30:00.1234567891Z", "2030-06-06T21:30:00.123456789Z"),
            ("2030-06-30T23:59:60Z", "2030-06-30T23:59:59Z"),
        ] {
            assert_eq!(String::from(LocalTime::try_from(text.to_owned()).unwrap()), shown);
        }
    }

    #[test]
    fn an_instant_is_shown_in_utc_to_the_millisecond() {
        assert_eq!(Timestamp(86_400_000).to_string(), "1970-01-02T00:00:00.000Z");
        assert_eq!(Timestamp::MAX.to_string(), "1970-01-01T00:00:00.000Z");
    }

    #[test]
    fn a_time_without_an_offset_or_in_another_form_is_refused() {
        for text in [
            "2030-01-01T10:00:00",
            "2030-01-01T10:00+01:00",
            "2030-01-01T10:00:00+01",
            "2030-01-01T10:00:00+24:00",
            "2030-01-01T10:00:00.Z",
            "2030-02-30T10:00:00Z",
            "20300101T100000Z",
            "2030-01-01T10:00:00+01:00[Europe/Paris]",
        ] {
            assert_eq!(LocalTime::try_from(text.to_owned()), Err(NOT_RFC_3339), "{text}");
        }
    }
}
