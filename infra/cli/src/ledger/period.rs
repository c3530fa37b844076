//! Days in a time zone. One may have 23 or 25 hours and need not start at midnight, so an instant's own local date
//! decides which it belongs to.

use anyhow::ensure;
use berth_domain::Timestamp;
use jiff::{ToSpan, ZonedDateTime, civil::Date, tz::TimeZone};

/// Ten years. Each day is a request at least.
const MAX_DAYS: i64 = 3660;

pub(super) fn zone(name: &str) -> Result<TimeZone, &'static str> {
    let zone = TimeZone::get(name).ok().filter(|zone| !zone.is_unknown());
    zone.ok_or("expected the name of a time zone, such as Europe/Paris or UTC")
}

pub(super) struct Period {
    first: Date,
    last: Date,
    zone: TimeZone,
    first_utc_day: Date,
    last_utc_day: Date,
}

impl Period {
    pub(super) fn new(first: Date, last: Date, zone: TimeZone) -> anyhow::Result<Self> {
        ensure!(first <= last, "--last-day is before --first-day");
        ensure!(
            first.duration_until(last).as_hours() / 24 < MAX_DAYS,
            "a ledger covers at most {MAX_DAYS} days"
        );
        ensure!(
            first.year() >= 1970 && last.year() < 9999,
            "the days must be in the years 1970 to 9998"
        );

        let starts_at = first.to_zoned_datetime(zone.clone())?.timestamp().as_millisecond();
        let ends_at = last
            .tomorrow()?
            .to_zoned_datetime(zone.clone())?
            .timestamp()
            .as_millisecond();
        Ok(Self {
            first,
            last,
            zone,
            first_utc_day: Timestamp::from_millis(starts_at).date(),
            last_utc_day: Timestamp::from_millis(ends_at - 1).date(),
        })
    }

    /// The ledger's own days that it overlaps.
    pub(super) fn utc_days(&self) -> impl Iterator<Item = Date> {
        self.first_utc_day
            .series(1.day())
            .take_while(|day| *day <= self.last_utc_day)
    }

    /// The local time of an instant, if that is in the period.
    pub(super) fn local(&self, at: Timestamp) -> anyhow::Result<Option<ZonedDateTime>> {
        let local = jiff::Timestamp::from_millisecond(at.millis())?.to_zoned_datetime(self.zone.clone());
        Ok((self.first..=self.last).contains(&local.date()).then_some(local))
    }
}
