//! Finding sales: all of them for an operator, and the listed ones for anyone else.

use std::collections::BTreeMap;

use berth_domain::{LocalTime, SaleId};
use jiff::civil::Date;
use reqwest::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    api::{Api, Problem},
    input, output,
};

const PUBLIC: &str = "/v1/sales";
const ADMIN: &str = "/v1/admin/sales";

#[derive(Default, clap::Args)]
pub(crate) struct Filter {
    /// Only sales with a word in their name or id that starts so
    #[arg(value_name = "WORD")]
    pub(super) words: Vec<String>,

    /// Only trains that set out on this local date, as 2030-06-03
    #[arg(long, value_parser = input::day)]
    pub(super) date: Option<Date>,
}

impl Filter {
    pub(super) fn is_empty(&self) -> bool {
        self.words.is_empty() && self.date.is_none()
    }

    async fn read<T: serde::de::DeserializeOwned>(&self, api: &Api, path: &str) -> anyhow::Result<Vec<T>> {
        let mut query = form_urlencoded::Serializer::new(String::new());
        if !self.words.is_empty() {
            query.append_pair("q", &self.words.join(" "));
        }
        if let Some(date) = self.date {
            query.append_pair("date", &date.to_string());
        }
        api.list(&format!("{path}?{}", query.finish())).await
    }
}

/// What both lists say of a sale. One that cannot be read has only an id and a state.
#[derive(Deserialize)]
pub(crate) struct Row {
    pub(crate) id: SaleId,
    #[serde(default)]
    pub(super) state: String,
    #[serde(default)]
    pub(super) kind: String,
    #[serde(default)]
    pub(super) name: String,
    pub(super) listed: Option<bool>,
    pub(super) opens_at: Option<LocalTime>,
    pub(super) closes_at: Option<LocalTime>,
    /// These two are only in the operator's list.
    pub(super) departs_at: Option<LocalTime>,
    pub(super) arrives_at: Option<LocalTime>,
}

impl Row {
    pub(super) fn is_unreadable(&self) -> bool {
        self.state == "unreadable"
    }
}

/// Every sale that the caller may see, in the order of their ids.
pub(crate) async fn rows(api: &Api, filter: &Filter) -> anyhow::Result<Vec<Row>> {
    let mut rows = match rows_if_operator(api, filter).await? {
        Some(rows) => rows,
        None => filter.read(api, PUBLIC).await?,
    };
    rows.sort_by(|one, other| one.id.as_str().cmp(other.id.as_str()));
    Ok(rows)
}

/// The same, as whole sales. Those that the public list lacks are read one by one.
pub(super) async fn whole_sales(api: &Api, filter: &Filter) -> anyhow::Result<Vec<Value>> {
    let listed: Vec<Value> = filter.read(api, PUBLIC).await?;
    let mut sales: BTreeMap<String, Value> = listed
        .into_iter()
        .map(|sale| (super::text(&sale["id"]), sale))
        .collect();
    for row in rows_if_operator(api, filter).await?.unwrap_or_default() {
        if sales.contains_key(row.id.as_str()) {
            continue;
        }
        let sale = if row.is_unreadable() {
            json!({"id": row.id, "state": row.state})
        } else {
            match api.get(&format!("{PUBLIC}/{}", row.id)).await {
                Err(error) if Problem::is(&error, "not_found") => continue,
                sale => sale?,
            }
        };
        sales.insert(row.id.to_string(), sale);
    }
    Ok(sales.into_values().collect())
}

/// The operator's list.
pub(super) async fn all_rows(api: &Api, filter: &Filter) -> anyhow::Result<Vec<Row>> {
    filter.read(api, ADMIN).await
}

/// Listing needs no token, so one that is refused costs only the unlisted sales.
async fn rows_if_operator(api: &Api, filter: &Filter) -> anyhow::Result<Option<Vec<Row>>> {
    if !api.has_token().await {
        return Ok(None);
    }
    let error = match all_rows(api, filter).await {
        Ok(rows) => return Ok(Some(rows)),
        Err(error) => error,
    };
    match error.downcast_ref::<Problem>().map(|problem| problem.status) {
        Some(StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
            output::note(format_args!("warning: unlisted sales are left out: {error}"));
            Ok(None)
        }
        // An earlier release has no such list, and no unlisted sales.
        Some(StatusCode::NOT_FOUND) => Ok(None),
        _ => Err(error),
    }
}
