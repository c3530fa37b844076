//! Stands in for API Gateway: an HTTP server on loopback that verifies tokens and invokes functions.

use std::{collections::BTreeMap, convert::Infallible, sync::Arc, time::Duration};

use axum::{
    Router,
    response::{IntoResponse, Response},
};
use berth_domain::{Invalid, Refusal};
use berth_runtime::Function;
use berth_web::{Problem, Route};
use http_body_util::BodyExt;
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{net::TcpListener, sync::Semaphore, task::JoinSet, time::timeout};
use tower::{Layer, ServiceExt};
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};

use crate::{Call, Instance, Throttle, Tokens, Wiring, pages::Pages, pretend};

/// One byte more than any route takes, so that the function is the one to say "too large".
const MAX_KEPT_BYTES: usize = (1 << 20) + 1;
/// A client that is still sending cannot read the answer, so this much is read and thrown away.
const MAX_READ_BYTES: usize = 64 << 20;
const BODY_TIME: Duration = Duration::from_secs(30);
/// Like a function's reserved concurrency, but the rest wait their turn. The embedded database does one
/// call at a time, so more at once would only lose more races and time out.
const INVOCATIONS_AT_ONCE: usize = 32;

/// What is behind the gateway: a router for each function, and room for some invocations of it.
pub struct Backend(BTreeMap<Function, (Router, Semaphore)>);

impl Backend {
    /// One instance of each of Berth's functions.
    pub fn berth(wiring: &Wiring) -> Self {
        Self::of(Function::ALL.map(|function| (function, Instance::new(function, wiring).router)))
    }

    pub fn of(routers: impl IntoIterator<Item = (Function, Router)>) -> Self {
        let lane = |(function, router)| (function, (router, Semaphore::new(INVOCATIONS_AT_ONCE)));
        Self(routers.into_iter().map(lane).collect())
    }

    async fn invoke(&self, route: &Route, call: Call) -> Response {
        let Some((router, room)) = self.0.get(&route.function) else {
            return Problem::no_route().into_response();
        };
        let _turn = room.acquire().await;
        call.send(router).await
    }
}

pub struct Gateway {
    backend: Backend,
    tokens: Tokens,
    pub(crate) throttle: Option<Throttle>,
    pub(crate) pages: Option<Pages>,
    cors_origins: Vec<String>,
    cors: Option<CorsLayer>,
}

impl Gateway {
    pub fn new(backend: Backend, tokens: Tokens) -> Self {
        Self {
            backend,
            tokens,
            throttle: None,
            pages: None,
            cors_origins: Vec::new(),
            cors: None,
        }
    }

    /// Lets pages of these origins call it, as a stack's CORS setting does.
    pub(crate) fn allow_origins(&mut self, origins: Vec<String>) {
        let cors = CorsLayer::new()
            .allow_origin(AllowOrigin::list(
                origins.iter().filter_map(|origin| origin.parse().ok()),
            ))
            .allow_methods(AllowMethods::mirror_request())
            .allow_headers(AllowHeaders::mirror_request())
            .expose_headers([http::header::RETRY_AFTER, http::header::ETAG]);
        self.cors = Some(cors).filter(|_| !origins.is_empty());
        self.cors_origins = origins;
    }

    /// A port on 127.0.0.1, with room for a crowd that connects all at once.
    pub fn listen(port: u16) -> std::io::Result<TcpListener> {
        let socket = tokio::net::TcpSocket::new_v4()?;
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(([127, 0, 0, 1], port).into())?;
        socket.listen(16_384)
    }

    /// Runs until it is dropped.
    pub async fn serve(self, listener: TcpListener) {
        let gateway = Arc::new(self);
        let mut connections = JoinSet::new();
        loop {
            while connections.try_join_next().is_some() {}
            match listener.accept().await {
                Ok((stream, _)) => drop(connections.spawn(gateway.clone().connection(stream))),
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
    }

    async fn connection(self: Arc<Self>, stream: tokio::net::TcpStream) {
        // Without it, answers are only slower.
        let _ = stream.set_nodelay(true);
        let answer = |request| async { Ok::<_, Infallible>(self.answer(request).await.into_response()) };
        let service = service_fn(|request| async {
            match &self.cors {
                Some(cors) => cors.layer(tower::service_fn(answer)).oneshot(request).await,
                None => answer(request).await,
            }
        });
        // With `half_close`, a client that hangs up does not cut its invocation short, as on Lambda.
        let mut server = http1::Builder::new();
        let served = server
            .timer(TokioTimer::new())
            .half_close(true)
            .serve_connection(TokioIo::new(stream), service);
        if let Err(error) = served.await {
            tracing::debug!(%error, "a connection ended badly");
        }
    }

    async fn answer(&self, request: http::Request<Incoming>) -> Result<Response, Problem> {
        let (parts, body) = request.into_parts();
        let mut headers = BTreeMap::<String, String>::new();
        for (name, value) in &parts.headers {
            let value = String::from_utf8_lossy(value.as_bytes());
            headers
                .entry(name.to_string())
                .and_modify(|all| *all = format!("{all},{value}"))
                .or_insert_with(|| value.to_string());
        }
        let body = timeout(BODY_TIME, read(body)).await.ok().flatten();
        let host = own_host(&headers, &self.cors_origins).map(str::to_owned);
        let host = host.ok_or_else(|| {
            Problem::forbidden(
                "berth dev answers only requests from this machine, and from its own pages or a --cors-origin",
            )
        })?;
        let body = body.ok_or_else(|| Invalid::new("body", "did not arrive whole"))?;

        let identity = headers.get("authorization").and_then(|value| self.tokens.verify(value));
        let target = parts
            .uri
            .path_and_query()
            .map_or("/", |target| target.as_str())
            .to_owned();
        let call = Call {
            method: parts.method.to_string(),
            target,
            headers,
            body,
            identity,
        };
        match (call.route(), &self.pages) {
            (Some(route), _) => self.invoke(route, call, &host).await,
            _ if call.method == "POST" && parts.uri.path() == "/dev/tokens" => self.tokens.answer(&call.body),
            (None, Some(pages)) => pages.answer(&call, &parts.uri).await,
            (None, None) => Err(Problem::no_route()),
        }
    }

    async fn invoke(&self, route: &Route, call: Call, host: &str) -> Result<Response, Problem> {
        if self.throttle.as_ref().is_some_and(|throttle| !throttle.admits()) {
            return Err(Refusal::RateLimited { wait_seconds: 1 }.into());
        }
        let response = self.backend.invoke(route, call).await;
        if route.name == "Checkout" {
            pretend::at_host(response, host).await
        } else {
            Ok(response)
        }
    }
}

/// The `Host`, if it names this machine and any `Origin` is the same or allowed. Anyone can get an operator's
/// token here, so a page from elsewhere must not reach it, even under a name that resolves to loopback.
fn own_host<'a>(headers: &'a BTreeMap<String, String>, allowed: &[String]) -> Option<&'a str> {
    let host = headers.get("host")?;
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    let local = (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port.parse::<u16>().is_ok();
    let known_origin = headers
        .get("origin")
        .is_none_or(|origin| origin.strip_prefix("http://") == Some(host) || allowed.contains(origin));
    (local && known_origin).then_some(host)
}

async fn read(mut body: Incoming) -> Option<Vec<u8>> {
    let mut kept = Vec::new();
    let mut read = 0;
    while read < MAX_READ_BYTES
        && let Some(frame) = body.frame().await
    {
        let data = frame.ok()?.into_data().unwrap_or_default();
        read += data.len();
        kept.extend_from_slice(&data[..data.len().min(MAX_KEPT_BYTES - kept.len())]);
    }
    Some(kept)
}
