//! One DynamoDB call from arrival to answer: latency, throttles, conflicts and injected faults.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use berth_local::wire::Reply;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{
    Cloud, TABLE,
    partitions::{Access, Place},
    request::{Request, Target},
    tokens::{Seen, Tokens},
    units::Change,
};
use crate::{Fault, faults::lock};

/// The way there and the way back take this each. With the time below, a read takes 5 ms, a single
/// write 8 ms and a transaction 15 ms.
const NETWORK: Duration = Duration::from_millis(2);
const READING: Duration = Duration::from_millis(1);
const WRITING: Duration = Duration::from_millis(4);
const TRANSACTING: Duration = Duration::from_millis(11);
/// Longer than any client waits.
const FOR_EVER: Duration = Duration::from_secs(4);

#[derive(Default)]
pub(super) struct Transactions {
    locked: BTreeSet<Target>,
    tokens: Tokens,
    /// Seats of a committed transaction that readers still see as they were.
    shadows: BTreeMap<Target, Option<Value>>,
}

fn server_error() -> Reply {
    Reply::error(500, "InternalServerError", "injected")
}

fn edit(reply: &mut Reply, change: impl FnOnce(&mut Value)) {
    let mut answer = serde_json::from_str(&reply.body).unwrap_or_default();
    change(&mut answer);
    reply.body = answer.to_string();
}

fn edit_list(reply: &mut Reply, path: &str, change: impl FnOnce(&mut Vec<Value>)) {
    edit(reply, |answer| {
        answer
            .pointer_mut(path)
            .and_then(Value::as_array_mut)
            .map_or((), change)
    });
}

fn cancelled(codes: impl Iterator<Item = &'static str>) -> Reply {
    let reasons: Vec<Value> = codes.map(|code| json!({"Code": code})).collect();
    let body =
        json!({"__type": "TransactionCanceledException", "Message": "cancelled", "CancellationReasons": reasons});
    Reply {
        status: 400,
        body: body.to_string(),
    }
}

impl Cloud {
    pub(super) async fn dynamo(&self, mut request: Request) -> Reply {
        let weather = &self.weather;
        for (resource, action) in request.actions() {
            self.needs(request.function, resource, &action);
        }
        self.travel().await;
        if weather.strikes(Fault::ErrorBeforeEffect) {
            return server_error();
        }
        if weather.strikes(Fault::TimeoutBeforeEffect) {
            sleep(FOR_EVER).await;
            return server_error();
        }
        if request.writes() && weather.strikes(Fault::LateWrite) {
            sleep(weather.millis(2000..=6000)).await;
        }

        let seen = lock(&self.transactions).tokens.look_up(&request);
        if let Some(seen) = seen {
            self.travel().await;
            return self.repeat(&request, seen);
        }

        let reply = match self.throttle(&request) {
            Some(throttled) => throttled,
            None if request.writes() => self.write(&mut request).await,
            None => self.read(&mut request).await,
        };
        tracing::trace!(
            function = ?request.function,
            sent_at = %request.sent_at,
            "{} {} => {}",
            request.operation,
            request.body,
            reply.body
        );
        self.travel().await;
        let took_effect = request.writes() && reply.status == 200;
        if took_effect && weather.strikes(Fault::TimeoutAfterEffect) {
            sleep(FOR_EVER).await;
        }
        if took_effect && weather.strikes(Fault::ErrorAfterEffect) {
            server_error()
        } else {
            reply
        }
    }

    pub(super) async fn travel(&self) {
        let delays = [(Fault::Jitter, 40), (Fault::SlowCall, 700)]
            .into_iter()
            .filter(|(fault, _)| self.weather.strikes(*fault));
        sleep(NETWORK + delays.map(|(_, most)| self.weather.millis(1..=most)).sum::<Duration>()).await;
    }

    fn throttle(&self, request: &Request) -> Option<Reply> {
        let mut partitions = lock(&self.partitions);
        let access = if request.writes() { Access::Write } else { Access::Read };
        if !request.targets.is_empty() && self.weather.strikes(Fault::HotPartition) {
            let target = self.weather.pick(&request.targets);
            partitions.exhaust(Place::of(target), access, self.weather.millis(10..=800));
        }
        // An index that is short of capacity throttles the writes that would change it.
        let index_is_over = request.writes() && {
            let changes = lock(&self.table).plan(request);
            let mut shards = changes.iter().flat_map(Change::index_units);
            shards.any(|(shard, _)| partitions.is_over(Place::Index(shard), access))
        };
        let over: Vec<bool> = request
            .targets
            .iter()
            .map(|target| index_is_over || partitions.is_over(Place::of(target), access))
            .collect();
        if !over.contains(&true) {
            None
        } else if request.is_transaction() {
            self.weather.count("model: throttle inside a cancellation");
            Some(cancelled(
                over.iter().map(|over| if *over { "ThrottlingError" } else { "None" }),
            ))
        } else {
            self.weather.count("model: throttle");
            Some(Reply::error(
                400,
                "ThrottlingException",
                "the partition is over its capacity",
            ))
        }
    }

    fn execute(&self, request: &mut Request) -> Reply {
        if !request.targets.is_empty() {
            request.body["ReturnConsumedCapacity"] = "INDEXES".into();
        }
        if request.writes() {
            let (reply, changes) = lock(&self.table).write(request);
            let answer = (reply.status == 200).then_some(reply.body.as_str());
            self.charge_write(request, &changes, answer);
            if answer.is_some() {
                self.record(request);
            }
            return reply;
        }
        let reply = if !request.is_consistent() && self.weather.strikes(Fault::StaleRead) {
            lock(&self.table).read_lagging(&request.operation, &request.body, self.weather.millis(1..=3000))
        } else {
            lock(&self.table).read(&request.operation, &request.body)
        };
        self.charge_read(request, &reply.body);
        reply
    }

    /// Moves some of a batch's entries out of the request, to be handed back undone.
    fn hold_back(&self, entries: Option<&mut Value>) -> Option<Vec<Value>> {
        let entries = entries?.as_array_mut().filter(|entries| entries.len() > 1)?;
        let keep = self
            .weather
            .strikes(Fault::UnprocessedKeys)
            .then(|| self.weather.between(1..=entries.len() - 1))?;
        Some(entries.split_off(keep))
    }

    async fn read(&self, request: &mut Request) -> Reply {
        sleep(READING).await;
        if request.operation == "Query" && self.weather.strikes(Fault::ShortPage) {
            let asked = request.body["Limit"].as_u64().unwrap_or(u64::MAX);
            request.body["Limit"] = asked.min(self.weather.between(1..=30) as u64).into();
        }
        let undone = self.hold_back(request.body.pointer_mut(&format!("/RequestItems/{TABLE}/Keys")));
        let mut reply = self.execute(request);
        if let Some(keys) = undone {
            edit(&mut reply, |answer| {
                answer["UnprocessedKeys"] = json!({TABLE: {"Keys": keys}})
            });
        }

        let shadows = &lock(&self.transactions).shadows;
        let path = if request.operation == "Query" {
            "/Items".to_owned()
        } else {
            format!("/Responses/{TABLE}")
        };
        if !shadows.is_empty() {
            let as_it_was = |item: Value| shadows.get(&Target::of(&item)).cloned().unwrap_or(Some(item));
            edit_list(&mut reply, &path, |items| {
                *items = items.drain(..).filter_map(as_it_was).collect()
            });
        }
        reply
    }

    /// Answers a transaction whose token is known, without touching its items.
    fn repeat(&self, request: &Request, seen: Seen) -> Reply {
        match seen {
            Seen::Committed => {
                self.weather.count("model: transaction repeated");
                // AWS charges for reading the items instead.
                let units: f64 = lock(&self.table).plan(request).iter().map(Change::read_units).sum();
                self.meter(request.function, |usage| usage.read_units += 2.0 * units);
                Reply {
                    status: 200,
                    body: "{}".to_owned(),
                }
            }
            Seen::Running => {
                self.weather.count("model: transaction still in progress");
                Reply::error(
                    400,
                    "TransactionInProgressException",
                    "the transaction with this token is running",
                )
            }
            Seen::WithOtherParameters => Reply::error(
                400,
                "IdempotentParameterMismatchException",
                "this token was used with other parameters",
            ),
        }
    }

    /// A transaction locks its items while it runs. Whoever meets a lock is turned away, not queued.
    async fn write(&self, request: &mut Request) -> Reply {
        let duration = if request.is_transaction() { TRANSACTING } else { WRITING };
        let met: Vec<bool> = request
            .targets
            .iter()
            .map(|target| lock(&self.transactions).locked.contains(target))
            .collect();
        if met.contains(&true) {
            self.weather.count("model: transaction conflict");
            let changes = lock(&self.table).plan(request);
            self.charge_write(request, &changes, None);
            sleep(duration).await;
            return match request.is_transaction() {
                true => cancelled(met.iter().map(|met| if *met { "TransactionConflict" } else { "None" })),
                false => Reply::error(
                    400,
                    "TransactionConflictException",
                    "a transaction is writing this item",
                ),
            };
        }
        if request.is_transaction() {
            return self.transact(request).await;
        }
        let undone = self.hold_back(request.body.pointer_mut(&format!("/RequestItems/{TABLE}")));
        let mut reply = self.execute(request);
        if let Some(items) = undone {
            edit(&mut reply, |answer| answer["UnprocessedItems"] = json!({TABLE: items}));
        }
        sleep(duration).await;
        reply
    }

    async fn transact(&self, request: &mut Request) -> Reply {
        lock(&self.transactions).locked.extend(request.targets.iter().cloned());
        lock(&self.transactions).tokens.begin(request);
        sleep(TRANSACTING).await;
        if self.weather.strikes(Fault::SlowTransaction) {
            sleep(self.weather.millis(1500..=3000)).await;
        }
        let torn = request.targets.iter().any(Target::is_seat) && self.weather.strikes(Fault::TornRead);
        let seats = request.targets.iter().filter(|target| torn && target.is_seat());
        let before: BTreeMap<_, _> = seats
            .map(|seat| (seat.clone(), lock(&self.table).get(&seat.key())))
            .collect();
        if torn {
            request.torn_for = self.weather.millis(5..=600);
        }

        let mut reply = self.execute(request);
        lock(&self.transactions)
            .locked
            .retain(|target| !request.targets.contains(target) || before.contains_key(target));
        if torn {
            lock(&self.transactions).shadows.extend(before.clone());
            sleep(if reply.status == 200 {
                request.torn_for
            } else {
                Duration::ZERO
            })
            .await;
            let mut transactions = lock(&self.transactions);
            transactions.shadows.retain(|seat, _| !before.contains_key(seat));
            transactions.locked.retain(|seat| !before.contains_key(seat));
        }

        lock(&self.transactions).tokens.end(request, reply.status == 200);

        // An item whose own check could not be made hides whether its condition would have failed.
        if reply.status != 200 && self.weather.strikes(Fault::MixedReasons) {
            let code = if self.weather.chance(0.5) {
                "TransactionConflict"
            } else {
                "ThrottlingError"
            };
            let place = self.weather.between(0..=request.targets.len() - 1);
            edit_list(&mut reply, "/CancellationReasons", |reasons| {
                reasons[place] = json!({"Code": code})
            });
        }
        reply
    }
}
