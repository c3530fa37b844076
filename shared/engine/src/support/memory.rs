//! Everything that an instance remembers between requests, and the most that each part may take.

use std::{
    hash::Hash,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use berth_domain::{
    BuyerId, Mask, Sale, SaleId, Span, Timestamp,
    sale::Stock,
    search::{Station, Tally},
    waitlist::Turn,
    webhook::Webhook,
};
use berth_store::{ListId, Window};
use lru::LruCache;
use tokio::time::Instant;

use super::{budget::Lane, directory::KnownPage, positions::Line, quota::Floor};

/// How long anything that can change is answered from memory, counted from the start of its read.
/// With a second in a CDN on top, it is within the promised two.
pub(crate) const FRESH: Duration = Duration::from_millis(900);

/// What was read from then on is fresh.
pub(crate) fn fresh_from() -> Instant {
    older_from(Duration::ZERO)
}

/// The same, for a reader who takes what is so much `older`.
pub(crate) fn older_from(older: Duration) -> Instant {
    let now = Instant::now();
    now.checked_sub(FRESH + older).unwrap_or(now)
}

const MEBIBYTE: usize = 1 << 20;
/// What an entry takes beside its value: its key and its place in the map.
const ENTRY_BYTES: usize = 400;

/// A block's masks, and the time of day at which they were read. A seat that a waiting list still has is full.
pub(crate) type SeenMasks = (Timestamp, Arc<[Mask]>);

/// One class in one edition of one sale, so that nothing known of an old edition is held against a new one.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct StockKey(SaleId, String, u64);

impl From<Stock<'_>> for StockKey {
    fn from(stock: Stock<'_>) -> Self {
        Self(stock.sale.clone(), stock.class.id.clone(), stock.edition)
    }
}

pub(crate) struct Memories {
    /// The age is that of the settings, which say whether the edition is still in force.
    pub(crate) sales: Memory<SaleId, Aged<Sale>>,
    /// Apart from `sales`, so that a flood of made-up ids cannot push real ones out.
    pub(crate) unknown_sales: Memory<SaleId, Aged<()>>,
    pub(crate) pages: Memory<(StockKey, u32), KnownPage>,
    /// The smallest quantity of a class and journey that did not fit, with so many seat changes.
    pub(crate) sold_out: Memory<(StockKey, Span, usize), Aged<usize>>,
    pub(crate) floors: Memory<StockKey, Aged<Floor>>,
    pub(crate) turns: Memory<ListId, Aged<Turn>>,
    /// The start of a long waiting list, or with `true`, a sample of all of it.
    pub(crate) lines: Memory<(ListId, bool), Aged<Line>>,
    /// For public answers only. Selling always reads afresh.
    pub(crate) masks: Memory<(StockKey, u32), Aged<SeenMasks>>,
    pub(crate) windows: Memory<(BuyerId, SaleId), Window>,
    /// Sales whose writes were throttled, and when to try them again.
    pub(crate) resting: Memory<SaleId, Instant>,
    /// The calls that the payment provider throttled, and when to make them again.
    pub(crate) throttled: Memory<Lane, Instant>,
    /// The timer's rare duties that this instance has seen to, by name.
    pub(crate) duties: Memory<String, ()>,
    pub(crate) webhooks: Memory<(), Aged<Vec<Webhook>>>,
    /// The stations that are known to be in every list.
    pub(crate) stations: Memory<Station, Tally>,
}

impl Default for Memories {
    fn default() -> Self {
        Self {
            sales: Memory::new(8 * MEBIBYTE),
            unknown_sales: Memory::new(MEBIBYTE),
            pages: Memory::new(4 * MEBIBYTE),
            sold_out: Memory::new(2 * MEBIBYTE),
            floors: Memory::new(MEBIBYTE / 4),
            turns: Memory::new(MEBIBYTE / 4),
            lines: Memory::new(MEBIBYTE),
            masks: Memory::new(8 * MEBIBYTE),
            windows: Memory::new(2 * MEBIBYTE),
            resting: Memory::new(MEBIBYTE / 4),
            throttled: Memory::new(MEBIBYTE / 64),
            duties: Memory::new(MEBIBYTE / 64),
            webhooks: Memory::new(MEBIBYTE / 64),
            stations: Memory::new(4 * MEBIBYTE),
        }
    }
}

/// A value, and when the read that it came from began.
#[derive(Debug, Clone)]
pub(crate) struct Aged<T> {
    pub(crate) value: T,
    pub(crate) since: Instant,
}

impl<T> Aged<T> {
    pub(crate) fn is_fresh(&self) -> bool {
        self.since.elapsed() < FRESH
    }
}

/// A map that forgets what was used longest ago once it is over its budget of bytes.
pub(crate) struct Memory<K, V> {
    budget: usize,
    shelf: Mutex<Shelf<K, V>>,
}

struct Shelf<K, V> {
    entries: LruCache<K, (V, usize)>,
    bytes: usize,
}

impl<K: Hash + Eq, V: Clone> Memory<K, V> {
    fn new(budget: usize) -> Self {
        Self {
            budget,
            shelf: Mutex::new(Shelf {
                entries: LruCache::unbounded(),
                bytes: 0,
            }),
        }
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf<K, V>> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn get(&self, key: &K) -> Option<V> {
        self.shelf().entries.get(key).map(|(value, _)| value.clone())
    }

    pub(crate) fn forget(&self, key: &K) {
        let mut shelf = self.shelf();
        shelf.bytes -= shelf.entries.pop(key).map_or(0, |(_, bytes)| bytes);
    }

    /// `heap_bytes` is what the value points to.
    pub(crate) fn put(&self, key: K, value: V, heap_bytes: usize) {
        let mut shelf = self.shelf();
        let bytes = heap_bytes + ENTRY_BYTES;
        let replaced = shelf.entries.put(key, (value, bytes)).map_or(0, |(_, bytes)| bytes);
        shelf.bytes = shelf.bytes + bytes - replaced;
        while shelf.bytes > self.budget
            && let Some((_, (_, bytes))) = shelf.entries.pop_lru()
        {
            shelf.bytes -= bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_used_longest_ago_makes_room() {
        let memory = Memory::new(3 * ENTRY_BYTES);
        for key in [1, 2, 2, 3] {
            memory.put(key, (), 0);
        }
        memory.get(&1);
        memory.put(4, (), ENTRY_BYTES);
        assert_eq!(
            [1, 2, 3, 4].map(|key| memory.get(&key).is_some()),
            [true, false, false, true]
        );
    }
}
