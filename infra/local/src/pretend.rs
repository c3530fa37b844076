//! A payment provider that charges nothing. Its page stays usable after the hold has ended, which is
//! the way to try a late payment.

use async_trait::async_trait;
use axum::response::{IntoResponse, Redirect, Response};
use berth_domain::{
    RefundId, Refusal, Reservation,
    reservation::{Checkout, Payment, Refund},
};
use berth_engine::{
    Engine,
    provider::{Bill, Provider, ProviderError, RefundProgress, Standing, Statement},
};
use berth_web::{Origins, Problem};
use http::Uri;

use crate::Wiring;

pub(crate) const PATH: &str = "/dev/checkout/";
const NAME: &str = "pretend";
const RETURN_PARAMETER: &str = "return_url";
/// It names no `form-action`, which would also forbid the redirect to a shop's own page.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";
/// Set by the storefront, whose reader may have chosen another language than their browser's.
const LANGUAGE_PARAMETER: &str = "lang";
/// What fills the page's blanks, in each of the storefront's languages.
const ENGLISH: Words = [
    ("{tag}", "en"),
    ("{title}", "Pretend checkout"),
    (
        "{note}",
        "No money moves. The payment goes through the same rules as a real one.",
    ),
    ("{pay}", "Pay"),
    ("{leave}", "Back"),
];
const CHINESE: Words = [
    ("{tag}", "zh-Hans"),
    ("{title}", "模拟收银台"),
    ("{note}", "不会真实扣款。这笔付款的处理规则与真实付款相同。"),
    ("{pay}", "支付"),
    ("{leave}", "返回"),
];

type Words = [(&'static str, &'static str); 5];

pub(crate) struct Pretend;

#[async_trait]
impl Provider for Pretend {
    fn name(&self) -> &'static str {
        NAME
    }

    fn requests_a_second(&self) -> Option<u32> {
        None
    }

    async fn open_checkout(&self, bill: Bill<'_>) -> Result<Checkout, ProviderError> {
        let session = format!("{}-{}", bill.reservation.id, bill.number);
        let mut url = format!("{PATH}{session}");
        if let Some(return_url) = bill.return_url {
            url += &format!("?{RETURN_PARAMETER}=");
            url.extend(form_urlencoded::byte_serialize(return_url.as_bytes()));
        }
        Ok(Checkout {
            number: bill.number,
            url: Some(url),
            session,
        })
    }

    /// Its page reports a payment before it answers, so none is ever left to find.
    async fn close_checkout(&self, _: &str) -> Result<Standing, ProviderError> {
        Ok(Standing::Closed)
    }

    async fn statement(&self, _: &str) -> Result<Statement, ProviderError> {
        Ok(Statement::default())
    }

    async fn refund(&self, _: RefundId, _: &Refund) -> Result<RefundProgress, ProviderError> {
        Ok(RefundProgress::Done)
    }
}

pub(crate) struct PretendPage {
    engine: Engine,
    origins: Origins,
}

impl PretendPage {
    pub(crate) fn new(wiring: &Wiring) -> Self {
        Self {
            engine: wiring.engine(),
            origins: wiring.origins(),
        }
    }

    async fn find(&self, session: &str) -> Result<Reservation, Problem> {
        let id = session
            .split('-')
            .next()
            .and_then(|id| id.parse().ok())
            .ok_or(Refusal::NotFound("checkout"))?;
        let opened = |reservation: &Reservation| {
            reservation
                .checkout
                .as_ref()
                .is_some_and(|checkout| checkout.session == session)
        };
        Ok(self
            .engine
            .store
            .find_reservation(id)
            .await?
            .filter(opened)
            .ok_or(Refusal::NotFound("checkout"))?)
    }

    /// Where the buyer goes afterwards. Anyone can edit the address, so it is checked again.
    fn back(&self, reservation: &Reservation, uri: &Uri) -> Result<String, Problem> {
        match parameter(uri, RETURN_PARAMETER) {
            Some(url) => Ok(self.origins.check(RETURN_PARAMETER, &url)?),
            None => Ok(format!("/#/reservations/{}", reservation.id)),
        }
    }

    /// Only a number, a currency code and a checked URL go into the page. Such a URL has no quote or bracket.
    pub(crate) async fn show(&self, session: &str, uri: &Uri, accept_language: &str) -> Result<Response, Problem> {
        let reservation = self.find(session).await?;
        let amount = berth_domain::text::money(reservation.amount(), &reservation.currency);
        let back = self.back(&reservation, uri)?.replace('&', "&amp;");
        let language = parameter(uri, LANGUAGE_PARAMETER).unwrap_or_else(|| accept_language.to_owned());
        let words = if language.starts_with("zh") { CHINESE } else { ENGLISH };

        let mut page = include_str!("pretend.html").to_owned();
        for (blank, text) in words {
            page = page.replace(blank, text);
        }
        let page = page.replace("{amount}", &amount).replace("{back}", &back);
        let headers = [
            ("content-type", "text/html; charset=utf-8"),
            ("cache-control", "no-store"),
            ("content-security-policy", POLICY),
        ];
        Ok((headers, page).into_response())
    }

    pub(crate) async fn pay(&self, session: &str, uri: &Uri) -> Result<Response, Problem> {
        let reservation = self.find(session).await?;
        let back = self.back(&reservation, uri)?;
        let payment = Payment {
            id: session.to_owned(),
            provider: NAME.to_owned(),
            amount: reservation.amount(),
            currency: reservation.currency.clone(),
            automatic: true,
        };
        berth_engine::pay::pay(&self.engine, reservation, &payment, Some(session)).await?;
        Ok(Redirect::to(&back).into_response())
    }
}

fn parameter(uri: &Uri, wanted: &str) -> Option<String> {
    let mut query = form_urlencoded::parse(uri.query()?.as_bytes());
    query
        .find(|(name, _)| name == wanted)
        .map(|(_, value)| value.into_owned())
}

/// Completes the URL in a checkout's answer. It is stored as a path, so that it follows the address in use.
pub(crate) async fn at_host(response: Response, host: &str) -> Result<Response, Problem> {
    let (mut parts, body) = response.into_parts();
    let body = axum::body::to_bytes(body, usize::MAX)
        .await
        .map_err(Problem::internal)?;
    let body = String::from_utf8_lossy(&body).replace(&format!(":\"{PATH}"), &format!(":\"http://{host}{PATH}"));
    parts.headers.remove(http::header::CONTENT_LENGTH);
    Ok(Response::from_parts(parts, body.into()))
}
