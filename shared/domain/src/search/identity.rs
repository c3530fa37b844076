//! When two trains call at the same station.

use sha2::{Digest, Sha256};

use crate::{sale::Stop, text::fold};

/// A short hash that stands for a text in an index. Two texts may share one, so a sale has the last word.
pub type Tag = [u8; 4];

pub(super) fn tag(text: &str) -> Tag {
    let digest = Sha256::digest(text);
    std::array::from_fn(|index| digest[index])
}

/// What a stop says of its station, as texts or as their tags.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity<T = String> {
    pub name: T,
    pub code: Option<T>,
    pub id: Option<T>,
}

impl Identity {
    pub(super) fn new(name: &str, code: Option<&str>, id: Option<&str>) -> Self {
        Self {
            name: fold(name),
            code: code.map(fold),
            id: id.map(str::to_owned),
        }
    }

    pub fn of(stop: &Stop) -> Self {
        Self::new(&stop.name, stop.code.as_deref(), stop.station.as_deref())
    }

    pub(super) fn tagged(&self) -> Identity<Tag> {
        Identity {
            name: tag(&self.name),
            code: self.code.as_deref().map(tag),
            id: self.id.as_deref().map(tag),
        }
    }
}

impl<T: PartialEq> Identity<T> {
    /// Ids decide if both have one. Otherwise the name does, unless codes tell two namesakes apart.
    pub fn is_same_station(&self, other: &Self) -> bool {
        match (&self.id, &other.id) {
            (Some(id), Some(other)) => id == other,
            _ => self.name == other.name && (self.code.is_none() || other.code.is_none() || self.code == other.code),
        }
    }

    /// Whether whoever asks for this station means that one too. One with an id stands for those that were defined
    /// without.
    pub(super) fn stands_for(&self, other: &Self) -> bool {
        match self.id {
            Some(_) => self.is_same_station(other),
            None => self == other,
        }
    }
}
