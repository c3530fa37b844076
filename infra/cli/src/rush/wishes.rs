//! What the buyers of a rush ask for: any class, and any journey that can still be made.

use berth_domain::Timestamp;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde::Deserialize;
use serde_json::{Value, json};

/// What a rush needs to know of a sale.
#[derive(Deserialize)]
pub(super) struct Sale {
    #[serde(default)]
    pub(super) waitlist: bool,
    classes: Vec<Class>,
    stops: Option<Vec<Stop>>,
    real_name: Option<bool>,
    challenge: Option<String>,
}

#[derive(Deserialize)]
struct Class {
    id: String,
}

#[derive(Deserialize)]
struct Stop {
    departs_at: Option<Timestamp>,
    board: Option<bool>,
    alight: Option<bool>,
}

impl Sale {
    pub(super) fn is_challenged(&self) -> bool {
        self.challenge.as_deref() == Some("altcha")
    }
}

pub(super) struct Wishes<'a> {
    sale: &'a Sale,
    /// Pairs of stop indexes. Empty for goods, and for a train that has left its last boarding stop.
    journeys: Vec<(usize, usize)>,
    quantity: u8,
}

impl<'a> Wishes<'a> {
    pub(super) fn new(sale: &'a Sale, now: Timestamp, quantity: u8) -> Self {
        let stops = sale.stops.as_deref().unwrap_or_default();
        let boards = |stop: &Stop| stop.board != Some(false) && stop.departs_at.is_none_or(|departs| departs > now);
        let journeys = (0..stops.len())
            .flat_map(|from| (from + 1..stops.len()).map(move |to| (from, to)))
            .filter(|&(from, to)| boards(&stops[from]) && stops[to].alight != Some(false))
            .collect();
        Self {
            sale,
            journeys,
            quantity,
        }
    }

    /// The body of one buyer's sell request. Documents are made from `buyer`, so that no two passengers share one.
    pub(super) fn draw(&self, buyer: &str, rng: &mut StdRng) -> Value {
        let mut wish = json!({"quantity": self.quantity});
        if let Some(class) = self.sale.classes.choose(rng) {
            wish["class"] = class.id.as_str().into();
        }
        if let Some(&(from, to)) = self.journeys.choose(rng) {
            wish["from"] = from.into();
            wish["to"] = to.into();
        }
        if self.sale.real_name == Some(true) {
            let passenger = |n| json!({"name": format!("Passenger {n}"), "document": format!("{buyer}-{n:02}")});
            wish["passengers"] = (1..=self.quantity).map(passenger).collect();
        }
        wish
    }
}
