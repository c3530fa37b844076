//! Stripe Checkout as a [`Provider`].

mod objects;
mod transport;
mod units;
mod webhook;

use std::sync::Arc;

use async_trait::async_trait;
use berth_domain::{
    RefundId, Reservation,
    reservation::{Checkout, Refund},
};
use berth_runtime::{Settings, StartError};
use http::Method;
use serde::{Deserialize, de::DeserializeOwned};
pub use transport::{Https, Transport};
pub use webhook::Webhook;

use self::objects::{ErrorBody, RefundList, RefundObject, Session};
use berth_engine::provider::{Provider, ProviderError, RefundProgress, Standing};

const NAME: &str = "stripe";
/// Pinned, so that the account's own version changes nothing.
const API_VERSION: &str = "2026-12-16.endive";
/// Marks the sessions and refunds that are Berth's, among whatever else the account does.
const RESERVATION_KEY: &str = "berth_reservation";
const REFUND_KEY: &str = "berth_refund";

/// The JSON in the operator's secret.
#[derive(Clone, Deserialize)]
pub struct Credentials {
    pub api_key: String,
    pub webhook_secret: String,
}

pub struct Stripe {
    transport: Arc<dyn Transport>,
    credentials: Credentials,
    /// `{reservation}` stands for the id.
    return_url: String,
}

impl Stripe {
    pub const ORIGIN: &str = "https://api.stripe.com";

    pub fn new(transport: Arc<dyn Transport>, credentials: Credentials, return_url: String) -> Self {
        Self {
            transport,
            credentials,
            return_url,
        }
    }

    /// `None` if the stack does not use Stripe.
    pub async fn from_settings(settings: &Settings) -> Result<Option<Self>, StartError> {
        const SECRET: &str = "BERTH_STRIPE_SECRET_ID";
        let Some(json) = settings.optional_secret(SECRET).await? else {
            return Ok(None);
        };
        let filled = |given: &Credentials| !given.api_key.trim().is_empty() && !given.webhook_secret.trim().is_empty();
        let credentials = serde_json::from_str(&json).ok().filter(filled);
        let credentials = credentials.ok_or_else(|| {
            StartError::new(
                SECRET,
                "its secret must be JSON with a non-empty api_key and webhook_secret",
            )
        })?;
        let transport = Https::new(Self::ORIGIN).map_err(|cause| StartError::new(SECRET, cause))?;
        Ok(Some(Self::new(
            Arc::new(transport),
            credentials,
            Settings::required("BERTH_RETURN_URL")?,
        )))
    }

    pub fn into_provider(self) -> Arc<dyn Provider> {
        Arc::new(self)
    }

    pub fn webhook(&self) -> Webhook {
        Webhook::new(&self.credentials.webhook_secret)
    }

    async fn get<T: DeserializeOwned>(&self, path: &str, query: &[(&str, &str)]) -> Result<T, ProviderError> {
        self.call(http::Request::get(format!("{path}?{}", form(query))), String::new())
            .await
    }

    async fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        key: Option<&str>,
        fields: &[(&str, &str)],
    ) -> Result<T, ProviderError> {
        let request = http::Request::builder().method(Method::POST).uri(path);
        let request = request.header("content-type", "application/x-www-form-urlencoded");
        self.call(
            key.into_iter()
                .fold(request, |request, key| request.header("idempotency-key", key)),
            form(fields),
        )
        .await
    }

    async fn call<T: DeserializeOwned>(
        &self,
        request: http::request::Builder,
        body: String,
    ) -> Result<T, ProviderError> {
        let request = request.header("authorization", format!("Bearer {}", self.credentials.api_key.trim()));
        let request = request.header("stripe-version", API_VERSION).body(body);
        let request = request.map_err(|error| ProviderError::Unanswered(error.to_string()))?;
        let response = self.transport.send(request).await.map_err(ProviderError::Unanswered)?;
        let status = response.status();
        if status.is_success() {
            let unreadable = |error: serde_json::Error| format!("Stripe's answer is unreadable at {}", error.column());
            return serde_json::from_str(response.body()).map_err(|error| ProviderError::Unanswered(unreadable(error)));
        }
        // A bad key or a rate limit says nothing about the request itself, and the first would quote the key.
        match serde_json::from_str::<ErrorBody>(response.body()).map(|body| body.error) {
            Ok(error) if matches!(status.as_u16(), 400 | 402 | 404) && error.kind != "idempotency_error" => {
                Err(ProviderError::Refused(error.message.chars().take(300).collect()))
            }
            _ => Err(ProviderError::Unanswered(format!("Stripe answered {status}"))),
        }
    }

    async fn session(&self, id: &str) -> Result<Session, ProviderError> {
        self.get(
            &format!("/v1/checkout/sessions/{id}"),
            &[("expand[]", "payment_intent")],
        )
        .await
    }
}

fn form(fields: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new())
        .extend_pairs(fields)
        .finish()
}

#[async_trait]
impl Provider for Stripe {
    fn name(&self) -> &'static str {
        NAME
    }

    /// A session lasts 30 minutes at least, so it cannot be made to end with the hold. It gets Stripe's
    /// default of a day, and Berth ends it. There is no idempotency key: Stripe would replay one failure for
    /// longer than the hold lasts, and a spare session is harmless because nobody is given its URL.
    async fn open_checkout(&self, reservation: &Reservation, number: u8) -> Result<Checkout, ProviderError> {
        let id = reservation.id.to_string();
        let amount = units::to_stripe(reservation.amount(), &reservation.currency).map_err(ProviderError::Refused)?;
        let segment = reservation.first();
        let journey = segment
            .stops
            .as_ref()
            .map(|[from, to]| format!(", {} – {}", from.name, to.name));
        let count = segment.items.len();
        let sale = &segment.sale;
        let class = &segment.class;
        let name: String = format!("{count} × {sale} {class}{}", journey.unwrap_or_default())
            .chars()
            .take(250)
            .collect();
        let return_url = self.return_url.replace("{reservation}", &id);
        let fields = [
            ("mode", "payment"),
            ("client_reference_id", &id),
            (&format!("metadata[{RESERVATION_KEY}]"), &id),
            (&format!("payment_intent_data[metadata][{RESERVATION_KEY}]"), &id),
            ("line_items[0][quantity]", "1"),
            (
                "line_items[0][price_data][currency]",
                &reservation.currency.to_ascii_lowercase(),
            ),
            ("line_items[0][price_data][unit_amount]", &amount.to_string()),
            ("line_items[0][price_data][product_data][name]", &name),
            // A payment in the buyer's own currency would be refunded as the wrong one.
            ("adaptive_pricing[enabled]", "false"),
            ("success_url", &return_url),
            ("cancel_url", &return_url),
        ];
        let session: Session = self.post("/v1/checkout/sessions", None, &fields).await?;
        let url = session
            .url
            .ok_or_else(|| ProviderError::Unanswered("Stripe gave a session without a URL".to_owned()))?;
        Ok(Checkout {
            number,
            session: session.id,
            url: Some(url),
        })
    }

    async fn close_checkout(&self, id: &str) -> Result<Standing, ProviderError> {
        let mut session = self.session(id).await?;
        if session.is_open() {
            session = match self
                .post(&format!("/v1/checkout/sessions/{id}/expire"), None, &[])
                .await
            {
                // Only an open session can be expired, so the buyer has paid in this very moment.
                Err(ProviderError::Refused(_)) => self.session(id).await?,
                expired => expired?,
            };
        }
        Ok(session.standing())
    }

    /// Looks before it sends, because Stripe forgets an idempotency key after a day.
    async fn refund(&self, id: RefundId, refund: &Refund) -> Result<RefundProgress, ProviderError> {
        let id = id.to_string();
        let payment = ("payment_intent", refund.payment_id.as_str());
        let sent: RefundList = self.get("/v1/refunds", &[payment, ("limit", "100")]).await?;
        if let Some(sent) = sent.data.iter().find(|sent| sent.metadata(REFUND_KEY) == Some(&id)) {
            return Ok(sent.progress());
        }
        if sent.has_more {
            return Err(ProviderError::Refused(
                "this payment has too many refunds to tell if this one was sent".to_owned(),
            ));
        }
        let amount = units::to_stripe(refund.amount, &refund.currency).map_err(ProviderError::Refused)?;
        let fields = [
            payment,
            ("amount", &amount.to_string()),
            (&format!("metadata[{REFUND_KEY}]"), &id),
        ];
        Ok(self
            .post::<RefundObject>("/v1/refunds", Some(&format!("berth-{id}")), &fields)
            .await?
            .progress())
    }
}
