//! A query's parameters.

use std::collections::BTreeSet;

use axum::extract::FromRequestParts;
use berth_domain::{
    Invalid, json,
    sale::{Kind, Words},
};
use berth_engine::{Paging, SaleFilter};
use http::request::Parts;
use jiff::civil::Date;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use utoipa::IntoParams;

use super::extractor;
use crate::Problem;

const DEFAULT_LIMIT: usize = 100;
const MAX_LIMIT: usize = 1000;

/// The query's parameters. An empty one counts as absent, as a form with a blank field sends it.
#[derive(Clone, Default)]
pub(crate) struct RawQuery(Map<String, Value>);

impl RawQuery {
    pub(crate) fn parse(query: &str, allowed: &[String]) -> Result<Self, Invalid> {
        let mut seen = BTreeSet::new();
        let mut parameters = Map::new();
        for (name, value) in form_urlencoded::parse(query.as_bytes()).into_owned() {
            let field: String = name.chars().take(64).collect();
            Invalid::unless(allowed.contains(&name), &field, "is not a parameter of this route")?;
            Invalid::unless(seen.insert(name.clone()), &field, "is given twice")?;
            if !value.is_empty() {
                parameters.insert(name, value.into());
            }
        }
        Ok(Self(parameters))
    }
}

/// Some of the query's parameters, as a struct whose fields are read from text.
pub struct Query<T>(pub T);

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let RawQuery(parameters) = parts.extensions.get().cloned().unwrap_or_default();
        Ok(Self(json::parse(Value::Object(parameters).to_string().as_bytes())?))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Page {
    /// The `next` of the page before.
    cursor: Option<String>,
    /// The most to return. Default 100.
    #[param(value_type = Option<u32>, minimum = 1, maximum = 1000)]
    limit: Option<String>,
}

extractor!(Page, |parts| Ok(Query::from_request_parts(parts, &()).await?.0));

impl Page {
    pub fn paging(&self) -> Result<Paging, Invalid> {
        let limit = limit(self.limit.as_deref())?;
        Ok(Paging {
            cursor: self.cursor.as_deref().map(str::parse).transpose()?.unwrap_or_default(),
            limit,
        })
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SaleSearch {
    /// Only sales of this kind.
    kind: Option<Kind>,
    /// Each of its words must start a word of the sale's name or id. Case and accents make no difference.
    #[param(max_length = 200)]
    q: Option<String>,
    /// Only trains that set out on this local date.
    #[param(format = Date)]
    date: Option<String>,
}

extractor!(SaleSearch, |parts| Ok(Query::from_request_parts(parts, &()).await?.0));

impl SaleSearch {
    pub fn filter(&self) -> Result<SaleFilter, Invalid> {
        let query = self.q.as_deref().unwrap_or_default();
        Invalid::unless(query.chars().count() <= 200, "q", "must be at most 200 characters")?;
        let words = Words::of(query);
        let is_searchable = query.trim().is_empty() || words.iter().next().is_some();
        Invalid::unless(is_searchable, "q", "must have a letter or a digit")?;
        Ok(SaleFilter {
            kind: self.kind,
            date: self.date.as_deref().map(date).transpose()?,
            words,
        })
    }
}

/// Reads the query parameter `limit`.
pub fn limit(text: Option<&str>) -> Result<usize, Invalid> {
    let limit = text.map_or(Ok(DEFAULT_LIMIT), str::parse);
    let limit = limit.map_err(|_| Invalid::new("limit", format_args!("must be a whole number, 1 to {MAX_LIMIT}")))?;
    Invalid::range("limit", limit, 1, MAX_LIMIT).map(|()| limit)
}

/// Reads the query parameter `date`.
pub fn date(text: &str) -> Result<Date, Invalid> {
    Date::strptime("%Y-%m-%d", text.trim()).map_err(|_| Invalid::new("date", "must be a date such as 2030-06-05"))
}
