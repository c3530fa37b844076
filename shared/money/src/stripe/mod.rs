//! Stripe Checkout as a [`Provider`].

mod amounts;
mod client;
mod objects;
mod transport;
mod webhook;

use std::sync::Arc;

pub use amounts::warnings;
use async_trait::async_trait;
use berth_domain::{
    RefundId, Reservation,
    reservation::{Checkout, Refund, Segment},
};
use berth_engine::provider::{Bill, Notice, Provider, ProviderError, RefundProgress, Standing, Statement};
use berth_runtime::{Settings, StartError};
use serde::Deserialize;
pub use transport::{Https, Transport};
pub use webhook::Webhook;

use self::{
    client::{Client, Failure},
    objects::{RefundList, RefundObject, Session, SessionList},
};

const NAME: &str = "stripe";
/// Marks the sessions and refunds that are Berth's, among whatever else the account does.
const RESERVATION_KEY: &str = "berth_reservation";
const REFUND_KEY: &str = "berth_refund";

/// Stripe ends a session within a day. The minute is for clocks.
const MAX_SESSION_SECONDS: u32 = 86_400 - 60;
const MAX_TEXT_CHARS: usize = 250;
/// Of 100 refunds each.
const MAX_STATEMENT_PAGES: usize = 10;

/// The JSON in the operator's secret.
#[derive(Clone, Deserialize)]
pub struct Credentials {
    pub api_key: String,
    pub webhook_secret: String,
}

pub struct Stripe {
    client: Client,
    webhook_secret: String,
    /// `{reservation}` stands for the id.
    return_url: String,
    /// The account's limit for one endpoint.
    pub requests_a_second: u32,
}

impl Stripe {
    pub const ORIGIN: &str = "https://api.stripe.com";
    /// What a live account has, until Stripe raises it.
    pub const REQUESTS_A_SECOND: u32 = 25;

    pub fn new(transport: Arc<dyn Transport>, credentials: Credentials, return_url: String) -> Self {
        Self {
            client: Client::new(transport, &credentials.api_key),
            webhook_secret: credentials.webhook_secret,
            return_url,
            requests_a_second: Self::REQUESTS_A_SECOND,
        }
    }

    /// `None` if the stack does not use Stripe.
    pub async fn from_settings(settings: &Settings) -> Result<Option<Self>, StartError> {
        const SECRET: &str = "BERTH_STRIPE_SECRET_ID";
        const RATE: &str = "BERTH_STRIPE_REQUESTS_PER_SECOND";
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

        let mut stripe = Self::new(
            Arc::new(transport),
            credentials,
            Settings::required("BERTH_RETURN_URL")?,
        );
        if let Some(rate) = Settings::optional(RATE) {
            let rate = rate.parse().ok().filter(|rate| *rate > 0);
            stripe.requests_a_second = rate.ok_or_else(|| StartError::new(RATE, "must be a whole number from 1"))?;
        }
        Ok(Some(stripe))
    }

    pub fn into_provider(self) -> Arc<dyn Provider> {
        Arc::new(self)
    }

    pub fn webhook(&self) -> Webhook {
        Webhook::new(&self.webhook_secret)
    }

    async fn session(&self, id: &str) -> Result<Session, Failure> {
        self.client
            .get(
                &format!("/v1/checkout/sessions/{id}"),
                &[("expand[]", "payment_intent")],
            )
            .await
    }
}

fn clipped(text: &str) -> String {
    text.chars().take(MAX_TEXT_CHARS).collect()
}

/// Such as `2 × second, Northgate – Côte Bleue, 2030-06-05 09:55`.
fn describe(reservation: &Reservation) -> String {
    let line = |segment: &Segment| {
        let mut parts = vec![format!("{} × {}", segment.items.len(), segment.class)];
        if let Some([from, to]) = &segment.stops {
            parts.push(format!("{} – {}", from.name, to.name));
            parts.extend(from.at.map(|time| time.on_the_clock()));
        }
        parts.join(", ")
    };
    let lines: Vec<String> = reservation.segments.iter().map(line).collect();
    let exchange = if reservation.exchange.is_some() {
        "Exchange: "
    } else {
        ""
    };
    clipped(&format!("{exchange}{}", lines.join("; ")))
}

#[async_trait]
impl Provider for Stripe {
    fn name(&self) -> &'static str {
        NAME
    }

    fn requests_a_second(&self) -> Option<u32> {
        Some(self.requests_a_second)
    }

    /// There is no idempotency key: Stripe would replay one failure for longer than the hold lasts, and a spare
    /// session is harmless because nobody is given its URL.
    async fn open_checkout(&self, bill: Bill<'_>) -> Result<Checkout, ProviderError> {
        let reservation = bill.reservation;
        let id = reservation.id.to_string();
        let amount = amounts::to_stripe(reservation.amount(), &reservation.currency).map_err(ProviderError::Refused)?;
        let ends_at = reservation
            .checkout_ends_at(bill.now)
            .min(bill.now.plus_seconds(MAX_SESSION_SECONDS));
        let return_url = bill
            .return_url
            .unwrap_or(&self.return_url)
            .replace("{reservation}", &id);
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
            (
                "line_items[0][price_data][product_data][name]",
                &clipped(bill.sale_name),
            ),
            (
                "line_items[0][price_data][product_data][description]",
                &describe(reservation),
            ),
            // A payment in the buyer's own currency would be refunded as the wrong one.
            ("adaptive_pricing[enabled]", "false"),
            // Some accounts have it on by default. It wants tax codes, and may add tax to the price.
            ("managed_payments[enabled]", "false"),
            ("expires_at", &ends_at.seconds().to_string()),
            ("success_url", &return_url),
            ("cancel_url", &return_url),
        ];

        let session: Session = match self.client.post("/v1/checkout/sessions", None, &fields).await {
            // No session was made, and none will be until someone mends the key: that must raise the alarm.
            Err(Failure::Unauthorized) => {
                return Err(ProviderError::Refused("Stripe does not accept the API key".to_owned()));
            }
            session => session?,
        };
        let url = session
            .url
            .ok_or_else(|| ProviderError::Unanswered("Stripe gave a session without a URL".to_owned()))?;
        Ok(Checkout {
            number: bill.number,
            session: session.id,
            url: Some(url),
        })
    }

    async fn close_checkout(&self, id: &str) -> Result<Standing, ProviderError> {
        let mut session = self.session(id).await?;
        if session.is_open() {
            session = match self
                .client
                .post(&format!("/v1/checkout/sessions/{id}/expire"), None, &[])
                .await
            {
                // Only an open session can be expired, so the buyer has paid in this very moment.
                Err(Failure::Refused { .. }) => self.session(id).await?,
                expired => expired?,
            };
        }
        Ok(session.standing())
    }

    async fn find_checkout(&self, payment_id: &str) -> Result<Option<Notice>, ProviderError> {
        let query = [("payment_intent", payment_id)];
        let found: SessionList = self.client.get("/v1/checkout/sessions", &query).await?;
        Ok(found.data.into_iter().find_map(|session| {
            Some(Notice::Checkout {
                reservation: session.metadata(RESERVATION_KEY)?.parse().ok()?,
                standing: session.standing(),
                session: session.id,
            })
        }))
    }

    async fn statement(&self, payment_id: &str) -> Result<Statement, ProviderError> {
        let mut refunds: Vec<RefundObject> = Vec::new();
        for _ in 0..MAX_STATEMENT_PAGES {
            let mut query = vec![("payment_intent", payment_id), ("limit", "100")];
            query.extend(refunds.last().map(|last| ("starting_after", last.id.as_str())));
            let page: RefundList = self.client.get("/v1/refunds", &query).await?;
            refunds.extend(page.data);
            if !page.has_more {
                return Ok(objects::statement(&refunds));
            }
        }
        Err(ProviderError::Unanswered(
            "the payment's list of refunds does not end".to_owned(),
        ))
    }

    async fn refund(&self, id: RefundId, refund: &Refund) -> Result<RefundProgress, ProviderError> {
        let amount = amounts::to_stripe(refund.amount, &refund.currency).map_err(ProviderError::Refused)?;
        let fields = [
            ("payment_intent", refund.payment_id.as_str()),
            ("amount", &amount.to_string()),
            (&format!("metadata[{REFUND_KEY}]"), &id.to_string()),
        ];
        match self
            .client
            .post::<RefundObject>("/v1/refunds", Some(&format!("berth-{id}")), &fields)
            .await
        {
            Ok(sent) => Ok(sent.progress()),
            Err(Failure::Refused { code, .. }) if code == "charge_already_refunded" => Ok(RefundProgress::Forestalled),
            Err(Failure::Refused { code, .. }) if code == "charge_disputed" || code == "refund_disputed_payment" => {
                Ok(RefundProgress::Disputed)
            }
            Err(failure) => Err(failure.into()),
        }
    }
}
