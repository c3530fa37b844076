//! The rows and columns of an export. New columns go last, since scripts may count them.

use serde_json::{Value, json};

use crate::{
    find::seat_changes,
    listing::Column::{self, Code, Plain},
    sale::{entries, text},
};

pub(super) const PASSENGER_COLUMNS: &[Column] = &[
    Plain("name"),
    Plain("document"),
    Plain("class"),
    Plain("carriage"),
    Plain("seat"),
    Plain("from"),
    Plain("departs_at"),
    Plain("to"),
    Plain("arrives_at"),
    Plain("state"),
    Plain("ticket"),
    Plain("amount"),
    Plain("currency"),
    Plain("reservation"),
    Plain("order"),
    Plain("buyer"),
    Plain("type"),
    Plain("offer"),
    Plain("used_at"),
    Code("reference"),
    Code("contact_name"),
    Plain("email"),
    Code("phone"),
    Code("address"),
    Code("city"),
    Code("postal_code"),
    Code("region"),
    Plain("country"),
    Plain("metadata"),
    Code("seat_changes"),
];

pub(super) const ORDER_COLUMNS: &[Column] = &[
    Plain("order"),
    Plain("reservation"),
    Plain("buyer"),
    Plain("state"),
    Plain("created_at"),
    Plain("class"),
    Plain("from"),
    Plain("departs_at"),
    Plain("to"),
    Plain("arrives_at"),
    Plain("quantity"),
    Plain("amount"),
    Plain("refunds"),
    Plain("currency"),
    Plain("types"),
    Plain("offer"),
    Code("reference"),
    Code("contact_name"),
    Plain("email"),
    Code("phone"),
    Code("address"),
    Code("city"),
    Code("postal_code"),
    Code("region"),
    Plain("country"),
    Plain("metadata"),
    Plain("replaces"),
    Plain("replaced_by"),
];

/// An order's segment in the exported sale, and that segment's items.
fn in_sale<'a>(order: &'a Value, sale: &str) -> (&'a Value, Vec<&'a Value>) {
    let segments = entries(&order["segments"]);
    let index = segments.iter().position(|segment| segment["sale"] == sale).unwrap_or(0);
    let is_there = |item: &&Value| item["segment"].as_u64().unwrap_or(0) == index as u64;
    (
        segments.get(index).unwrap_or(order),
        entries(&order["items"]).iter().filter(is_there).collect(),
    )
}

/// What both lists say of an order.
fn common(order: &Value, segment: &Value) -> Value {
    let contact = &order["contact"];
    let address = &contact["address"];
    let lines: Vec<String> = entries(&address["lines"]).iter().map(text).collect();
    json!({
        "order": order["id"],
        "reservation": order["reservation"],
        "buyer": order["buyer"],
        "state": order["state"],
        "class": segment["class"],
        "from": segment["from"]["name"],
        "departs_at": segment["from"]["departs_at"],
        "to": segment["to"]["name"],
        "arrives_at": segment["to"]["arrives_at"],
        "currency": order["currency"],
        "offer": segment["offer"],
        "reference": order["reference"],
        "contact_name": contact["name"],
        "email": contact["email"],
        "phone": contact["phone"],
        "address": (!lines.is_empty()).then(|| lines.join("\n")),
        "city": address["city"],
        "postal_code": address["postal_code"],
        "region": address["region"],
        "country": address["country"],
        "metadata": order["metadata"],
    })
}

/// The money of an order over several trains is in the first one's list, so that the lists add up.
pub(super) fn order(order: &Value, sale: &str) -> Value {
    let (segment, items) = in_sale(order, sale);
    let mut row = common(order, segment);
    for field in ["created_at", "replaces", "replaced_by"] {
        row[field] = order[field].clone();
    }
    row["quantity"] = items.len().into();
    row["types"] = items.iter().filter_map(|item| item["type"].as_str()).collect();
    if order["sale"] == sale {
        let refunds = entries(&order["refunds"])
            .iter()
            .filter_map(|refund| refund["amount"].as_u64());
        row["amount"] = order["amount"].clone();
        row["refunds"] = refunds.fold(0, u64::saturating_add).into();
    }
    row
}

/// `sale` is the sale as the API shows it.
pub(super) fn passengers(order: &Value, sale: &Value) -> Vec<Value> {
    let (segment, mut items) = in_sale(order, &text(&sale["id"]));
    let is_live = ["held", "confirmed", "exchanged"]
        .iter()
        .any(|state| order["state"] == *state);
    items.retain(|item| is_live && item["refunded"] != true && item["exchanged"] != true);

    let passenger = |item: &Value| {
        let mut row = common(order, segment);
        for field in ["carriage", "seat", "ticket", "amount", "type", "used_at"] {
            row[field] = item[field].clone();
        }
        for field in ["name", "document"] {
            row[field] = item["passenger"][field].clone();
        }
        row["seat_changes"] = seat_changes(item, sale).into();
        row
    };
    items.into_iter().map(passenger).collect()
}
