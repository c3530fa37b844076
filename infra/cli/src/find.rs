//! `berth find`: enough of each reservation to recognise it while its buyer is on the phone.

use std::collections::HashMap;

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

    let mut sales: HashMap<String, String> = HashMap::new();
    for (index, reservation) in found.iter().enumerate() {
        let id = text(&reservation["sale"]);
        if !sales.contains_key(&id) {
            sales.insert(id.clone(), sale_title(api, &id).await);
        }
        if index > 0 {
            output::line("")?;
        }
        print(reservation, &sales[&id])?;
    }
    Ok(())
}

/// Every match, the newest first.
pub(crate) async fn reservations(api: &Api, query: &str) -> anyhow::Result<Vec<Value>> {
    let mut found: Vec<Value> = api.list(&api::with_query("/v1/admin/reservations", "q", query)).await?;
    found.sort_by(|one, other| other["created_at"].as_str().cmp(&one["created_at"].as_str()));
    Ok(found)
}

/// A sale that cannot be read, as while it is being deleted, must not hide its reservations.
async fn sale_title(api: &Api, id: &str) -> String {
    match api.get::<Value>(&format!("/v1/sales/{id}")).await {
        Ok(sale) => format!("{id} ({})", text(&sale["name"])),
        Err(_) => id.to_owned(),
    }
}

fn print(reservation: &Value, sale: &str) -> anyhow::Result<()> {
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
        [
            "  sale".into(),
            joined([sale.to_owned(), field("class"), field("offer")]),
        ],
        ["  journey".into(), journey(reservation)],
        ["  booked".into(), joined([field("created_at"), amount])],
        ["  buyer".into(), field("buyer")],
        ["  contact".into(), joined(contact)],
    ];
    let items = entries(&reservation["items"]).iter().enumerate();
    rows.extend(items.map(|(index, item)| [format!("  item {index}"), describe(item)]));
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

fn describe(item: &Value) -> String {
    let labelled = |label: &str, field: &str| item[field].as_str().map(|value| format!("{label} {value}"));
    let parts = [
        item["passenger"]["name"].as_str().map(str::to_owned),
        item["type"].as_str().map(str::to_owned),
        labelled("carriage", "carriage"),
        labelled("seat", "seat"),
        labelled("ticket", "ticket"),
        labelled("used", "used_at"),
        (item["refunded"] == true).then(|| "refunded".to_owned()),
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
