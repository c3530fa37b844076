//! One buyer's behaviour: wishing, repeating, paying early or late or twice, cancelling and refunding.

use std::{sync::Arc, time::Duration};

use futures_util::future::{join, join_all};
use serde_json::{Value, json};
use tokio::{
    task::JoinHandle,
    time::{Instant, sleep, sleep_until},
};

use super::{announce, offers::carriage_name, paybacks};
use crate::{
    Answer, OPERATOR, World,
    journal::{Exchange, Offer, Story},
};

/// Few buyers and documents, so that limits and overlaps bite.
const BUYERS: usize = 14;
const DOCUMENTS: usize = 8;
const MAX_REPEATS: usize = 30;

pub(super) struct Buyer {
    world: Arc<World>,
    pub(super) story: Story,
    body: Value,
    keyed: bool,
    /// What goes on meanwhile, and must end before the run is judged.
    side_tasks: Vec<JoinHandle<()>>,
}

impl Buyer {
    /// A buyer who wants exactly this, and sends no key.
    pub(super) fn plain(
        world: &Arc<World>,
        name: String,
        offer: &Offer,
        legs: std::ops::Range<usize>,
        quantity: usize,
    ) -> Self {
        let passenger = |place| json!({"name": name, "document": format!("{name}/{place}")});
        let mut body = json!({"class": offer.class, "quantity": quantity, "passengers": (0..quantity).map(passenger).collect::<Vec<_>>()});
        if offer.carriages > 0 {
            body["from"] = legs.start.into();
            body["to"] = legs.end.into();
        }
        let story = Story {
            buyer: name.clone(),
            name,
            offer: offer.clone(),
            legs,
            quantity,
            sells: Vec::new(),
            news: Vec::new(),
            undone_at: None,
            paid_at: None,
            cash: Vec::new(),
        };
        Self {
            world: world.clone(),
            story,
            body,
            keyed: false,
            side_tasks: Vec::new(),
        }
    }

    pub(super) fn random(world: &Arc<World>, name: String, offer: &Offer) -> Self {
        let weather = &world.weather;
        let from = if weather.chance(0.5) {
            0
        } else {
            weather.between(0..=offer.legs - 1)
        };
        let to = if weather.chance(0.5) {
            offer.legs
        } else {
            weather.between(from + 1..=offer.legs)
        };
        let most = if offer.seats > 20 { 20 } else { 3 };
        let quantity = [1, most, weather.between(1..=most)][weather.between(0..=2)];
        let mut buyer = Self::plain(world, name, offer, from..to, quantity);
        buyer.story.buyer = format!("buyer {}", weather.between(1..=BUYERS));
        buyer.keyed = weather.chance(0.8);

        let first_document = weather.between(1..=DOCUMENTS);
        let first_seat = weather.between(0..=1);
        for place in (0..quantity).filter(|_| offer.real_name) {
            buyer.body["passengers"][place]["document"] = format!("D{}", (first_document + place) % DOCUMENTS).into();
        }
        if offer.carriages > 0 && quantity <= 3 && weather.chance(0.3) {
            let seat = |letter| json!({"carriage": carriage_name(offer, 1), "seat": format!("1{letter}")});
            buyer.body["seats"] = "ABCD".chars().skip(first_seat).take(quantity).map(seat).collect();
        } else if offer.carriages > 0 && weather.chance(0.3) {
            buyer.body["preference"] = "window".into();
        }
        buyer
    }

    async fn timed(&self, request: impl Future<Output = Answer>) -> Exchange {
        let sent_at = self.world.clock.now();
        let answer = request.await;
        Exchange {
            sent_at,
            answered_at: self.world.clock.now(),
            answer,
        }
    }

    /// Sends the request, twice at once if the buyer double-clicks.
    async fn sell(&mut self, url: &str) -> Answer {
        let clicks = if self.keyed && self.world.weather.chance(0.25) {
            2
        } else {
            1
        };
        let key = Some(self.story.name.as_str()).filter(|_| self.keyed);
        let exchanges =
            join_all((0..clicks).map(|_| self.timed(self.world.sell(&self.story.buyer, url, &self.body, key)))).await;
        self.story.sells.extend(exchanges);
        self.story.sells[self.story.sells.len() - 1].answer.clone()
    }

    /// Waits at the door while the sale is paused.
    async fn sell_url(&self) -> String {
        let door = format!("POST /v1/sales/{}/expose-url", self.story.offer.sale);
        for _ in 0..MAX_REPEATS {
            let exposure = self.world.insist(&self.story.buyer, &door, &Value::Null).await;
            if let Some(url) = exposure.body["url"].as_str() {
                return url.to_owned();
            }
            sleep(Duration::from_secs(2)).await;
        }
        String::new()
    }

    /// The sell URL and the last answer. Without a key, there is only one try.
    pub(super) async fn buy(&mut self, after: Duration) -> (String, Answer) {
        let arrival = Instant::now() + after;
        let url = self.sell_url().await;
        sleep_until(arrival).await;
        let mut answer = self.sell(&url).await;
        for _ in 0..MAX_REPEATS {
            let is_final = !answer.is_transient() && answer.outcome() != "paused";
            if is_final || !self.keyed {
                break;
            }
            sleep(self.world.weather.millis(50..=1500)).await;
            answer = self.sell(&url).await;
        }
        (url, answer)
    }

    async fn hear(&self, who: &str, line: String, body: &Value) -> Exchange {
        self.timed(self.world.insist(who, &line, body)).await
    }

    async fn look(&mut self, id: &str) {
        let news = self
            .hear(&self.story.buyer, format!("GET /v1/reservations/{id}"), &Value::Null)
            .await;
        self.story.news.push(news);
    }

    async fn linger(&self, most_millis: usize) {
        sleep(self.world.weather.millis(0..=most_millis)).await;
    }

    pub(super) async fn live(mut self, arrival: Duration) -> Story {
        let (url, answer) = self.buy(arrival).await;
        let Some(id) = answer.body["id"].as_str() else {
            return self.story;
        };
        let amount = answer.body["amount"].as_u64().unwrap_or(0);
        for step in 0..self.world.weather.between(0..=5) {
            self.linger(if step == 0 { 1500 } else { 4000 }).await;
            match (step, self.world.weather.between(0..=9)) {
                (0, 0..=4) | (_, 0) => self.pay_by_card(id).await,
                (0, 5) | (1.., 1 | 2) => self.pay_cash(id, amount).await,
                (0, 6 | 7) | (1.., 3) => self.undo(id, "cancel").await,
                (0, 8) => self.pay_once_expired(id, amount).await,
                (1.., 4..=6) => self.undo(id, "refund").await,
                _ if self.keyed => drop(self.sell(&url).await),
                _ => {}
            }
        }
        self.linger(6000).await;
        self.look(id).await;
        join_all(self.side_tasks).await;
        self.story
    }

    /// Payments at random times are seldom late, and more seldom still meet a pause.
    async fn pay_once_expired(&mut self, id: &str, amount: u64) {
        for _ in 0..8 {
            sleep(Duration::from_secs(2)).await;
            self.look(id).await;
            if self.story.sightings().any(|(_, state)| state == "expired") {
                return self.pay_cash(id, amount).await;
            }
        }
    }

    async fn pay_cash(&mut self, id: &str, amount: u64) {
        let amount = if self.world.weather.chance(0.15) {
            amount + 1
        } else {
            amount
        };
        let payment_id = format!("{}/{}", self.story.name, self.story.cash.len());
        self.story.paid_at.get_or_insert(self.world.clock.now());
        let body = json!({"payment_id": payment_id, "amount": amount, "currency": "EUR"});
        let report = || self.hear(OPERATOR, format!("POST /v1/admin/reservations/{id}/payments"), &body);
        let news = join_all((0..self.world.weather.between(1..=2)).map(|_| report())).await;
        self.story.news.extend(news);
        self.story.cash.push((payment_id, amount));
    }

    async fn pay_by_card(&mut self, id: &str) {
        let world = self.world.clone();
        let checkout = world
            .insist(
                &self.story.buyer,
                &format!("POST /v1/reservations/{id}/checkout"),
                &Value::Null,
            )
            .await;
        self.linger(3000).await;
        let delayed = world.weather.chance(0.25);
        let url = checkout.body["checkout_url"]
            .as_str()
            .filter(|_| world.weather.chance(0.85));
        let Some(completed) = url.and_then(|url| world.stripe.complete(url, delayed)) else {
            return;
        };
        self.story.paid_at.get_or_insert(world.clock.now());
        announce(&world, completed.clone());
        if delayed {
            self.linger(9000).await;
            world
                .stripe
                .clear(&completed, world.weather.chance(0.7))
                .into_iter()
                .for_each(|event| announce(&world, event));
        }
        if let Some(payment) = completed["data"]["object"]["payment_intent"].as_str() {
            self.side_tasks
                .push(tokio::spawn(paybacks::befall(world, payment.to_owned())));
        }
    }

    /// The buyer and the operator may both ask at once.
    async fn undo(&mut self, id: &str, action: &str) {
        self.story.undone_at.get_or_insert(self.world.clock.now());
        let weather = &self.world.weather;
        let some = action == "refund" && weather.chance(0.4);
        let body = if some {
            json!({"items": [weather.between(0..=self.story.quantity - 1)]})
        } else {
            Value::Null
        };
        let own = self.hear(&self.story.buyer, format!("POST /v1/reservations/{id}/{action}"), &body);
        let also = action == "refund" && weather.chance(0.3);
        let operators = also.then(|| self.hear(OPERATOR, format!("POST /v1/admin/reservations/{id}/refund"), &body));
        let (own, operators) = join(own, join_all(operators)).await;
        self.story.news.extend(operators.into_iter().chain([own]));
    }
}
