//! Lambda's pollers, which hand the queues' messages to the functions.

use std::{sync::Arc, time::Duration};

use berth_local::pump;
use berth_runtime::Function;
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

#[derive(Clone, Copy)]
struct Poller {
    queue: &'static str,
    function: Function,
    batch_size: usize,
    /// How long it waits to fill a batch.
    window: Duration,
    most_at_once: usize,
}

/// As the templates set them.
const DEPLOYED: [Poller; 4] = [
    Poller::new(ORDERS, Function::OrderWriter, 100, WINDOW, 50),
    Poller::new(CHORES, Function::Sweeper, 1, Duration::ZERO, 16),
    Poller::new(EVENTS, Function::Publisher, 100, WINDOW, 50),
    Poller::new(WEBHOOKS, Function::Webhooks, 1, Duration::ZERO, 200),
];

impl World {
    /// Starts pollers that wait for no batch to fill, and are at full strength at once.
    pub fn deliver(self: &Arc<Self>) {
        for deployed in DEPLOYED {
            let poller = match deployed.queue {
                ORDERS => Poller::new(ORDERS, Function::OrderWriter, 10, Duration::ZERO, 64),
                _ => Poller {
                    window: Duration::ZERO,
                    ..deployed
                },
            };
            tokio::spawn(poller.run(self.clone(), poller.most_at_once));
        }
    }

    /// Starts pollers with the templates' batches and windows, which grow in number only while messages wait.
    pub fn deliver_as_deployed(self: &Arc<Self>) {
        for poller in DEPLOYED {
            tokio::spawn(poller.run(self.clone(), FIRST_AT_ONCE));
        }
    }
}

impl Poller {
    const fn new(
        queue: &'static str,
        function: Function,
        batch_size: usize,
        window: Duration,
        most_at_once: usize,
    ) -> Self {
        Self {
            queue,
            function,
            batch_size,
            window,
            most_at_once,
        }
    }

    async fn run(self, world: Arc<World>, mut at_once: usize) {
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
            tokio::spawn(async move { (self.hand_over(&world, batch).await, turn) });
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

    async fn hand_over(self, world: &World, deliveries: Vec<Delivery>) {
        let bodies: Vec<&str> = deliveries.iter().map(|delivery| delivery.body.as_str()).collect();
        let bodies = &bodies;
        let invocation = world.fleet.run(self.function, |instance| async move {
            pump::deliver(self.function, &instance.function, bodies).await.ok()
        });
        let done = invocation.await.flatten().unwrap_or_default();
        for (place, delivery) in deliveries.into_iter().enumerate() {
            world.cloud.finish(delivery, done.get(place) == Some(&true));
        }
    }
}
