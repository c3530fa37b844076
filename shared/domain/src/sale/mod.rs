//! A sale: the edition of its definition that is in force, and its settings.

mod definition;
mod edition;
mod fare;
mod journey;
mod last_import;
mod life;
mod patch;
mod plan;
pub mod quota;
mod row;
mod settings;
mod stock;
pub(crate) mod validate;
mod validate_carriages;
mod validate_fares;
mod waiting;
mod words;

use std::sync::Arc;

pub use definition::{Carriage, Class, Definition, Fare, Kind, Stop};
pub use edition::{Edition, Numbering};
pub use fare::{FareTerms, Offer, PassengerType, Quote};
pub use journey::StopRef;
pub use last_import::{Import, LastImport};
pub use life::Amendment;
pub use patch::SalePatch;
pub use plan::Plan;
pub(crate) use plan::Position;
use quota::Quota;
use serde::Serialize;
pub use settings::{Cancellation, Challenge, RateLimit, Settings};
use stock::Filter;
pub use stock::{Protect, QuotaStock, Stock};
pub use words::Words;

use crate::{Invalid, LocalTime, MAX_LEGS, Refusal, SaleId, Span, Timestamp};

/// Cheap to clone: copies share the definition.
#[derive(Debug, Clone)]
pub struct Sale {
    fixed: Arc<Fixed>,
    pub settings: Settings,
}

#[derive(Debug)]
struct Fixed {
    id: SaleId,
    edition: Edition,
    plans: Vec<Plan>,
    quotas: Vec<Quota>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Upcoming,
    Open,
    Paused,
    Closed,
    Cancelled,
}

impl Sale {
    /// As it is when it has just been created.
    pub fn new(id: SaleId, definition: Definition) -> Result<Self, Invalid> {
        Self::with_edition(id, definition.into())
    }

    /// The definition was checked when it was given, perhaps by an earlier release under other rules. So this refuses
    /// only what no release could have stored, and what the seats' numbering cannot express.
    pub fn with_edition(id: SaleId, edition: Edition) -> Result<Self, Invalid> {
        let definition = &edition.definition;
        let least_stops = if definition.kind == Kind::Train { 2 } else { 0 };
        Invalid::count("stops", definition.stops.len(), least_stops, usize::from(MAX_LEGS) + 1)?;
        let legs = definition.stops.len().saturating_sub(1).max(1) as u8;
        let plan = |(place, class)| Plan::new(class, legs, &edition.numbering_of(place), edition.generation);
        let plans = definition
            .classes
            .iter()
            .enumerate()
            .map(plan)
            .collect::<Result<_, _>>()?;
        let quotas = Quota::all(definition, &edition.past_quotas, edition.generation)?;
        let settings = Settings::initial(definition);
        Ok(Self {
            fixed: Arc::new(Fixed {
                id,
                edition,
                plans,
                quotas,
            }),
            settings,
        })
    }

    pub fn id(&self) -> &SaleId {
        &self.fixed.id
    }

    pub fn edition(&self) -> &Edition {
        &self.fixed.edition
    }

    /// The definition in force, but for the fields that the settings have too.
    pub fn definition(&self) -> &Definition {
        &self.edition().definition
    }

    /// The definition with today's settings in it.
    pub fn current_definition(&self) -> Definition {
        self.settings.put_into(self.definition().clone())
    }

    pub fn is_cancelled(&self) -> bool {
        self.settings.cancellation.is_some()
    }

    pub fn stops(&self) -> &[Stop] {
        &self.definition().stops
    }

    /// Every class, in the definition's order.
    pub fn stocks(&self) -> impl Iterator<Item = Stock<'_>> {
        let classes = self.definition().classes.iter().zip(&self.fixed.plans);
        classes.map(|(class, plan)| self.stock_of(class, plan))
    }

    fn stock_of<'a>(&'a self, class: &'a Class, plan: &'a Plan) -> Stock<'a> {
        Stock {
            sale: self.id(),
            class,
            plan,
            edition: self.edition().number,
            sets_out_at: self.departure(0).map(LocalTime::instant),
            filter: Filter::Nothing,
            list_first: None,
        }
    }

    /// Every class, and then the units of every quota that it has had.
    pub fn stored_stocks(&self) -> impl Iterator<Item = Stock<'_>> {
        let quotas = self.fixed.quotas.iter();
        self.stocks()
            .chain(quotas.map(|quota| self.stock_of(&quota.units, &quota.plan)))
    }

    /// Those in force. An offer that had one and was removed has one of 0.
    pub fn quotas(&self) -> impl Iterator<Item = QuotaStock<'_>> {
        self.fixed.quotas.iter().filter_map(|quota| {
            let size = quota.size?;
            Some(QuotaStock {
                class: &quota.class,
                offer: &quota.offer,
                size,
                is_lowered: size < quota.highest,
                units: self.stock_of(&quota.units, &quota.plan),
            })
        })
    }

    pub fn quota(&self, class: &str, offer: &str) -> Option<QuotaStock<'_>> {
        self.quotas().find(|quota| (quota.class, quota.offer) == (class, offer))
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

    fn last_boarding(&self) -> Option<usize> {
        let stops = self.stops();
        let last_alighting = stops.iter().rposition(|stop| stop.alight).unwrap_or(0);
        stops[..last_alighting].iter().rposition(|stop| stop.board)
    }

    pub fn phase(&self, now: Timestamp) -> Phase {
        let over = self
            .settings
            .closes_at
            .is_some_and(|closes_at| closes_at.instant() <= now);
        if self.is_cancelled() {
            Phase::Cancelled
        } else if over || self.last_boarding().is_some_and(|stop| self.has_left(stop, now)) {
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
        if self.has_left(span.start(), now) && !self.is_cancelled() {
            Phase::Closed
        } else {
            self.phase(now)
        }
    }

    /// Passes unless this journey is off sale for good.
    pub fn check_not_closed(&self, span: Span, now: Timestamp) -> Result<(), Refusal> {
        match self.phase(now) {
            Phase::Cancelled => Err(Refusal::Closed("this sale was cancelled")),
            Phase::Closed => Err(Refusal::Closed("this sale has closed")),
            _ if self.has_left(span.start(), now) => Err(Refusal::Closed("the train has left this stop")),
            Phase::Paused | Phase::Upcoming | Phase::Open => Ok(()),
        }
    }

    /// Whether a hold that has expired may take seats again. It may after `closes_at`, since it was won before.
    pub fn takes_late_payments(&self, span: Span, now: Timestamp) -> bool {
        !self.settings.paused && !self.is_cancelled() && self.serves(span) && !self.has_left(span.start(), now)
    }

    /// Passes if this journey can be bought now.
    pub fn check_open(&self, span: Span, now: Timestamp) -> Result<(), Refusal> {
        self.check_not_closed(span, now)?;
        match self.phase(now) {
            Phase::Paused => Err(Refusal::Paused),
            Phase::Upcoming => Err(Refusal::Closed("this sale has not opened yet")),
            _ => Ok(()),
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
        let price = |from, to| sale.stock(None).unwrap().class.fare(Span::new(from, to).unwrap());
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
