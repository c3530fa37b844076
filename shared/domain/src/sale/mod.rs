//! A sale: a definition that never changes, and settings that may.

mod definition;
mod journey;
mod plan;
mod row;
mod settings;
pub(crate) mod validate;

use std::sync::Arc;

pub use definition::{Carriage, Class, Definition, Fare, Kind, Stop};
pub use journey::StopRef;
pub use plan::Plan;
pub(crate) use plan::Position;
use serde::Serialize;
pub use settings::{Challenge, RateLimit, SalePatch, Settings};

use crate::{Invalid, MAX_LEGS, Refusal, SaleId, SeatId, Span, Timestamp};

/// Cheap to clone: copies share the definition.
#[derive(Debug, Clone)]
pub struct Sale {
    fixed: Arc<Fixed>,
    pub settings: Settings,
}

#[derive(Debug)]
struct Fixed {
    id: SaleId,
    definition: Definition,
    plans: Vec<Plan>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Upcoming,
    Open,
    Paused,
    Closed,
}

/// One class of one sale: the unit in which stock is stored and searched.
#[derive(Debug, Clone, Copy)]
pub struct Stock<'a> {
    pub sale: &'a SaleId,
    pub class: &'a Class,
    pub plan: &'a Plan,
}

impl Stock<'_> {
    pub fn seat_id(&self, seat: u32) -> SeatId {
        SeatId {
            sale: self.sale.clone(),
            class: self.class.id.clone(),
            slot: self.plan.slot(seat),
        }
    }

    /// The price of one item.
    pub fn price(&self, span: Span) -> u64 {
        let named = || {
            self.class
                .fares
                .iter()
                .find(|fare| (fare.from, fare.to) == (span.start(), span.end()))
        };
        let legs = || {
            self.class
                .leg_fares
                .iter()
                .take(span.end())
                .skip(span.start())
                .fold(0, |sum: u64, fare| sum.saturating_add(*fare))
        };
        self.class
            .price
            .or_else(|| named().map(|fare| fare.amount))
            .unwrap_or_else(legs)
    }
}

impl Sale {
    /// For a definition that was checked when it was given, perhaps by an earlier release under other rules. So this
    /// refuses only what no release could have stored, and what the seats' numbering cannot express.
    pub fn new(id: SaleId, definition: Definition) -> Result<Self, Invalid> {
        let least_stops = if definition.kind == Kind::Train { 2 } else { 0 };
        Invalid::count("stops", definition.stops.len(), least_stops, usize::from(MAX_LEGS) + 1)?;
        let legs = definition.stops.len().saturating_sub(1).max(1) as u8;
        let plans = definition
            .classes
            .iter()
            .map(|class| Plan::new(class, legs))
            .collect::<Result<_, _>>()?;
        let settings = Settings::initial(&definition);
        Ok(Self {
            fixed: Arc::new(Fixed { id, definition, plans }),
            settings,
        })
    }

    pub fn id(&self) -> &SaleId {
        &self.fixed.id
    }

    /// The definition that the sale was created with.
    pub fn definition(&self) -> &Definition {
        &self.fixed.definition
    }

    /// The definition with today's settings in it.
    pub fn current_definition(&self) -> Definition {
        let Settings {
            opens_at,
            closes_at,
            spread_seconds,
            challenge,
            challenge_difficulty,
            rate_limit,
            ..
        } = self.settings;
        let created = self.definition().clone();
        Definition {
            opens_at,
            closes_at,
            spread_seconds,
            challenge,
            challenge_difficulty,
            rate_limit,
            ..created
        }
    }

    pub fn stops(&self) -> &[Stop] {
        &self.definition().stops
    }

    /// Every class, in the definition's order.
    pub fn stocks(&self) -> impl Iterator<Item = Stock<'_>> {
        let classes = self.definition().classes.iter().zip(&self.fixed.plans);
        classes.map(|(class, plan)| Stock {
            sale: self.id(),
            class,
            plan,
        })
    }

    /// The class with this id, which may be left out where there is only one.
    pub fn stock(&self, class: Option<&str>) -> Result<Stock<'_>, Invalid> {
        let only = self.fixed.plans.len() == 1;
        self.stocks()
            .find(|stock| class.map_or(only, |id| stock.class.id == id))
            .ok_or_else(|| {
                let ids: Vec<&str> = self.stocks().map(|stock| stock.class.id.as_str()).collect();
                Invalid::new("class", format_args!("must be one of {}", ids.join(", ")))
            })
    }

    /// The class with this id, or without one, all of them.
    pub fn stocks_of(&self, class: Option<&str>) -> Result<Vec<Stock<'_>>, Invalid> {
        class.map_or_else(
            || Ok(self.stocks().collect()),
            |class| Ok(vec![self.stock(Some(class))?]),
        )
    }

    pub fn phase(&self, now: Timestamp) -> Phase {
        let stops = self.stops();
        let last_alighting = stops.iter().rposition(|stop| stop.alight).unwrap_or(0);
        let last_boarding = stops[..last_alighting].iter().rposition(|stop| stop.board);
        let over = self
            .settings
            .closes_at
            .is_some_and(|closes_at| closes_at.instant() <= now);
        if over || last_boarding.is_some_and(|stop| self.has_left(stop, now)) {
            Phase::Closed
        } else if self.settings.paused {
            Phase::Paused
        } else if now < self.settings.opens_at.instant() {
            Phase::Upcoming
        } else {
            Phase::Open
        }
    }

    /// The phase of one journey, which also closes when its boarding stop departs.
    pub fn journey_phase(&self, span: Span, now: Timestamp) -> Phase {
        if self.has_left(span.start(), now) {
            Phase::Closed
        } else {
            self.phase(now)
        }
    }

    /// Passes if this journey can be bought now.
    pub fn check_open(&self, span: Span, now: Timestamp) -> Result<(), Refusal> {
        match self.phase(now) {
            Phase::Closed => Err(Refusal::Closed("this sale has closed")),
            _ if self.has_left(span.start(), now) => Err(Refusal::Closed("the train has left this stop")),
            Phase::Paused => Err(Refusal::Paused),
            Phase::Upcoming => Err(Refusal::Closed("this sale has not opened yet")),
            Phase::Open => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixtures::{DEPARTURE, NOW, train, train_json};

    #[test]
    fn a_fare_is_the_sum_of_its_legs_unless_the_pair_is_named() {
        let mut classes = train_json()["classes"].clone();
        classes[0]["fares"] = json!([{"from": 0, "to": 3, "amount": 2500}]);
        let sale = train(json!({"classes": classes}));
        let price = |from, to| sale.stock(None).unwrap().price(Span::new(from, to).unwrap());
        assert_eq!((price(0, 2), price(1, 3), price(0, 3)), (1999, 2001, 2500));
    }

    #[test]
    fn journeys_close_stop_by_stop_and_the_sale_with_the_last() {
        let sale = train(json!({}));
        let open = |from, now| sale.check_open(Span::new(from, 3).unwrap(), now).is_ok();
        assert!(open(0, NOW) && open(0, DEPARTURE.plus_millis(-1)));
        assert!(!open(0, DEPARTURE) && open(1, DEPARTURE));
        assert_eq!(sale.phase(DEPARTURE.plus_seconds(7199)), Phase::Open);
        assert_eq!(sale.phase(DEPARTURE.plus_seconds(7200)), Phase::Closed);
    }
}
