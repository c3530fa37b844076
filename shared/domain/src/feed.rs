//! The event feed: a few shards, each a chain of pages whose events are numbered without gaps.
//!
//! A page is stored under the number of its first event, on the condition that none is there. So no page ever appears
//! behind one that a reader has seen, and a cursor skips nothing, however late an event is published.

use std::{collections::VecDeque, fmt, str::FromStr};

use data_encoding::BASE64URL_NOPAD;

use crate::{Invalid, Timestamp, event::Event};

/// An event takes about a tenth of a write unit, so these carry some 60,000 a second.
pub const FEED_SHARDS: u8 = 8;
pub const MAX_PAGE_EVENTS: usize = 100;
const DAY_SECONDS: i64 = 86_400;
const FEED_DAYS: i64 = 30;
/// A shard's numbering lives in its last page. A quiet shard gets an empty page this often, so that it always has one.
const QUIET_DAYS: i64 = 7;
/// More than can be in a shard at once.
const MAX_EMPTY_PAGES: u64 = 8;

/// Where the feed starts for a reader who has no cursor.
pub fn starts_at(now: Timestamp) -> Timestamp {
    now.plus_seconds(-FEED_DAYS * DAY_SECONDS)
}

/// Whether every page from that time on is still stored. The extra day is for a reader who began at the very start.
pub fn reaches_back_to(time: Timestamp, now: Timestamp) -> bool {
    starts_at(now).plus_seconds(-DAY_SECONDS) <= time
}

#[derive(Debug, Clone, PartialEq)]
pub struct Page {
    /// The number of its first event.
    pub first: u64,
    pub appended_at: Timestamp,
    pub events: Vec<Event>,
}

impl Page {
    /// The number of the page after it. An empty page uses up one number.
    pub fn next(&self) -> u64 {
        self.first.saturating_add(self.events.len().max(1) as u64)
    }

    /// A day after the last cursor that could want it is refused.
    pub fn forget_at(&self) -> Timestamp {
        self.appended_at.plus_seconds((FEED_DAYS + 2) * DAY_SECONDS)
    }

    /// For a shard's last page.
    pub fn needs_a_successor(&self, now: Timestamp) -> bool {
        self.appended_at.plus_seconds(QUIET_DAYS * DAY_SECONDS) < now
    }
}

/// The next event to read in one shard.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub page: u64,
    /// How many of that page's events have been read.
    pub read: usize,
}

impl Place {
    pub fn start_of(page: u64) -> Self {
        Self { page, read: 0 }
    }

    /// The numbers of the pages that can hold the next `count` events.
    pub fn pages_for(self, count: usize) -> std::ops::RangeInclusive<u64> {
        self.page..=self.page.saturating_add((self.read + count) as u64 + MAX_EMPTY_PAGES)
    }
}

/// A place in each shard that is being followed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FeedCursor {
    pub places: Vec<Place>,
    /// Nothing that is still to be read was appended before this.
    pub as_of: Timestamp,
}

impl FeedCursor {
    pub fn check_age(&self, now: Timestamp) -> Result<(), Invalid> {
        let detail = format_args!("is older than the feed, which keeps {FEED_DAYS} days; start again without one");
        Invalid::unless(reaches_back_to(self.as_of, now), "cursor", detail)
    }

    /// Moves over up to `limit` events, those that were appended first. `shards` has the pages at each place, as they
    /// were read at `now` or later.
    pub fn advance(&mut self, shards: Vec<Vec<Page>>, limit: usize, now: Timestamp) -> Vec<Event> {
        let chain = |(pages, place): (Vec<Page>, &Place)| unbroken(pages, place.page);
        let mut shards: Vec<VecDeque<Page>> = shards.into_iter().zip(&self.places).map(chain).collect();
        let mut events = Vec::new();

        self.as_of = now;
        while let Some((shard, page)) = take_oldest(&mut shards) {
            let place = &mut self.places[shard];
            let unread = page.events.get(place.read..).unwrap_or_default();
            let room = limit - events.len();
            events.extend_from_slice(&unread[..unread.len().min(room)]);

            if unread.len() < room {
                *place = Place::start_of(page.next());
                continue;
            }
            *place = match unread.len() - room {
                0 => Place::start_of(page.next()),
                _ => Place {
                    read: place.read + room,
                    ..*place
                },
            };
            self.as_of = page.appended_at;
            break;
        }
        events
    }
}

/// A read that runs beside two appends could show the second without the first.
fn unbroken(pages: Vec<Page>, mut expected: u64) -> VecDeque<Page> {
    let follows = |page: &Page| std::mem::replace(&mut expected, page.next()) == page.first;
    pages.into_iter().take_while(follows).collect()
}

fn take_oldest(shards: &mut [VecDeque<Page>]) -> Option<(usize, Page)> {
    let fronts = shards
        .iter()
        .enumerate()
        .filter_map(|(shard, pages)| Some((pages.front()?.appended_at, shard)));
    let (_, shard) = fronts.min()?;
    Some((shard, shards[shard].pop_front()?))
}

impl fmt::Display for FeedCursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places: Vec<_> = self.places.iter().map(|place| (place.page, place.read)).collect();
        let json = serde_json::json!([self.as_of.millis(), places]).to_string();
        f.write_str(&BASE64URL_NOPAD.encode(json.as_bytes()))
    }
}

impl FromStr for FeedCursor {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let json = BASE64URL_NOPAD.decode(text.as_bytes()).unwrap_or_default();
        let (millis, places): (i64, [(u64, u8); FEED_SHARDS as usize]) = serde_json::from_slice(&json)
            .map_err(|_| Invalid::new("cursor", "is malformed: it is not one that the feed gave out"))?;
        let place = |(page, read): (u64, u8)| Place {
            page,
            read: read.into(),
        };
        Ok(Self {
            places: places.map(place).into(),
            as_of: Timestamp::from_millis(millis),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fixtures::{NOW, seeded};

    fn page(first: u64, second: i64, events: usize) -> Page {
        let event = |number: usize| Event::test(NOW.plus_seconds(second).plus_millis(number as i64));
        Page {
            first,
            appended_at: NOW.plus_seconds(second),
            events: (0..events).map(event).collect(),
        }
    }

    fn start(shards: usize) -> FeedCursor {
        FeedCursor {
            places: vec![Place::default(); shards],
            as_of: NOW,
        }
    }

    #[test]
    fn a_page_that_shows_before_its_predecessor_waits() {
        let mut cursor = start(1);
        assert_eq!(
            cursor.advance(vec![vec![page(0, 0, 2), page(5, 2, 1)]], 10, NOW).len(),
            2
        );
        assert_eq!(cursor.places, [Place::start_of(2)]);
    }

    #[test]
    fn a_cursor_ages_with_what_it_has_not_read() {
        let later = NOW.plus_seconds(31 * DAY_SECONDS + 1);
        let mut behind = start(1);
        behind.advance(vec![vec![page(0, 0, 2)]], 1, later);
        assert!(
            behind
                .check_age(later)
                .unwrap_err()
                .detail
                .contains("older than the feed")
        );

        let mut caught_up = start(1);
        caught_up.advance(vec![vec![page(0, 0, 2)]], 3, later);
        assert_eq!(caught_up.check_age(later), Ok(()));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn following_gives_every_event_once_in_order_of_appending(
            appends in proptest::collection::vec((0..FEED_SHARDS as usize, 0..12_usize), 0..8),
            limit in 1..20_usize,
        ) {
            let mut shards = vec![Vec::<Page>::new(); FEED_SHARDS.into()];
            let mut appended = Vec::new();
            for (second, (shard, events)) in (0..).zip(appends) {
                let next = page(shards[shard].last().map_or(0, Page::next), second, events);
                appended.extend(next.events.clone());
                shards[shard].push(next);
            }

            let mut cursor = start(FEED_SHARDS.into());
            let mut seen = Vec::new();
            for _ in 0..=appended.len() {
                let read = |(pages, place): (&Vec<Page>, &Place)| {
                    pages.iter().filter(|page| place.pages_for(limit).contains(&page.first)).cloned().collect()
                };
                let events = cursor.advance(shards.iter().zip(&cursor.places).map(read).collect(), limit, NOW);
                prop_assert_eq!(events.len(), limit.min(appended.len() - seen.len()));
                seen.extend(events);
                cursor = cursor.to_string().parse().unwrap();
            }
            prop_assert_eq!(seen, appended);
        }
    }
}
