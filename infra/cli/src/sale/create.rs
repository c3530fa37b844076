//! `berth sale create`.

use std::path::Path;

use anyhow::Context;
use berth_domain::SaleId;
use reqwest::{Method, StatusCode};
use serde_json::Value;

use super::{admin_path, print_warnings, text};
use crate::{api::Api, input, output};

pub(super) async fn run(api: &Api, id: &SaleId, file: &Path, json: bool) -> anyhow::Result<()> {
    let answer = api.write(Method::PUT, &admin_path(id), input::json(file)?).await?;
    let sale: Value = answer
        .json()
        .with_context(|| format!("cannot create {id} from {}", file.display()))?;
    print_warnings(&sale);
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
