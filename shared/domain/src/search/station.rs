//! What is kept of each station that a train has called at.

use std::collections::{BTreeMap, BTreeSet};

use rand::{Rng, RngExt};

use super::{Identity, Spellings, spelling::key_of};
use crate::{Sale, Timestamp, sale::Stop, text::fold};

/// A station as some sale has given it. After a renaming there are two with one id.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Station {
    pub name: String,
    pub code: Option<String>,
    pub id: Option<String>,
    pub aliases: Vec<String>,
}

/// How a text can be the whole of what a station is called, the surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    Own,
    Alias,
}

impl Station {
    fn of(stop: &Stop) -> Self {
        Self {
            name: stop.name.clone(),
            code: stop.code.clone(),
            id: stop.station.clone(),
            aliases: stop.aliases.clone(),
        }
    }

    pub(super) fn identity(&self) -> Identity {
        Identity::new(&self.name, self.code.as_deref(), self.id.as_deref())
    }

    /// Of its name and each alias.
    pub(super) fn spellings(&self) -> impl Iterator<Item = Spellings> {
        std::iter::once(&self.name)
            .chain(&self.aliases)
            .map(|name| Spellings::of(name))
    }

    /// It is entered under each of these, to be found by all of a name, code or id.
    pub fn whole_keys(&self) -> BTreeSet<String> {
        let labels = self.code.iter().chain(&self.id).map(|label| Spellings::of(label));
        self.spellings()
            .chain(labels)
            .flat_map(|spellings| spellings.wholes())
            .collect()
    }

    /// And under each of these, to be found by the start of a word.
    pub fn word_keys(&self) -> BTreeSet<String> {
        self.spellings()
            .flat_map(|spellings| spellings.tails())
            .map(key_of)
            .collect()
    }

    pub(super) fn naming(&self, text: &str) -> Option<Naming> {
        let typed = Spellings::of(text);
        let is_typed = |name: &String| Spellings::of(name).is_same_as(&typed);
        // Punctuation counts in an id, since 1-23 and 12-3 may be two stations.
        let is_its_id = self.id.as_ref().is_some_and(|id| fold(id) == fold(text));
        if is_its_id || is_typed(&self.name) || self.code.as_ref().is_some_and(is_typed) {
            Some(Naming::Own)
        } else {
            self.aliases.iter().any(is_typed).then_some(Naming::Alias)
        }
    }

    pub fn text_bytes(&self) -> usize {
        let texts = self.code.iter().chain(&self.id).chain(&self.aliases);
        self.name.len() + texts.map(String::len).sum::<usize>()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StationEntry {
    pub station: Station,
    /// The stops before and after it, on the first train that called there.
    pub neighbours: Vec<String>,
    /// About how many trains have called there.
    pub calls: u64,
    /// Formats 1 and 2 did not say.
    pub entered_at: Option<Timestamp>,
}

impl StationEntry {
    /// One for each station that the train serves, as if it were the first to.
    pub fn all_of(sale: &Sale, now: Timestamp) -> Vec<Self> {
        let served: Vec<&Stop> = sale.stops().iter().filter(|stop| stop.board || stop.alight).collect();
        let mut neighbours = BTreeMap::new();
        for (index, stop) in served.iter().enumerate() {
            let around = served[..index].last().into_iter().chain(served.get(index + 1));
            let names = around.map(|stop| stop.name.clone()).collect();
            neighbours.entry(Station::of(stop)).or_insert(names);
        }
        let entry = |(station, neighbours)| Self {
            station,
            neighbours,
            calls: 1,
            entered_at: Some(now),
        };
        neighbours.into_iter().map(entry).collect()
    }
}

/// One instance's count of the trains at a station. A timetable names a station thousands of times and only its order
/// of magnitude matters, so the count is stored each time that it has grown by two thirds.
#[derive(Debug, Clone, Copy)]
pub struct Tally {
    stored: u64,
    unstored: u64,
}

impl Tally {
    pub fn starting_at(stored: u64) -> Self {
        Self { stored, unstored: 0 }
    }

    /// From a count that others have stored. It starts anywhere on the way to the next write, so that instances which
    /// each see only a few trains still add up to the right count on average.
    pub fn resuming(stored: u64, rng: &mut impl Rng) -> Self {
        let unstored = rng.random_range(0..Self::step(stored));
        Self { stored, unstored }
    }

    fn step(stored: u64) -> u64 {
        (stored * 2 / 3).max(1)
    }

    /// Counts one train. Says how many to add to the stored count, if it is time to.
    pub fn count(&mut self) -> Option<u64> {
        self.unstored += 1;
        (self.unstored >= Self::step(self.stored)).then(|| {
            self.stored += self.unstored;
            std::mem::take(&mut self.unstored)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_stored_ever_more_rarely() {
        let mut tally = Tally::starting_at(1);
        let stored_at: Vec<u64> = (2..=100).filter(|_| tally.count().is_some()).collect();
        assert_eq!(stored_at, [2, 3, 5, 8, 13, 21, 35, 58, 96]);
    }

    #[test]
    fn instances_that_each_see_one_train_count_right_on_average() {
        let mut rng = crate::fixtures::rng();
        let added: u64 = (0..10_000).filter_map(|_| Tally::resuming(30, &mut rng).count()).sum();
        assert!((9000..11_000).contains(&added), "{added}");
    }
}
