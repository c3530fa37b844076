//! `berth sale show`.

mod fares;
mod waiting;

use berth_domain::SaleId;
use serde_json::Value;

use super::{entries, text};
use crate::{api::Api, output};

pub(super) async fn run(api: &Api, id: &SaleId, json: bool) -> anyhow::Result<()> {
    let sale: Value = api.get(&format!("/v1/sales/{id}")).await?;
    if json {
        return output::json(&sale);
    }
    let settings = sale
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(field, value)| *field == "collect" || !(value.is_array() || value.is_null()));
    output::table(
        &settings
            .map(|(field, value)| [field.clone(), text(value)])
            .collect::<Vec<_>>(),
    )?;

    if let Some(stops) = sale["stops"].as_array().filter(|stops| !stops.is_empty()) {
        let mut rows = vec![["STOP", "ARRIVES", "DEPARTS", "CODE", "NAME"].map(String::from)];
        rows.extend(stops.iter().enumerate().map(|(index, stop)| {
            let rules = [("board", " (no boarding)"), ("alight", " (no alighting)")];
            let rules: String = rules
                .iter()
                .filter(|(act, _)| stop[act] == false)
                .map(|(_, rule)| *rule)
                .collect();
            let [arrives, departs, code, name] = ["arrives_at", "departs_at", "code", "name"].map(|f| text(&stop[f]));
            [index.to_string(), arrives, departs, code, name + &rules]
        }));
        output::line("")?;
        output::table(&rows)?;
    }

    print_carriages(&sale)?;
    fares::print_types(&sale)?;

    let left: Value = api
        .get(&format!("/v1/sales/{id}/availability{}", longest_journey(&sale)))
        .await?;
    let mut rows = vec![["CLASS", "AVAILABLE", "PRICE (minor units)"].map(String::from)];
    rows.extend(left["classes"].as_array().into_iter().flatten().map(|class| {
        let about = if class["exact"] == false { "about " } else { "" };
        [
            text(&class["id"]),
            format!("{about}{}", class["available"]),
            text(&class["price"]),
        ]
    }));
    output::line("")?;
    output::table(&rows)?;
    fares::print_offers(&sale, &left)?;

    if sale["waitlist"] == true {
        waiting::print(api, id).await?;
    }
    Ok(())
}

/// A table after a blank line, unless it has no rows.
fn section<const N: usize>(header: [&str; N], mut rows: Vec<[String; N]>) -> anyhow::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    rows.insert(0, header.map(String::from));
    output::line("")?;
    output::table(&rows)
}

fn print_carriages(sale: &Value) -> anyhow::Result<()> {
    let mut rows = Vec::new();
    for class in entries(&sale["classes"]) {
        for carriage in entries(&class["carriages"]) {
            let is_withdrawn = class["withdrawn"] == true || carriage["withdrawn"] == true;
            let mark = if is_withdrawn { " (withdrawn)" } else { "" };
            let [seats, layout, name] = ["seats", "layout", "name"].map(|field| text(&carriage[field]));
            rows.push([text(&class["id"]), seats, layout, name + mark + &protection(carriage)]);
        }
    }
    section(["CLASS", "SEATS", "LAYOUT", "CARRIAGE"], rows)
}

fn protection(carriage: &Value) -> String {
    match &carriage["protect"] {
        Value::Null => String::new(),
        protect => format!(
            " (for {} legs or more, until {} s before departure)",
            protect["min_legs"], protect["until_seconds_before_departure"]
        ),
    }
}

/// The query for the longest journey on offer, which is the whole route unless an end of it is barred.
fn longest_journey(sale: &Value) -> String {
    let stops = sale["stops"].as_array().map_or(&[][..], Vec::as_slice);
    let from = stops.iter().position(|stop| stop["board"] != false);
    let to = stops.iter().rposition(|stop| stop["alight"] != false);
    from.zip(to)
        .map(|(from, to)| format!("?from={from}&to={to}"))
        .unwrap_or_default()
}
