//! Finding a sale by the words of its name and id.

use std::collections::BTreeSet;

use unicode_normalization::char::is_combining_mark;

use super::Sale;
use crate::text;

/// Of one text. Each word of a sale is an item in the table.
const MAX_WORDS: usize = 32;
const MAX_WORD_BYTES: usize = 64;

/// Runs of letters and digits, without case or accents. Stored keys are built from these, so they must not change.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Words(BTreeSet<String>);

impl Words {
    pub fn of(text: &str) -> Self {
        let is_separator = |c: char| !c.is_alphanumeric() && !is_combining_mark(c);
        let mut words = BTreeSet::new();
        for word in text::fold(text).split(is_separator).filter(|word| !word.is_empty()) {
            if words.len() < MAX_WORDS {
                words.insert(word[..word.floor_char_boundary(MAX_WORD_BYTES)].to_owned());
            }
        }
        Self(words)
    }

    /// For words that were stored with spaces between them.
    pub fn from_stored(text: &str) -> Self {
        Self(text.split(' ').map(str::to_owned).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// The first of these that starts so.
    pub fn first_starting(&self, start: &str) -> Option<&str> {
        self.iter().find(|word| word.starts_with(start))
    }

    /// Whether each word of the query starts one of these.
    pub fn match_query(&self, query: &Self) -> bool {
        query.iter().all(|start| self.first_starting(start).is_some())
    }
}

impl Sale {
    pub fn words(&self) -> Words {
        let Words(mut words) = Words::of(&self.definition().name);
        words.extend(Words::of(self.id().as_str()).0);
        Words(words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_of_a_query_must_start_a_word() {
        let words = Words::of("VIA 15: Montréal–Halifax (L’Océan)");
        for query in ["montreal", "HALI via", "15", "l'ocean", ""] {
            assert!(words.match_query(&Words::of(query)), "{query}");
        }
        for query in ["real", "montreal toronto", "150"] {
            assert!(!words.match_query(&Words::of(query)), "{query}");
        }
    }
}
