//! What buyers and the operator do in one run.
//!
//! A new kind of request is a step of [`Buyer::live`] or a task in `operator`, started by [`Workload::storm`]. It
//! notes what it was told in the [`Journal`], where a rule of the checker finds it.

mod buyer;
mod events;
mod offers;
mod operator;
mod paybacks;

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use buyer::Buyer;
pub(crate) use events::announce;
use futures_util::future::try_join_all;
use offers::Sale;
use serde_json::Value;
use tokio::time::sleep;

use crate::{
    Answer, World,
    journal::{Exchange, Journal, Offer},
};

const STORM: Duration = Duration::from_secs(25);
const TICK_IN_STORM: Duration = Duration::from_secs(6);
const MAX_LAST_BUYERS: usize = 50;

pub(crate) struct Workload {
    world: Arc<World>,
    sales: Vec<Sale>,
    journal: Journal,
}

impl Workload {
    pub(crate) async fn define(world: &Arc<World>) -> anyhow::Result<Self> {
        Ok(Self {
            world: world.clone(),
            sales: offers::define(world).await?,
            journal: Journal::default(),
        })
    }

    pub(crate) fn sale_ids(&self) -> Vec<&'static str> {
        self.sales.iter().map(|sale| sale[0].sale).collect()
    }

    /// Runs everyone at once, calms the weather after [`STORM`], and waits until they are done.
    pub(crate) async fn storm(&mut self) -> anyhow::Result<()> {
        let world = &self.world;
        let weather = &world.weather;
        let second_rush = weather.between(5000..=15_000);
        let start_buyer = |number: usize| {
            let sale = weather.pick(&self.sales);
            let offer = if weather.chance(0.4) {
                &sale[0]
            } else {
                weather.pick(sale)
            };
            let buyer = Buyer::random(world, format!("wish-{number}"), offer);
            // Most come in two rushes, and the rest as holds expire.
            let arrivals = [1000..=1020, second_rush..=second_rush + 20, 0..=20_000];
            tokio::spawn(buyer.live(weather.millis(weather.pick(&arrivals).clone())))
        };
        let buyers: Vec<_> = (0..weather.between(25..=50)).map(start_buyer).collect();
        let start_pause = |sale| tokio::spawn(operator::pause_and_resume(world.clone(), sale));
        let pauses: Vec<_> = self.sale_ids().into_iter().map(start_pause).collect();

        for _ in 0..STORM.as_secs() / TICK_IN_STORM.as_secs() {
            sleep(TICK_IN_STORM).await;
            let sweeping = world.clone();
            tokio::spawn(async move { sweeping.tick().await });
            for event in world.stripe.move_refunds("pending", "succeeded") {
                announce(world, event);
            }
        }
        weather.calm();

        self.journal.stories = try_join_all(buyers).await?;
        for pause in pauses {
            self.journal.pauses.extend(pause.await??);
        }
        Ok(())
    }

    /// Once all has settled: everyone reads what they have, and last buyers take what is left.
    pub(crate) async fn finish(mut self) -> anyhow::Result<Journal> {
        self.look_up_everything().await;
        sleep(Duration::from_secs(2)).await;
        for offer in self.sales.concat() {
            self.buy_up(&offer).await;
        }
        sleep(Duration::from_secs(1)).await;
        for sale in self.sale_ids() {
            let orders = operator::list_orders(&self.world, sale).await?;
            self.journal.orders.extend(orders);
        }
        Ok(self.journal)
    }

    /// This shows buyers the wins that they were never told of.
    async fn look_up_everything(&mut self) {
        let stories = &mut self.journal.stories;
        let buyers: BTreeSet<String> = stories.iter().map(|story| story.buyer.clone()).collect();
        for buyer in buyers {
            let sent_at = self.world.clock.now();
            let list = self.world.ask(&buyer, "GET /v1/reservations", &Value::Null).await;
            for reservation in list.body["items"].as_array().into_iter().flatten() {
                let name = &reservation["items"][0]["passenger"]["name"];
                let Some(story) = stories.iter_mut().find(|story| *name == story.name) else {
                    continue;
                };
                story.news.push(Exchange {
                    sent_at,
                    answered_at: self.world.clock.now(),
                    answer: Answer {
                        status: list.status,
                        headers: list.headers.clone(),
                        body: reservation.clone(),
                    },
                });
            }
        }
    }

    /// Buys one journey until not a seat is left, which shows whether any stock was stranded.
    async fn buy_up(&mut self, offer: &Offer) {
        let mut quantity = if offer.limit == 0 && offer.seats > 20 { 20 } else { 3 };
        for number in 0..MAX_LAST_BUYERS {
            let name = format!("last {} {} {number}", offer.sale, offer.class);
            let mut buyer = Buyer::plain(&self.world, name, offer, 0..offer.legs, quantity);
            let (_, answer) = buyer.buy(Duration::ZERO).await;
            self.journal.stories.push(buyer.story);
            if answer.outcome() != "won" {
                quantity /= 3;
            }
            if quantity == 0 {
                break;
            }
        }
    }
}
