//! DynamoDB and SQS as they behave under load, around the embedded database.

mod bugs;
mod dynamo;
mod gate;
mod history;
mod leases;
mod partitions;
mod queues;
mod request;
mod table;
mod tokens;
mod units;
mod usage;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex},
};

use async_trait::async_trait;
use berth_engine::Clock;
use berth_local::wire::{Reply, Service};
use berth_runtime::Function;
use bytes::Bytes;
pub use gate::Gate;
pub(crate) use history::Put;
pub(crate) use leases::TWO_MATCHERS;
pub use partitions::{Load, TableSize};
pub(crate) use queues::Delivery;
pub use queues::{CHORES, Depth, EVENTS, MAX_RECEIVES, ORDERS, WEBHOOKS};
use serde_json::Value;
pub use usage::{UNITS_AGREE, UNITS_DIFFER, Usage};

use crate::{Weather, faults::lock};

pub const TABLE: &str = "berth";

pub struct Cloud {
    weather: Arc<Weather>,
    /// The true time.
    clock: Clock,
    history: Mutex<Option<Vec<Put>>>,
    table: Mutex<table::Table>,
    transactions: Mutex<dynamo::Transactions>,
    partitions: Mutex<partitions::Partitions>,
    queues: queues::Queues,
    gates: Mutex<Vec<gate::Waiting>>,
    leases: Mutex<leases::Leases>,
    usage: Mutex<BTreeMap<Function, Usage>>,
    write_units_by_key: Mutex<BTreeMap<String, f64>>,
    /// Function, resource and IAM action.
    actions: Mutex<BTreeSet<(Function, String, String)>>,
}

impl Cloud {
    pub(crate) fn new(weather: Arc<Weather>, clock: Clock) -> anyhow::Result<Self> {
        Ok(Self {
            weather,
            clock,
            history: Mutex::default(),
            table: Mutex::new(table::Table::new()?),
            transactions: Mutex::default(),
            partitions: Mutex::new(partitions::Partitions::new(TableSize::RAISED)),
            queues: queues::Queues::default(),
            gates: Mutex::default(),
            leases: Mutex::default(),
            usage: Mutex::default(),
            write_units_by_key: Mutex::default(),
            actions: Mutex::default(),
        })
    }

    /// One call of a function, in AWS's JSON protocol.
    pub async fn call(&self, function: Function, operation: &str, body: Value) -> Reply {
        let sent_at = self.clock.now();
        self.meter(function, |usage| usage.calls += 1);
        self.pass_gates(function, operation).await;
        if operation.starts_with("SendMessage") {
            return self.send(function, &body).await;
        }
        if operation == "GetQueueAttributes" {
            return self.attributes(function, &body).await;
        }
        let request = request::Request::new(function, operation.to_owned(), body, sent_at);
        match self.weather.bug() {
            Some(bug) => self.dynamo_with_bug(bug, request).await,
            None => self.dynamo(request).await,
        }
    }

    /// What each function has used since this was last called.
    pub fn take_usage(&self) -> BTreeMap<Function, Usage> {
        std::mem::take(&mut lock(&self.usage))
    }

    /// The IAM actions that a function has needed on `table`, `index`, `orders` or `chores`.
    pub fn actions(&self, function: Function, resource: &str) -> Vec<String> {
        let actions = lock(&self.actions);
        actions
            .iter()
            .filter(|(f, r, _)| *f == function && r == resource)
            .map(|(.., action)| action.clone())
            .collect()
    }

    fn needs(&self, function: Function, resource: &str, action: &str) {
        lock(&self.actions).insert((function, resource.to_owned(), action.to_owned()));
    }

    fn meter(&self, function: Function, add: impl FnOnce(&mut Usage)) {
        add(lock(&self.usage).entry(function).or_default());
    }

    /// Every stored item, in DynamoDB's JSON.
    pub fn scan(&self) -> Vec<Value> {
        lock(&self.table).scan()
    }

    /// Makes a call at once, with no fault and no charge: for loading and damaging data.
    pub fn directly(&self, operation: &str, mut request: Value) -> Reply {
        request["TableName"] = TABLE.into();
        let request = request::Request::new(Function::Admin, operation.to_owned(), request, self.clock.now());
        if request.writes() {
            lock(&self.table).write(&request).0
        } else {
            lock(&self.table).read(operation, &request.body)
        }
    }
}

/// One function's connection to the cloud.
pub(crate) struct Link {
    pub(crate) cloud: Arc<Cloud>,
    pub(crate) function: Function,
}

#[async_trait]
impl Service for Link {
    /// A call that has been sent goes on, whatever becomes of its caller.
    async fn call(&self, operation: &str, body: Bytes) -> Option<Reply> {
        let cloud = self.cloud.clone();
        let function = self.function;
        let operation = operation.to_owned();
        let mut body: Value = serde_json::from_slice(&body).ok()?;
        let invocation = tokio::task::try_id().filter(|_| function == Function::Sweeper);
        let lease_step = invocation.and_then(|invocation| cloud.watch_leases(invocation, &mut body));
        let call = async move { cloud.call(function, &operation, body).await };
        let reply = tokio::spawn(call).await.ok()?;
        if let Some((invocation, step)) = invocation.zip(lease_step).filter(|_| reply.status == 200) {
            self.cloud.note_lease(invocation, step);
        }
        Some(reply)
    }
}
