//! Signing in at a mock issuer, with the test as the browser.

use std::collections::HashMap;
use std::net::TcpStream;

use data_encoding::BASE64URL_NOPAD;
use reqwest::Url;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::mock::{Mock, Reply};
use crate::support::{Process, berth, finish, first_address, http};

/// A JWT whose claims are `{"sub":"ann"}`.
const ACCESS: &str = "e30.eyJzdWIiOiJhbm4ifQ.c2lnbmVk";

fn issuer() -> Mock {
    Mock::start(
        |request, _| match (request.path.as_str(), request.fields.get("code").map(String::as_str)) {
            ("/token", Some("good code")) => Reply::Json(200, json!({"access_token": ACCESS, "id_token": "identity"})),
            ("/token", Some("code for no API")) => Reply::Json(200, json!({"access_token": "opaque"})),
            ("/token", _) => Reply::Json(400, json!({"error": "invalid_grant"})),
            _ => {
                let [issuer, authorize, token] =
                    ["pool", "authorize?a=b", "token"].map(|p| format!("{}/{p}", request.origin));
                Reply::Json(
                    200,
                    json!({"issuer": issuer, "authorization_endpoint": authorize, "token_endpoint": token}),
                )
            }
        },
    )
}

fn login(issuer: &Mock, pool: &str) -> std::process::Command {
    let mut command = berth(&["login", "--port", "0", "--no-browser"]);
    command
        .env("BERTH_ISSUER", format!("{}/{pool}", issuer.url))
        .env("BERTH_CLIENT_ID", "console");
    command
}

struct Waiting {
    process: Process,
    /// The query of the address that it asks the user to open.
    asked: HashMap<String, String>,
}

impl Waiting {
    fn start(issuer: &Mock) -> Self {
        Self::start_with(issuer, &[])
    }

    fn start_with(issuer: &Mock, flags: &[&str]) -> Self {
        let mut process = Process(login(issuer, "pool/").args(flags).spawn().unwrap());
        let address = Url::parse(&first_address(process.0.stderr.as_mut().unwrap())).unwrap();
        Self {
            process,
            asked: address.query_pairs().into_owned().collect(),
        }
    }

    async fn redirect(&self, state: &str, field: (&str, &str)) -> u16 {
        let request = http()
            .get(&self.asked["redirect_uri"])
            .query(&[("state", state), field]);
        request.send().await.unwrap().status().as_u16()
    }
}

#[tokio::test]
async fn the_code_is_exchanged_with_its_verifier_and_only_the_access_token_is_printed() {
    let issuer = issuer();
    let waiting = Waiting::start(&issuer);
    let asked = waiting.asked.clone();
    let port = Url::parse(&asked["redirect_uri"]).unwrap().port().unwrap();
    let _silent_connection = TcpStream::connect(("127.0.0.1", port)).unwrap();
    assert_eq!(waiting.redirect("another state", ("code", "another code")).await, 400);
    assert_eq!(waiting.redirect(&asked["state"], ("code", "good code")).await, 200);
    assert_eq!(waiting.process.finish().ok(), format!("{ACCESS}\n"));

    let [discovery, exchange] = issuer.seen().try_into().unwrap();
    assert_eq!(discovery.path, "/pool/.well-known/openid-configuration");
    let fixed = ["a", "response_type", "client_id", "scope", "code_challenge_method"].map(|field| &asked[field]);
    assert_eq!(fixed, ["b", "code", "console", "openid", "S256"]);
    assert_eq!(
        BASE64URL_NOPAD.encode(&Sha256::digest(&exchange.fields["code_verifier"])),
        asked["code_challenge"]
    );
    assert_eq!(exchange.fields["redirect_uri"], asked["redirect_uri"]);
    assert_eq!(exchange.fields["grant_type"], "authorization_code");
}

#[tokio::test]
async fn a_refusal_at_either_step_is_shown() {
    for (field, cause) in [
        (("error", "access_denied"), "access_denied"),
        (("code", "stale"), "400 invalid_grant"),
    ] {
        let waiting = Waiting::start(&issuer());
        waiting.redirect(&waiting.asked["state"], field).await;
        assert_eq!(waiting.process.finish().fails(1, cause), "");
    }
}

#[test]
fn an_issuer_that_calls_itself_by_another_name_is_refused() {
    finish(&mut login(&issuer(), "other-pool")).fails(1, "its configuration is that of");
}

#[tokio::test]
async fn the_api_is_named_to_the_issuer_and_a_token_that_it_cannot_read_is_a_failure() {
    let issuer = issuer();
    let waiting = Waiting::start_with(&issuer, &["--audience", "berth", "--resource", "https://api.example"]);
    assert_eq!(
        [&waiting.asked["audience"], &waiting.asked["resource"]],
        ["berth", "https://api.example"]
    );
    waiting
        .redirect(&waiting.asked["state"], ("code", "code for no API"))
        .await;
    waiting.process.finish().fails(1, "--audience");
    assert_eq!(issuer.seen()[1].fields["resource"], "https://api.example");
}
