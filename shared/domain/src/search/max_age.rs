//! How old a searcher lets an answer be. Counting every seat of every train for each search is most of its cost.

use std::time::Duration;

use crate::{Invalid, Timestamp};

/// What every public answer keeps to.
const USUAL_SECONDS: u32 = 2;
/// A CDN in front of Berth keeps nothing for longer.
const MOST_SECONDS: u32 = 300;
/// A count is good for this share of the time for which its sale has been open, since a sale moves fastest at first.
const SHARE_OF_TIME_OPEN: u32 = 10;
/// As many as one order may take. Below that, the exact number decides what a buyer does.
const LAST_FEW: u32 = 20;

/// The default is the usual two seconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct MaxAge {
    beyond_usual: Duration,
}

impl MaxAge {
    /// From the query parameter `max_age`.
    pub fn parse(text: Option<&str>) -> Result<Self, Invalid> {
        let seconds = text.map_or(Ok(USUAL_SECONDS), str::parse);
        let seconds = seconds.map_err(|_| Invalid::new("max_age", "must be a whole number of seconds"))?;
        Invalid::range("max_age", seconds, USUAL_SECONDS, MOST_SECONDS)?;
        Ok(Self {
            beyond_usual: Duration::from_secs((seconds - USUAL_SECONDS).into()),
        })
    }

    pub fn beyond_usual(self) -> Duration {
        self.beyond_usual
    }

    /// How much older than usual a count of a sale that opens at this time may be.
    pub fn for_count(self, opens_at: Timestamp, now: Timestamp) -> Duration {
        match u64::try_from(now.millis_since(opens_at)) {
            Ok(open_millis) => self
                .beyond_usual
                .min(Duration::from_millis(open_millis) / SHARE_OF_TIME_OPEN),
            Err(_) => self.beyond_usual,
        }
    }

    /// Whether a count that came to this must be a fresh one all the same.
    pub fn is_of_the_last_few(available: u32) -> bool {
        (1..LAST_FEW).contains(&available)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_count_never_reaches_back_over_an_opening() {
        let opens_at = Timestamp::from_millis(1_000_000);
        let max_age = MaxAge::parse(Some("32")).unwrap();
        let allowed = [-1, 0, 50, 300, 9000].map(|open| max_age.for_count(opens_at, opens_at.plus_seconds(open)));
        assert_eq!(allowed, [30, 0, 5, 30, 30].map(Duration::from_secs));
    }

    #[test]
    fn it_is_from_two_seconds_to_five_minutes() {
        assert_eq!(MaxAge::parse(None).unwrap(), MaxAge::default());
        let is_valid = ["1", "2", "300", "301", "-5", "2.5"].map(|text| MaxAge::parse(Some(text)).is_ok());
        assert_eq!(is_valid, [false, true, true, false, false, false]);
    }
}
