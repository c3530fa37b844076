//! Travellers on two trains: they buy connections, accept seat changes, and exchange one ticket for the next while the
//! old one is refunded, scanned, moved or exchanged again.

use std::{ops::Range, sync::Arc};

use futures_util::future::{join, join_all};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{buyer::Buyer, desk::Desk, wishes::Wish};
use crate::{
    Weather,
    edition::{EARLY, FLEXIBLE},
    journal::{Booking, Story},
};

pub(super) const TRAVELLERS: usize = 7;
/// Of one traveller, one after the other.
const TURNS: usize = 4;
/// Of each train. Both keep one timetable, so a connection is the first legs of one and the last legs of the other.
pub(super) const LEGS: usize = 4;

/// What is counted, and a long run must have had.
pub(crate) const JOURNEY_PATHS: &[&str] = &[
    "journey: a connection was won",
    "journey: a seat change was sold",
    "journey: an exchange lost to a change of the old ticket",
    "journey: an exchange was confirmed at once",
    "journey: an exchange was exchanged",
    "journey: an exchange was paid",
    "journey: an exchange won against a change of the old ticket",
];

/// One request, and the buyer who follows it up.
struct Ticket {
    buyer: Buyer,
    onward: Option<Story>,
    replaces: Option<String>,
    seat_changes: usize,
    /// As it was won. Null if it was refused.
    won: Value,
}

struct Traveller {
    name: String,
    desks: Vec<Arc<Desk>>,
    weather: Arc<Weather>,
    party: usize,
    /// Those that it is done with.
    tickets: Vec<Ticket>,
}

pub(super) async fn travel(desks: Vec<Arc<Desk>>, number: usize) -> Vec<Booking> {
    let weather = desks[0].world.weather.clone();
    let mut traveller = Traveller {
        name: format!("traveller-{number}"),
        party: weather.between(1..=2),
        tickets: Vec::new(),
        desks,
        weather,
    };
    let mut valid = None;
    for turn in 0..TURNS {
        sleep(traveller.weather.millis(0..=1500)).await;
        valid = traveller.take_turn(turn, valid).await;
    }
    if let Some(mut last) = valid {
        if traveller.weather.chance(0.5) {
            last.buyer.undo(&last.id(), "refund").await;
        }
        traveller.tickets.push(last);
    }
    join_all(traveller.tickets.into_iter().map(Ticket::close)).await
}

impl Traveller {
    /// Buys a ticket or exchanges the `old` one. Returns the one that is valid afterwards.
    async fn take_turn(&mut self, turn: usize, mut old: Option<Ticket>) -> Option<Ticket> {
        let name = format!("{}-{turn}", self.name);
        let mut new = self.prepare(name.clone(), old.as_ref()).await;
        let mut rival = None;
        match old.as_mut() {
            None => new.buy_and_pay().await,
            Some(old) => match self.weather.between(0..=9) {
                0..=2 => new.buy_and_pay().await,
                3 => {
                    let rival = rival.insert(self.prepare(format!("{name}-again"), Some(old)).await);
                    join(new.buy_and_pay(), rival.buy_and_pay()).await;
                }
                4 => drop(join(new.buy_and_pay(), old.disturb(turn)).await),
                _ => new.buy_and_race(old, turn).await,
            },
        }

        let mut valid = None;
        for mut ticket in [old, rival, Some(new)].into_iter().flatten() {
            if ticket.state().await == "confirmed" {
                self.tickets.extend(valid.replace(ticket));
            } else {
                self.tickets.push(ticket);
            }
        }
        valid
    }

    /// Picks one train or both, and goes through the door of the second.
    async fn prepare(&self, name: String, old: Option<&Ticket>) -> Ticket {
        let weather = &self.weather;
        let first = weather.between(0..=1);
        let change_at = weather.chance(0.4).then(|| weather.between(1..=LEGS - 1));
        let mut wish = self.wish(&name, first, 0..change_at.unwrap_or(LEGS));

        let mut onward = None;
        if let Some(stop) = change_at {
            let second = Buyer::new(&self.desks[1 - first], self.wish(&name, 1 - first, stop..LEGS));
            if let Some(url) = second.sell_url().await {
                let [class, from, to, offer] = ["class", "from", "to", "offer"].map(|field| &second.body[field]);
                wish.body["then"] = json!([{"url": url, "class": class, "from": from, "to": to, "offer": offer}]);
                onward = Some(second.story);
            }
        }

        let seat_changes = weather.between(0..=2);
        if seat_changes > 0 {
            wish.body["seat_changes"] = seat_changes.into();
        }
        wish.body["metadata"] = json!({"booking": name});
        let replaces = old.map(Ticket::id);
        if let Some((id, body)) = replaces.as_deref().zip(wish.body.as_object_mut()) {
            body.retain(|field, _| field != "quantity" && field != "passengers");
            body.insert("replaces".to_owned(), id.into());
        }
        Ticket {
            buyer: Buyer::new(&self.desks[first], wish),
            onward,
            replaces,
            seat_changes,
            won: Value::Null,
        }
    }

    /// For some of these legs, and mostly for all.
    fn wish(&self, name: &str, train: usize, legs: Range<usize>) -> Wish {
        let weather = &self.weather;
        let mut ends = [legs.start, legs.end];
        if weather.chance(0.4) {
            ends[0] = weather.between(legs.start..=legs.end - 1);
            ends[1] = weather.between(ends[0] + 1..=legs.end);
        }
        let edition = self.desks[train].edition();
        let class = if weather.chance(0.7) {
            edition.terms()
        } else {
            weather.pick(&edition.classes)
        };

        let mut wish = Wish::plain(self.name.clone(), class, ends[0]..ends[1], self.party);
        name.clone_into(&mut wish.story.name);
        wish.keyed = true;
        if class.quota.is_some() && weather.chance(0.5) {
            wish.ask_for(*weather.pick(&[EARLY, FLEXIBLE]));
        }
        wish
    }
}

impl Ticket {
    fn id(&self) -> String {
        self.won["id"].as_str().unwrap_or_default().to_owned()
    }

    fn count(&self, what: &str) {
        self.buyer.world.weather.count(&format!("journey: {what}"));
    }

    /// Empty if it was refused.
    async fn state(&mut self) -> &str {
        if !self.won.is_null() {
            self.buyer.look(&self.id()).await;
        }
        let last = self.buyer.story.sightings().last();
        last.filter(|_| !self.won.is_null()).map_or("", |(_, state)| state)
    }

    async fn buy(&mut self) {
        let Some(won) = self.buyer.buy(Instant::now()).await else {
            return;
        };
        let items = won["items"].as_array().cloned().unwrap_or_default();
        // An exchange is for those whom the old ticket still had.
        self.buyer.story.quantity = items.len() / (1 + self.onward.iter().count());
        if self.onward.is_some() {
            self.count("a connection was won");
        }
        if items.iter().any(|item| !item["moves"][0].is_null()) {
            self.count("a seat change was sold");
        }
        if self.replaces.is_some() && won["amount"] == 0 {
            self.count("an exchange was confirmed at once");
        }
        self.won = won;
    }

    /// Mostly at once. One that is left unpaid expires.
    async fn pay(&mut self) {
        let id = &self.id();
        let amount = self.won["amount"].as_u64().unwrap_or(0);
        if self.won["state"] != "held" {
            return;
        }
        match self.buyer.world.weather.between(0..=15) {
            0 => {}
            1 => self.buyer.undo(id, "cancel").await,
            2 => self.buyer.pay_once_expired(id, amount).await,
            3..=6 => self.buyer.pay_by_card(id).await,
            _ => self.buyer.pay_cash(id, amount).await,
        }
        if self.replaces.is_some() && self.state().await == "confirmed" {
            self.count("an exchange was paid");
        }
    }

    async fn buy_and_pay(&mut self) {
        self.buy().await;
        self.pay().await;
    }

    /// The payment and the change of the old ticket are sent within one transaction's time of each other.
    async fn buy_and_race(&mut self, old: &mut Self, turn: usize) {
        self.buy().await;
        if self.won["state"] != "held" {
            return;
        }
        let delay = self.buyer.world.weather.millis(0..=60);
        let paying = async {
            sleep(delay).await;
            self.pay().await;
        };
        join(paying, old.disturb(turn)).await;
        let what = match self.state().await {
            "confirmed" => "an exchange won against a change of the old ticket",
            "cancelled" => "an exchange lost to a change of the old ticket",
            _ => return,
        };
        self.count(what);
    }

    async fn disturb(&mut self, turn: usize) {
        let id = &self.id();
        match self.buyer.world.weather.between(0..=5) {
            0..=2 => self.buyer.show_ticket(id).await,
            3 | 4 => self.buyer.undo(id, "refund").await,
            _ => self.buyer.be_reseated(id, turn).await,
        }
    }

    /// Its request may be repeated once more, when what it replaced is long gone.
    async fn close(mut self) -> Booking {
        if !self.won.is_null() {
            if self.replaces.is_some() && self.state().await == "exchanged" {
                self.count("an exchange was exchanged");
            }
            if self.buyer.world.weather.chance(0.3) {
                self.buyer.sell().await;
            }
        }
        Booking {
            story: self.buyer.leave().await,
            onward: self.onward,
            replaces: self.replaces,
            seat_changes: self.seat_changes,
        }
    }
}
