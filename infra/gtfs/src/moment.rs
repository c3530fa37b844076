//! A time as a sale holds it: an instant, and the offset of the clock that shows it.

use std::fmt;

use berth_domain::LocalTime;
use jiff::{
    SignedDuration, Timestamp,
    civil::{Date, DateTime},
    tz::{Offset, TimeZone},
};
use serde::{Serialize, Serializer};

use crate::Checked;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Moment {
    pub(crate) instant: Timestamp,
    pub(crate) offset: Offset,
}

impl Moment {
    pub(crate) fn of(time: LocalTime) -> Self {
        Self {
            instant: Timestamp::from_millisecond(time.instant().millis()).unwrap_or(Timestamp::MAX),
            offset: time.offset(),
        }
    }

    /// What a service day's times count from: noon less twelve hours, in the agency's zone. That is midnight except
    /// on the days when the clocks change.
    pub(crate) fn start_of_service_day(day: Date, zone: &TimeZone) -> Checked<Self> {
        let noon = zone.to_timestamp(day.at(12, 0, 0, 0));
        let noon = noon.map_err(|_| format!("{day} is beyond the calendar"))?;
        let noon = Self {
            instant: noon,
            offset: zone.to_offset(noon),
        };
        Ok(noon.plus_seconds(-12 * 3600))
    }

    /// With the same offset.
    pub(crate) fn plus_seconds(self, seconds: i64) -> Self {
        let instant = self.instant.checked_add(SignedDuration::from_secs(seconds));
        Self {
            instant: instant.unwrap_or(Timestamp::MAX),
            ..self
        }
    }

    pub(crate) fn seconds_since(self, earlier: Self) -> i64 {
        self.instant.as_second() - earlier.instant.as_second()
    }

    pub(crate) fn shown_in(self, zone: &TimeZone) -> Self {
        Self {
            offset: zone.to_offset(self.instant),
            ..self
        }
    }

    pub(crate) fn clock(self) -> DateTime {
        self.offset.to_datetime(self.instant)
    }

    pub(crate) fn local_time(self) -> Checked<LocalTime> {
        LocalTime::try_from(self.to_string()).map_err(|why| format!("the time {self} {why}"))
    }
}

/// With a numeric offset even when that is zero: London in winter is a place's time, not `Z`.
impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.instant.display_with_offset(self.offset).fmt(f)
    }
}

impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
