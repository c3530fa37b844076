//! `berth find`: enough of each reservation to recognise it while its buyer is on the phone.

use std::collections::{HashMap, hash_map::Entry};

use berth_domain::{LocalTime, text::money};
use serde::Deserialize;
use serde_json::Value;

use crate::{
    api::{self, Api},
    output,
    sale::{entries, text},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A reservation's id or reference, a ticket, a buyer, an email address or a payment's id
    #[arg(required = true)]
    query: Vec<String>,
}

pub(crate) async fn run(args: Args, api: &Api, json: bool) -> anyhow::Result<()> {
    let found = reservations(api, &args.query.join(" ")).await?;
    if json {
        return output::json(&found);
    }
    if found.is_empty() {
        return output::line("No reservation matches.");
    }

    let mut sales: HashMap<String, Value> = HashMap::new();
    for (index, reservation) in found.iter().enumerate() {
        for id in segments(reservation).iter().map(|segment| text(&segment["sale"])) {
            if let Entry::Vacant(unknown) = sales.entry(id) {
                // A sale that cannot be read, as while it is being deleted, must not hide its reservations.
                let sale = api.get(&format!("/v1/sales/{}", unknown.key())).await;
                unknown.insert(sale.unwrap_or_default());
            }
        }
        if index > 0 {
            output::line("")?;
        }
        print(reservation, &sales)?;
    }
    Ok(())
}

/// Every match, the newest first.
pub(crate) async fn reservations(api: &Api, query: &str) -> anyhow::Result<Vec<Value>> {
    let mut found: Vec<Value> = api.list(&api::with_query("/v1/admin/reservations", "q", query)).await?;
    found.sort_by(|one, other| other["created_at"].as_str().cmp(&one["created_at"].as_str()));
    Ok(found)
}

/// An older server shows none, and then the reservation has its one segment's fields.
fn segments(reservation: &Value) -> &[Value] {
    reservation["segments"]
        .as_array()
        .map_or(std::slice::from_ref(reservation), Vec::as_slice)
}

fn title(segment: &Value, sale: &Value) -> String {
    let id = text(&segment["sale"]);
    let named = sale["name"].as_str().map(|name| format!("{id} ({name})"));
    joined([named.unwrap_or(id), text(&segment["class"]), text(&segment["offer"])])
}

fn print(reservation: &Value, sales: &HashMap<String, Value>) -> anyhow::Result<()> {
    let sale_of = |segment: &Value| sales.get(&text(&segment["sale"])).unwrap_or(&Value::Null);
    let field = |name: &str| text(&reservation[name]);
    let contact = ["name", "email", "phone"].map(|name| text(&reservation["contact"][name]));
    let amount = money(reservation["amount"].as_u64().unwrap_or(0), &field("currency"));
    let disrupted = if reservation["disrupted"] == true {
        "disrupted"
    } else {
        ""
    };

    let mut rows = vec![
        [field("reference"), joined([field("state"), disrupted.to_owned()])],
        ["  id".into(), field("id")],
    ];
    for segment in segments(reservation) {
        rows.push(["  sale".into(), title(segment, sale_of(segment))]);
        rows.push(["  journey".into(), journey(segment)]);
    }
    rows.extend([
        ["  booked".into(), joined([field("created_at"), amount])],
        ["  replaces".into(), field("replaces")],
        ["  replaced by".into(), field("replaced_by")],
        ["  buyer".into(), field("buyer")],
        ["  contact".into(), joined(contact)],
    ]);
    for (index, item) in entries(&reservation["items"]).iter().enumerate() {
        let segment = segments(reservation).get(item["segment"].as_u64().unwrap_or(0) as usize);
        rows.push([
            format!("  item {index}"),
            describe(item, sale_of(segment.unwrap_or(reservation))),
        ]);
    }
    rows.retain(|[_, value]| !value.is_empty());
    output::table(&rows)
}

/// Empty for goods.
fn journey(reservation: &Value) -> String {
    let end = |stop: &Value, time: &str| match LocalTime::deserialize(&stop[time]) {
        Ok(time) => format!("{} {}", text(&stop["name"]), time.on_the_clock()),
        Err(_) => text(&stop["name"]),
    };
    if reservation["from"].is_null() {
        return String::new();
    }
    format!(
        "{} -> {}",
        end(&reservation["from"], "departs_at"),
        end(&reservation["to"], "arrives_at")
    )
}

/// As `Lyon: 2/14A; Dijon: 3/7C`, for those who change seats.
pub(crate) fn seat_changes(item: &Value, sale: &Value) -> Option<String> {
    let change = |next: &Value| {
        let stop = &sale["stops"][next["at"].as_u64().unwrap_or(0) as usize]["name"];
        let stop = stop
            .as_str()
            .map_or_else(|| format!("stop {}", next["at"]), str::to_owned);
        format!("{stop}: {}/{}", text(&next["carriage"]), text(&next["seat"]))
    };
    let changes: Vec<String> = entries(&item["moves"]).iter().map(change).collect();
    (!changes.is_empty()).then(|| changes.join("; "))
}

fn describe(item: &Value, sale: &Value) -> String {
    let labelled = |label: &str, field: &str| item[field].as_str().map(|value| format!("{label} {value}"));
    let parts = [
        item["passenger"]["name"].as_str().map(str::to_owned),
        item["type"].as_str().map(str::to_owned),
        labelled("carriage", "carriage"),
        labelled("seat", "seat"),
        seat_changes(item, sale).map(|changes| format!("from {changes}")),
        labelled("ticket", "ticket"),
        labelled("used", "used_at"),
        (item["refunded"] == true).then(|| "refunded".to_owned()),
        (item["exchanged"] == true).then(|| "exchanged".to_owned()),
    ];
    let described = joined(parts.into_iter().flatten());
    if described.is_empty() {
        "no ticket".to_owned()
    } else {
        described
    }
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    parts.join(", ")
}
