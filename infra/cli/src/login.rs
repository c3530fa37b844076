//! `berth login`: OpenID Connect's authorization code flow with PKCE and a loopback redirect (RFC 8252). It prints
//! the access token and stores nothing.

mod callback;

use std::io::IsTerminal;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, ensure};
use data_encoding::BASE64URL_NOPAD;
use reqwest::Url;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use self::callback::Callback;
use crate::api::{Answer, transport};
use crate::output;

const TIME_TO_SIGN_IN: Duration = Duration::from_secs(300);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The OpenID Connect issuer that the stack trusts
    #[arg(long, env = "BERTH_ISSUER", value_name = "URL", value_parser = private_url)]
    issuer: Url,

    /// A public client of that issuer that may redirect to http://localhost:8250/callback
    #[arg(long, env = "BERTH_CLIENT_ID", value_name = "ID")]
    client_id: String,

    /// The scopes to ask for, separated by spaces
    #[arg(long, default_value = "openid")]
    scope: String,

    /// The API to ask a token for, at an issuer such as Auth0 that needs to be told
    #[arg(long, env = "BERTH_AUDIENCE")]
    audience: Option<String>,

    /// The same, at an issuer that takes it as a resource (RFC 8707)
    #[arg(long, env = "BERTH_RESOURCE", value_name = "URI")]
    resource: Option<String>,

    /// The port of the redirect; 0 picks a free one, for an issuer that allows any
    #[arg(long, default_value_t = 8250)]
    port: u16,

    /// Only print the address to sign in at
    #[arg(long)]
    no_browser: bool,
}

#[derive(Deserialize)]
struct Discovery {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
}

/// The part of the issuer's answer that is printed. A refresh token is deliberately dropped.
#[derive(Deserialize, Serialize)]
struct Grant {
    access_token: String,
    expires_in: Option<serde_json::Value>,
}

pub(crate) async fn run(args: Args, json: bool) -> anyhow::Result<()> {
    let (mut sign_in, token_endpoint) = discover(&args.issuer)
        .await
        .with_context(|| format!("cannot use the issuer {}", args.issuer))?;
    let callback = Callback::listen(args.port).await?;
    let redirect_uri = callback.uri()?;
    let [verifier, state] = [(); 2].map(|()| BASE64URL_NOPAD.encode(&rand::random::<[u8; 32]>()));
    sign_in.query_pairs_mut().extend_pairs([
        ("response_type", "code"),
        ("client_id", &args.client_id),
        ("redirect_uri", &redirect_uri),
        ("scope", &args.scope),
        ("state", &state),
        ("code_challenge", &BASE64URL_NOPAD.encode(&Sha256::digest(&verifier))),
        ("code_challenge_method", "S256"),
    ]);
    let audience = args
        .audience
        .as_deref()
        .filter(|text| !text.is_empty())
        .map(|text| ("audience", text));
    let resource = args
        .resource
        .as_deref()
        .filter(|text| !text.is_empty())
        .map(|text| ("resource", text));
    sign_in
        .query_pairs_mut()
        .extend_pairs(audience.into_iter().chain(resource));
    output::note(format_args!("Sign in at {sign_in}"));
    if !args.no_browser && std::io::stderr().is_terminal() {
        open_browser(&sign_in);
    }
    let code = tokio::time::timeout(TIME_TO_SIGN_IN, callback.code(&state))
        .await
        .with_context(|| format!("nobody signed in within {} minutes", TIME_TO_SIGN_IN.as_secs() / 60))??;

    // Sent only once, since a code is good for one use.
    let mut fields = vec![
        ("grant_type", "authorization_code"),
        ("client_id", &args.client_id),
        ("redirect_uri", &redirect_uri),
        ("code", &code),
        ("code_verifier", &verifier),
    ];
    fields.extend(resource);
    let exchange = transport::client_for(&token_endpoint)?
        .post(token_endpoint)
        .form(&fields);
    let grant: Grant = Answer::fetch(exchange)
        .await
        .and_then(|answer| answer.json())
        .context("the issuer gave no token")?;
    ensure!(
        is_signed_jwt(&grant.access_token),
        "the issuer gave an opaque or encrypted token, which the API cannot read; name the API with --audience or --resource"
    );
    if json {
        output::json(&grant)
    } else {
        output::line(grant.access_token)
    }
}

/// API Gateway reads only a token of three parts whose second holds claims.
fn is_signed_jwt(token: &str) -> bool {
    let [_, claims, _] = token.split('.').collect::<Vec<_>>()[..] else {
        return false;
    };
    let claims = BASE64URL_NOPAD
        .decode(claims.trim_end_matches('=').as_bytes())
        .unwrap_or_default();
    serde_json::from_slice::<serde_json::Value>(&claims).is_ok_and(|claims| claims.is_object())
}

/// The issuer's authorization and token endpoints.
async fn discover(issuer: &Url) -> anyhow::Result<(Url, Url)> {
    let name = issuer.as_str().trim_end_matches('/');
    let request = transport::client_for(issuer)?.get(format!("{name}/.well-known/openid-configuration"));
    let found: Discovery = Answer::fetch(request).await?.json()?;
    ensure!(
        found.issuer.trim_end_matches('/') == name,
        "its configuration is that of {}",
        found.issuer
    );
    Ok((
        private_url(&found.authorization_endpoint)?,
        private_url(&found.token_endpoint)?,
    ))
}

fn private_url(text: &str) -> anyhow::Result<Url> {
    Url::parse(text)
        .ok()
        .filter(transport::is_private)
        .with_context(|| format!("{text} is not an https address"))
}

fn open_browser(url: &Url) {
    let (program, options): (&str, &[&str]) = match std::env::consts::OS {
        "macos" => ("open", &[]),
        "windows" => ("rundll32", &["url.dll,FileProtocolHandler"]),
        _ => ("xdg-open", &[]),
    };
    let mut opener = Command::new(program);
    // Standard output is the token's alone, and a browser that held it open would hang `$(berth login)`.
    opener
        .args(options)
        .arg(url.as_str())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    if opener.spawn().is_err() {
        output::note("Open that address in a browser on this machine.");
    }
}
