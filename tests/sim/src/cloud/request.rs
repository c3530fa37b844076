//! A DynamoDB call, taken apart far enough to know what it touches.

use std::time::Duration;

use berth_domain::Timestamp;
use berth_runtime::Function;
use serde_json::{Value, json};

use super::TABLE;

/// Before a shard of the index, where a target names one.
pub(super) const INDEX_PREFIX: &str = "index#";

pub(super) struct Request {
    pub(super) function: Function,
    pub(super) operation: String,
    pub(super) body: Value,
    pub(super) sent_at: Timestamp,
    /// How long readers see its seats as they were, once it has committed.
    pub(super) torn_for: Duration,
    /// In the order of the request.
    pub(super) targets: Vec<Target>,
}

/// An item, or with an empty `sk` a partition.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Target {
    pub(super) pk: String,
    pub(super) sk: String,
}

impl Target {
    pub(super) fn of(item: &Value) -> Self {
        let part = |name: &str| item[name]["S"].as_str().unwrap_or_default().to_owned();
        Self {
            pk: part("pk"),
            sk: part("sk"),
        }
    }

    pub(super) fn key(&self) -> Value {
        json!({"pk": {"S": self.pk}, "sk": {"S": self.sk}})
    }

    pub(super) fn is_seat(&self) -> bool {
        self.pk.starts_with("seats#")
    }

    /// Its id, if the item is a reservation.
    pub(super) fn reservation(&self) -> Option<&str> {
        self.sk.strip_prefix("reservation#")
    }
}

/// What a write does to one item.
#[derive(Debug, Clone, Copy)]
pub(super) enum Effect<'a> {
    Put(&'a Value),
    Update,
    Delete,
    /// Only its condition is checked.
    None,
}

fn keyed(write: &Value) -> Target {
    Target::of(write.get("Item").unwrap_or(&write["Key"]))
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Each action of a transaction is an object with one key, its kind.
fn action(wrapper: &Value) -> Option<(&String, &Value)> {
    wrapper.as_object()?.iter().next()
}

fn effect<'a>(kind: &str, write: &'a Value) -> Effect<'a> {
    match kind {
        "Put" | "PutItem" | "PutRequest" => Effect::Put(&write["Item"]),
        "Update" | "UpdateItem" => Effect::Update,
        "Delete" | "DeleteItem" | "DeleteRequest" => Effect::Delete,
        _ => Effect::None,
    }
}

impl Request {
    pub(super) fn new(function: Function, operation: String, body: Value, sent_at: Timestamp) -> Self {
        let values = &body["ExpressionAttributeValues"];
        let targets = match operation.as_str() {
            "TransactWriteItems" => list(&body["TransactItems"])
                .iter()
                .filter_map(action)
                .map(|(_, write)| keyed(write))
                .collect(),
            "BatchGetItem" => list(&body["RequestItems"][TABLE]["Keys"])
                .iter()
                .map(Target::of)
                .collect(),
            "BatchWriteItem" => list(&body["RequestItems"][TABLE])
                .iter()
                .filter_map(action)
                .map(|(_, write)| keyed(write))
                .collect(),
            "Query" => match values[":shard"]["S"].as_str() {
                Some(shard) => vec![Target {
                    pk: format!("{INDEX_PREFIX}{shard}"),
                    sk: String::new(),
                }],
                None => vec![Target::of(&json!({"pk": values[":pk"]}))],
            },
            "CreateTable" | "DescribeTable" => Vec::new(),
            _ => vec![keyed(&body)],
        };
        Self {
            function,
            operation,
            body,
            sent_at,
            torn_for: Duration::ZERO,
            targets,
        }
    }

    pub(super) fn touches(&self, partition_prefix: &str) -> bool {
        self.targets
            .iter()
            .any(|target| target.pk.starts_with(partition_prefix))
    }

    /// By a PutItem, or within a transaction.
    pub(super) fn items_put(&self) -> impl Iterator<Item = &Value> {
        let within = list(&self.body["TransactItems"]).iter().map(|action| &action["Put"]);
        within.chain([&self.body]).filter_map(|put| put.get("Item"))
    }

    /// For each target of a write, unless a batch has since been cut short.
    pub(super) fn effects(&self) -> Vec<Effect<'_>> {
        let within = match self.operation.as_str() {
            "TransactWriteItems" => &self.body["TransactItems"],
            "BatchWriteItem" => &self.body["RequestItems"][TABLE],
            operation => return vec![effect(operation, &self.body)],
        };
        let actions = list(within).iter().filter_map(action);
        actions.map(|(kind, write)| effect(kind, write)).collect()
    }

    pub(super) fn is_transaction(&self) -> bool {
        self.operation == "TransactWriteItems"
    }

    pub(super) fn writes(&self) -> bool {
        !matches!(
            self.operation.as_str(),
            "GetItem" | "BatchGetItem" | "Query" | "Scan" | "DescribeTable"
        )
    }

    pub(super) fn is_consistent(&self) -> bool {
        self.writes()
            || [&self.body, &self.body["RequestItems"][TABLE]]
                .iter()
                .any(|read| read["ConsistentRead"] == true)
    }

    /// The resources and actions that IAM would check. A transaction has no action of its own.
    pub(super) fn actions(&self) -> Vec<(&'static str, String)> {
        match self.operation.as_str() {
            "CreateTable" | "DescribeTable" => Vec::new(),
            "TransactWriteItems" => list(&self.body["TransactItems"])
                .iter()
                .filter_map(action)
                .map(|(kind, _)| ("table", format!("{kind}Item")))
                .collect(),
            operation => {
                vec![(
                    if self.body.get("IndexName").is_some() {
                        "index"
                    } else {
                        "table"
                    },
                    operation.to_owned(),
                )]
            }
        }
    }
}
