//! Posts webhooks over HTTP, to the addresses that Berth may post to and no others.
//!
//! A name is resolved once for each connection, and the connection goes to the very addresses that were checked. So a
//! name that changes its answer after the webhook was set up gains nothing.

use std::{error::Error, net::SocketAddr, sync::Arc};

use async_trait::async_trait;
use berth_domain::webhook::{Post, Reach};
use berth_engine::outlets::{Courier, Outlets};
use berth_runtime::{Settings, StartError};
use reqwest::{
    dns::{Addrs, Name, Resolve, Resolving},
    redirect,
};

/// For a stack on an emulator, whose receivers are on the same machine.
const LOOPBACK: &str = "BERTH_WEBHOOKS_TO_LOOPBACK";

pub struct Http {
    client: reqwest::Client,
    reach: Reach,
}

/// Those of a deployed function, without a bus.
pub async fn outlets(settings: &Settings) -> Result<Outlets, StartError> {
    let reach = match Settings::optional(LOOPBACK).as_deref() {
        Some("true") => Reach::PublicAndLoopback,
        _ => Reach::Public,
    };
    Ok(Outlets {
        courier: Arc::new(Http::new(reach).map_err(|error| StartError::new("the HTTP client", error))?),
        key: settings.hash_key().await?,
        bus: None,
    })
}

impl Http {
    pub fn new(reach: Reach) -> Result<Self, reqwest::Error> {
        let client = reqwest::Client::builder()
            .dns_resolver(CheckedResolver(reach))
            // A proxy would resolve the name itself.
            .no_proxy()
            .redirect(redirect::Policy::none())
            .user_agent(concat!("Berth/", env!("CARGO_PKG_VERSION")));
        Ok(Self {
            client: client.build()?,
            reach,
        })
    }
}

#[async_trait]
impl Courier for Http {
    fn reach(&self) -> Reach {
        self.reach
    }

    async fn post(&self, post: Post) -> Result<u16, String> {
        // An address in the URL itself never meets the resolver.
        let url = self.reach.check_url(&post.url).map_err(|invalid| invalid.to_string())?;
        let mut request = self.client.post(url).body(post.body);
        for (name, value) in post.headers {
            request = request.header(name, value);
        }
        match request.send().await {
            Ok(response) => Ok(response.status().as_u16()),
            Err(error) => Err(root_cause(&error.without_url())),
        }
    }
}

fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

struct CheckedResolver(Reach);

impl Resolve for CheckedResolver {
    fn resolve(&self, name: Name) -> Resolving {
        let reach = self.0;
        Box::pin(async move {
            let found: Vec<SocketAddr> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            reach.check_resolved(&found.iter().map(SocketAddr::ip).collect::<Vec<_>>())?;
            Ok(Box::new(found.into_iter()) as Addrs)
        })
    }
}
