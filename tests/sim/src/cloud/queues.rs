//! Standard queues, which may lose, repeat, delay and reorder.

use std::{sync::Mutex, time::Duration};

use berth_local::wire::Reply;
use berth_runtime::Function;
use serde_json::{Value, json};
use tokio::{
    sync::Notify,
    time::{Instant, sleep, timeout_at},
};

use super::{Cloud, request::list};
use crate::{Bug, Fault, faults::lock};

pub(crate) const ORDERS: &str = "orders";
pub(crate) const CHORES: &str = "chores";

/// With the network, a send takes 10 ms.
const SENDING: Duration = Duration::from_millis(6);
const VISIBILITY: Duration = Duration::from_secs(20);
const MAX_RECEIVES: u32 = 5;

#[derive(Debug, Clone)]
pub(crate) struct Delivery {
    pub(crate) queue: String,
    pub(crate) body: String,
    visible_at: Instant,
    receives: u32,
}

#[derive(Default)]
pub(super) struct Queues {
    waiting: Mutex<Vec<Delivery>>,
    dead: Mutex<Vec<String>>,
    changed: Notify,
}

impl Cloud {
    pub(super) async fn send(&self, function: Function, request: &Value) -> Reply {
        let queue = request["QueueUrl"].as_str().unwrap_or_default();
        self.needs(function, queue, "SendMessage");
        self.meter(function, |usage| usage.queue_calls += 1);
        self.travel().await;
        sleep(SENDING).await;
        if self.weather.strikes(Fault::SendFailed) {
            return Reply::error(500, "InternalError", "injected");
        }

        let mut successful = Vec::new();
        let mut failed = Vec::new();
        for entry in list(&request["Entries"]) {
            if self.weather.strikes(Fault::BatchEntryFailed) {
                failed.push(json!({"Id": entry["Id"], "SenderFault": false, "Code": "InternalError"}));
            } else {
                successful.push(json!({"Id": entry["Id"], "MessageId": "m", "MD5OfMessageBody": ""}));
                if !(self.weather.has(Bug::NoResend) && queue == ORDERS) {
                    self.enqueue(queue, entry["MessageBody"].as_str().unwrap_or_default());
                }
            }
        }
        request["MessageBody"]
            .as_str()
            .into_iter()
            .for_each(|body| self.enqueue(queue, body));
        self.travel().await;
        Reply {
            status: 200,
            body: json!({"MessageId": "m", "Successful": successful, "Failed": failed}).to_string(),
        }
    }

    /// Puts a message on the `orders` or the `chores` queue.
    pub fn enqueue(&self, queue: &str, body: &str) {
        let weather = &self.weather;
        let copies = if weather.strikes(Fault::MessageDropped) {
            0
        } else {
            1 + u8::from(weather.strikes(Fault::MessageDoubled))
        };
        for _ in 0..copies {
            let delay = if weather.strikes(Fault::MessageDelayed) {
                weather.millis(1..=12_000)
            } else {
                Duration::ZERO
            };
            self.wait(Delivery {
                queue: queue.to_owned(),
                body: body.to_owned(),
                visible_at: Instant::now() + delay,
                receives: 0,
            });
        }
    }

    fn wait(&self, delivery: Delivery) {
        lock(&self.queues.waiting).push(delivery);
        self.queues.changed.notify_waiters();
    }

    /// Waits for up to `most` visible messages.
    pub(crate) async fn receive(&self, queue: &str, most: usize) -> Vec<Delivery> {
        loop {
            let changed = self.queues.changed.notified();
            let visible = |delivery: &mut Delivery| delivery.queue == queue && delivery.visible_at <= Instant::now();
            let batch: Vec<_> = lock(&self.queues.waiting).extract_if(.., visible).take(most).collect();
            if !batch.is_empty() {
                return batch;
            }
            let next = lock(&self.queues.waiting)
                .iter()
                .filter(|other| other.queue == queue)
                .map(|other| other.visible_at)
                .min();
            match next {
                Some(next) => drop(timeout_at(next, changed).await),
                None => changed.await,
            }
        }
    }

    /// A message that failed comes again, until it goes to the dead letters.
    pub(crate) fn fail(&self, delivery: Delivery) {
        if delivery.receives + 1 == MAX_RECEIVES {
            lock(&self.queues.dead).push(delivery.body);
        } else {
            self.wait(Delivery {
                visible_at: Instant::now() + VISIBILITY,
                receives: delivery.receives + 1,
                ..delivery
            });
        }
    }

    /// The queue and body of each message that is not being worked on.
    pub fn queued(&self) -> Vec<(String, String)> {
        lock(&self.queues.waiting)
            .iter()
            .map(|delivery| (delivery.queue.clone(), delivery.body.clone()))
            .collect()
    }

    pub fn dead_letters(&self) -> Vec<String> {
        lock(&self.queues.dead).clone()
    }
}
