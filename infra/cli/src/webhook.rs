//! `berth webhook`: the receivers that events are posted to.

use anyhow::{Context, ensure};
use berth_domain::SaleId;
use clap::ArgGroup;
use reqwest::{Method, StatusCode};
use serde_json::{Value, json};

use crate::{
    api::Api,
    output,
    sale::{entries, text},
};

const PATH: &str = "/v1/admin/webhooks";

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Set up a webhook or change it, and print its secret
    Add {
        #[arg(value_parser = id)]
        id: String,

        /// Where events are posted to
        #[arg(value_name = "URL")]
        receiver: String,

        /// Only events of this type, as reservation.confirmed; may be repeated [default: all]
        #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
        types: Vec<String>,
    },
    /// List the webhooks, each with its last success and failure
    List,
    /// Remove a webhook, with whatever it has not been sent yet
    Remove {
        #[arg(value_parser = id)]
        id: String,
    },
    /// Post a test event to it now
    Test {
        #[arg(value_parser = id)]
        id: String,
    },
    /// Send it past events again
    #[command(group = ArgGroup::new("start").required(true))]
    Replay {
        #[arg(value_parser = id)]
        id: String,

        /// Those after this cursor of `berth events`
        #[arg(long, group = "start")]
        cursor: Option<String>,

        /// All that the feed has
        #[arg(long, group = "start")]
        from_start: bool,
    },
}

/// It goes into a path, and has the form of a sale's id.
fn id(text: &str) -> Result<String, String> {
    text.parse::<SaleId>()
        .map(|id| id.to_string())
        .map_err(|invalid| invalid.detail)
}

pub(crate) async fn run(command: Command, api: &Api, json: bool) -> anyhow::Result<()> {
    match command {
        Command::Add { id, receiver, types } => add(api, &id, &receiver, &types, json).await,
        Command::List => list(api, json).await,
        Command::Remove { id } => remove(api, &id, json).await,
        Command::Test { id } => test(api, &id, json).await,
        Command::Replay { id, cursor, .. } => replay(api, &id, cursor.as_deref(), json).await,
    }
}

async fn add(api: &Api, id: &str, receiver: &str, types: &[String], json: bool) -> anyhow::Result<()> {
    let mut settings = json!({"url": receiver});
    if !types.is_empty() {
        settings["types"] = types.into();
    }
    let answer = api
        .write(Method::PUT, &format!("{PATH}/{id}"), serde_json::to_vec(&settings)?)
        .await?;
    let webhook: Value = answer.json().with_context(|| format!("cannot set up {id}"))?;
    if json {
        return output::json(&webhook);
    }

    let verb = if answer.status == StatusCode::CREATED {
        "Added"
    } else {
        "Updated"
    };
    output::line(format_args!(
        "{verb} {id}: {} gets {}.",
        text(&webhook["url"]),
        types_of(&webhook)
    ))?;
    output::line(format_args!("Secret: {}", text(&webhook["secret"])))
}

async fn list(api: &Api, json: bool) -> anyhow::Result<()> {
    let webhooks: Vec<Value> = api.list(PATH).await?;
    if json {
        return output::json(&webhooks);
    }
    if webhooks.is_empty() {
        return output::line("There are no webhooks.");
    }

    for webhook in &webhooks {
        let time = |field: &str| webhook[field].as_str().unwrap_or("never");
        output::line(format_args!("{}  {}", text(&webhook["id"]), text(&webhook["url"])))?;
        output::line(format_args!("  gets           {}", types_of(webhook)))?;
        output::line(format_args!("  last success   {}", time("last_success_at")))?;
        if let Some(why) = webhook["last_failure"].as_str() {
            output::line(format_args!("  last failure   {}: {why}", time("last_failure_at")))?;
        }
        if let Some(since) = webhook["failing_since"].as_str() {
            output::line(format_args!("  FAILING since  {since}"))?;
        }
    }
    Ok(())
}

fn types_of(webhook: &Value) -> String {
    if webhook["all_types"] == true {
        return "every event".to_owned();
    }
    entries(&webhook["types"])
        .iter()
        .map(text)
        .collect::<Vec<_>>()
        .join(", ")
}

async fn remove(api: &Api, id: &str, json: bool) -> anyhow::Result<()> {
    let removed = api.call(Method::DELETE, &format!("{PATH}/{id}"), None).await;
    let removed: Value = removed.with_context(|| format!("cannot remove {id}"))?;
    if json {
        output::json(&removed)
    } else if removed["existed"] == true {
        output::line(format_args!("Removed {id}."))
    } else {
        output::line(format_args!("There is no webhook {id}."))
    }
}

async fn test(api: &Api, id: &str, json: bool) -> anyhow::Result<()> {
    let tried = api.call(Method::POST, &format!("{PATH}/{id}/test"), None).await;
    let tried: Value = tried.with_context(|| format!("cannot test {id}"))?;
    let delivered = tried["delivered"] == true;
    if json {
        output::json(&tried)?;
    } else if delivered {
        output::line(format_args!("{id} took the test event."))?;
    }
    ensure!(
        delivered,
        "{id} did not take the test event: {}",
        text(&tried["failure"])
    );
    Ok(())
}

async fn replay(api: &Api, id: &str, cursor: Option<&str>, json: bool) -> anyhow::Result<()> {
    let path = format!("{PATH}/{id}/replay");
    let replayed = api.call(Method::POST, &path, Some(&json!({"cursor": cursor}))).await;
    let webhook: Value = replayed.with_context(|| format!("cannot replay to {id}"))?;
    if json {
        return output::json(&webhook);
    }
    let start = if cursor.is_some() {
        "that cursor"
    } else {
        "the feed's start"
    };
    output::line(format_args!("Sending {id} its events again, from {start}."))
}
