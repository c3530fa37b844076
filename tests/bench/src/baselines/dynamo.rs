//! Read-all: one plain conditional write of a seat, and a message for its winner.

use std::collections::HashMap;

use anyhow::ensure;
use aws_sdk_dynamodb::types::AttributeValue;
use berth_domain::Span;
use berth_local::Wiring;
use rand::seq::IndexedRandom;

use crate::{
    bare::{item, number, query, text},
    demand::LEGS,
};

fn value(item: &HashMap<String, AttributeValue>, name: &str) -> u128 {
    item.get(name)
        .and_then(|value| value.as_n().or(value.as_s()).ok()?.parse().ok())
        .unwrap_or(0)
}

/// Replaces the item's number if it is still `seen`, and if so queues the order.
async fn swap(wiring: &Wiring, (pk, sk): (&str, usize), seen: u128, next: u128) -> anyhow::Result<bool> {
    let put = (wiring.dynamodb.put_item().table_name(&wiring.resources.table))
        .set_item(Some(item([("pk", text(pk)), ("sk", text(sk)), ("n", number(next))])))
        .condition_expression("attribute_not_exists(pk) OR n = :seen")
        .expression_attribute_values(":seen", number(seen));
    match put.send().await {
        Ok(_) => {
            wiring
                .sqs
                .send_message()
                .queue_url(&wiring.resources.orders_url)
                .message_body("order")
                .send()
                .await?;
            Ok(true)
        }
        Err(error)
            if error
                .as_service_error()
                .is_some_and(|error| error.is_conditional_check_failed_exception()) =>
        {
            Ok(false)
        }
        Err(error) => Err(error.into()),
    }
}

/// Reads every seat, takes an exact complement or else any fit at random, and gives up on a loss. As in
/// Berth, a seat that was never sold is not stored, and so costs nothing to read.
pub(super) async fn read_all(wiring: &Wiring, seats: usize, span: Span) -> anyhow::Result<bool> {
    let mut masks = vec![0; seats];
    for seat in query(&wiring.dynamodb, &wiring.resources.table, "read-all").await? {
        masks[value(&seat, "sk") as usize] = value(&seat, "n");
    }
    let wanted = span.mask().0;
    let full = (1 << LEGS) - 1;
    let fitting: Vec<usize> = (0..seats).filter(|seat| masks[*seat] & wanted == 0).collect();
    let exact: Vec<usize> = fitting
        .iter()
        .copied()
        .filter(|seat| masks[*seat] | wanted == full)
        .collect();
    match wiring
        .dice
        .roll(|rng| exact.choose(rng).or_else(|| fitting.choose(rng)).copied())
    {
        Some(seat) => swap(wiring, ("read-all", seat), masks[seat], masks[seat] | wanted).await,
        None => Ok(false),
    }
}

pub(crate) async fn audit_seats(wiring: &Wiring, legs_sold: usize) -> anyhow::Result<()> {
    let seats = query(&wiring.dynamodb, &wiring.resources.table, "read-all").await?;
    let stored: u32 = seats.iter().map(|seat| value(seat, "n").count_ones()).sum();
    ensure!(
        stored as usize == legs_sold,
        "read-all sold {legs_sold} legs and stored {stored}"
    );
    Ok(())
}
