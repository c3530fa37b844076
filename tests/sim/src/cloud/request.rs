//! A DynamoDB call, taken apart far enough to know what it touches.

use berth_runtime::Function;
use serde_json::{Value, json};

use super::TABLE;
use crate::{Bug, Weather};

pub(super) struct Request {
    pub(super) function: Function,
    pub(super) operation: String,
    pub(super) body: Value,
    /// In the order of the request.
    pub(super) targets: Vec<Target>,
}

/// An item, or with an empty `sk` a partition.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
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

fn drop_condition(write: &mut Value, is_unused: impl Fn(&str) -> bool) {
    let Some(fields) = write.as_object_mut() else { return };
    fields.remove("ConditionExpression");
    for name in ["ExpressionAttributeNames", "ExpressionAttributeValues"] {
        fields
            .get_mut(name)
            .and_then(Value::as_object_mut)
            .into_iter()
            .for_each(|map| map.retain(|key, _| !is_unused(key)));
    }
    fields.retain(|_, value| *value != json!({}));
}

impl Request {
    pub(super) fn new(function: Function, operation: String, body: Value) -> Self {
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
                .map(|put| keyed(&put["PutRequest"]))
                .collect(),
            "Query" => match values[":shard"]["S"].as_str() {
                Some(shard) => vec![Target {
                    pk: format!("index#{shard}"),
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
            targets,
        }
    }

    pub(super) fn is_transaction(&self) -> bool {
        self.operation == "TransactWriteItems"
    }

    pub(super) fn writes(&self) -> bool {
        !matches!(
            self.operation.as_str(),
            "GetItem" | "BatchGetItem" | "Query" | "DescribeTable"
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

    /// Makes the request what it would be if the product had the planted bug.
    pub(super) fn corrupt(&mut self, weather: &Weather) {
        let directory = self.targets.iter().any(|target| target.pk.starts_with("directory#"));
        if weather.has(Bug::SummaryConditionDropped) && directory && self.operation == "UpdateItem" {
            drop_condition(&mut self.body, |placeholder| {
                placeholder[1..].starts_with('r') || ["#pk", ":known"].contains(&placeholder)
            });
        }
        if weather.has(Bug::NoRepeatLookup) && self.function == Function::Sell && self.operation == "GetItem" {
            let reservation = self.targets.iter().any(|target| target.sk.starts_with("reservation#"));
            self.body["Key"]["sk"]["S"] = if reservation {
                "nothing".into()
            } else {
                self.body["Key"]["sk"]["S"].take()
            };
        }
        let actions = self
            .body
            .get_mut("TransactItems")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten();
        for (action, _) in actions.zip(&self.targets).filter(|(_, target)| target.is_seat()) {
            if weather.has(Bug::SeatConditionDropped) {
                drop_condition(&mut action["Put"], |_| true);
            }
            if weather.has(Bug::ReleaseClearsWholeMask) && directory {
                action["Put"]["Item"]["mask"]["B"] = data_encoding::BASE64.encode(&[0; 16]).into();
            }
        }
    }
}
