//! Journeys on a sale's route: naming their ends, and when they run.

use std::fmt;

use serde::{Deserialize, Deserializer, de};
use utoipa::ToSchema;

use super::{Kind, Sale, Stop};
use crate::{Invalid, LocalTime, Span, Timestamp, passenger::Travel, search::Spellings, text};

/// A stop's index, or its name, alias, code or station id.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, ToSchema)]
#[serde(untagged)]
pub enum StopRef {
    Index(usize),
    Name(String),
}

impl<'de> Deserialize<'de> for StopRef {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(input)? {
            serde_json::Value::String(name) => Ok(Self::Name(name)),
            other => other
                .as_u64()
                .and_then(|index| index.try_into().ok())
                .map(Self::Index)
                .ok_or_else(|| de::Error::custom("must be a stop's index, name or code")),
        }
    }
}

impl Stop {
    /// When passengers must be on board.
    pub fn leaves(&self) -> Option<LocalTime> {
        self.departs_at.or(self.arrives_at)
    }

    /// When passengers get here.
    pub fn reached(&self) -> Option<LocalTime> {
        self.arrives_at.or(self.departs_at)
    }

    /// Its name, and its code and station id if it has them.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [Some(self.name.as_str()), self.code.as_deref(), self.station.as_deref()]
            .into_iter()
            .flatten()
    }
}

impl Sale {
    /// In a query everything is text: digits are an index if the route has one that high, and else a code.
    pub fn stop_ref(&self, text: &str) -> StopRef {
        let index = text
            .parse()
            .ok()
            .filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()));
        index
            .filter(|index| *index < self.stops().len())
            .map_or_else(|| StopRef::Name(text.to_owned()), StopRef::Index)
    }

    /// The one forward journey that these ends describe. They default to the ends of the route.
    pub fn journey(&self, from: Option<&StopRef>, to: Option<&StopRef>) -> Result<Span, Invalid> {
        if self.definition().kind == Kind::Goods {
            Invalid::unless(from.is_none(), "from", "is only for trains")?;
            return Invalid::unless(to.is_none(), "to", "is only for trains").map(|()| Span::UNIT);
        }
        let stops = self.stops();
        let mut starts = self.indexes_of("from", from.unwrap_or(&StopRef::Index(0)))?;
        let mut ends = self.indexes_of("to", to.unwrap_or(&StopRef::Index(stops.len() - 1)))?;
        starts.retain(|index| stops[*index].board);
        ends.retain(|index| stops[*index].alight);
        Invalid::unless(!starts.is_empty(), "from", "passengers may not board at this stop")?;
        Invalid::unless(!ends.is_empty(), "to", "passengers may not alight at this stop")?;

        let spans: Vec<Span> = starts
            .iter()
            .flat_map(|from| ends.iter().filter_map(|to| Span::new(*from, *to)))
            .collect();
        match spans.as_slice() {
            [] => Err(Invalid::new("to", "must come after `from` on the route")),
            [span] => Ok(*span),
            [first, rest @ ..] => {
                let field = if rest.iter().all(|span| span.start() == first.start()) {
                    "to"
                } else {
                    "from"
                };
                Err(Invalid::new(field, Ambiguous(&spans)))
            }
        }
    }

    /// Whether passengers may board and alight at the ends of this journey.
    pub fn serves(&self, span: Span) -> bool {
        let stops = self.stops();
        stops.get(span.start()).is_none_or(|stop| stop.board) && stops.get(span.end()).is_none_or(|stop| stop.alight)
    }

    /// The stops of a journey at which the train calls, with its ends.
    pub fn calls(&self, span: Span) -> Vec<usize> {
        let calls = |index: &usize| self.stops().get(*index).is_some_and(|stop| stop.board || stop.alight);
        let between = (span.start() + 1..span.end()).filter(calls);
        [span.start()].into_iter().chain(between).chain([span.end()]).collect()
    }

    /// The indexes at which the train calls at a stop. Accents and punctuation count only where they tell two stops apart.
    fn indexes_of(&self, field: &str, stop: &StopRef) -> Result<Vec<usize>, Invalid> {
        let stops = self.stops();
        let name = match stop {
            StopRef::Index(index) => return Invalid::range(field, *index, 0, stops.len() - 1).map(|()| vec![*index]),
            StopRef::Name(name) => name,
        };
        text::check(field, name, 200)?;
        let wanted = Spellings::of(name);
        let has_a_name = |stop: &Stop, fold: fn(&str) -> String| stop.names().any(|own| fold(own) == fold(name));
        let surest_first: [&dyn Fn(&Stop) -> bool; 4] = [
            &|stop| stop.station.as_ref() == Some(name),
            &|stop| has_a_name(stop, text::fold_case),
            &|stop| has_a_name(stop, text::fold),
            &|stop| {
                stop.aliases
                    .iter()
                    .chain([&stop.name])
                    .any(|own| Spellings::of(own).is_same_as(&wanted))
            },
        ];
        let found = surest_first
            .iter()
            .map(|is_meant| {
                (0..stops.len())
                    .filter(|index| is_meant(&stops[*index]))
                    .collect::<Vec<_>>()
            })
            .find(|indexes| !indexes.is_empty());
        found.ok_or_else(|| Invalid::new(field, format_args!("this train does not call at {name:?}")))
    }

    /// When the train leaves a stop. For a stop without times it is the last time known before it,
    /// so that a train that may have left is never sold, or failing that the first one after it.
    pub fn departure(&self, stop: usize) -> Option<LocalTime> {
        let before = self.stops().iter().take(stop + 1).rev().find_map(Stop::leaves);
        before.or_else(|| self.stops().iter().find_map(Stop::reached))
    }

    /// When the train reaches a stop. For a stop without times it is the first time known after it.
    pub fn arrival(&self, stop: usize) -> Option<LocalTime> {
        self.stops().iter().skip(stop).find_map(Stop::reached)
    }

    /// Whether a journey that is still to begin is off sale for good.
    pub fn has_closed_early(&self, span: Span, now: Timestamp) -> bool {
        self.check_not_closed(span, now).is_err() && !self.has_left(span.start(), now)
    }

    pub(crate) fn has_left(&self, stop: usize, now: Timestamp) -> bool {
        self.departure(stop).is_some_and(|departure| departure.instant() <= now)
    }

    /// The time that a passenger spends on a journey, widened to the nearest stops that have times.
    pub(crate) fn travel(&self, span: Span) -> Option<Travel> {
        let departs_at = self.departure(span.start())?.instant();
        let arrives_at = self.arrival(span.end())?.instant();
        Some(Travel {
            departs_at,
            arrives_at: arrives_at.max(departs_at.plus_millis(1)),
        })
    }
}

struct Ambiguous<'a>(&'a [Span]);

impl fmt::Display for Ambiguous<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<_> = self
            .0
            .iter()
            .take(20)
            .map(|span| format!("{} to {}", span.start(), span.end()))
            .collect();
        write!(
            f,
            "fits several journeys; give stop indexes instead: {}",
            pairs.join(", ")
        )
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixtures::{NOW, train};

    fn journey(sale: &Sale, from: &str, to: &str) -> Result<(u8, u8), Invalid> {
        sale.journey(Some(&sale.stop_ref(from)), Some(&sale.stop_ref(to)))
            .map(Into::into)
    }

    #[test]
    fn a_station_visited_twice_is_named_only_where_one_journey_fits() {
        let stops = json!([{"name": "Aa"}, {"name": "Bé", "code": "8000105"}, {"name": "Aa"}, {"name": "Cc"}]);
        let sale = train(json!({"stops": stops}));
        assert_eq!(journey(&sale, "AA", "be"), Ok((0, 1)));
        assert_eq!(journey(&sale, "8000105", "aa"), Ok((1, 2)));
        assert_eq!(journey(&sale, "2", "Cc"), Ok((2, 3)));
        assert!(
            journey(&sale, "Aa", "Cc")
                .unwrap_err()
                .detail
                .ends_with("0 to 3, 2 to 3")
        );
        assert_eq!(journey(&sale, "Cc", "Aa").unwrap_err().field, "to");
    }

    #[test]
    fn a_station_id_or_alias_works_as_a_name_does() {
        let stops = json!([
            {"name": "Köln Hbf", "aliases": ["Cologne"]},
            {"name": "Fairview", "station": "v"},
            {"name": "Fairview", "station": "V"},
            {"name": "St-Lazare"},
        ]);
        let sale = train(json!({"stops": stops}));
        assert_eq!(journey(&sale, "koeln hbf", "V"), Ok((0, 2)));
        assert_eq!(journey(&sale, "cologne", "v"), Ok((0, 1)));
        assert_eq!(journey(&sale, "V", "st lazare"), Ok((2, 3)));
        assert_eq!(journey(&sale, "0", "Fairview").unwrap_err().field, "to");
    }

    #[test]
    fn a_stop_without_times_closes_with_its_neighbours() {
        let sale =
            train(json!({"stops": [{"name": "A"}, {"name": "B", "departs_at": NOW}, {"name": "C"}, {"name": "D"}]}));
        assert!((0..3).all(|stop| sale.has_left(stop, NOW) && !sale.has_left(stop, NOW.plus_millis(-1))));
    }

    #[test]
    fn board_only_and_alight_only_stops_are_kept_to() {
        let stops =
            json!([{"name": "A"}, {"name": "B", "alight": false}, {"name": "C", "board": false}, {"name": "D"}]);
        let sale = train(json!({"stops": stops}));
        assert_eq!(journey(&sale, "B", "C"), Ok((1, 2)));
        assert_eq!(journey(&sale, "A", "B").unwrap_err().field, "to");
        assert_eq!(journey(&sale, "C", "D").unwrap_err().field, "from");
    }
}
