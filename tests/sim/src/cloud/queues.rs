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

pub(crate) const ORDERS: &str = "orders";
pub const CHORES: &str = "chores";
pub const EVENTS: &str = "events";
pub const WEBHOOKS: &str = "webhooks";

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

/// A message that is still delayed on its way counts as neither.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Depth {
    pub visible: usize,
    /// Being worked on, or failed and not yet visible again.
    pub in_flight: usize,
}

#[derive(Default)]
pub(super) struct Queues {
    waiting: Mutex<Vec<Delivery>>,
    /// How many of each queue's messages a function is working on.
    handed_over: Mutex<BTreeMap<String, usize>>,
    dead: Mutex<Vec<String>>,
    /// The reservations that chores have named, once for each time.
    chores_sent: Mutex<Vec<String>>,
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
        let mut depth = Depth {
            visible: 0,
            in_flight: lock(&self.queues.handed_over).get(queue).copied().unwrap_or(0),
        };
        for delivery in lock(&self.queues.waiting)
            .iter()
            .filter(|delivery| delivery.queue == queue)
        {
            if delivery.visible_at <= Instant::now() {
                depth.visible += 1;
            } else if delivery.receives > 0 {
                depth.in_flight += 1;
            }
        }
        depth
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
                *lock(&self.queues.handed_over).entry(queue.to_owned()).or_default() += batch.len();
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
    pub(crate) fn finish(&self, delivery: Delivery, succeeded: bool) {
        *lock(&self.queues.handed_over)
            .entry(delivery.queue.clone())
            .or_default() -= 1;
        if succeeded {
            return;
        }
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
