//! `berth sale`: a sale's whole life, with a file for each command or family of commands.

mod block;
mod cancel;
mod carriages;
pub(crate) mod change;
mod create;
mod delay;
mod delete;
pub(crate) mod differences;
mod edit;
pub(crate) mod find;
mod list;
mod prune;
mod reseat;
mod show;
mod stops;

use std::path::PathBuf;

use berth_domain::SaleId;
use reqwest::Method;
use serde_json::{Value, json};

use crate::{api::Api, output};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Define a sale; repeating this with the same file changes nothing
    Create {
        id: SaleId,
        /// The definition, as JSON; `-` reads standard input
        file: PathBuf,
    },
    /// List sales; with an operator's token, unlisted ones too
    List(find::Filter),
    /// Show a sale and what is left of it
    Show { id: SaleId },
    /// Stop selling; what has been won stays valid
    Pause { id: SaleId },
    /// Start selling again
    Resume { id: SaleId },
    /// Change a sale, by a patch or a whole definition
    Edit(edit::Args),
    /// Move a train's times
    Delay(delay::Args),
    /// Take a carriage or a class off sale; its passengers keep their seats
    Withdraw(carriages::Part),
    /// Put a withdrawn carriage or class back on sale
    Restore(carriages::Part),
    /// Add a carriage to a train
    AddCarriage(carriages::NewCarriage),
    /// Move everyone out of withdrawn carriages
    Reseat { id: SaleId },
    /// Take seats or units off sale, list such blocks, or lift them
    Block(block::Args),
    /// Cancel a sale for good, and refund every ticket
    Cancel(cancel::Args),
    /// Remove a sale with its reservations and orders
    Delete(delete::Args),
    /// Delete the sales that ended before a date
    Prune(prune::Args),
}

pub(crate) async fn run(command: Command, api: &Api, json: bool) -> anyhow::Result<()> {
    match command {
        Command::Create { id, file } => create::run(api, &id, &file, json).await,
        Command::List(filter) => list::run(api, &filter, json).await,
        Command::Show { id } => show::run(api, &id, json).await,
        Command::Pause { id } => change::set_paused(api, &id, true, json).await,
        Command::Resume { id } => change::set_paused(api, &id, false, json).await,
        Command::Edit(args) => edit::run(api, args, json).await,
        Command::Delay(args) => delay::run(api, args, json).await,
        Command::Withdraw(part) => carriages::set_withdrawn(api, part, true, json).await,
        Command::Restore(part) => carriages::set_withdrawn(api, part, false, json).await,
        Command::AddCarriage(carriage) => carriages::add(api, carriage, json).await,
        Command::Reseat { id } => reseat::run(api, &id, json).await,
        Command::Block(args) => block::run(api, args, json).await,
        Command::Cancel(args) => cancel::run(api, args, json).await,
        Command::Delete(args) => delete::run(api, args, json).await,
        Command::Prune(args) => prune::run(api, args, json).await,
    }
}

pub(crate) fn admin_path(id: &SaleId) -> String {
    format!("/v1/admin/sales/{id}")
}

/// The sale as it is now. The public route may be two seconds behind, and so miss the command before this one; an
/// empty patch changes nothing and is answered from the table.
pub(crate) async fn current(api: &Api, id: &SaleId) -> anyhow::Result<Value> {
    api.call(Method::PATCH, &admin_path(id), Some(&json!({}))).await
}

fn print_warnings(sale: &Value) {
    for warning in entries(&sale["warnings"]) {
        output::note(format_args!("warning: {}", text(warning)));
    }
}

/// A JSON list's entries. A list that was left out has none.
pub(crate) fn entries(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A JSON value as a person would write it: a string without its quotes, and null as nothing.
pub(crate) fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
