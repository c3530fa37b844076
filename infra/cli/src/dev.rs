//! `berth dev`: the whole system on this machine.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, ensure};
use berth_local::{Options, Payments, Storage, System, Throttle};
use berth_money::stripe::{Credentials, Https, Stripe};
use clap::value_parser;

use crate::output;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Port on 127.0.0.1; 0 picks a free one
    #[arg(long, default_value_t = 8080)]
    port: u16,

    /// Folder for the embedded database
    #[arg(long, value_name = "DIR", default_value = ".berth")]
    data: PathBuf,

    /// Leave out the demo sales
    #[arg(long)]
    empty: bool,

    /// Use the DynamoDB and SQS of a LocalStack-compatible server, not the embedded ones
    #[arg(long, value_name = "URL")]
    endpoint: Option<reqwest::Url>,

    /// Mirror API Gateway's token bucket, at this many requests a second
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    throttle_rate: Option<u32>,

    /// The size of that bucket [default: the rate]
    #[arg(long, value_name = "N", requires = "throttle_rate", value_parser = value_parser!(u32).range(1..))]
    throttle_burst: Option<u32>,

    /// Take payments through Stripe with this test key, not through the pretend checkout
    #[arg(
        long,
        value_name = "KEY",
        env = "BERTH_STRIPE_KEY",
        hide_env_values = true,
        requires = "stripe_webhook_secret"
    )]
    stripe_key: Option<String>,

    /// The signing secret that `stripe listen` prints
    #[arg(
        long,
        value_name = "SECRET",
        env = "BERTH_STRIPE_WEBHOOK_SECRET",
        hide_env_values = true,
        requires = "stripe_key"
    )]
    stripe_webhook_secret: Option<String>,

    /// Where Stripe's API is, for a mock of it
    #[arg(long, value_name = "URL", default_value = Stripe::ORIGIN)]
    stripe_url: reqwest::Url,

    /// The account's limit for one of Stripe's endpoints
    #[arg(long, value_name = "N", default_value_t = Stripe::REQUESTS_A_SECOND, value_parser = value_parser!(u32).range(1..))]
    stripe_requests_per_second: u32,

    /// Let pages of this origin, such as http://localhost:5173, call the API and get tokens; may be repeated
    #[arg(long, value_name = "ORIGIN", value_parser = origin)]
    cors_origin: Vec<String>,

    /// Serve the storefront and console from this folder, not the built-in copy
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,

    /// How much goes into the JSON log on standard error: error, warn, info or debug
    #[arg(long, value_name = "LEVEL", env = "BERTH_LOG", default_value = "info")]
    log: tracing::Level,
}

/// As a browser spells it in `Origin`.
fn origin(text: &str) -> anyhow::Result<String> {
    let is_origin = |url: &reqwest::Url| matches!(url.scheme(), "http" | "https") && url.path() == "/";
    let url = text
        .parse()
        .ok()
        .filter(is_origin)
        .context("it must be like http://localhost:5173, with no path")?;
    Ok(url.origin().ascii_serialization())
}

impl Args {
    fn payments(&self) -> anyhow::Result<Payments> {
        let Some((api_key, webhook_secret)) = self.stripe_key.clone().zip(self.stripe_webhook_secret.clone()) else {
            return Ok(Payments::Pretend);
        };
        ensure!(
            !api_key.contains("_live_"),
            "--stripe-key must be a test key: anyone on this machine can be an operator here"
        );
        ensure!(!webhook_secret.trim().is_empty(), "--stripe-webhook-secret is empty");
        let transport = Https::new(self.stripe_url.as_str())?;
        let credentials = Credentials {
            api_key,
            webhook_secret,
        };
        let return_url = format!("http://127.0.0.1:{}/#/reservations/{{reservation}}", self.port);
        let mut stripe = Stripe::new(Arc::new(transport), credentials, return_url);
        stripe.requests_a_second = self.stripe_requests_per_second;
        Ok(Payments::Stripe(Arc::new(stripe)))
    }
}

pub(crate) async fn run(args: Args) -> anyhow::Result<()> {
    tracing::subscriber::set_global_default(berth_runtime::lambda::logger(std::io::stderr, args.log))?;
    let payments = args.payments()?;
    let endpoint = args.endpoint.map(|url| url.as_str().trim_end_matches('/').to_owned());
    let system = System::start(Options {
        port: args.port,
        storage: endpoint.map_or(Storage::Folder(args.data), Storage::Endpoint),
        demo: !args.empty,
        payments,
        throttle: args
            .throttle_rate
            .map(|rate| Throttle::new(rate, args.throttle_burst.unwrap_or(rate))),
        site: args.site,
        cors_origins: args.cors_origin,
        ..Options::default()
    })
    .await?;

    let stopped = stop_signal()?;
    // Whoever started it may have stopped reading, and that is no reason to stop serving.
    let _ = greeting(&system).lines().try_for_each(output::line);
    stopped.await;
    system.stop().await;
    Ok(())
}

/// Ctrl-C, or the signal with which a service manager ends a process.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}

fn greeting(system: &System) -> String {
    let url = format!("http://{}", system.address);
    let flag = if system.address.port() == 8080 {
        String::new()
    } else {
        format!(" --url {url}")
    };
    let (sale, first_step) = match system.demo_sales.first() {
        Some(sale) => (sale.as_str(), "berth sale list"),
        None => ("my-sale", "berth sale create my-sale FILE"),
    };
    format!(
        "Berth is running at {url}

  Storefront  {url}/
  Console     {url}/console.html
  API         {url}/v1/openapi.json

In another terminal, try:

  {first_step}{flag}
  berth rush {sale} --buyers 2000 --concurrency 100{flag}
  berth audit {sale}{flag}

Ctrl-C stops it."
    )
}
