//! The table, and a replica that follows it for eventually consistent reads.

use std::{collections::VecDeque, time::Duration};

use berth_local::{embedded::execute, wire::Reply};
use dynoxide::Database;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::TABLE;

/// A run that gets this far ahead of the replica makes no lagging reads, and its log would only fill memory.
const MAX_LOG: usize = 10_000;

pub(super) struct Table {
    leader: Database,
    replica: Database,
    /// The writes that the replica has yet to repeat.
    log: VecDeque<(Instant, String, Vec<u8>)>,
}

impl Table {
    pub(super) fn new() -> anyhow::Result<Self> {
        Ok(Self {
            leader: Database::memory()?,
            replica: Database::memory()?,
            log: VecDeque::new(),
        })
    }

    pub(super) fn execute(&mut self, operation: &str, request: &Value, writes: bool) -> Reply {
        let body = serde_json::to_vec(request).unwrap_or_default();
        let reply = execute(&self.leader, operation, &body);
        if writes && reply.status == 200 && self.log.len() < MAX_LOG {
            self.log.push_back((Instant::now(), operation.to_owned(), body));
        }
        reply
    }

    /// Reads the table as it was `lag` ago, or later if the replica has got further.
    pub(super) fn read_lagging(&mut self, operation: &str, request: &Value, lag: Duration) -> Reply {
        assert!(self.log.len() < MAX_LOG, "the replica was given up");
        let created = |operation: &str| operation == "CreateTable";
        while let Some((_, operation, body)) = self
            .log
            .pop_front_if(|(at, operation, _)| at.elapsed() >= lag || created(operation))
        {
            execute(&self.replica, &operation, &body);
        }
        execute(&self.replica, operation, request.to_string().as_bytes())
    }

    pub(super) fn get(&mut self, key: &Value) -> Option<Value> {
        let reply = self.execute("GetItem", &json!({"TableName": TABLE, "Key": key}), false);
        serde_json::from_str::<Value>(&reply.body)
            .ok()?
            .get_mut("Item")
            .map(Value::take)
    }

    pub(super) fn scan(&mut self) -> Vec<Value> {
        let mut items = Vec::new();
        let mut request = json!({"TableName": TABLE});
        loop {
            let mut page: Value = serde_json::from_str(&self.execute("Scan", &request, false).body).unwrap_or_default();
            items.append(page["Items"].as_array_mut().unwrap_or(&mut Vec::new()));
            match page["LastEvaluatedKey"].take() {
                Value::Null => return items,
                key => request["ExclusiveStartKey"] = key,
            }
        }
    }
}
