//! The store calls of one sale, made straight through the SDK with nothing decided: the floor for the sell path.

use std::collections::HashMap;

use aws_sdk_dynamodb::{
    primitives::Blob,
    types::{AttributeValue, Put, TransactWriteItem, Update},
};

/// The length of a plain train reservation's JSON.
const RESERVATION_BYTES: usize = 620;

pub(crate) fn text(value: impl ToString) -> AttributeValue {
    AttributeValue::S(value.to_string())
}

pub(crate) fn number(value: impl ToString) -> AttributeValue {
    AttributeValue::N(value.to_string())
}

pub(crate) fn item<const N: usize>(attributes: [(&str, AttributeValue); N]) -> HashMap<String, AttributeValue> {
    attributes
        .into_iter()
        .map(|(name, value)| (name.to_owned(), value))
        .collect()
}

/// Reads a whole partition consistently.
pub(crate) async fn query(
    dynamodb: &aws_sdk_dynamodb::Client,
    table: &str,
    pk: &str,
) -> anyhow::Result<Vec<HashMap<String, AttributeValue>>> {
    let query = dynamodb
        .query()
        .table_name(table)
        .consistent_read(true)
        .key_condition_expression("pk = :pk");
    Ok(query
        .expression_attribute_values(":pk", text(pk))
        .into_paginator()
        .items()
        .send()
        .try_collect()
        .await?)
}

/// Sale `number` takes a seat of a 640-seat train that no other is after, so no race is ever lost.
/// Each seat gets three owners before the next is taken, so a block is less full than a real sale's.
pub(crate) async fn sale(
    dynamodb: &aws_sdk_dynamodb::Client,
    sqs: &aws_sdk_sqs::Client,
    (table, queue): (&str, &str),
    sale_number: usize,
) -> anyhow::Result<()> {
    let block = format!("seats#bare#{}", sale_number % 10);
    let place = sale_number / 10;
    query(dynamodb, table, &block).await?;

    let bytes = |length| AttributeValue::B(Blob::new(vec![1; length]));
    let seat = place / 3;
    let version = place % 3 + 1;
    let buyer = format!("buyer#{sale_number:020}");
    let seat = item([
        ("pk", text(block)),
        ("sk", text(format!("{seat:07}"))),
        ("v", number(1)),
        ("version", number(version)),
        ("mask", bytes(16)),
        ("owners", bytes(22 * version)),
    ]);
    let reservation = item([
        ("pk", text(&buyer)),
        ("sk", text(format!("reservation#{sale_number:032}"))),
        ("due_shard", text(sale_number % 64)),
        ("due_at", number(sale_number)),
        ("due_group", text("bare#second#0")),
        ("doc", text("x".repeat(RESERVATION_BYTES))),
    ]);
    let put = |item, condition| {
        Put::builder()
            .table_name(table)
            .set_item(Some(item))
            .condition_expression(condition)
            .build()
    };
    let count = (Update::builder()
        .table_name(table)
        .key("pk", text(buyer))
        .key("sk", text("count#bare")))
    .update_expression("ADD held :one")
    .condition_expression("attribute_not_exists(held) OR held < :one")
    .expression_attribute_values(":one", number(1));
    (dynamodb.transact_write_items())
        .transact_items(
            TransactWriteItem::builder()
                .put(put(reservation, "attribute_not_exists(pk)")?)
                .build(),
        )
        .transact_items(
            TransactWriteItem::builder()
                .put(put(seat, "attribute_not_exists(gone)")?)
                .build(),
        )
        .transact_items(TransactWriteItem::builder().update(count.build()?).build())
        .send()
        .await?;
    sqs.send_message()
        .queue_url(queue)
        .message_body(format!("{sale_number:072}"))
        .send()
        .await?;
    Ok(())
}
