//! How the command reaches any server, Berth's or an identity provider's.

use std::net::IpAddr;
use std::time::Duration;

use anyhow::Context;
use reqwest::{Client, Url, redirect};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A little over API Gateway's own 30 seconds, so that its answer is the one shown.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(35);

/// A client that follows no redirects, so a token goes only where it was sent, and uses no proxy for loopback.
pub(crate) fn client_for(url: &Url) -> anyhow::Result<Client> {
    let mut builder = Client::builder()
        .user_agent(concat!("berth/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(REQUEST_TIMEOUT);
    if is_loopback(url) {
        builder = builder.no_proxy();
        if url.scheme() == "http" {
            // Local use must not depend on the machine having root certificates.
            builder = builder.tls_certs_only([]);
        }
    }
    builder.build().context("cannot set up the HTTP client")
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.is_loopback(),
        Err(_) => host == "localhost" || host.ends_with(".localhost"),
    }
}

/// Whether what is sent there is hidden from the network.
pub(crate) fn is_private(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_is_loopback() {
        let loopback = |url: &str| is_loopback(&Url::parse(url).unwrap());
        for url in [
            "http://127.0.0.1:8080",
            "http://[::1]",
            "http://LOCALHOST",
            "http://api.localhost:4566",
        ] {
            assert!(loopback(url), "{url}");
        }
        for url in [
            "https://example.com",
            "http://localhost.example.com",
            "http://127.0.0.1.example.com",
        ] {
            assert!(!loopback(url), "{url}");
        }
    }
}
