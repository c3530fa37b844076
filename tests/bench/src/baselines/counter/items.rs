//! What a counter design stores. Every item is under 1 KB, and every key is spread as widely as it can be.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use aws_sdk_dynamodb::{
    error::BuildError,
    types::{AttributeValue, Put, Update},
};
use berth_domain::Timestamp;
use serde::{Deserialize, Serialize};

use crate::bare::{item, number, text};

pub(super) const LIMIT_PER_BUYER: u64 = 1;
const HOLD_SECONDS: u32 = 1800;
const DUE_SHARDS: u64 = 1024;

#[derive(Serialize, Deserialize)]
pub(crate) struct Purchase {
    pub(crate) buyer: String,
    pub(crate) idempotency_key: String,
    pub(crate) at: Timestamp,
}

impl Purchase {
    pub(super) fn key(&self) -> HashMap<String, AttributeValue> {
        item([
            ("pk", text(format!("buyer#{}", self.buyer))),
            ("sk", text(format!("reservation#{}", self.idempotency_key))),
        ])
    }

    pub(super) fn reservation(&self, table: &str) -> Result<Put, BuildError> {
        let mut hash = DefaultHasher::new();
        self.buyer.hash(&mut hash);
        let mut reservation = self.key();
        reservation.extend(item([
            ("state", text("held")),
            ("due_shard", text(hash.finish() % DUE_SHARDS)),
            ("due_at", number(self.at.plus_seconds(HOLD_SECONDS).millis())),
        ]));
        Put::builder()
            .table_name(table)
            .set_item(Some(reservation))
            .condition_expression("attribute_not_exists(pk)")
            .build()
    }

    pub(super) fn count(&self, table: &str) -> Result<Update, BuildError> {
        Update::builder()
            .table_name(table)
            .key("pk", text(format!("buyer#{}", self.buyer)))
            .key("sk", text("count"))
            .update_expression("ADD held :one")
            .condition_expression("attribute_not_exists(held) OR held < :limit")
            .expression_attribute_values(":one", number(1))
            .expression_attribute_values(":limit", number(LIMIT_PER_BUYER))
            .build()
    }

    /// The same for every message of one reservation, so that writing it twice does no harm.
    pub(super) fn order(&self) -> HashMap<String, AttributeValue> {
        item([
            ("pk", text(format!("orders#{}#{}", self.buyer, self.idempotency_key))),
            ("sk", text("order")),
        ])
    }
}

/// Adds to what a shard has sold, unless that would be more than its share. An absent shard has sold nothing.
pub(super) fn add(table: &str, shard: u32, share: u32, units: i64) -> Result<Update, BuildError> {
    Update::builder()
        .table_name(table)
        .key("pk", text(format!("counter#{shard}")))
        .key("sk", text(shard))
        .update_expression("ADD sold :units")
        .condition_expression("attribute_not_exists(sold) OR sold <= :most")
        .expression_attribute_values(":units", number(units))
        .expression_attribute_values(":most", number(i64::from(share) - units))
        .build()
}
