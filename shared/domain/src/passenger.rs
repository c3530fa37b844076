//! Passengers, and the rule that one document cannot be on two journeys at once.

use std::collections::BTreeSet;

use data_encoding::BASE64URL_NOPAD;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::{Invalid, Refusal, ReservationId, Secret, Timestamp, reservation::Trip, text};

/// The most journeys that one document may have ahead of it, which keeps its stored item near 130 KB.
pub(crate) const MAX_JOURNEYS_AHEAD: usize = 1000;
/// Stands for the part of a document that is not kept.
const HIDDEN: char = '…';

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Passenger {
    pub name: String,
    pub document: Option<Document>,
}

/// All that is kept of an identity document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Document {
    /// Keyed, because document numbers are few enough to try them all.
    pub hash: String,
    /// Of the number with its punctuation, if it has any. Formats 1 and 2 stored journeys under this one.
    pub typed_hash: Option<String>,
    /// The last four characters, and never more than half of them.
    pub tail: String,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PassengerRequest {
    /// With a `type`, it is needed only in a real-name sale.
    #[schema(min_length = 1, max_length = 100)]
    name: Option<String>,
    /// One of the sale's `passenger_types`. Without it they pay in full.
    #[serde(rename = "type")]
    pub(crate) kind: Option<String>,
    /// Required in a real-name sale. Only a keyed hash and the last characters are kept.
    #[serde(default)]
    #[schema(min_length = 1, max_length = 64)]
    document: Option<String>,
}

impl PassengerRequest {
    /// `index` is its place in the request.
    pub(crate) fn resolve(&self, index: usize, real_name: bool, key: &Secret) -> Result<Option<Passenger>, Invalid> {
        let field = format_args!("passengers[{index}].name");
        let Some(name) = &self.name else {
            let may_be_nameless = self.kind.is_some() && self.document.is_none() && !real_name;
            return Invalid::unless(may_be_nameless, field, "is required").map(|()| None);
        };
        text::check(field, name, 100)?;
        let field = format_args!("passengers[{index}].document");
        match &self.document {
            Some(number) => {
                text::check(field, number, 64)?;
                Invalid::unless(!number.starts_with(HIDDEN), field, "must be given in full")?;
                Invalid::unless(
                    !real_name || number.chars().any(text::is_in_a_word),
                    field,
                    "must have a letter or a digit",
                )?;
            }
            None => Invalid::unless(!real_name, field, "is required in a real-name sale")?,
        }
        Ok(Some(Passenger {
            name: name.clone(),
            document: self.document.as_ref().map(|number| Document::new(number, key)),
        }))
    }

    /// Whether it repeats what an answer shows of this passenger.
    pub(crate) fn describes(&self, passenger: Option<&Passenger>) -> bool {
        let shown = passenger
            .and_then(|passenger| passenger.document.as_ref())
            .map(Document::shown);
        self.name.as_ref() == passenger.map(|passenger| &passenger.name)
            && (self.document.is_none() || self.document == shown)
    }
}

/// Whether a passenger who is given again is the one who is stored, however their document is punctuated.
pub(crate) fn is_same(given: Option<&Passenger>, stored: Option<&Passenger>) -> bool {
    let (Some(given), Some(stored)) = (given, stored) else {
        return given == stored;
    };
    let same_document = match (&given.document, &stored.document) {
        (Some(given), Some(stored)) => given.hashes().any(|hash| *hash == stored.hash),
        (given, stored) => given == stored,
    };
    given.name == stored.name && same_document
}

/// Passes unless two of them have the same document.
pub(crate) fn check_distinct<'a>(passengers: impl Iterator<Item = Option<&'a Passenger>>) -> Result<(), Refusal> {
    let mut seen = BTreeSet::new();
    let mut documents = passengers.map(|passenger| passenger?.document.as_ref());
    let twice = documents.position(|document| document.is_some_and(|document| !seen.insert(&document.hash)));
    twice.map_or(Ok(()), |index| Err(Refusal::PassengerConflict(index)))
}

impl Document {
    pub fn shown(&self) -> String {
        format!("{HIDDEN}{}", self.tail)
    }

    /// The hash that every release makes of it.
    pub(crate) fn as_typed(&self) -> &str {
        self.typed_hash.as_ref().unwrap_or(&self.hash)
    }

    /// Those under which its journeys may be stored.
    pub fn hashes(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.hash).chain(&self.typed_hash)
    }

    /// Letter case, spaces and punctuation do not make another document.
    pub(crate) fn new(number: &str, key: &Secret) -> Self {
        let hash = |text: &str| BASE64URL_NOPAD.encode(&key.hash("document", &[text.as_bytes()])[..18]);
        let typed = text::fold_case(number).to_uppercase().replace(' ', "");
        let plain: String = typed.chars().filter(|c| text::is_in_a_word(*c)).collect();

        let length = typed.chars().count();
        Self {
            hash: hash(&plain),
            typed_hash: (typed != plain).then(|| hash(&typed)),
            tail: typed.chars().skip(length - (length / 2).min(4)).collect(),
        }
    }
}

/// From leaving until arriving. One may begin at the moment another ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Travel {
    pub departs_at: Timestamp,
    pub arrives_at: Timestamp,
}

impl Travel {
    fn overlaps(self, other: Self) -> bool {
        self.departs_at < other.arrives_at && other.departs_at < self.arrives_at
    }
}

/// The journeys that one document holds, over all sales and buyers.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Itinerary {
    pub version: u64,
    pub journeys: Vec<(ReservationId, Travel)>,
}

impl Itinerary {
    /// Passes if there is time and room for this trip.
    pub(crate) fn check(&self, trip: &Trip, now: Timestamp) -> Result<(), Refusal> {
        let conflicts =
            |(holder, held): &(ReservationId, Travel)| held.overlaps(trip.travel) && Some(*holder) != trip.replaces;
        if self.journeys.iter().any(conflicts) {
            return Err(Refusal::PassengerConflict(trip.passenger));
        }
        if self.journeys.iter().filter(|(_, held)| held.arrives_at > now).count() >= MAX_JOURNEYS_AHEAD {
            return Err(Refusal::TooManyJourneys(trip.passenger));
        }
        Ok(())
    }

    /// Also forgets the journeys that have ended, since they can overlap nothing that is still on sale.
    pub(crate) fn add(&mut self, reservation: ReservationId, travel: Travel, now: Timestamp) {
        self.journeys.retain(|(_, held)| held.arrives_at > now);
        self.journeys.push((reservation, travel));
        // An erasure removes an empty one, so a new one starts at a version that no earlier one had.
        self.version = if self.version == 0 {
            (now.seconds() / 2).max(1) as u64
        } else {
            self.version + 1
        };
    }

    pub(crate) fn release(&mut self, reservation: ReservationId, travel: Travel) {
        self.journeys.retain(|journey| *journey != (reservation, travel));
        self.version += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{NOW, secret};

    #[test]
    fn a_document_ignores_case_and_spaces_and_keeps_only_its_end() {
        let document = Document::new("e 123 4567", &secret());
        assert_eq!(document, Document::new("E1234567", &secret()));
        assert_ne!(document.hash, Document::new("F1234567", &secret()).hash);
        assert_eq!(
            (document.tail.as_str(), Document::new("X1", &secret()).tail.as_str()),
            ("4567", "1")
        );
    }

    #[test]
    fn punctuation_makes_no_other_document() {
        let plain = Document::new("ab123456", &secret());
        assert_eq!(plain.typed_hash, None);
        for number in ["AB-123.456", "ab/123‑456", "ＡＢ１２３４５６", "AB\u{200b}123456"] {
            assert_eq!(Document::new(number, &secret()).hash, plain.hash, "{number}");
        }
        assert_ne!(Document::new("ÄB123456", &secret()).hash, plain.hash);
    }

    fn hours(from: i32, to: i32) -> Travel {
        Travel {
            departs_at: NOW.plus_seconds(from * 3600),
            arrives_at: NOW.plus_seconds(to * 3600),
        }
    }

    fn trip(passenger: usize, travel: Travel) -> Trip {
        Trip {
            segment: None,
            passenger,
            document: String::new(),
            typed_document: None,
            travel,
            replaces: None,
        }
    }

    #[test]
    fn journeys_may_touch_but_not_overlap_until_one_is_released() {
        let [first, second] = [1, 2].map(|id| ReservationId::from_bytes([id; 20]));
        let allows = |itinerary: &Itinerary, travel| itinerary.check(&trip(0, travel), NOW).is_ok();
        let mut itinerary = Itinerary::default();
        itinerary.add(first, hours(1, 3), NOW);
        assert!(allows(&itinerary, hours(3, 4)));
        itinerary.add(second, hours(3, 4), NOW);
        assert!(!allows(&itinerary, hours(0, 2)));
        itinerary.release(first, hours(1, 3));
        assert!(allows(&itinerary, hours(0, 2)) && !allows(&itinerary, hours(0, 9)));
    }

    #[test]
    fn only_the_journeys_ahead_count_towards_the_stated_limit() {
        let holder = ReservationId::from_bytes([1; 20]);
        let mut itinerary = Itinerary::default();
        for hour in 1..=1000 {
            itinerary.add(holder, hours(hour, hour + 1), NOW);
        }
        let refusal = itinerary.check(&trip(2, hours(2000, 2001)), NOW).unwrap_err();
        assert_eq!(refusal.code(), "limit_reached");
        assert!(refusal.to_string().starts_with("passengers[2] has 1000 journeys ahead"));

        let first_has_ended = hours(1, 2).arrives_at;
        assert_eq!(itinerary.check(&trip(2, hours(2000, 2001)), first_has_ended), Ok(()));
        itinerary.add(holder, hours(2000, 2001), first_has_ended);
        assert_eq!(itinerary.journeys.len(), 1000);
    }
}
