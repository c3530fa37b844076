//! The client of Berth's HTTP API. Every request that it sends is safe to repeat, and it repeats a bounded number
//! of times when the answer is "try again" or never comes.

mod answer;
pub(crate) mod transport;

use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use reqwest::header::CONTENT_TYPE;
use reqwest::{Method, RequestBuilder, StatusCode, Url};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

pub(crate) use self::answer::{Answer, Problem};
use crate::{output, wrong_usage};

const MAX_TRIES: u32 = 10;
/// No further try starts this long after the first.
const PATIENCE: Duration = Duration::from_secs(60);
const FIRST_BACKOFF: Duration = Duration::from_millis(50);
const MAX_BACKOFF: Duration = Duration::from_secs(2);
/// The most that the API gives in one page.
pub(crate) const PAGE_SIZE: u32 = 1000;
/// Pages may be short or empty, so this is far more than the largest sale needs.
const MAX_PAGES: u32 = 1_000_000;

pub(crate) struct Api {
    http: reqwest::Client,
    /// Without a trailing slash. It may have a path, as behind an emulator.
    base: String,
    loopback: bool,
    operator_token: OnceCell<String>,
}

impl Api {
    pub(crate) fn new(url: &str, token: Option<&str>) -> anyhow::Result<Self> {
        let is_address =
            |url: &Url| matches!(url.scheme(), "http" | "https") && url.query().is_none() && url.fragment().is_none();
        let url = Url::parse(url).ok().filter(is_address).ok_or_else(|| {
            wrong_usage(format_args!(
                "--url (BERTH_URL) must be like https://tickets.example.com, not {url:?}"
            ))
        })?;
        let token = token.map(str::trim).filter(|token| !token.is_empty());
        if token.is_some_and(|token| !is_token(token)) {
            return Err(wrong_usage(
                "--token (BERTH_TOKEN) must be the token alone, without spaces or \"Bearer\"",
            ));
        }
        if token.is_some() && !transport::is_private(&url) {
            output::note(format_args!(
                "warning: {url} is not https, so the token travels unencrypted"
            ));
        }
        Ok(Self {
            http: transport::client_for(&url)?,
            base: url.as_str().trim_end_matches('/').to_owned(),
            loopback: transport::is_loopback(&url),
            operator_token: OnceCell::new_with(token.map(str::to_owned)),
        })
    }

    /// Reads one resource. A refusal is an error that downcasts to [`Problem`].
    pub(crate) async fn get<T: DeserializeOwned>(&self, path: &str) -> anyhow::Result<T> {
        self.send(self.operate(Method::GET, path).await?).await?.json()
    }

    /// Reads every page of a list.
    pub(crate) async fn list<T: DeserializeOwned>(&self, path: &str) -> anyhow::Result<Vec<T>> {
        let mut pages = self.pages(path);
        let mut all = Vec::new();
        while let Some(items) = pages.next().await? {
            all.extend(items);
        }
        Ok(all)
    }

    /// Reads a list one page at a time.
    pub(crate) fn pages<'a>(&'a self, path: &'a str) -> Pages<'a> {
        Pages {
            api: self,
            path,
            cursor: None,
            read: 0,
        }
    }

    /// Sends a JSON body as the operator.
    pub(crate) async fn write(&self, method: Method, path: &str, body: Vec<u8>) -> anyhow::Result<Answer> {
        self.send(
            self.operate(method, path)
                .await?
                .header(CONTENT_TYPE, "application/json")
                .body(body),
        )
        .await
    }

    /// Sends a request as the operator, and reads its answer as [`Self::get`] does.
    pub(crate) async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
    ) -> anyhow::Result<T> {
        let mut request = self.operate(method, path).await?;
        if let Some(body) = body {
            request = request.json(body);
        }
        self.send(request).await?.json()
    }

    /// The same for a POST whose body alone cannot tell a repeat.
    pub(crate) async fn post_once<T: DeserializeOwned>(
        &self,
        path: &str,
        body: &Value,
        key: &str,
    ) -> anyhow::Result<T> {
        let request = self.operate(Method::POST, path).await?;
        self.send(request.header("Idempotency-Key", key).json(body))
            .await?
            .json()
    }

    /// Starts a request that carries no token.
    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.base))
    }

    /// Starts a request that carries the operator's token if its route needs one.
    async fn operate(&self, method: Method, path: &str) -> anyhow::Result<RequestBuilder> {
        let request = self.request(method, path);
        if !path.starts_with("/v1/admin/") {
            return Ok(request);
        }
        Ok(request.bearer_auth(self.token().await?))
    }

    /// Whether a token was given, or `berth dev` gives one. Any other failure shows in the request that follows.
    pub(crate) async fn has_token(&self) -> bool {
        self.token().await.is_ok()
    }

    async fn token(&self) -> anyhow::Result<&String> {
        let from_dev = || async {
            let token = self.dev_token("operator", true).await?;
            token.context("this needs an operator's token: pass --token or set BERTH_TOKEN (see `berth login`)")
        };
        self.operator_token.get_or_try_init(from_dev).await
    }

    /// Asks `berth dev` for a token. `None` means that the server is not `berth dev`; only loopback is ever asked.
    pub(crate) async fn dev_token(&self, sub: &str, admin: bool) -> anyhow::Result<Option<String>> {
        #[derive(Deserialize)]
        struct Issued {
            token: String,
        }
        if !self.loopback {
            return Ok(None);
        }
        let request = self
            .request(Method::POST, "/dev/tokens")
            .json(&json!({"sub": sub, "admin": admin}));
        let answer = self.send(request).await?;
        if answer.status.is_client_error() && answer.status != StatusCode::TOO_MANY_REQUESTS {
            return Ok(None);
        }
        Ok(Some(answer.json::<Issued>()?.token))
    }

    /// Sends a request until its answer is final or the tries are used up, and returns the last answer.
    pub(crate) async fn send(&self, request: RequestBuilder) -> anyhow::Result<Answer> {
        let started = Instant::now();
        let mut repeats = 0;
        loop {
            let outcome = Answer::fetch(request.try_clone().context("the request cannot be repeated")?).await;
            let least_wait = match &outcome {
                Ok(answer) => answer.try_again_after(),
                // A server that was never reached is a wrong address more often than a passing fault.
                Err(error) => error
                    .downcast_ref::<reqwest::Error>()
                    .filter(|error| !error.is_connect() && !error.is_builder())
                    .map(|_| Duration::ZERO),
            };
            let backoff = (FIRST_BACKOFF * (1 << repeats))
                .min(MAX_BACKOFF)
                .mul_f64(rand::random_range(0.5..1.0));
            let wait = least_wait.map(|least| least + backoff);
            match wait.filter(|wait| repeats + 1 < MAX_TRIES && started.elapsed() + *wait < PATIENCE) {
                Some(wait) => tokio::time::sleep(wait).await,
                None => {
                    return outcome
                        .map(|answer| Answer { repeats, ..answer })
                        .map_err(|error| self.explain(error));
                }
            }
            repeats += 1;
        }
    }

    fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        let hint = if self.loopback {
            " (is `berth dev` running?)"
        } else {
            ""
        };
        anyhow::anyhow!("no answer from {}{hint}: {}", self.base, error.root_cause())
    }
}

/// A path with one parameter in its query.
pub(crate) fn with_query(path: &str, name: &str, value: &str) -> String {
    let value: String = form_urlencoded::byte_serialize(value.as_bytes()).collect();
    format!("{path}?{name}={value}")
}

/// An `Idempotency-Key` that no earlier command has used.
pub(crate) fn new_key() -> String {
    format!("{:032x}", rand::random::<u128>())
}

/// Whether the text can stand in an `Authorization` header.
pub(crate) fn is_token(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_graphic())
}

/// A place in a list.
pub(crate) struct Pages<'a> {
    api: &'a Api,
    path: &'a str,
    cursor: Option<String>,
    read: u32,
}

impl Pages<'_> {
    /// The next page, which may be empty, or `None` after the last.
    pub(crate) async fn next<T: DeserializeOwned>(&mut self) -> anyhow::Result<Option<Vec<T>>> {
        #[derive(Deserialize)]
        struct Page<T> {
            items: Vec<T>,
            next: Option<String>,
        }
        if self.read > 0 && self.cursor.is_none() {
            return Ok(None);
        }
        ensure!(self.read < MAX_PAGES, "{} has more than {MAX_PAGES} pages", self.path);
        let mut request = self.api.operate(Method::GET, self.path).await?;
        if !self.path.contains("limit=") {
            request = request.query(&[("limit", PAGE_SIZE)]);
        }
        let page: Page<T> = self
            .api
            .send(request.query(&[("cursor", &self.cursor)]))
            .await?
            .json()?;
        if page.next.is_some() && page.next == self.cursor {
            bail!(
                "{} answers the same page again and again; does a cache in front ignore the query?",
                self.path
            );
        }
        self.cursor = page.next;
        self.read += 1;
        Ok(Some(page.items))
    }
}
