//! What a passenger means by one end of a journey.

use std::collections::BTreeSet;

use super::{Identity, Station, Tag, identity::tag};
use crate::{Sale, Span, text::fold};

/// Each name is a partition to read.
const MAX_NAMES: usize = 4;

/// The stations that a text names, as texts or as their tags.
#[derive(Debug, Clone)]
pub struct Place<T = String> {
    /// Folded. It finds a stop by its name or code, also before that stop's station has been entered.
    typed: T,
    is_an_id: bool,
    stations: Vec<Identity<T>>,
}

impl Place {
    /// Those of the stations that the text names. If it is the id of one, it names no other.
    pub fn new(text: &str, mut stations: Vec<Station>) -> Self {
        let has_this_id = |station: &Station| station.id.as_deref() == Some(text);
        let is_an_id = stations.iter().any(has_this_id);
        if is_an_id {
            stations.retain(has_this_id);
        } else {
            stations.retain(|station| station.naming(text).is_some());
        }
        Self {
            typed: fold(text),
            is_an_id,
            stations: stations.iter().map(Station::identity).collect(),
        }
    }

    /// The folded names under which its trains are listed.
    pub fn names(&self) -> BTreeSet<&str> {
        let mut names = BTreeSet::from([self.typed.as_str()]);
        for station in &self.stations {
            if names.len() < MAX_NAMES {
                names.insert(&station.name);
            }
        }
        names
    }

    /// From a stop to the first one after it at which passengers may alight here.
    pub fn journey_from(&self, sale: &Sale, start: usize) -> Option<Span> {
        let mut onward = sale.stops().iter().enumerate().skip(start + 1);
        let (end, _) = onward.find(|(_, stop)| stop.alight && self.includes(&Identity::of(stop)))?;
        Span::new(start, end)
    }

    pub(super) fn tagged(&self) -> Place<Tag> {
        Place {
            typed: tag(&self.typed),
            is_an_id: self.is_an_id,
            stations: self.stations.iter().map(Identity::tagged).collect(),
        }
    }
}

impl<T: PartialEq> Place<T> {
    pub fn includes(&self, stop: &Identity<T>) -> bool {
        let is_called_so = stop.name == self.typed || stop.code.as_ref() == Some(&self.typed);
        let has_another_id = self.is_an_id && stop.id.is_some();
        (is_called_so && !has_another_id) || self.stations.iter().any(|station| station.stands_for(stop))
    }
}
