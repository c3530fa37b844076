//! The ways in which a name may be typed. Stored keys are built from these, so they must not change.

use std::collections::BTreeSet;

use crate::text;

/// Of one name. Each starts an entry in the table.
const MAX_WORDS: usize = 12;
const MAX_KEY_BYTES: usize = 48;
/// What those who lack a letter type for it.
const SPELLED_OUT: [(&str, &str); 5] = [
    ("a\u{308}", "ae"),
    ("o\u{308}", "oe"),
    ("u\u{308}", "ue"),
    ("a\u{30a}", "aa"),
    ("ø", "oe"),
];

/// A text's words without case, accents or punctuation: `koln hbf` and, where that differs, `koeln hbf`.
#[derive(Debug, Clone)]
pub struct Spellings {
    plain: Vec<String>,
    spelled_out: Vec<String>,
}

fn words(text: &str) -> Vec<String> {
    let folded = text::fold(text);
    let runs = folded.split(|c| !text::is_in_a_word(c)).filter(|word| !word.is_empty());
    let words: Vec<String> = runs.map(str::to_owned).collect();
    // A name may be all punctuation.
    if words.is_empty() { vec![folded] } else { words }
}

/// As much of it as a key holds.
pub(super) fn key_of(mut text: String) -> String {
    text.truncate(text.floor_char_boundary(MAX_KEY_BYTES));
    text
}

impl Spellings {
    pub fn of(text: &str) -> Self {
        let mut spelled_out = text::fold_case(text);
        for (letter, letters) in SPELLED_OUT {
            spelled_out = spelled_out.replace(letter, letters);
        }
        Self {
            plain: words(text),
            spelled_out: words(&spelled_out),
        }
    }

    fn each(&self) -> [&[String]; 2] {
        [&self.plain, &self.spelled_out]
    }

    pub(super) fn plain_words(&self) -> &[String] {
        &self.plain
    }

    /// Each with its words run together, so that punctuation may be typed, left out or replaced by a space.
    pub fn wholes(&self) -> BTreeSet<String> {
        self.each().iter().map(|words| words.concat()).collect()
    }

    /// The same from each word on: `stlazare` and `lazare`.
    pub(super) fn tails(&self) -> BTreeSet<String> {
        let mut tails = BTreeSet::new();
        for words in self.each() {
            tails.extend((0..words.len().min(MAX_WORDS)).map(|first| words[first..].concat()));
        }
        tails
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        !self.wholes().is_disjoint(&other.wholes())
    }

    /// Whether the query starts at one of these words, or each of its own words does.
    pub(super) fn match_query(&self, query: &Self) -> bool {
        let tails = self.tails();
        let starts_a_word = |start: &String| tails.iter().any(|tail| tail.starts_with(start));
        query.wholes().iter().any(starts_a_word) || query.each().iter().any(|words| words.iter().all(starts_a_word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(query: &str, name: &str) -> bool {
        Spellings::of(name).match_query(&Spellings::of(query))
    }

    #[test]
    fn a_query_may_start_at_any_word_and_punctuate_as_it_likes() {
        for query in ["st-laz", "st lazare", "stlazare", "St. Lazare", "lazare paris", "gare"] {
            assert!(finds(query, "Paris Gare St-Lazare"), "{query}");
        }
        for query in ["azare", "paris nord"] {
            assert!(!finds(query, "Paris Gare St-Lazare"), "{query}");
        }
        assert!(finds("st johns", "St. John’s") && finds("l'aquila", "L Aquila"));
    }

    #[test]
    fn a_letter_may_lose_its_mark_or_be_spelled_out() {
        for (typed, name) in [
            ("koln", "Köln"),
            ("KOELN", "Ko\u{308}ln"),
            ("Köln", "Koeln"),
            ("aarhus", "Århus"),
            ("koebenhavn", "København"),
            ("?", "?"),
        ] {
            assert!(Spellings::of(typed).is_same_as(&Spellings::of(name)), "{typed}");
        }
        assert!(!Spellings::of("Sost").is_same_as(&Spellings::of("Soest")));
    }
}
