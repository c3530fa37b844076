//! The table, and a replica that follows it for eventually consistent reads.

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use berth_local::{embedded::execute, wire::Reply};
use dynoxide::Database;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{
    TABLE,
    request::{Effect, Request, Target},
    units::{Change, Footprint},
};

/// A benchmark that gets this far ahead of the replica makes no lagging reads, and its log would only fill memory.
const MAX_LOG: usize = 10_000;

pub(super) struct Table {
    leader: Database,
    replica: Database,
    /// The writes that the replica has yet to repeat.
    log: VecDeque<(Instant, String, Vec<u8>)>,
    max_log: usize,
    /// Of every stored item.
    footprints: HashMap<Target, Footprint>,
}

fn to_bytes(request: &Value) -> Vec<u8> {
    serde_json::to_vec(request).unwrap_or_default()
}

impl Table {
    pub(super) fn new() -> anyhow::Result<Self> {
        Ok(Self {
            leader: Database::memory()?,
            replica: Database::memory()?,
            log: VecDeque::new(),
            max_log: MAX_LOG,
            footprints: HashMap::new(),
        })
    }

    /// A storm can have a long train defined dozens of times before anything makes a lagging read.
    pub(super) fn never_give_up_the_replica(&mut self) {
        self.max_log = usize::MAX;
    }

    pub(super) fn read(&self, operation: &str, request: &Value) -> Reply {
        execute(&self.leader, operation, &to_bytes(request))
    }

    /// What a write would do. An update is taken to leave its item as it is, since only the store can work it out.
    pub(super) fn plan(&self, request: &Request) -> Vec<Change> {
        let change = |(target, effect): (&Target, Effect<'_>)| {
            let before = self.footprints.get(target).cloned();
            Change {
                target: target.clone(),
                after: match effect {
                    Effect::Put(item) => Some(Footprint::of(item)),
                    Effect::Delete => None,
                    Effect::Update | Effect::None => before.clone(),
                },
                before,
            }
        };
        request.targets.iter().zip(request.effects()).map(change).collect()
    }

    /// With what it did, or if it failed, would have done.
    pub(super) fn write(&mut self, request: &Request) -> (Reply, Vec<Change>) {
        let mut changes = self.plan(request);
        let body = to_bytes(&request.body);
        let reply = execute(&self.leader, &request.operation, &body);
        if reply.status != 200 {
            return (reply, changes);
        }

        for (change, effect) in changes.iter_mut().zip(request.effects()) {
            if matches!(effect, Effect::Update) {
                change.after = self.get(&change.target.key()).as_ref().map(Footprint::of);
            }
            match &change.after {
                Some(after) => self.footprints.insert(change.target.clone(), after.clone()),
                None => self.footprints.remove(&change.target),
            };
        }
        if self.log.len() < self.max_log {
            self.log.push_back((Instant::now(), request.operation.clone(), body));
        }
        (reply, changes)
    }

    /// Reads the table as it was `lag` ago, or later if the replica has got further.
    pub(super) fn read_lagging(&mut self, operation: &str, request: &Value, lag: Duration) -> Reply {
        assert!(self.log.len() < self.max_log, "the replica was given up");
        let created = |operation: &str| operation == "CreateTable";
        while let Some((_, operation, body)) = self
            .log
            .pop_front_if(|(at, operation, _)| at.elapsed() >= lag || created(operation))
        {
            execute(&self.replica, &operation, &body);
        }
        execute(&self.replica, operation, &to_bytes(request))
    }

    pub(super) fn get(&self, key: &Value) -> Option<Value> {
        let reply = self.read("GetItem", &json!({"TableName": TABLE, "Key": key}));
        serde_json::from_str::<Value>(&reply.body)
            .ok()?
            .get_mut("Item")
            .map(Value::take)
    }

    pub(super) fn scan(&self) -> Vec<Value> {
        let mut items = Vec::new();
        let mut request = json!({"TableName": TABLE});
        loop {
            let mut page: Value = serde_json::from_str(&self.read("Scan", &request).body).unwrap_or_default();
            items.append(page["Items"].as_array_mut().unwrap_or(&mut Vec::new()));
            match page["LastEvaluatedKey"].take() {
                Value::Null => return items,
                key => request["ExclusiveStartKey"] = key,
            }
        }
    }
}
