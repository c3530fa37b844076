//! Which stations a query matches, and in what order to suggest them.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use super::{Identity, Spellings, Station, StationEntry, spelling::key_of};
use crate::{Invalid, text::fold};

const MAX_QUERY_CHARS: usize = 200;
/// Of a query's words, only the longest are looked up. The others filter what those find.
const WORDS_LOOKED_UP: usize = 3;

pub struct StationQuery<'a> {
    pub text: &'a str,
    spellings: Spellings,
}

impl<'a> StationQuery<'a> {
    /// `None` for a blank one.
    pub fn parse(text: &'a str) -> Result<Option<Self>, Invalid> {
        let detail = format_args!("must be at most {MAX_QUERY_CHARS} characters");
        Invalid::unless(text.chars().count() <= MAX_QUERY_CHARS, "q", detail)?;
        let spellings = Spellings::of(text);
        Ok((!fold(text).trim().is_empty()).then_some(Self { text, spellings }))
    }

    /// The starts of the [word keys](Station::word_keys) at which all of it matches.
    pub fn whole_starts(&self) -> BTreeSet<String> {
        self.spellings.wholes().into_iter().map(key_of).collect()
    }

    /// Those at which one of its words does, the longest first. Any one of them leads to every match.
    pub fn word_starts(&self) -> Vec<String> {
        let mut words = self.spellings.plain_words().to_vec();
        words.sort_by_key(|word| Reverse(word.len()));
        words.into_iter().take(WORDS_LOOKED_UP).map(key_of).collect()
    }

    pub fn matches(&self, station: &Station) -> bool {
        station.spellings().any(|name| name.match_query(&self.spellings)) || station.naming(self.text).is_some()
    }

    /// Least for the likeliest: one that it names in full, then the busier one, then one whose name starts with it.
    fn rank(&self, entry: &StationEntry) -> impl Ord + use<> {
        let naming = entry.station.naming(self.text);
        let name = fold(&entry.station.name);
        let starts_otherwise = !name.starts_with(&fold(self.text));
        (naming.is_none(), naming, Reverse(entry.calls), starts_otherwise, name)
    }
}

#[derive(Debug, Clone)]
pub struct Suggestion {
    pub station: Station,
    /// Tells it from its namesakes.
    pub hint: Option<String>,
}

/// Stations in order, each once.
pub struct Suggestions(Vec<(Identity, StationEntry)>);

impl Suggestions {
    /// Keeps the order of the entries. Of several for one station, it takes the newest names and the highest count.
    pub fn of(entries: impl IntoIterator<Item = StationEntry>) -> Self {
        let entries: Vec<_> = entries
            .into_iter()
            .map(|entry| (entry.station.identity(), entry))
            .collect();
        let identities = entries.iter().map(|(identity, _)| identity);
        let with_ids: Vec<Identity> = identities.filter(|identity| identity.id.is_some()).cloned().collect();

        let mut all = Self(Vec::new());
        for (identity, entry) in entries {
            if identity.id.is_some() || !with_ids.iter().any(|other| other.stands_for(&identity)) {
                all.add(identity, entry);
            }
        }
        all
    }

    fn add(&mut self, identity: Identity, entry: StationEntry) {
        let is_same = |other: &Identity| other.id == identity.id && other.stands_for(&identity);
        let Some(known) = self.0.iter_mut().find(|(other, _)| is_same(other)) else {
            return self.0.push((identity, entry));
        };
        let calls = entry.calls.max(known.1.calls);
        if entry.entered_at > known.1.entered_at {
            *known = (identity, entry);
        }
        known.1.calls = calls;
    }

    /// Those of the entries that match, the likeliest first.
    pub fn ranked(query: &StationQuery, entries: impl IntoIterator<Item = StationEntry>) -> Self {
        let mut all = Self::of(entries.into_iter().filter(|entry| query.matches(&entry.station)));
        all.0
            .sort_by_cached_key(|(identity, entry)| (query.rank(entry), identity.clone()));
        all
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn has(&self, station: &Station) -> bool {
        let identity = station.identity();
        self.0.iter().any(|(known, _)| known.stands_for(&identity))
    }

    /// Every station that has an id has a hint, so that it shows the same however it was found.
    pub fn with_hints(&self) -> Vec<Suggestion> {
        let mut namesakes = BTreeMap::<&str, Vec<Option<String>>>::new();
        for (identity, entry) in &self.0 {
            namesakes.entry(&identity.name).or_default().push(whereabouts(entry));
        }

        let suggestion = |(identity, entry): &(Identity, StationEntry)| {
            let station = entry.station.clone();
            let namesakes = &namesakes[identity.name.as_str()];
            let own = whereabouts(entry);
            let is_unique = namesakes.iter().filter(|other| **other == own).count() == 1;
            let hint = match (own, station.id.as_ref().or(station.code.as_ref())) {
                _ if station.id.is_none() && namesakes.len() == 1 => None,
                (Some(own), Some(label)) if !is_unique => Some(format!("{own} ({label})")),
                (own, label) => own.or(label.cloned()),
            };
            Suggestion { station, hint }
        };
        self.0.iter().map(suggestion).collect()
    }
}

fn whereabouts(entry: &StationEntry) -> Option<String> {
    match entry.neighbours.as_slice() {
        [] => None,
        [before, after] if before != after => Some(format!("between {before} and {after}")),
        [only, ..] => Some(format!("one stop from {only}")),
    }
}
