//! Sales with a waiting list: buyers who join it, and newcomers who try to get ahead of them.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use serde_json::Value;
use tokio::time::{Instant, sleep, sleep_until};

use super::{
    STORM,
    buyer::{Buyer, MAX_REPEATS},
    desk::Desk,
    wishes::Wish,
};
use crate::journal::Story;

/// Of the buyers of a sale with a list.
const WAITERS: f64 = 0.4;
/// Of the others.
const POLLERS: f64 = 0.15;
const MAX_POLLS: usize = 15;

/// What is counted, and a long run must have had.
pub(crate) const LIST_PATHS: &[&str] = &[
    "fault: LeaseRunsOut",
    "list: a newcomer won by polling",
    "list: an entry lapsed",
    "list: an entry left",
    "list: an offer ended cancelled",
    "list: an offer ended confirmed",
    "list: an offer ended expired",
    "list: a join was repeated",
    crate::cloud::TWO_MATCHERS,
];

/// Lives out a wish, in one of the ways that its sale allows.
pub(super) async fn live(desk: Arc<Desk>, wish: Wish, arrival: Instant) -> Story {
    let weather = &desk.world.weather;
    let has_list = wish.story.class.has_list;
    if has_list && weather.chance(WAITERS) {
        // Behind the rush, so that little is left.
        let arrival = arrival + weather.millis(0..=2000);
        Buyer::new(&desk, for_the_list(wish)).wait(arrival).await
    } else if has_list && wish.keyed && weather.chance(POLLERS) {
        Buyer::new(&desk, wish).poll(arrival).await
    } else {
        Buyer::new(&desk, wish).live(arrival).await
    }
}

/// Without what an entry cannot have. Its key is only for joining.
fn for_the_list(mut wish: Wish) -> Wish {
    if let Some(body) = wish.body.as_object_mut() {
        body.retain(|field, _| !["offer", "seats", "buyer", "payment"].contains(&field.as_str()));
    }
    wish.story.offer = None;
    wish.story.counter_payment = None;
    Wish {
        keyed: false,
        sends_amount: false,
        at_the_counter: false,
        ..wish
    }
}

impl Buyer {
    fn count(&self, what: &str) {
        self.world.weather.count(&format!("list: {what}"));
    }

    /// Asks again and again while it is told `sold_out`.
    async fn poll(mut self, arrival: Instant) -> Story {
        let mut won = self.buy(arrival).await;
        for _ in 0..MAX_POLLS {
            let last = self.story.sells.last();
            if last.is_none_or(|last| last.answer.outcome() != "sold_out") {
                break;
            }
            sleep(self.world.weather.millis(100..=2000)).await;
            won = self.buy(Instant::now()).await;
            won.iter().for_each(|_| self.count("a newcomer won by polling"));
        }
        match won {
            Some(won) => self.carry_on(won).await,
            None => self.story,
        }
    }

    async fn wait(mut self, arrival: Instant) -> Story {
        let Some(hold) = self.wait_for_an_offer(arrival).await else {
            return self.story;
        };
        let weather = self.world.weather.clone();
        let story = self.carry_on(hold).await;
        if let Some((_, state @ ("cancelled" | "confirmed" | "expired"))) = story.sightings().last() {
            weather.count(&format!("list: an offer ended {state}"));
        }
        story
    }

    /// The hold, if it comes while the buyer still looks. One that comes later runs out unseen.
    async fn wait_for_an_offer(&mut self, arrival: Instant) -> Option<Value> {
        let looks_until = Instant::now() + STORM + Duration::from_secs(5);
        let url = format!("{}/wait", self.sell_url().await?);
        sleep_until(arrival).await;
        let id = self.join(&url).await?;

        while Instant::now() < looks_until {
            sleep(self.world.weather.millis(300..=4000)).await;
            let line = match self.world.weather.between(0..=19) {
                0 => {
                    self.story.asked_to_leave_at.get_or_insert(self.world.clock.now());
                    format!("POST /v1/waitlist/{id}/leave")
                }
                1 | 2 => {
                    self.count("a join was repeated");
                    self.join(&url).await?;
                    continue;
                }
                _ => format!("GET /v1/waitlist/{id}"),
            };
            let news = self.hear(&self.story.buyer, line, &Value::Null).await;
            let answer = news.answer.clone();
            self.story.entry_news.push(news);

            match answer.body["state"].as_str().unwrap_or(answer.outcome()) {
                "waiting" | "wrong_state" => continue,
                "offered" => return self.read_offer(answer.body["reservation"].as_str()?).await,
                "left" => self.count("an entry left"),
                "lapsed" => self.count("an entry lapsed"),
                _ => {}
            }
            break;
        }
        None
    }

    /// The entry's id. The buyer may double-click.
    async fn join(&mut self, url: &str) -> Option<String> {
        for _ in 0..MAX_REPEATS {
            let Self { world, story, body, .. } = &*self;
            let clicks = 1 + usize::from(world.weather.chance(0.25));
            let click = || world.timed(world.sell(&story.buyer, url, body, Some(&story.name)));
            let exchanges = join_all((0..clicks).map(|_| click())).await;
            let answer = exchanges[clicks - 1].answer.clone();
            self.story.joins.extend(exchanges);
            if !answer.is_transient() && answer.outcome() != "paused" {
                return answer.body["id"].as_str().map(str::to_owned);
            }
            sleep(self.world.weather.millis(50..=1500)).await;
        }
        None
    }

    async fn read_offer(&mut self, id: &str) -> Option<Value> {
        self.look(id).await;
        let answer = &self.story.news.last()?.answer;
        (answer.outcome() == "ok").then(|| answer.body.clone())
    }
}
