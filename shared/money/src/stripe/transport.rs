//! How requests reach Stripe.

use std::time::Duration;

use async_trait::async_trait;

/// Three calls in a row must fit a function's time.
const TIMEOUT: Duration = Duration::from_secs(5);

#[async_trait]
pub trait Transport: Send + Sync {
    /// The request's URI is a path. An error means that no answer came.
    async fn send(&self, request: http::Request<String>) -> Result<http::Response<String>, String>;
}

pub struct Https {
    client: reqwest::Client,
    origin: String,
}

impl Https {
    pub fn new(origin: &str) -> Result<Self, reqwest::Error> {
        let client = reqwest::Client::builder()
            .timeout(TIMEOUT)
            .redirect(reqwest::redirect::Policy::none());
        // Only a stand-in on this machine is reached without TLS.
        let client = if origin.starts_with("http://") {
            client.no_proxy()
        } else {
            client
        };
        Ok(Self {
            client: client.build()?,
            origin: origin.trim_end_matches('/').to_owned(),
        })
    }
}

#[async_trait]
impl Transport for Https {
    async fn send(&self, request: http::Request<String>) -> Result<http::Response<String>, String> {
        let (parts, body) = request.into_parts();
        let request = self
            .client
            .request(parts.method, format!("{}{}", self.origin, parts.uri));
        let response = request
            .headers(parts.headers)
            .body(body)
            .send()
            .await
            .map_err(|error| error.to_string())?;
        let status = response.status();
        let mut answer = http::Response::new(response.text().await.map_err(|error| error.to_string())?);
        *answer.status_mut() = status;
        Ok(answer)
    }
}
