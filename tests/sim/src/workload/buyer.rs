//! One buyer's behaviour: wishing, repeating, paying early or late or twice, cancelling, refunding and being moved.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use berth_domain::Timestamp;
use futures_util::future::{join, join_all};
use serde_json::{Value, json};
use tokio::{
    task::JoinHandle,
    time::{Instant, sleep, sleep_until},
};

use super::{
    TICK_IN_STORM, announce,
    desk::Desk,
    office::CLERK,
    paybacks,
    wishes::{Wish, seat_list, side_by_side},
};
use crate::{
    Answer, OPERATOR, START, World,
    cloud::CHORES,
    faults::lock,
    journal::{Exchange, Story},
};

pub(super) const MAX_REPEATS: usize = 30;

pub(super) struct Buyer {
    pub(super) world: Arc<World>,
    pub(super) desk: Arc<Desk>,
    pub(super) story: Story,
    pub(super) body: Value,
    keyed: bool,
    sends_amount: bool,
    at_the_counter: bool,
    /// Each that it has ever been shown, with its item.
    pub(super) tickets: BTreeSet<(usize, String)>,
    /// Empty until the door has given one.
    url: String,
    /// What goes on meanwhile, and must end before the run is judged.
    side_tasks: Vec<JoinHandle<()>>,
}

impl Buyer {
    pub(super) fn new(desk: &Arc<Desk>, wish: Wish) -> Self {
        Self {
            world: desk.world.clone(),
            desk: desk.clone(),
            story: wish.story,
            body: wish.body,
            keyed: wish.keyed,
            sends_amount: wish.sends_amount,
            at_the_counter: wish.at_the_counter,
            tickets: BTreeSet::new(),
            url: String::new(),
            side_tasks: Vec::new(),
        }
    }

    /// Sends the request, twice at once if the buyer double-clicks.
    pub(super) async fn sell(&mut self) -> Answer {
        let clicks = if self.keyed && self.world.weather.chance(0.25) {
            2
        } else {
            1
        };
        let key = Some(self.story.name.as_str()).filter(|_| self.keyed);
        let who = if self.at_the_counter { CLERK } else { &self.story.buyer };
        let click = || self.world.sell(who, &self.url, &self.body, key);
        let exchanges = join_all((0..clicks).map(|_| self.world.timed(click()))).await;
        self.story.sells.extend(exchanges);
        self.story.sells[self.story.sells.len() - 1].answer.clone()
    }

    /// Waits at the door while the sale is paused. `None` if it has ended.
    pub(super) async fn sell_url(&self) -> Option<String> {
        if self.at_the_counter {
            return Some(format!("/v1/admin/sales/{}/sell", self.story.class.sale));
        }
        let door = format!("POST /v1/sales/{}/expose-url", self.story.class.sale);
        for _ in 0..MAX_REPEATS {
            let exposure = self.world.insist(&self.story.buyer, &door, &Value::Null).await;
            if let Some(url) = exposure.body["url"].as_str() {
                return Some(url.to_owned());
            }
            sleep(Duration::from_secs(2)).await;
        }
        None
    }

    /// The reservation, if the buyer is told of one. Without a key, there is only one try.
    pub(super) async fn buy(&mut self, arrival: Instant) -> Option<Value> {
        self.url = self.sell_url().await?;
        let seen_at_the_door = self.desk.edition();
        sleep_until(arrival).await;
        if self.sends_amount {
            let seen = [seen_at_the_door, self.desk.edition()];
            self.story.amount = Some(self.story.cost_in(self.world.weather.pick(&seen)));
            self.body["amount"] = self.story.amount.into();
        }

        let mut answer = self.sell().await;
        for _ in 0..MAX_REPEATS {
            let is_final = !answer.is_transient() && answer.outcome() != "paused";
            if is_final || !self.keyed {
                break;
            }
            sleep(self.world.weather.millis(50..=1500)).await;
            answer = self.sell().await;
        }
        (answer.outcome() == "won").then_some(answer.body)
    }

    pub(super) async fn hear(&self, who: &str, line: String, body: &Value) -> Exchange {
        self.world.timed(self.world.insist(who, &line, body)).await
    }

    pub(super) async fn look(&mut self, id: &str) {
        let news = self
            .hear(&self.story.buyer, format!("GET /v1/reservations/{id}"), &Value::Null)
            .await;
        self.story.news.push(news);
    }

    async fn linger(&self, most_millis: usize) {
        sleep(self.world.weather.millis(0..=most_millis)).await;
    }

    pub(super) async fn live(mut self, arrival: Instant) -> Story {
        match self.buy(arrival).await {
            Some(won) => self.carry_on(won).await,
            None => self.story,
        }
    }

    pub(super) async fn carry_on(mut self, won: Value) -> Story {
        let id = won["id"].as_str().unwrap_or_default();
        let amount = won["amount"].as_u64().unwrap_or(0);
        for step in 0..self.world.weather.between(0..=5) {
            self.linger(if step == 0 { 1500 } else { 4000 }).await;
            // What is paid at the counter has had its first step.
            let step = step + usize::from(self.story.counter_payment.is_some());
            match (step, self.world.weather.between(0..=if step == 0 { 11 } else { 17 })) {
                (0, 0..=4) | (_, 0) => self.pay_by_card(id).await,
                (0, 5) | (1.., 1 | 2) => self.pay_cash(id, amount).await,
                (0, 6 | 7) | (1.., 3) => self.undo(id, "cancel").await,
                (0, 8) => self.pay_once_expired(id, amount).await,
                (0, 9) => self.pay_as_it_expires(&won).await,
                (1.., 4..=6) => self.undo(id, "refund").await,
                (_, 10) if self.story.class.is_train() => self.be_reseated(id, step).await,
                (_, 12..=14) => self.show_ticket(id).await,
                (_, 15) => self.be_renamed(id, step).await,
                (_, 16) => self.be_compensated(id, amount, step).await,
                (_, 17) => self.change_contact(id, step).await,
                _ if self.keyed => drop(self.sell().await),
                _ => {}
            }
        }
        self.linger(6000).await;
        self.look(id).await;
        self.leave().await
    }

    pub(super) async fn leave(self) -> Story {
        join_all(self.side_tasks).await;
        self.story
    }

    /// Payments at random times are seldom late, and more seldom still meet a pause.
    pub(super) async fn pay_once_expired(&mut self, id: &str, amount: u64) {
        for _ in 0..8 {
            sleep(Duration::from_secs(2)).await;
            self.look(id).await;
            if self.story.sightings().any(|(_, state)| state == "expired") {
                return self.pay_cash(id, amount).await;
            }
        }
    }

    /// Pays just as a sweeper sets to work on the overdue hold.
    async fn pay_as_it_expires(&mut self, hold: &Value) {
        let expires_at: Timestamp = serde_json::from_value(hold["expires_at"].clone()).unwrap_or(START);
        let left = expires_at.millis_since(self.world.clock.now());
        sleep(Duration::from_millis(left.try_into().unwrap_or(0))).await;

        let gives_up_at = Instant::now() + TICK_IN_STORM;
        let at_work = || self.world.cloud.depth(CHORES).in_flight;
        let before = at_work();
        while at_work() <= before && Instant::now() < gives_up_at {
            sleep(Duration::from_millis(10)).await;
        }
        self.linger(40).await;
        let id = hold["id"].as_str().unwrap_or_default();
        self.pay_cash(id, hold["amount"].as_u64().unwrap_or(0)).await;
    }

    /// The operator moves the group to any seats, or to some that may be taken or its own.
    pub(super) async fn be_reseated(&mut self, id: &str, step: usize) {
        let weather = &self.world.weather;
        let mut body = Value::Null;
        // After a refund there may be fewer to move.
        if self.story.quantity <= 3 && self.story.refunds_asked_at.is_empty() && weather.chance(0.4) {
            let edition = self.desk.edition();
            let class = edition.class(self.story.class.id);
            let carriage = class.carriage_name(weather.between(1..=class.carriages));
            let seats = side_by_side(weather, carriage, self.story.quantity);
            body = json!({"seats": seat_list(&seats)});
            self.story.seats_named.push(seats);
        }

        let line = format!("POST /v1/admin/reservations/{id}/reseat");
        let moved = self
            .insist_with_key(OPERATOR, &line, &body, Some(&step.to_string()))
            .await;
        if moved.answer.outcome() == "ok" {
            self.desk.count("reseated a reservation");
        }
        self.story.news.push(moved);
    }

    pub(super) async fn pay_cash(&mut self, id: &str, amount: u64) {
        let amount = if self.world.weather.chance(0.15) {
            amount + 1
        } else {
            amount
        };
        let payment_id = format!("{}/{}", self.story.name, self.story.cash.len());
        let body = json!({"payment_id": payment_id, "amount": amount, "currency": "EUR"});
        let report = || self.hear(OPERATOR, format!("POST /v1/admin/reservations/{id}/payments"), &body);
        let news = join_all((0..self.world.weather.between(1..=2)).map(|_| report())).await;
        if news.iter().all(|told| told.answer.outcome() == "not_found") {
            self.story.returned_cash.push(payment_id.clone());
        }
        self.story.news.extend(news);
        self.story.cash.push((payment_id, amount));
    }

    pub(super) async fn pay_by_card(&mut self, id: &str) {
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
        let Some(url) = checkout.body["checkout_url"].as_str() else {
            return;
        };
        let completed = world.weather.chance(0.75).then(|| world.stripe.complete(url, delayed));
        let Some(completed) = completed.flatten() else {
            return lock(&self.desk.abandoned).push(url.to_owned());
        };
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
    pub(super) async fn undo(&mut self, id: &str, action: &str) {
        if action == "refund" {
            self.story.refunds_asked_at.push(self.world.clock.now());
        }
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
