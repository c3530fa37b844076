//! Standard queues, which may lose, repeat, delay and reorder.

use std::{collections::BTreeMap, sync::Mutex, time::Duration};

use berth_local::wire::Reply;
use berth_runtime::Function;
use serde_json::{Value, json};
use tokio::{
    sync::Notify,
    time::{Instant, sleep, timeout_at},
};

use super::{Cloud, request::list};
use crate::{Bug, Fault, faults::lock};

pub const ORDERS: &str = "orders";
pub const CHORES: &str = "chores";
pub const EVENTS: &str = "events";
pub const WEBHOOKS: &str = "webhooks";

/// With the network, a send takes 10 ms.
const SENDING: Duration = Duration::from_millis(6);
pub const MAX_RECEIVES: u32 = 5;

#[derive(Debug, Clone)]
pub(crate) struct Delivery {
    pub(crate) queue: String,
    pub(crate) body: String,
    visible_at: Instant,
    receives: u32,
}

/// A message that is still delayed on its way counts as neither.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Depth {
    pub visible: usize,
    /// Being worked on, or failed and not yet visible again.
    pub in_flight: usize,
}

#[derive(Default)]
struct Queue {
    /// By when each is visible, and then by arrival.
    waiting: BTreeMap<(Instant, u64), Delivery>,
    arrivals: u64,
    /// How many messages a function is working on.
    handed_over: usize,
}

impl Queue {
    fn hand_over(&mut self, most: usize) -> Vec<Delivery> {
        let visible = self.waiting.extract_if(..=(Instant::now(), u64::MAX), |_, _| true);
        let batch: Vec<_> = visible.take(most).map(|(_, delivery)| delivery).collect();
        self.handed_over += batch.len();
        batch
    }
}

#[derive(Default)]
pub(super) struct Queues {
    by_name: Mutex<BTreeMap<String, Queue>>,
    dead: Mutex<Vec<String>>,
    /// The reservations that chores have named, once for each time.
    chores_sent: Mutex<Vec<String>>,
    changed: Notify,
}

impl Cloud {
    fn with_queue<T>(&self, name: &str, work: impl FnOnce(&mut Queue) -> T) -> T {
        work(lock(&self.queues.by_name).entry(name.to_owned()).or_default())
    }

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
        if let Some(body) = request["MessageBody"].as_str() {
            self.enqueue_after(
                queue,
                body,
                Duration::from_secs(request["DelaySeconds"].as_u64().unwrap_or(0)),
            );
        }
        self.travel().await;
        Reply {
            status: 200,
            body: json!({"MessageId": "m", "Successful": successful, "Failed": failed}).to_string(),
        }
    }

    pub(super) async fn attributes(&self, function: Function, request: &Value) -> Reply {
        let queue = request["QueueUrl"].as_str().unwrap_or_default();
        self.needs(function, queue, "GetQueueAttributes");
        self.meter(function, |usage| usage.queue_calls += 1);
        self.travel().await;
        if self.weather.strikes(Fault::SendFailed) {
            return Reply::error(500, "InternalError", "injected");
        }
        let depth = self.depth(queue);
        let attributes = json!({
            "ApproximateNumberOfMessages": depth.visible.to_string(),
            "ApproximateNumberOfMessagesNotVisible": depth.in_flight.to_string(),
        });
        self.travel().await;
        Reply {
            status: 200,
            body: json!({"Attributes": attributes}).to_string(),
        }
    }

    pub fn depth(&self, queue: &str) -> Depth {
        let now = Instant::now();
        self.with_queue(queue, |queue| {
            let later = queue.waiting.range((now, u64::MAX)..);
            Depth {
                visible: queue.waiting.range(..(now, u64::MAX)).count(),
                in_flight: queue.handed_over + later.filter(|(_, delivery)| delivery.receives > 0).count(),
            }
        })
    }

    /// How often a reservation was sent to the chores queue after its first time, since this was last called.
    pub fn take_repeated_chores(&self) -> usize {
        let mut sent = std::mem::take(&mut *lock(&self.queues.chores_sent));
        let all = sent.len();
        sent.sort_unstable();
        sent.dedup();
        all - sent.len()
    }

    fn note_chores(&self, body: &str) {
        let message: Value = serde_json::from_str(body).unwrap_or_default();
        lock(&self.queues.chores_sent).extend(list(&message["reservations"]).iter().map(Value::to_string));
    }

    /// Puts a message on the queue of this name.
    pub fn enqueue(&self, queue: &str, body: &str) {
        self.enqueue_after(queue, body, Duration::ZERO);
    }

    fn enqueue_after(&self, queue: &str, body: &str, asked: Duration) {
        if queue == CHORES {
            self.note_chores(body);
        }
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
                visible_at: Instant::now() + asked + delay,
                receives: 0,
            });
        }
    }

    fn wait(&self, delivery: Delivery) {
        self.with_queue(&delivery.queue.clone(), |queue| {
            queue.arrivals += 1;
            queue.waiting.insert((delivery.visible_at, queue.arrivals), delivery);
        });
        self.queues.changed.notify_waiters();
    }

    /// Waits for up to `most` visible messages.
    pub(crate) async fn receive(&self, queue: &str, most: usize) -> Vec<Delivery> {
        loop {
            let changed = self.queues.changed.notified();
            let batch = self.with_queue(queue, |queue| queue.hand_over(most));
            if !batch.is_empty() {
                return batch;
            }
            let next = self.with_queue(queue, |queue| queue.waiting.keys().next().map(|(at, _)| *at));
            match next {
                Some(next) => drop(timeout_at(next, changed).await),
                None => changed.await,
            }
        }
    }

    /// A message that failed comes again at `visible_at`, until it goes to the dead letters.
    pub(crate) fn finish(&self, delivery: Delivery, succeeded: bool, visible_at: Instant) {
        self.with_queue(&delivery.queue, |queue| queue.handed_over -= 1);
        if succeeded {
            return;
        }
        if delivery.receives + 1 == MAX_RECEIVES {
            lock(&self.queues.dead).push(delivery.body);
        } else {
            self.wait(Delivery {
                visible_at,
                receives: delivery.receives + 1,
                ..delivery
            });
        }
    }

    /// The queue and body of each message that is not being worked on.
    pub fn queued(&self) -> Vec<(String, String)> {
        lock(&self.queues.by_name)
            .values()
            .flat_map(|queue| queue.waiting.values())
            .map(|delivery| (delivery.queue.clone(), delivery.body.clone()))
            .collect()
    }

    pub fn dead_letters(&self) -> Vec<String> {
        lock(&self.queues.dead).clone()
    }
}
