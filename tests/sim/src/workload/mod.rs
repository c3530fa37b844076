//! What buyers and the operator do in one run.
//!
//! A new kind of request is a step of [`Buyer::live`] or a task in `operator`, started by [`operator::run`]. It
//! notes what it was told in the [`Journal`], where a rule of the checker finds it.

mod blocks;
mod buyer;
mod changes;
mod definitions;
mod desk;
mod endings;
mod erasures;
mod events;
mod followers;
mod office;
mod operator;
mod paybacks;
mod theme;
mod travellers;
mod waiting;
mod wishes;

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use buyer::Buyer;
use desk::Desk;
pub(crate) use events::announce;
use followers::Followers;
use futures_util::future::try_join_all;
use serde_json::Value;
use theme::Theme;
use tokio::{
    task::JoinHandle,
    time::{Instant, sleep},
};
pub(crate) use travellers::JOURNEY_PATHS;
pub(crate) use waiting::LIST_PATHS;
use wishes::Wish;

use crate::{
    Answer, World,
    edition::{Class, EARLY, Offer},
    faults::lock,
    journal::{Exchange, Journal},
};

const STORM: Duration = Duration::from_secs(25);
const TICK_IN_STORM: Duration = Duration::from_secs(6);
const DEPLOYED_TICK: Duration = Duration::from_secs(60);
const MAX_LATE_TICKS: usize = 30;
const FIRST_RUSH: Duration = Duration::from_secs(1);
const MAX_LAST_BUYERS: usize = 50;

/// What the operator counts, and a long run must have done.
pub(crate) const OPERATIONS: &[&str] = &[
    "added a carriage",
    "added stock",
    "blocked",
    "blocked until a time",
    "cancelled a sale",
    "changed a price",
    "delayed a train",
    "deleted a sale",
    "emptied a carriage",
    "erased a buyer",
    "lifted a block",
    "lowered a quota",
    "raised a quota",
    "refunded an amount",
    "renamed a passenger",
    "renamed stops",
    "reseated a reservation",
    "sold a block",
    "was paid for a deleted sale",
    "withdrew a carriage",
    "withdrew a class",
];

pub(crate) struct Workload {
    world: Arc<World>,
    desks: Vec<Arc<Desk>>,
    theme: Theme,
    rushes: [Instant; 2],
    followers: Followers,
    journal: Journal,
}

impl Workload {
    pub(crate) async fn define(world: &Arc<World>, seed: u64) -> anyhow::Result<Self> {
        let followers = Followers::start(world).await?;
        let theme = Theme::choose(&world.weather, seed);
        let sales = definitions::define(world, theme).await?;
        let rushes = [FIRST_RUSH, world.weather.millis(5000..=15_000)].map(|after| Instant::now() + after);
        let desk = |sale| Arc::new(Desk::new(world, sale, rushes, theme.has_travellers));
        Ok(Self {
            world: world.clone(),
            desks: sales.into_iter().map(desk).collect(),
            theme,
            rushes,
            followers,
            journal: Journal::default(),
        })
    }

    /// Runs everyone at once, calms the weather after [`STORM`], and waits until they are done.
    pub(crate) async fn storm(&mut self) -> anyhow::Result<()> {
        let world = &self.world;
        let weather = &world.weather;
        let start_buyer = |number: usize| {
            let desk = weather.pick(&self.desks);
            let sale = desk.edition();
            let class = if weather.chance(0.4) {
                sale.terms()
            } else {
                weather.pick(&sale.classes)
            };
            let wish = Wish::random(weather, format!("wish-{number}"), class);
            // Most come in two rushes, and the rest as holds expire.
            let arrival = match self.rushes.get(weather.between(0..=2)) {
                Some(rush) => *rush + weather.millis(0..=20),
                None => Instant::now() + weather.millis(0..=20_000),
            };
            tokio::spawn(waiting::live(desk.clone(), wish, arrival))
        };
        let (crowd, travellers) = if self.theme.has_travellers {
            (6..=14, travellers::TRAVELLERS)
        } else {
            (25..=50, 0)
        };
        let buyers: Vec<_> = (0..weather.between(crowd)).map(start_buyer).collect();
        let start_traveller = |number| tokio::spawn(travellers::travel(self.desks.clone(), number));
        let travellers: Vec<_> = (0..travellers).map(start_traveller).collect();
        let start_operator = |desk: &Arc<Desk>| tokio::spawn(operator::run(desk.clone()));
        let operators: Vec<_> = self.desks.iter().map(start_operator).collect();

        let erasing = tokio::spawn(erasures::erase_some(world.clone()));

        let timer = async {
            for _ in 0..STORM.as_secs() / TICK_IN_STORM.as_secs() {
                tick_soon(world).await;
            }
            weather.calm();
            // A sale cannot be deleted until the timer has closed its checkouts and sent its refunds.
            while !operators.iter().all(JoinHandle::is_finished) || !travellers.iter().all(JoinHandle::is_finished) {
                tick_soon(world).await;
            }
        };
        tokio::select! {
            biased;
            () = timer => {}
            error = self.followers.follow() => return Err(error),
        }

        // Whoever is told `busy` for a matcher that died needs the timer, which never stops on a real stack.
        self.journal.stories = tokio::select! {
            biased;
            stories = try_join_all(buyers) => stories?,
            () = tick_as_deployed(world) => anyhow::bail!("buyers are still at it after {MAX_LATE_TICKS} more ticks"),
        };
        self.journal.bookings = try_join_all(travellers).await?.into_iter().flatten().collect();
        self.journal.erasures = erasing.await??;
        for desk in &self.desks {
            self.journal.stories.append(&mut lock(&desk.block_sales));
        }
        try_join_all(operators).await?.into_iter().collect()
    }

    /// Once all has settled: everyone reads what they have, and last buyers take what is left.
    pub(crate) async fn finish(mut self) -> anyhow::Result<Journal> {
        self.journal.settled_at = Some(self.world.clock.now());
        self.followers.wait_for_webhooks().await?;
        self.look_up_everything().await;
        sleep(Duration::from_secs(2)).await;
        let desks = std::mem::take(&mut self.desks);
        for desk in desks.iter().filter(|desk| desk.log().ending().is_none()) {
            let sale = desk.edition();
            for class in &sale.classes {
                if class.quota.is_some() {
                    self.buy_up(desk, class, Some(EARLY)).await;
                }
                self.buy_up(desk, class, None).await;
            }
            if sale.terms().is_train() {
                operator::search(desk).await?;
            }
        }

        sleep(Duration::from_secs(1)).await;
        for desk in desks.iter().filter(|desk| desk.log().deleting.is_none()) {
            self.journal.orders.extend(operator::list_orders(desk).await?);
        }
        self.followers.catch_up().await?;
        self.journal.events = self.followers.events;
        self.journal.subscriptions = self.followers.subscriptions;
        self.journal.books = followers::close_books(&self.world, desks.iter().map(|desk| desk.sale)).await?;
        for desk in desks {
            self.journal.sales.insert(desk.sale, std::mem::take(&mut desk.log()));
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
                let name = reservation["items"][0]["passenger"]["name"].as_str();
                let first_name = name.and_then(|name| name.split(" renamed").next());
                let Some(story) = stories.iter_mut().find(|story| first_name == Some(&story.name)) else {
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

    /// Buys one journey until not a seat is left, which shows whether any stock or quota was stranded.
    async fn buy_up(&mut self, desk: &Arc<Desk>, class: &Class, offer: Option<Offer>) {
        let mut quantity = if class.limit == 0 && class.seats > 20 { 20 } else { 3 };
        for _ in 0..MAX_LAST_BUYERS {
            let name = format!("last {}", self.journal.stories.len());
            let mut wish = Wish::plain(name, class, 0..class.legs, quantity);
            if let Some(offer) = offer {
                wish.ask_for(offer);
            }
            let mut buyer = Buyer::new(desk, wish);
            let won = buyer.buy(Instant::now()).await;
            self.journal.stories.push(buyer.story);
            if won.is_none() {
                quantity /= 3;
            }
            if quantity == 0 {
                break;
            }
        }
    }
}

async fn tick_as_deployed(world: &Arc<World>) {
    for _ in 0..MAX_LATE_TICKS {
        tick_after(world, DEPLOYED_TICK).await;
    }
}

/// The timer does not wait for the sweep that it starts.
async fn tick_after(world: &Arc<World>, pause: Duration) {
    sleep(pause).await;
    let sweeping = world.clone();
    tokio::spawn(async move { sweeping.tick().await });
}

async fn tick_soon(world: &Arc<World>) {
    tick_after(world, TICK_IN_STORM).await;
    for event in world.stripe.move_refunds("pending", "succeeded") {
        announce(world, event);
    }
}
