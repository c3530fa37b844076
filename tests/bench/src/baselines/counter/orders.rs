//! A counter design's order writer: one item an order, in batch writes that all run at once.

use std::collections::BTreeMap;

use anyhow::bail;
use aws_sdk_dynamodb::types::{PutRequest, WriteRequest};
use berth_local::Wiring;
use futures_util::future::try_join_all;

use super::{MAX_TRIES, Purchase};

/// DynamoDB's limit for one BatchWriteItem.
const BATCH_ITEMS: usize = 25;

pub(crate) async fn write_orders(wiring: &Wiring, messages: &[String]) -> anyhow::Result<()> {
    // A batch must not name an item twice.
    let mut orders = BTreeMap::new();
    for message in messages {
        let purchase: Purchase = serde_json::from_str(message)?;
        let put = PutRequest::builder().set_item(Some(purchase.order())).build()?;
        let write = WriteRequest::builder().put_request(put).build();
        orders.insert((purchase.buyer, purchase.idempotency_key), write);
    }
    let writes: Vec<_> = orders.into_values().collect();
    try_join_all(
        writes
            .chunks(BATCH_ITEMS)
            .map(|batch| write_batch(wiring, batch.to_vec())),
    )
    .await?;
    Ok(())
}

async fn write_batch(wiring: &Wiring, mut writes: Vec<WriteRequest>) -> anyhow::Result<()> {
    for tries in 0..MAX_TRIES {
        let request = wiring.dynamodb.batch_write_item();
        let request = request.request_items(&wiring.resources.table, writes.clone());
        if let Ok(output) = request.send().await {
            let undone = output.unprocessed_items.into_iter().flatten();
            writes = undone.flat_map(|(_, writes)| writes).collect();
        }
        if writes.is_empty() {
            return Ok(());
        }
        wiring.dice.back_off(tries).await;
    }
    bail!("{} orders were not written", writes.len())
}
