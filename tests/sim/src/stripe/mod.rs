//! A mock of the Stripe calls that Berth makes, strict about their fields and rates, with the buyer's side, the
//! dashboard, and the events that follow.

mod limits;
mod refunds;
mod sessions;
mod wire;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, MutexGuard},
};

use async_trait::async_trait;
use berth_domain::Timestamp;
use berth_engine::Clock;
use berth_money::stripe::{Credentials, Stripe, Transport};
use hmac::{Hmac, KeyInit, Mac};
use limits::Limits;
pub use limits::{Endpoint, Traffic};
use serde_json::Value;
use tokio::time::sleep;
use wire::{Answer, Form, error, missing};

use crate::{Bug, Fault, Weather, faults::lock};

const API_KEY: &str = "sk_test_mock";
const WEBHOOK_SECRET: &str = "whsec_mock";
/// The statuses and codes with which Stripe turns away a call that may be repeated.
pub const TRY_AGAIN: [(u16, &str); 4] = [
    (429, "rate_limit"),
    (400, "rate_limit"),
    (429, "lock_timeout"),
    (400, "lock_timeout"),
];

/// Berth's own client, with the credentials that the mock accepts.
pub fn client(transport: Arc<dyn Transport>) -> Stripe {
    let credentials = Credentials {
        api_key: API_KEY.to_owned(),
        webhook_secret: WEBHOOK_SECRET.to_owned(),
    };
    Stripe::new(
        transport,
        credentials,
        "https://shop.example/#/reservations/{reservation}".to_owned(),
    )
}

/// The `Stripe-Signature` header for a body.
pub fn sign(body: &[u8], now: Timestamp) -> String {
    let signed = [format!("{}.", now.seconds()).as_bytes(), body].concat();
    let mac =
        Hmac::<sha2::Sha256>::new_from_slice(WEBHOOK_SECRET.as_bytes()).map(|mac| mac.chain_update(signed).finalize());
    format!(
        "t={},v1={}",
        now.seconds(),
        mac.map(|mac| data_encoding::HEXLOWER.encode(&mac.into_bytes()))
            .unwrap_or_default()
    )
}

/// Stripe's books.
#[derive(Debug, Clone, Default)]
pub struct Account {
    /// Each with its payment intent expanded.
    pub sessions: BTreeMap<String, Value>,
    pub refunds: Vec<Value>,
    /// By payment intent.
    pub disputes: BTreeMap<String, Value>,
    has_real_lengths: bool,
    /// The second at which each session ends by itself.
    endings: BTreeSet<(i64, String)>,
    unannounced: Vec<Value>,
    /// By idempotency key.
    replies: BTreeMap<String, (Form, Answer)>,
}

pub struct MockStripe {
    weather: Arc<Weather>,
    clock: Clock,
    account: Mutex<Account>,
    limits: Mutex<Limits>,
    next_errors: Mutex<BTreeMap<Endpoint, Answer>>,
}

/// The endpoint, and the id in its path if it has one.
fn route(request: &http::Request<String>) -> Option<(Endpoint, &str)> {
    let path: Vec<&str> = request.uri().path().strip_prefix("/v1/")?.split('/').collect();
    match (request.method().as_str(), path.as_slice()) {
        ("POST", ["checkout", "sessions"]) => Some((Endpoint::CreateSession, "")),
        ("GET", ["checkout", "sessions"]) => Some((Endpoint::ListSessions, "")),
        ("GET", ["checkout", "sessions", id]) => Some((Endpoint::RetrieveSession, id)),
        ("POST", ["checkout", "sessions", id, "expire"]) => Some((Endpoint::ExpireSession, id)),
        ("GET", ["refunds"]) => Some((Endpoint::ListRefunds, "")),
        ("POST", ["refunds"]) => Some((Endpoint::CreateRefund, "")),
        _ => None,
    }
}

fn refusal(status: u16, code: &str) -> Answer {
    error(status, "invalid_request_error", code, code)
}

impl MockStripe {
    pub fn new(weather: Arc<Weather>, clock: Clock) -> Self {
        Self {
            weather,
            clock,
            account: Mutex::default(),
            limits: Mutex::default(),
            next_errors: Mutex::default(),
        }
    }

    /// The account as it is at this moment.
    fn books(&self) -> MutexGuard<'_, Account> {
        let mut account = lock(&self.account);
        account.end_sessions(self.clock.now().seconds());
        account
    }

    pub fn account(&self) -> Account {
        self.books().clone()
    }

    /// From now on ids and URLs are as long as Stripe's own, for whoever counts the size of what is stored.
    pub fn use_real_lengths(&self) {
        self.books().has_real_lengths = true;
    }

    /// As Stripe does after a day, which is far longer than any request lasts.
    pub fn forget_keys(&self) {
        self.books().replies.clear();
    }

    /// The calls since this was last called.
    pub fn take_traffic(&self) -> BTreeMap<Endpoint, Traffic> {
        std::mem::take(&mut lock(&self.limits).traffic)
    }

    /// Lets a test open many checkouts at once.
    pub async fn without_limits<T>(&self, work: impl Future<Output = T>) -> T {
        lock(&self.limits).lifted = true;
        let output = work.await;
        lock(&self.limits).lifted = false;
        output
    }

    /// The next call to this endpoint gets this error, and has no effect.
    pub fn fail_next(&self, endpoint: Endpoint, status: u16, code: &str) {
        lock(&self.next_errors).insert(endpoint, refusal(status, code));
    }

    pub fn answer(&self, request: &http::Request<String>) -> Answer {
        let header = |name| request.headers().get(name).and_then(|value| value.to_str().ok());
        if header("authorization") != Some(&format!("Bearer {API_KEY}")) || header("stripe-version").is_none() {
            return refusal(401, "api_key_invalid");
        }
        let Some((endpoint, id)) = route(request) else {
            return missing("no such route");
        };
        if let Some(answer) = self.turn_away(endpoint) {
            return answer;
        }

        let encoded = request.uri().query().unwrap_or(request.body());
        let form: Form = form_urlencoded::parse(encoded.as_bytes()).into_owned().collect();
        let Some(key) = header("idempotency-key").filter(|_| !self.weather.has(Bug::RefundSentTwice)) else {
            return self.carry_out(endpoint, id, &form);
        };
        let earlier = self.books().replies.get(key).cloned();
        match earlier {
            Some((first, answer)) if first == form => answer,
            Some(_) => error(400, "idempotency_error", "", "this key was used with other fields"),
            None => {
                let answer = self.carry_out(endpoint, id, &form);
                self.books().replies.insert(key.to_owned(), (form, answer.clone()));
                answer
            }
        }
    }

    /// These come before the idempotency key is looked at, so they are not replayed.
    fn turn_away(&self, endpoint: Endpoint) -> Option<Answer> {
        if !lock(&self.limits).admit(endpoint) {
            return Some(refusal(429, "rate_limit"));
        }
        if self.weather.strikes(Fault::ProviderThrottled) {
            let (status, code) = self.weather.pick(&TRY_AGAIN);
            return Some(refusal(*status, code));
        }
        lock(&self.next_errors).remove(&endpoint)
    }

    fn carry_out(&self, endpoint: Endpoint, id: &str, form: &Form) -> Answer {
        let mut account = self.books();
        let outcome = match endpoint {
            Endpoint::CreateSession => account.create_session(form, self.clock.now().seconds()),
            Endpoint::ListSessions => account.list_sessions(form),
            Endpoint::RetrieveSession => account.retrieve_session(id, form),
            Endpoint::ExpireSession => account.expire_session(id),
            Endpoint::ListRefunds => account.list_refunds(form, &self.weather),
            Endpoint::CreateRefund => account.create_refund(form, &self.weather),
        };
        outcome.map_or_else(|refused| refused, |object| (200, object))
    }
}

#[async_trait]
impl Transport for MockStripe {
    async fn send(&self, request: http::Request<String>) -> Result<http::Response<String>, String> {
        sleep(self.weather.millis(40..=200)).await;
        let down = self.weather.strikes(Fault::ProviderDown);
        let (status, body) = if down {
            error(503, "api_error", "", "down")
        } else {
            self.answer(&request)
        };
        sleep(self.weather.millis(40..=200)).await;
        if self.weather.strikes(Fault::ProviderReplyLost) {
            return Err("timed out".to_owned());
        }
        http::Response::builder()
            .status(status)
            .body(body.to_string())
            .map_err(|error| error.to_string())
    }
}
