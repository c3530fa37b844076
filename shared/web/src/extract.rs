//! What a handler can ask of its request. Each type also describes itself to the OpenAPI document.

use std::collections::BTreeSet;

use axum::extract::{FromRequest, FromRequestParts, RawPathParams, Request};
use berth_domain::{BuyerId, Invalid, RefundId, Refusal, ReservationId, SaleId, json, text};
use berth_engine::Paging;
use bytes::Bytes;
use chrono::NaiveDate;
use http::request::Parts;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use tracing::{Span, field::display};
use utoipa::IntoParams;

use crate::Problem;

const DEFAULT_LIMIT: usize = 100;
const MAX_LIMIT: usize = 1000;

/// Makes a type an extractor, given how it is read from the request's head.
macro_rules! extractor {
    ($type:ty, |$parts:ident| $read:expr) => {
        impl<S: Sync> FromRequestParts<S> for $type {
            type Rejection = Problem;

            async fn from_request_parts($parts: &mut Parts, _: &S) -> Result<Self, Problem> {
                $read
            }
        }
    };
}

/// The subject of the token, on a route that needs one.
#[derive(Debug, Clone)]
pub struct Caller(pub BuyerId);

extractor!(Caller, |parts| parts
    .extensions
    .get()
    .cloned()
    .ok_or_else(Problem::unauthenticated));

/// A part of the path, decoded. Empty if it is not text.
async fn path_part(parts: &mut Parts, name: &str) -> String {
    let all = RawPathParams::from_request_parts(parts, &()).await.ok();
    let found = all.iter().flatten().find(|(key, _)| *key == name);
    found.map(|(_, value)| value.to_owned()).unwrap_or_default()
}

#[derive(IntoParams)]
#[into_params(names("sale"), parameter_in = Path)]
pub struct InSale(
    /// The sale's id.
    pub SaleId,
);

// An id that no sale could have is simply not found.
extractor!(InSale, |parts| {
    let id = path_part(parts, "sale").await.parse();
    Ok(Self(id.map_err(|_| Refusal::NotFound("sale"))?))
});

/// The id for a sale that is being defined.
#[derive(IntoParams)]
#[into_params(names("sale"), parameter_in = Path)]
pub struct NewSale(
    /// The sale's id.
    pub SaleId,
);

extractor!(NewSale, |parts| Ok(Self(path_part(parts, "sale").await.parse()?)));

#[derive(IntoParams)]
#[into_params(names("pass"), parameter_in = Path)]
pub struct Pass(
    /// From the `url` that expose-url gave.
    pub String,
);

extractor!(Pass, |parts| Ok(Self(path_part(parts, "pass").await)));

#[derive(IntoParams)]
#[into_params(names("id"), parameter_in = Path)]
pub struct InReservation(
    /// The reservation's id.
    #[param(value_type = String)]
    pub ReservationId,
);

extractor!(InReservation, |parts| {
    let id: ReservationId = path_part(parts, "id")
        .await
        .parse()
        .map_err(|_| Refusal::NotFound("reservation"))?;
    Span::current().record("reservation", display(id));
    Ok(Self(id))
});

#[derive(IntoParams)]
#[into_params(names("id"), parameter_in = Path)]
pub struct InRefund(
    /// The refund's id.
    #[param(value_type = String)]
    pub RefundId,
);

extractor!(InRefund, |parts| {
    let id = path_part(parts, "id").await.parse();
    Ok(Self(id.map_err(|_| Refusal::NotFound("refund"))?))
});

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
pub struct IdempotencyKey {
    /// Repeating a request with the same key does nothing twice. Scoped to the caller and the sale.
    #[param(rename = "Idempotency-Key", pattern = "^[!-~]{1,255}$", nullable = false)]
    key: Option<String>,
}

extractor!(IdempotencyKey, |parts| {
    let value = parts.headers.get("idempotency-key");
    Ok(Self {
        key: value.map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned()),
    })
});

impl IdempotencyKey {
    pub fn checked(&self) -> Result<Option<&str>, Invalid> {
        let check = |key| text::check_token("Idempotency-Key", key, 255).map(|()| key);
        self.key.as_deref().map(check).transpose()
    }
}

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
        let limit = self.limit.as_deref().map_or(Ok(DEFAULT_LIMIT), str::parse);
        let limit =
            limit.map_err(|_| Invalid::new("limit", format_args!("must be a whole number, 1 to {MAX_LIMIT}")))?;
        Invalid::range("limit", limit, 1, MAX_LIMIT)?;
        Ok(Paging {
            cursor: self.cursor.as_deref().map(str::parse).transpose()?.unwrap_or_default(),
            limit,
        })
    }
}

/// Reads the query parameter `date`.
pub fn date(text: &str) -> Result<NaiveDate, Invalid> {
    text.parse()
        .map_err(|_| Invalid::new("date", "must be a date such as 2030-06-05"))
}

#[derive(Clone, Copy)]
pub(crate) struct BodyLimit(pub(crate) usize);

/// The bytes as they were sent, whatever their content type.
pub struct Body(pub Bytes);

impl<S: Sync> FromRequest<S> for Body {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let limit = request.extensions().get().map_or(0, |BodyLimit(limit)| *limit);
        let bytes = axum::body::to_bytes(request.into_body(), limit).await;
        bytes
            .map(Self)
            .map_err(|_| Problem::too_large(format!("the body may be at most {} KiB", limit >> 10)))
    }
}

impl Body {
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Invalid> {
        json::parse(&self.0)
    }

    /// For a route that takes no fields, so that one sent by mistake is not ignored.
    pub fn no_fields(&self) -> Result<(), Invalid> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Nothing {}
        self.json().map(|Nothing {}| ())
    }
}
