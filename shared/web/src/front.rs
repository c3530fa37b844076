//! What happens to every HTTP request before and after its handler.

use std::{sync::Arc, time::Duration};

use axum::{
    extract::{Request, State},
    middleware::Next,
    response::{IntoResponse, Response},
};
use berth_domain::Secret;
use berth_engine::{Dice, Engine, Metric, Metrics};
use berth_runtime::{Function, Settings, StartError};
use http::header::RETRY_AFTER;
use lambda_http::RequestExt;
use rand::RngExt;
use tokio::time::timeout;
use tracing::{Instrument, field::Empty};

use crate::{
    Access, Claims, Problem, Route, Staff,
    extract::{BodyLimit, Caller, RawQuery},
};

/// `busy` asks clients back after 1 to this many seconds, so that they do not return as one wave.
const MAX_RETRY_AFTER_SECONDS: u32 = 3;

/// A handler is stopped this long before Lambda would stop it, so that the client gets `busy` and not
/// the gateway's bare error.
const TIME_TO_ANSWER: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Front {
    staff: Staff,
    /// Behind a CDN: the secret that proves a request came through it, and that secret's hash of itself.
    origin: Option<(Secret, [u8; 32])>,
    metrics: Metrics,
    dice: Dice,
}

/// Logs the route's key and never its path, which may hold a pass.
pub(crate) async fn guard(State(guarded): State<Arc<(Front, Route)>>, mut request: Request, next: Next) -> Response {
    let (front, route) = &*guarded;
    let id = request
        .request_context_ref()
        .and_then(|context| crate::lambda::gateway(context)?.request_id.as_deref());
    let span = tracing::error_span!(
        "request",
        request = id,
        route = route.key(),
        sale = Empty,
        reservation = Empty
    );

    let patience = Duration::from_secs(route.function.spec().timeout_seconds) - TIME_TO_ANSWER;
    let answer = async {
        let mut response = match front.admit(route, &mut request) {
            Ok(()) => timeout(patience, next.run(request))
                .await
                .unwrap_or_else(|late| Problem::busy(late).into_response()),
            Err(problem) => problem.into_response(),
        };
        if let Some(problem) = response.extensions_mut().remove::<Problem>() {
            front.note(route, &problem, &mut response);
        }
        response
    };
    answer.instrument(span).await
}

impl Front {
    pub fn new(staff: Staff, engine: &Engine) -> Self {
        Self {
            staff,
            origin: None,
            metrics: engine.metrics.clone(),
            dice: engine.dice.clone(),
        }
    }

    pub(crate) async fn from_settings(settings: &Settings, needs_operators: bool) -> Result<Self, StartError> {
        const ORIGIN: &str = "BERTH_ORIGIN_SECRET_ID";
        let mut front = Self::new(Staff::from_settings(needs_operators)?, &settings.engine());
        if let Some(secret) = settings.optional_secret(ORIGIN).await? {
            let too_short = format!("its secret must have {} characters or more", Secret::MIN_LENGTH);
            let key = Secret::new(&secret).ok_or_else(|| StartError::new(ORIGIN, too_short))?;
            let expected = key.hash("origin", &[secret.trim().as_bytes()]);
            front.origin = Some((key, expected));
        }
        Ok(front)
    }

    /// Checks who is asking and with which parameters, and leaves both for the handler's extractors.
    fn admit(&self, route: &Route, request: &mut Request) -> Result<(), Problem> {
        if let Some((key, expected)) = &self.origin {
            // Comparing keyed hashes tells nothing by its timing.
            let given = request
                .headers()
                .get("x-berth-origin")
                .map_or(&[][..], |value| value.as_bytes());
            if key.hash("origin", &[given]) != *expected {
                return Err(Problem::forbidden("this API is served through its CDN only"));
            }
        }
        if route.access != Access::Public {
            let claims = Claims::verified_for(request).ok_or_else(Problem::unauthenticated)?;
            let subject = claims.subject().ok_or_else(Problem::unauthenticated)?;
            if self.staff.access_of(&claims) < route.access {
                return Err(Problem::forbidden(match route.access {
                    Access::Inspector => "this route needs an inspector's, a clerk's or an operator's token",
                    Access::Clerk => "this route needs a clerk's or an operator's token",
                    _ => "this route needs an operator's token",
                }));
            }
            request.extensions_mut().insert(Caller(subject));
        }

        let query = RawQuery::parse(request.uri().query().unwrap_or_default(), &route.parameters)?;
        request.extensions_mut().insert(query);
        request.extensions_mut().insert(BodyLimit(route.max_body_bytes()));
        Ok(())
    }

    /// A problem's detail may quote a passenger's details, so only its code and inner cause are logged.
    fn note(&self, route: &Route, problem: &Problem, response: &mut Response) {
        let code = problem.code;
        let cause = problem.cause.as_deref();
        match problem.status {
            500 => {
                tracing::error!(code, cause, "failed");
                self.metrics.record(Metric::Fault);
            }
            503 if cause.is_some() => {
                tracing::warn!(code, cause, "busy");
                let seconds = self.dice.roll(|rng| rng.random_range(1..=MAX_RETRY_AFTER_SECONDS));
                response.headers_mut().insert(RETRY_AFTER, seconds.into());
            }
            _ => tracing::debug!(code, "refused"),
        }
        if matches!(route.function, Function::Sell | Function::ExposeUrl) {
            self.metrics.record(Metric::Refusal(code));
        }
    }
}
