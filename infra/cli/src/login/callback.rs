//! The loopback address that the browser comes back to with the authorization code.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::time::Duration;

use anyhow::{Context, anyhow};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use reqwest::Url;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

/// Browsers open spare connections and leave them silent, so several are served at once and none for long.
const MAX_CONNECTIONS: usize = 32;
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(10);
/// Roomy, because a browser sends the cookies of everything else on localhost.
const MAX_REQUEST_BYTES: u64 = 256 << 10;

pub(super) struct Callback(TcpListener);

impl Callback {
    pub(super) async fn listen(port: u16) -> anyhow::Result<Self> {
        let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        bound
            .map(Self)
            .with_context(|| format!("cannot listen on port {port}; is another `berth login` waiting?"))
    }

    pub(super) fn uri(&self) -> anyhow::Result<String> {
        Ok(format!("http://localhost:{}/callback", self.0.local_addr()?.port()))
    }

    /// Waits for the redirect that carries `state`. Any other request is turned away and changes nothing.
    pub(super) async fn code(self, state: &str) -> anyhow::Result<String> {
        let mut visits = FuturesUnordered::new();
        loop {
            tokio::select! {
                accepted = self.0.accept(), if visits.len() < MAX_CONNECTIONS => {
                    visits.push(tokio::time::timeout(CONNECTION_TIMEOUT, visit(accepted?.0, state)));
                }
                Some(visited) = visits.next() => {
                    if let Ok(Some(outcome)) = visited {
                        return outcome;
                    }
                }
            }
        }
    }
}

/// Answers one request, and returns the code or the issuer's refusal if it was the redirect.
async fn visit(mut stream: TcpStream, state: &str) -> Option<anyhow::Result<String>> {
    let mut lines = BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).lines();
    let request_line = lines.next_line().await.ok()??;
    // Closing with headers unread would reset the connection under the browser.
    while lines
        .next_line()
        .await
        .is_ok_and(|line| line.is_some_and(|line| !line.is_empty()))
    {}

    let outcome = outcome(&request_line, state);
    let (status, page) = match outcome {
        Some(Ok(_)) => ("200 OK", "You can close this tab and return to the terminal."),
        Some(Err(_)) => ("200 OK", "Signing in failed. The terminal says why."),
        None => ("400 Bad Request", "This is not the sign-in that berth is waiting for."),
    };
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: {}\r\n\
         Cache-Control: no-store\r\nConnection: close\r\n\r\n{page}",
        page.len()
    );
    // The code is good whether or not the browser stayed for the page.
    let _ = stream.write_all(response.as_bytes()).await;
    outcome
}

fn outcome(request_line: &str, state: &str) -> Option<anyhow::Result<String>> {
    let query = request_line.strip_prefix("GET /callback?")?.split(' ').next()?;
    let url = Url::parse(&format!("http://localhost/?{query}")).ok()?;
    let mut fields: HashMap<String, String> = url.query_pairs().into_owned().collect();
    if fields.get("state")? != state {
        return None;
    }
    Some(fields.remove("code").ok_or_else(|| {
        let cause = fields.get("error_description").or(fields.get("error"));
        anyhow!(
            "the issuer refused the sign-in: {}",
            cause.map_or("it gave no reason", String::as_str)
        )
    }))
}
