//! A sale's passenger types, and its offers with their quotas.

use serde_json::Value;

use super::section;
use crate::sale::{entries, text};

pub(super) fn print_types(sale: &Value) -> anyhow::Result<()> {
    let types = entries(&sale["passenger_types"]).iter();
    let rows = types.map(|kind| ["id", "percent", "name"].map(|field| text(&kind[field])));
    section(["TYPE", "PERCENT", "NAME"], rows.collect())
}

/// `left` is the sale's availability.
pub(super) fn print_offers(sale: &Value, left: &Value) -> anyhow::Result<()> {
    let mut rows = Vec::new();
    for class in entries(&sale["classes"]) {
        let counts = &with_id(&left["classes"], &class["id"])["offers"];
        for offer in entries(&class["offers"]) {
            let count = with_id(counts, &offer["id"]);
            let quota = match offer["quota"].as_u64() {
                Some(quota) => format!("{} of {quota} left", count["quota_left"]),
                None => "none".to_owned(),
            };
            rows.push([
                text(&class["id"]),
                text(&offer["id"]),
                text(&count["available"]),
                text(&count["price"]),
                quota,
                refund_terms(count),
            ]);
        }
    }
    section(["CLASS", "OFFER", "AVAILABLE", "PRICE", "QUOTA", "REFUND"], rows)
}

fn with_id<'a>(list: &'a Value, id: &Value) -> &'a Value {
    entries(list)
        .iter()
        .find(|entry| entry["id"] == *id)
        .unwrap_or(&Value::Null)
}

fn refund_terms(offer: &Value) -> String {
    match (offer["refundable"] == true, offer["refund_fee_percent"].as_u64()) {
        (false, _) => "no".to_owned(),
        (true, None | Some(0)) => "in full".to_owned(),
        (true, Some(percent)) => format!("less {percent} %"),
    }
}
