//! `berth sale`: defining sales, looking at them, and stopping and starting them.

use std::path::{Path, PathBuf};

use anyhow::Context;
use berth_domain::SaleId;
use reqwest::{Method, StatusCode};
use serde_json::{Value, json};

use crate::api::Api;
use crate::{input, output};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Define a sale; repeating this with the same file changes nothing
    Create {
        id: SaleId,
        /// The definition, as JSON; `-` reads standard input
        file: PathBuf,
    },
    /// List every sale
    List,
    /// Show a sale and what is left of it
    Show { id: SaleId },
    /// Stop selling; what has been won stays valid
    Pause { id: SaleId },
    /// Start selling again
    Resume { id: SaleId },
}

pub(crate) async fn run(command: Command, api: &Api, json: bool) -> anyhow::Result<()> {
    match command {
        Command::Create { id, file } => create(api, &id, &file, json).await,
        Command::List => list(api, json).await,
        Command::Show { id } => show(api, &id, json).await,
        Command::Pause { id } => set_paused(api, &id, true, json).await,
        Command::Resume { id } => set_paused(api, &id, false, json).await,
    }
}

async fn create(api: &Api, id: &SaleId, file: &Path, json: bool) -> anyhow::Result<()> {
    let answer = api
        .write(Method::PUT, &format!("/v1/admin/sales/{id}"), input::json(file)?)
        .await?;
    let sale: Value = answer
        .json()
        .with_context(|| format!("cannot create {id} from {}", file.display()))?;
    for warning in sale["warnings"].as_array().into_iter().flatten() {
        output::note(format_args!("warning: {}", text(warning)));
    }
    if json {
        return output::json(&sale);
    }
    let what = if answer.status == StatusCode::CREATED {
        "Created"
    } else {
        "Unchanged:"
    };
    output::line(format_args!(
        "{what} {id} ({}), which is {}.",
        text(&sale["name"]),
        text(&sale["state"])
    ))
}

async fn set_paused(api: &Api, id: &SaleId, paused: bool, json: bool) -> anyhow::Result<()> {
    let body = serde_json::to_vec(&json!({"paused": paused}))?;
    let sale: Value = api
        .write(Method::PATCH, &format!("/v1/admin/sales/{id}"), body)
        .await?
        .json()?;
    if json {
        output::json(&sale)
    } else {
        output::line(format_args!("{id} is {}.", text(&sale["state"])))
    }
}

async fn list(api: &Api, json: bool) -> anyhow::Result<()> {
    if json {
        return output::json(&api.list::<Value>("/v1/sales").await?);
    }
    // The name goes last, where wide characters cannot push the other columns out of line.
    const COLUMNS: [&str; 5] = ["id", "kind", "state", "opens_at", "name"];
    let mut rows = vec![COLUMNS.map(str::to_uppercase)];
    let mut pages = api.pages("/v1/sales");
    while let Some(sales) = pages.next::<Value>().await? {
        rows.extend(sales.iter().map(|sale| COLUMNS.map(|column| text(&sale[column]))));
    }
    if rows.len() == 1 {
        output::line("There are no sales.")
    } else {
        output::table(&rows)
    }
}

async fn show(api: &Api, id: &SaleId, json: bool) -> anyhow::Result<()> {
    let sale: Value = api.get(&format!("/v1/sales/{id}")).await?;
    if json {
        return output::json(&sale);
    }
    let settings = sale
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, value)| !value.is_array() && !value.is_null());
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
    output::table(&rows)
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

/// A JSON value as a person would write it: a string without its quotes, and null as nothing.
pub(crate) fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
