//! Connects SDK clients to a stand-in in the same process. With no socket, nothing else on the machine
//! can reach the stand-in, and a test can decide what happens to each call.

use std::{fmt, sync::Arc};

use async_trait::async_trait;
use aws_sdk_dynamodb::config::{Credentials, Region};
use aws_smithy_runtime_api::client::{
    http::{HttpClient, HttpConnector, HttpConnectorFuture, HttpConnectorSettings, SharedHttpConnector},
    orchestrator::{HttpRequest, HttpResponse},
    result::ConnectorError,
    runtime_components::RuntimeComponents,
};
use bytes::Bytes;

/// An answer in AWS's JSON protocol.
#[derive(Debug, Clone)]
pub struct Reply {
    pub status: u16,
    pub body: String,
}

impl Reply {
    pub fn error(status: u16, code: &str, message: impl ToString) -> Self {
        Self {
            status,
            body: serde_json::json!({"__type": code, "message": message.to_string()}).to_string(),
        }
    }
}

#[async_trait]
pub trait Service: Send + Sync {
    /// `None` is a connection that broke before any answer.
    async fn call(&self, operation: &str, body: Bytes) -> Option<Reply>;
}

/// Where an SDK client's calls go.
#[derive(Clone)]
pub enum Target {
    InProcess(Arc<dyn Service>),
    /// A server that speaks AWS's protocols, such as LocalStack.
    Url(String),
}

/// Everything is explicit, so that the user's AWS profile is never read.
macro_rules! configure {
    ($builder:expr, $target:expr) => {{
        let builder = $builder.region(Region::new("us-east-1"));
        let builder = builder.credentials_provider(Credentials::new("test", "test", None, None, "berth dev"));
        match $target {
            Target::InProcess(service) => builder
                .endpoint_url("http://127.0.0.1")
                .http_client(Wire(service.clone())),
            Target::Url(url) if url.starts_with("https://") => builder.endpoint_url(url),
            Target::Url(url) => builder
                .endpoint_url(url)
                .http_client(aws_smithy_http_client::Builder::new().build_http()),
        }
    }};
}

impl Target {
    pub fn dynamodb(&self) -> aws_sdk_dynamodb::config::Builder {
        configure!(aws_sdk_dynamodb::Config::builder(), self)
    }

    pub fn eventbridge(&self) -> aws_sdk_eventbridge::config::Builder {
        configure!(aws_sdk_eventbridge::Config::builder(), self)
    }

    pub fn sqs(&self) -> aws_sdk_sqs::config::Builder {
        configure!(aws_sdk_sqs::Config::builder(), self)
    }
}

#[derive(Clone)]
struct Wire(Arc<dyn Service>);

impl fmt::Debug for Wire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Wire")
    }
}

impl HttpClient for Wire {
    fn http_connector(&self, _: &HttpConnectorSettings, _: &RuntimeComponents) -> SharedHttpConnector {
        SharedHttpConnector::new(self.clone())
    }
}

impl HttpConnector for Wire {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let service = self.0.clone();
        HttpConnectorFuture::new(async move {
            let target = request.headers().get("x-amz-target").unwrap_or_default();
            let body = Bytes::copy_from_slice(request.body().bytes().unwrap_or_default());
            let reply = service.call(target.rsplit('.').next().unwrap_or_default(), body).await;
            let reply = reply.ok_or_else(|| ConnectorError::io("the connection was reset".into()))?;
            let status = reply
                .status
                .try_into()
                .map_err(|error| ConnectorError::other(Box::new(error), None))?;
            Ok(HttpResponse::new(status, reply.body.into()))
        })
    }
}
