//! A mock of the five Stripe calls that Berth makes, strict about their fields, with the buyer's side
//! and the events that follow.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use async_trait::async_trait;
use berth_domain::Timestamp;
use berth_money::stripe::{Credentials, Stripe, Transport};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{Bug, Fault, Weather, faults::lock};

const API_KEY: &str = "sk_test_mock";
const WEBHOOK_SECRET: &str = "whsec_mock";
const SESSION_FIELDS: [&str; 11] = [
    "adaptive_pricing[enabled]",
    "cancel_url",
    "client_reference_id",
    "line_items[0][price_data][currency]",
    "line_items[0][price_data][product_data][name]",
    "line_items[0][price_data][unit_amount]",
    "line_items[0][quantity]",
    "metadata[berth_reservation]",
    "mode",
    "payment_intent_data[metadata][berth_reservation]",
    "success_url",
];

type Form = BTreeMap<String, String>;
type Answer = (u16, Value);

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
    replies: BTreeMap<String, (Form, Answer)>,
}

pub struct MockStripe {
    weather: Arc<Weather>,
    account: Mutex<Account>,
}

fn refusal(status: u16, kind: &str, message: &str) -> Answer {
    (status, json!({"error": {"type": kind, "message": message}}))
}

fn invalid(message: &str) -> Answer {
    refusal(400, "invalid_request_error", message)
}

/// Events and plain answers carry only the payment intent's id.
fn collapsed(session: &Value) -> Value {
    let mut session = session.clone();
    session["payment_intent"] = session["payment_intent"]["id"].clone();
    session
}

fn event(kind: &str, object: Value) -> Value {
    json!({"object": "event", "type": kind, "data": {"object": object}})
}

impl MockStripe {
    pub fn new(weather: Arc<Weather>) -> Self {
        Self {
            weather,
            account: Mutex::default(),
        }
    }

    pub fn account(&self) -> Account {
        lock(&self.account).clone()
    }

    /// The buyer finishes the checkout at this URL, if it is still open. A `delayed` method pays nothing yet.
    pub fn complete(&self, url: &str, delayed: bool) -> Option<Value> {
        let mut account = lock(&self.account);
        let session = account.sessions.values_mut().find(|session| session["url"] == url)?;
        let id = session["id"].as_str()?.replace("cs_", "pi_");
        session["payment_intent"] = json!({"id": id, "status": if delayed { "processing" } else { "succeeded" }});
        (session["status"], session["url"]) = ("complete".into(), Value::Null);
        session["payment_status"] = if delayed { "unpaid" } else { "paid" }.into();
        Some(event("checkout.session.completed", collapsed(session)))
    }

    /// The bank answers for the delayed payment that `completed` announced.
    pub fn clear(&self, completed: &Value, paid: bool) -> Option<Value> {
        let mut account = lock(&self.account);
        let session = account.sessions.get_mut(completed["data"]["object"]["id"].as_str()?)?;
        session["payment_intent"]["status"] = if paid { "succeeded" } else { "requires_payment_method" }.into();
        session["payment_status"] = if paid { "paid" } else { "unpaid" }.into();
        let kind = if paid {
            "checkout.session.async_payment_succeeded"
        } else {
            "checkout.session.async_payment_failed"
        };
        Some(event(kind, collapsed(session)))
    }

    /// Ends every refund that has the status `from`, and returns the events.
    pub fn move_refunds(&self, from: &str, to: &str) -> Vec<Value> {
        let mut account = lock(&self.account);
        let moved = account
            .refunds
            .iter_mut()
            .filter(|refund| refund["status"] == from)
            .map(|refund| {
                refund["status"] = to.into();
                event("refund.updated", refund.clone())
            });
        moved.collect()
    }

    /// As Stripe does after a day, which is far longer than any request lasts.
    pub fn forget_keys(&self) {
        lock(&self.account).replies.clear();
    }

    pub fn answer(&self, request: &http::Request<String>) -> Answer {
        let header = |name| request.headers().get(name).and_then(|value| value.to_str().ok());
        if header("authorization") != Some(&format!("Bearer {API_KEY}")) || header("stripe-version").is_none() {
            return refusal(401, "invalid_request_error", "no valid key and version");
        }
        let encoded = request.uri().query().unwrap_or(request.body());
        let form: Form = form_urlencoded::parse(encoded.as_bytes()).into_owned().collect();
        let path: Vec<&str> = request.uri().path().split('/').skip(2).collect();

        let mut account = lock(&self.account);
        let key = header("idempotency-key").filter(|_| !self.weather.has(Bug::RefundSentTwice) || path != ["refunds"]);
        match key.and_then(|key| account.replies.get(key)) {
            Some((first, answer)) if *first == form => return answer.clone(),
            Some(_) => return refusal(400, "idempotency_error", "this key was used with other fields"),
            None => {}
        }
        let answer = self.route(&mut account, request.method().as_str(), &path, &form);
        account
            .replies
            .extend(key.map(|key| (key.to_owned(), (form, answer.clone()))));
        answer
    }

    fn route(&self, account: &mut Account, method: &str, path: &[&str], form: &Form) -> Answer {
        match (method, path) {
            ("POST", ["checkout", "sessions"]) if form.keys().eq(SESSION_FIELDS) => {
                let id = format!("cs_{}", account.sessions.len());
                let session = json!({
                    "id": id, "url": format!("https://checkout.example/{id}"), "status": "open", "payment_status": "unpaid",
                    "payment_intent": null, "metadata": {"berth_reservation": form["metadata[berth_reservation]"]},
                    "amount_total": form["line_items[0][price_data][unit_amount]"].parse::<u64>().ok(),
                    "currency": form["line_items[0][price_data][currency]"],
                });
                account.sessions.insert(id, session.clone());
                (200, session)
            }
            ("GET", ["checkout", "sessions", id]) if form.keys().eq(["expand[]"]) => {
                account.sessions.get(*id).map_or_else(
                    || refusal(404, "invalid_request_error", "no such session"),
                    |s| (200, s.clone()),
                )
            }
            ("POST", ["checkout", "sessions", id, "expire"]) => match account.sessions.get_mut(*id) {
                Some(session) if session["status"] == "open" => {
                    (session["status"], session["url"]) = ("expired".into(), Value::Null);
                    (200, collapsed(session))
                }
                _ => invalid("only an open session can be expired"),
            },
            ("GET", ["refunds"]) if form.keys().eq(["limit", "payment_intent"]) => {
                let listed = |refund: &&Value| {
                    refund["payment_intent"] == form["payment_intent"] && !self.weather.has(Bug::RefundSentTwice)
                };
                (
                    200,
                    json!({"object": "list", "has_more": false, "data": account.refunds.iter().filter(listed).collect::<Vec<_>>()}),
                )
            }
            ("POST", ["refunds"]) if form.keys().eq(["amount", "metadata[berth_refund]", "payment_intent"]) => {
                if self.weather.strikes(Fault::RefundRefused) {
                    return invalid("this charge has been disputed");
                }
                let refund = json!({
                    "id": format!("re_{}", account.refunds.len()), "payment_intent": form["payment_intent"],
                    "amount": form["amount"].parse::<u64>().ok(), "metadata": {"berth_refund": form["metadata[berth_refund]"]},
                    "status": if self.weather.strikes(Fault::RefundPending) { "pending" } else { "succeeded" },
                });
                account.refunds.push(refund.clone());
                (200, refund)
            }
            _ => invalid("unknown route or fields"),
        }
    }
}

#[async_trait]
impl Transport for MockStripe {
    async fn send(&self, request: http::Request<String>) -> Result<http::Response<String>, String> {
        sleep(self.weather.millis(40..=200)).await;
        let down = self.weather.strikes(Fault::ProviderDown);
        let (status, body) = if down {
            refusal(503, "api_error", "down")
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
