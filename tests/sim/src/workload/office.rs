//! What staff do with one buyer's reservation: check its tickets, change its people, and pay some money back.

use futures_util::future::{join, join_all};
use serde_json::{Value, json};

use super::buyer::Buyer;
use crate::{
    World,
    journal::{Exchange, Scan},
};

pub(super) const CLERK: &str = "clerk";

impl Buyer {
    /// Learns of its tickets, and keeps the ones that it had before.
    async fn collect_tickets(&mut self, id: &str) {
        self.look(id).await;
        for (told, _) in self.story.sightings() {
            let items = told.answer.body["items"].as_array().into_iter().flatten();
            for (item, shown) in items.enumerate() {
                let ticket = shown["ticket"].as_str().map(|code| (item, code.to_owned()));
                self.tickets.extend(ticket);
            }
        }
    }

    /// Up to three gates scan one ticket at once, which may be an old one. The buyer may ask for a refund meanwhile.
    pub(super) async fn show_ticket(&mut self, id: &str) {
        self.collect_tickets(id).await;
        let weather = &self.world.weather;
        let tickets: Vec<_> = self.tickets.iter().take(4).cloned().collect();
        if tickets.is_empty() {
            return;
        }
        let (item, code) = weather.pick(&tickets);

        let first = self.story.scans.len();
        let scans = join_all((first..=first + weather.between(0..=2)).map(|number| self.scan(*item, code, number)));
        let asked_at = weather.chance(0.3).then(|| self.world.clock.now());
        let body = json!({"items": [item]});
        let refund =
            asked_at.map(|_| self.hear(&self.story.buyer, format!("POST /v1/reservations/{id}/refund"), &body));
        let (scans, refund) = join(scans, join_all(refund)).await;

        self.story.scans.extend(scans);
        self.story.news.extend(refund);
        self.story.refunds_asked_at.extend(asked_at);
    }

    /// Each scan is at a gate of its own. One that was offline is told from others by its time, and has no key.
    async fn scan(&self, item: usize, code: &str, number: usize) -> Scan {
        let weather = &self.world.weather;
        let is_offline = weather.chance(0.3);
        let mut body = json!({"ticket": code});
        if is_offline {
            body["at"] = json!(self.world.clock.now().plus_seconds(-(weather.between(1..=600) as i32)));
        }

        let line = format!("POST /v1/admin/sales/{}/check-ins", self.story.class.sale);
        let gate = format!("inspector {number}");
        let exchange = self
            .insist_with_key(&gate, &line, &body, (!is_offline).then_some("scan"))
            .await;
        let result = exchange.answer.body["result"].as_str().unwrap_or("refused");
        weather.count(&format!("gate answered: {result}"));
        Scan {
            gate,
            item,
            code: code.to_owned(),
            is_offline,
            exchange,
        }
    }

    /// The first passenger becomes someone else, whose document may be travelling already.
    pub(super) async fn be_renamed(&mut self, id: &str, step: usize) {
        self.collect_tickets(id).await;
        let mut passengers = vec![json!({"name": self.story.name}); self.story.quantity];
        passengers[0] = json!({
            "name": format!("{} renamed {step}", self.story.name),
            "document": super::wishes::any_document(&self.world.weather),
        });
        let line = format!("PATCH /v1/admin/reservations/{id}");
        let renamed = self.hear(CLERK, line, &json!({"passengers": passengers})).await;
        if renamed.answer.outcome() == "ok" {
            self.desk.count("renamed a passenger");
        }
        self.story.news.push(renamed);
    }

    pub(super) async fn change_contact(&mut self, id: &str, step: usize) {
        let body = json!({"contact": {"email": format!("{}@{step}.example", self.story.name)}});
        let line = format!("PATCH /v1/reservations/{id}");
        let changed = self.hear(&self.story.buyer, line, &body).await;
        self.story.news.push(changed);
    }

    /// A little, half or all of the price. The clerk may click twice.
    pub(super) async fn be_compensated(&mut self, id: &str, price: u64, step: usize) {
        let weather = &self.world.weather;
        let amount = *weather.pick(&[50, price / 2, price]);
        let line = format!("POST /v1/admin/reservations/{id}/refund");
        let body = json!({"amount": amount});
        let key = step.to_string();
        let click = |_| self.insist_with_key(CLERK, &line, &body, Some(&key));
        let clicks = join_all((0..weather.between(1..=2)).map(click)).await;
        if clicks.iter().any(|click| click.answer.outcome() == "ok") {
            self.desk.count("refunded an amount");
        }
        self.story.compensations.push((amount, clicks));
    }

    pub(super) async fn insist_with_key(&self, who: &str, line: &str, body: &Value, key: Option<&str>) -> Exchange {
        let call = World::keyed(World::request(who, line, body), key);
        self.world.timed(self.world.insist_on(call)).await
    }
}
