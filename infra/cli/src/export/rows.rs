//! The rows and columns of an export. New columns go last, since scripts may count them.

use serde_json::{Value, json};

use crate::{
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
];

/// What both lists say of an order.
fn common(order: &Value) -> Value {
    let contact = &order["contact"];
    let address = &contact["address"];
    let lines: Vec<String> = entries(&address["lines"]).iter().map(text).collect();
    json!({
        "order": order["id"],
        "reservation": order["reservation"],
        "buyer": order["buyer"],
        "state": order["state"],
        "class": order["class"],
        "from": order["from"]["name"],
        "departs_at": order["from"]["departs_at"],
        "to": order["to"]["name"],
        "arrives_at": order["to"]["arrives_at"],
        "currency": order["currency"],
        "offer": order["offer"],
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

pub(super) fn order(order: &Value) -> Value {
    let items = entries(&order["items"]);
    let refunds = entries(&order["refunds"])
        .iter()
        .filter_map(|refund| refund["amount"].as_u64());

    let mut row = common(order);
    row["created_at"] = order["created_at"].clone();
    row["amount"] = order["amount"].clone();
    row["quantity"] = items.len().into();
    row["refunds"] = refunds.fold(0, u64::saturating_add).into();
    row["types"] = items.iter().filter_map(|item| item["type"].as_str()).collect();
    row
}

pub(super) fn passengers(order: &Value) -> impl Iterator<Item = Value> {
    let live = order["state"] == "held" || order["state"] == "confirmed";
    entries(&order["items"])
        .iter()
        .filter(move |item| live && item["refunded"] != true)
        .map(move |item| {
            let mut row = common(order);
            for field in ["carriage", "seat", "ticket", "amount", "type", "used_at"] {
                row[field] = item[field].clone();
            }
            for field in ["name", "document"] {
                row[field] = item["passenger"][field].clone();
            }
            row
        })
}
