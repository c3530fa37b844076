//! What one seed has beside ordinary buying.

use crate::{Bug, Fault, Weather};

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Theme {
    pub(super) has_lists: bool,
    pub(super) has_travellers: bool,
    pub(super) is_high_volume: bool,
}

impl Theme {
    /// A run with a planted bug has what that bug needs, and nothing more.
    pub(super) fn choose(weather: &Weather, seed: u64) -> Self {
        let theme = match weather.bug() {
            None => Self {
                has_lists: matches!(seed % 8, 3 | 5 | 7),
                has_travellers: matches!(seed % 8, 1 | 5),
                is_high_volume: matches!(seed % 32, 6 | 13),
            },
            Some(bug) => Self {
                has_lists: matches!(bug, Bug::SellIgnoresPool | Bug::PoolNeverCleared),
                has_travellers: matches!(bug, Bug::ExchangeIgnoresOldRevision | Bug::ConnectionTakesOneTrain),
                is_high_volume: false,
            },
        };
        if theme.has_lists && weather.chance(0.5) {
            weather.set(Fault::LeaseRunsOut, 0.8);
        }
        theme
    }
}
