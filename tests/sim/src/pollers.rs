//! Lambda's pollers, which hand the queues' messages to the functions.

use std::{sync::Arc, time::Duration};

use berth_local::pump;
use berth_runtime::Function;
use futures_util::FutureExt;
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep, timeout_at},
};

use crate::{
    World,
    cloud::{CHORES, Delivery, EVENTS, ORDERS, WEBHOOKS},
};

/// Lambda starts with five batches at once, and adds up to 300 a minute.
const FIRST_AT_ONCE: usize = 5;
const ONE_MORE_EVERY: Duration = Duration::from_millis(200);
const WINDOW: Duration = Duration::from_secs(1);
/// Shorter than the templates', so that a failed message comes again within a storm.
const QUICK_VISIBILITY: Duration = Duration::from_secs(20);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Poller {
    pub queue: &'static str,
    pub function: Function,
    pub batch_size: usize,
    /// How long it waits to fill a batch.
    pub window: Duration,
    pub most_at_once: usize,
    /// From when a message is received until it comes again, if it failed.
    pub visibility: Duration,
}

/// As the templates set them.
pub const DEPLOYED: [Poller; 4] = [
    Poller {
        queue: ORDERS,
        function: Function::OrderWriter,
        batch_size: 100,
        window: WINDOW,
        most_at_once: 50,
        visibility: Duration::from_secs(181),
    },
    Poller {
        queue: CHORES,
        function: Function::Sweeper,
        batch_size: 1,
        window: Duration::ZERO,
        most_at_once: 16,
        visibility: Duration::from_secs(360),
    },
    Poller {
        queue: EVENTS,
        function: Function::Publisher,
        batch_size: 100,
        window: WINDOW,
        most_at_once: 50,
        visibility: Duration::from_secs(181),
    },
    Poller {
        queue: WEBHOOKS,
        function: Function::Webhooks,
        batch_size: 1,
        window: Duration::ZERO,
        most_at_once: 200,
        visibility: Duration::from_secs(360),
    },
];

impl World {
    /// Starts pollers that wait for no batch to fill, are at full strength at once, and soon try a failure again.
    pub fn deliver(self: &Arc<Self>) {
        for deployed in DEPLOYED {
            let mut poller = Poller {
                window: Duration::ZERO,
                visibility: QUICK_VISIBILITY,
                ..deployed
            };
            if poller.queue == ORDERS {
                poller.batch_size = 10;
                poller.most_at_once = 64;
            }
            self.start(poller, poller.most_at_once);
        }
    }

    /// Starts the templates' pollers, which grow in number only while messages wait.
    pub fn deliver_as_deployed(self: &Arc<Self>) {
        for poller in DEPLOYED {
            self.start(poller, FIRST_AT_ONCE);
        }
    }

    /// Starts the templates' pollers as they are once they have grown.
    pub fn deliver_at_full_strength(self: &Arc<Self>) {
        for poller in DEPLOYED {
            self.start(poller, poller.most_at_once);
        }
    }

    /// The same for the orders alone, with another order writer than Berth's. That says whether it wrote a whole batch.
    pub fn deliver_orders_to<F>(self: &Arc<Self>, write: impl Fn(Vec<String>) -> F + Send + 'static)
    where
        F: Future<Output = bool> + Send + 'static,
    {
        let [orders, ..] = DEPLOYED;
        let invoke = move |bodies: Vec<String>| {
            let count = bodies.len();
            write(bodies).map(move |is_written| vec![is_written; count])
        };
        tokio::spawn(orders.run(self.clone(), orders.most_at_once, invoke));
    }

    fn start(self: &Arc<Self>, poller: Poller, at_once: usize) {
        let world = self.clone();
        let invoke = move |bodies| world.clone().invoke(poller.function, bodies);
        tokio::spawn(poller.run(self.clone(), at_once, invoke));
    }

    /// Says which of the messages are done with.
    async fn invoke(self: Arc<Self>, function: Function, bodies: Vec<String>) -> Vec<bool> {
        let bodies: Vec<&str> = bodies.iter().map(String::as_str).collect();
        let bodies = &bodies;
        let invocation = self.fleet.run(function, |instance| async move {
            pump::deliver(function, &instance.function, bodies).await.ok()
        });
        invocation.await.flatten().unwrap_or_default()
    }
}

impl Poller {
    async fn run<F>(self, world: Arc<World>, mut at_once: usize, invoke: impl Fn(Vec<String>) -> F)
    where
        F: Future<Output = Vec<bool>> + Send + 'static,
    {
        let room = Arc::new(Semaphore::new(at_once));
        let mut grown_at = Instant::now();
        while let Ok(turn) = room.clone().acquire_owned().await {
            let batch = self.gather(&world).await;
            let is_behind = room.available_permits() == 0 && at_once < self.most_at_once;
            if is_behind && grown_at.elapsed() >= ONE_MORE_EVERY {
                room.add_permits(1);
                at_once += 1;
                grown_at = Instant::now();
            }

            let world = world.clone();
            let invocation = invoke(batch.iter().map(|delivery| delivery.body.clone()).collect());
            tokio::spawn(async move { (self.hand_over(&world, batch, invocation).await, turn) });
            sleep(Duration::from_millis(1)).await;
        }
    }

    async fn gather(self, world: &World) -> Vec<Delivery> {
        let mut batch = world.cloud.receive(self.queue, self.batch_size).await;
        let closes_at = Instant::now() + self.window;
        while batch.len() < self.batch_size && Instant::now() < closes_at {
            let more = world.cloud.receive(self.queue, self.batch_size - batch.len());
            batch.extend(timeout_at(closes_at, more).await.unwrap_or_default());
        }
        batch
    }

    async fn hand_over(self, world: &World, deliveries: Vec<Delivery>, invocation: impl Future<Output = Vec<bool>>) {
        let visible_at = Instant::now() + self.visibility;
        let done = invocation.await;
        for (place, delivery) in deliveries.into_iter().enumerate() {
            world.cloud.finish(delivery, done.get(place) == Some(&true), visible_at);
        }
    }
}
