//! What buyers ask for.

use std::ops::Range;

use serde_json::{Value, json};

use crate::{
    Weather,
    edition::{Class, EARLY, FLEXIBLE, Offer},
    journal::Story,
};

/// Few buyers and documents, so that limits and overlaps bite.
const BUYERS: usize = 14;
const DOCUMENTS: usize = 8;

pub(super) struct Wish {
    pub(super) story: Story,
    pub(super) body: Value,
    pub(super) keyed: bool,
    /// Whether the total that the buyer was shown goes with the request.
    pub(super) sends_amount: bool,
    pub(super) at_the_counter: bool,
}

pub(super) fn any_buyer(weather: &Weather) -> String {
    format!("buyer {}", weather.between(1..=BUYERS))
}

pub(super) fn any_document(weather: &Weather) -> String {
    format!("D{}", weather.between(0..=DOCUMENTS - 1))
}

impl Wish {
    /// For exactly this, with no key.
    pub(super) fn plain(name: String, class: &Class, legs: Range<usize>, quantity: usize) -> Self {
        let passenger = |place| json!({"name": name, "document": format!("{name}/{place}")});
        let passengers: Vec<Value> = (0..quantity).map(passenger).collect();
        let mut body = json!({"class": class.id, "quantity": quantity, "passengers": passengers});
        if class.is_train() {
            body["from"] = legs.start.into();
            body["to"] = legs.end.into();
        }
        let story = Story {
            buyer: name.clone(),
            name,
            class: class.clone(),
            legs,
            quantity,
            children: 0,
            offer: None,
            amount: None,
            names_stops: false,
            sells: Vec::new(),
            joins: Vec::new(),
            entry_news: Vec::new(),
            asked_to_leave_at: None,
            news: Vec::new(),
            refunds_asked_at: Vec::new(),
            seats_named: Vec::new(),
            cash: Vec::new(),
            returned_cash: Vec::new(),
            counter_payment: None,
            compensations: Vec::new(),
            scans: Vec::new(),
        };
        Self {
            story,
            body,
            keyed: false,
            sends_amount: false,
            at_the_counter: false,
        }
    }

    pub(super) fn ask_for(&mut self, offer: Offer) {
        self.story.offer = Some(offer);
        self.body["offer"] = offer.id.into();
    }

    /// A clerk asks for it in its buyer's name, and has mostly taken the money.
    pub(super) fn take_to_the_counter(&mut self, weather: &Weather) {
        self.at_the_counter = true;
        self.keyed = true;
        self.body["buyer"] = self.story.buyer.as_str().into();
        if weather.chance(0.7) {
            let payment_id = format!("{}/counter", self.story.name);
            self.body["payment"] = json!({"payment_id": payment_id});
            self.story.counter_payment = Some(payment_id);
        }
    }

    pub(super) fn random(weather: &Weather, name: String, class: &Class) -> Self {
        let from = if weather.chance(0.5) {
            0
        } else {
            weather.between(0..=class.legs - 1)
        };
        let to = if weather.chance(0.5) {
            class.legs
        } else {
            weather.between(from + 1..=class.legs)
        };
        let most = if class.seats > 20 { 20 } else { 3 };
        let quantity = [1, most, weather.between(1..=most)][weather.between(0..=2)];
        let mut wish = Self::plain(name, class, from..to, quantity);
        wish.story.buyer = any_buyer(weather);
        wish.keyed = weather.chance(0.8);
        wish.sends_amount = weather.chance(0.4);
        if class.quota.is_some() && weather.chance(0.75) {
            wish.ask_for(if weather.chance(0.85) { EARLY } else { FLEXIBLE });
        }
        if weather.chance(0.2) {
            wish.story.children = 1;
            wish.body["passengers"][quantity - 1]["type"] = "child".into();
        }
        if weather.chance(0.3) {
            wish.body["contact"] = json!({"email": format!("{}@first.example", wish.story.name)});
        }
        if weather.chance(0.2) {
            wish.take_to_the_counter(weather);
        }

        let first_document = weather.between(1..=DOCUMENTS);
        for place in (0..quantity).filter(|_| class.real_name) {
            wish.body["passengers"][place]["document"] = format!("D{}", (first_document + place) % DOCUMENTS).into();
        }
        if !class.is_train() {
            return wish;
        }

        if weather.chance(0.4) {
            wish.story.names_stops = true;
            wish.body["from"] = format!("Stop {from}").into();
            wish.body["to"] = format!("Stop {to}").into();
        }
        if quantity <= 3 && weather.chance(0.3) {
            wish.body["seats"] = seat_list(&side_by_side(weather, class.carriage_name(1), quantity));
        } else if weather.chance(0.3) {
            wish.body["preference"] = "window".into();
        }
        wish
    }
}

/// Up to three seats in a carriage's first row.
pub(super) fn side_by_side(weather: &Weather, carriage: String, quantity: usize) -> Vec<(String, String)> {
    let letters = "ABCD".chars().skip(weather.between(0..=1)).take(quantity);
    letters.map(|letter| (carriage.clone(), format!("1{letter}"))).collect()
}

pub(super) fn seat_list(seats: &[(String, String)]) -> Value {
    let seat = |(carriage, seat): &(String, String)| json!({"carriage": carriage, "seat": seat});
    seats.iter().map(seat).collect()
}
