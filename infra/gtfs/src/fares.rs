//! A class's fares on one trip, from the distances between its stops.

use berth_domain::{Invalid, sale::Fare};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The dearest that a sale's fare may be.
const MAX_FARE: u64 = 1_000_000_000_000;

/// A class of the template. Money is in minor units.
#[derive(Debug, Deserialize)]
pub(crate) struct Class {
    /// May have a fraction.
    fare_per_km: f64,
    base_fare: Option<u64>,
    min_fare: Option<u64>,
    fare_step: Option<u64>,
    #[serde(flatten)]
    terms: Map<String, Value>,
}

/// A class of a sale.
#[derive(Serialize)]
pub(crate) struct FilledClass {
    #[serde(flatten)]
    terms: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    base_fare: Option<u64>,
    leg_fares: Vec<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fares: Vec<Fare>,
}

impl Class {
    pub(crate) fn check(&self, index: usize) -> Result<(), Invalid> {
        let field = |name: &str| format!("classes[{index}].{name}");
        Invalid::unless(self.fare_per_km >= 0.0, field("fare_per_km"), "must not be negative")?;
        for name in ["leg_fares", "fares"] {
            let detail = "must be left out, since fare_per_km sets the fares";
            Invalid::unless(!self.terms.contains_key(name), field(name), detail)?;
        }

        let step = self.step();
        Invalid::range(field("fare_step"), step, 1, MAX_FARE)?;
        for (name, amount) in [("base_fare", self.base_fare), ("min_fare", self.min_fare)] {
            let amount = amount.unwrap_or(0);
            Invalid::range(field(name), amount, 0, MAX_FARE)?;
            let detail = format_args!("must be a multiple of fare_step, which is {step}");
            Invalid::unless(amount.is_multiple_of(step), field(name), detail)?;
        }
        Ok(())
    }

    /// `metres` has each stop's distance from the first.
    pub(crate) fn fill(&self, metres: &[f64]) -> FilledClass {
        // Rounding the fare from the first stop, rather than each leg's, keeps errors from adding up along a journey.
        let leg_fares: Vec<u64> = metres
            .windows(2)
            .map(|leg| self.by_distance(leg[1]).saturating_sub(self.by_distance(leg[0])))
            .collect();

        // No choice of leg fares gives every journey its minimum and its nearest step, so the rest are named.
        let mut fares = Vec::new();
        for from in 0..leg_fares.len() {
            let mut by_legs = self.base_fare.unwrap_or(0);
            for to in from + 1..metres.len() {
                by_legs = by_legs.saturating_add(leg_fares[to - 1]);
                let amount = self.fare(metres[to] - metres[from], by_legs);
                if amount != by_legs {
                    fares.push(Fare { from, to, amount });
                }
            }
        }

        FilledClass {
            terms: self.terms_for(leg_fares.len()),
            base_fare: self.base_fare,
            leg_fares,
            fares,
        }
    }

    /// Whether the leg between these distances from the first stop costs nothing, in a class that is not meant to be free.
    pub(crate) fn gives_away(&self, from: f64, to: f64) -> bool {
        let leg = self.by_distance(to).saturating_sub(self.by_distance(from));
        self.fare_per_km > 0.0 && self.fare(to - from, leg.saturating_add(self.base_fare.unwrap_or(0))) == 0
    }

    /// On a trip with fewer legs than `protect` asks for, nobody could buy those seats, so they are kept for the whole route.
    fn terms_for(&self, legs: usize) -> Map<String, Value> {
        let mut terms = self.terms.clone();
        let carriages = terms.get_mut("carriages").and_then(Value::as_array_mut);
        for carriage in carriages.into_iter().flatten() {
            if let Some(min_legs) = carriage.pointer_mut("/protect/min_legs")
                && min_legs.as_u64().is_some_and(|wanted| wanted > legs as u64)
            {
                *min_legs = legs.into();
            }
        }
        terms
    }

    /// What a journey should cost. Without a step, the sum of its legs is within one minor unit, and near enough.
    fn fare(&self, metres: f64, by_legs: u64) -> u64 {
        let Some(step) = self.fare_step else {
            return by_legs.max(self.min_fare.unwrap_or(0));
        };
        // Rounding must not give a short ride away.
        let least = if self.fare_per_km > 0.0 { step } else { 0 };
        let rounded = self.by_distance(metres).saturating_add(self.base_fare.unwrap_or(0));
        rounded.max(self.min_fare.unwrap_or(least))
    }

    /// To the nearest step.
    fn by_distance(&self, metres: f64) -> u64 {
        let steps = metres * self.fare_per_km / 1000.0 / self.step() as f64;
        (steps.round() as u64).saturating_mul(self.step())
    }

    fn step(&self) -> u64 {
        self.fare_step.unwrap_or(1)
    }
}
