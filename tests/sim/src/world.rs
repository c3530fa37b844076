//! A whole deployment, and a client for it.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::Context;
use axum::response::IntoResponse;
use berth_domain::{Refusal, Timestamp};
use berth_engine::{Clock, Dice, Metrics};
use berth_local::{Call, Identity, Keys, Payments, Resources, Wiring, pump};
use berth_runtime::Function;
use berth_web::{Access, Problem};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::{
    Bug, Weather,
    cloud::{CHORES, Cloud, EVENTS, ORDERS, TABLE, WEBHOOKS},
    faults::lock,
    fleet::{self, Fleet},
    journal::Exchange,
    receivers::Receivers,
    stripe::{self, MockStripe},
};

/// The true time at which every world starts.
pub const START: Timestamp = Timestamp::from_millis(1_900_000_000_000);
/// A user's role is the first word of their name, if that is this one, `clerk` or `inspector`.
pub const OPERATOR: &str = "operator";

/// Runs on one thread, with a clock that jumps ahead whenever everything waits.
pub fn in_virtual_time<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build()?
        .block_on(work)
}

#[derive(Debug, Clone)]
pub struct Answer {
    /// 502 if the function died, as API Gateway would say.
    pub status: u16,
    pub headers: BTreeMap<String, String>,
    pub body: Value,
}

impl Answer {
    /// `won`, `ok`, `died` or the problem's code.
    pub fn outcome(&self) -> &str {
        match self.status {
            202 => "won",
            200..400 => "ok",
            _ => self.body["code"].as_str().unwrap_or("died"),
        }
    }

    /// Whether it says nothing about the request, which should be made again.
    pub fn is_transient(&self) -> bool {
        matches!(self.status, 429 | 502 | 503)
    }

    pub async fn read(response: impl IntoResponse) -> Self {
        let (head, body) = response.into_response().into_parts();
        let body = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default();
        let headers = head
            .headers
            .iter()
            .map(|(name, value)| (name.to_string(), value.to_str().unwrap_or_default().to_owned()));
        Self {
            status: head.status.as_u16(),
            headers: headers.collect(),
            body: serde_json::from_slice(&body).unwrap_or_default(),
        }
    }
}

pub struct World {
    pub weather: Arc<Weather>,
    pub cloud: Arc<Cloud>,
    pub stripe: Arc<MockStripe>,
    pub receivers: Arc<Receivers>,
    /// The true time.
    pub clock: Clock,
    pub(crate) fleet: Fleet,
}

impl World {
    /// A calm world with an empty table. Nothing is delivered from its queues until [`Self::deliver`].
    pub async fn new(seed: u64) -> anyhow::Result<Arc<Self>> {
        crate::listen::have_listened();
        // The SDK draws its jitter from this thread's generator.
        fastrand::seed(seed);
        let dice = Dice::seeded(seed);
        let started = Instant::now();
        let clock = Clock::new(move || START.plus_millis(started.elapsed().as_millis() as i64));
        let weather = Arc::new(Weather::new(dice.clone()));
        let cloud = Arc::new(Cloud::new(weather.clone(), clock.clone())?);
        let stripe = Arc::new(MockStripe::new(weather.clone(), clock.clone()));

        let (dynamodb, sqs) = fleet::clients(&cloud, Function::Admin);
        Resources::create_table(&dynamodb, TABLE).await?;
        let resources = Resources {
            table: TABLE.to_owned(),
            orders_url: ORDERS.to_owned(),
            chores_url: CHORES.to_owned(),
            events_url: EVENTS.to_owned(),
            webhooks_url: WEBHOOKS.to_owned(),
        };
        let keys = Keys::derive("the seed of every simulated world's keys").context("the seed is too short")?;
        let payments = Payments::Stripe(Arc::new(stripe::client(stripe.clone())));
        let counting = weather.clone();
        let metrics = Metrics::new(move |metric| counting.note(metric));
        let receivers = Arc::new(Receivers::new(weather.clone()));
        let template = Wiring {
            courier: receivers.clone(),
            bus: None,
            allowed_origins: vec!["https://shop.example".to_owned()],
            dynamodb,
            sqs,
            resources,
            keys,
            payments,
            clock: clock.clone(),
            dice,
            metrics,
        };
        Ok(Arc::new(Self {
            fleet: Fleet::new(cloud.clone(), weather.clone(), template),
            weather,
            cloud,
            stripe,
            receivers,
            clock,
        }))
    }

    /// For code that is not one of the functions, such as the benchmark's baselines.
    pub fn wiring(&self, function: Function) -> Wiring {
        self.fleet.wiring(function)
    }

    /// Every instance's memory is lost, as after a deploy.
    pub fn recycle(&self) {
        self.fleet.recycle();
    }

    pub async fn call(&self, call: Call) -> Answer {
        let body = String::from_utf8_lossy(&call.body);
        let request = format!("{} {} {body}", call.method, call.target);
        let answer = self.answer(call).await;
        tracing::trace!("{request} => {} {}", answer.status, answer.body);
        answer
    }

    async fn answer(&self, call: Call) -> Answer {
        let Some(route) = call.route() else {
            return Answer::read(Problem::no_route()).await;
        };
        let answer = self.fleet.run(route.function, async |instance| {
            if route.function != Function::Sell || !self.weather.has(Bug::SoldOutForEver) {
                return Answer::read(call.send(&instance.function.router).await).await;
            }
            let body: Value = serde_json::from_slice(&call.body).unwrap_or_default();
            let wish = json!([
                call.target.split('/').nth(3),
                body["from"],
                body["to"],
                body["quantity"]
            ])
            .to_string();
            if lock(&instance.sold_out).contains(&wish) && !call.headers.contains_key("idempotency-key") {
                return Answer::read(Problem::from(Refusal::SoldOut)).await;
            }
            let answer = Answer::read(call.send(&instance.function.router).await).await;
            lock(&instance.sold_out).extend(Some(wish).filter(|_| answer.outcome() == "sold_out"));
            answer
        });
        answer.await.unwrap_or(Answer {
            status: 502,
            headers: BTreeMap::new(),
            body: Value::Null,
        })
    }

    /// `line` is a method and a target. An empty `who` sends no token, and a null `body` no body.
    pub fn request(who: &str, line: &str, body: &Value) -> Call {
        let (method, target) = line.split_once(' ').unwrap_or(("GET", line));
        Call {
            method: method.to_owned(),
            target: target.to_owned(),
            headers: BTreeMap::new(),
            body: if body.is_null() {
                Vec::new()
            } else {
                body.to_string().into_bytes()
            },
            identity: (!who.is_empty()).then(|| Identity {
                sub: who.to_owned(),
                access: match who.split(' ').next() {
                    Some(OPERATOR) => Access::Operator,
                    Some("clerk") => Access::Clerk,
                    Some("inspector") => Access::Inspector,
                    _ => Access::Buyer,
                },
            }),
        }
    }

    pub async fn ask(&self, who: &str, line: &str, body: &Value) -> Answer {
        self.call(Self::request(who, line, body)).await
    }

    /// Repeats a request until it gets a real answer, as a client should.
    pub async fn insist(&self, who: &str, line: &str, body: &Value) -> Answer {
        self.insist_on(Self::request(who, line, body)).await
    }

    pub async fn insist_on(&self, call: Call) -> Answer {
        for _ in 0..200 {
            let answer = self.call(call.clone()).await;
            if !answer.is_transient() {
                return answer;
            }
            sleep(self.weather.millis(100..=1500)).await;
        }
        self.call(call).await
    }

    pub(crate) fn keyed(mut call: Call, key: Option<&str>) -> Call {
        call.headers
            .extend(key.map(|key| ("idempotency-key".to_owned(), key.to_owned())));
        call
    }

    pub(crate) async fn timed(&self, request: impl Future<Output = Answer>) -> Exchange {
        let sent_at = self.clock.now();
        let answer = request.await;
        Exchange {
            sent_at,
            answered_at: self.clock.now(),
            answer,
        }
    }

    pub async fn sell(&self, who: &str, url: &str, body: &Value, key: Option<&str>) -> Answer {
        let call = Self::request(who, &format!("POST {url}"), body);
        self.call(Self::keyed(call, key)).await
    }

    /// Delivers one of Stripe's events, signed now.
    pub async fn webhook(&self, event: &Value) -> Answer {
        let mut call = Self::request("", "POST /v1/webhooks/stripe", event);
        call.headers.insert(
            "stripe-signature".to_owned(),
            stripe::sign(&call.body, self.clock.now()),
        );
        self.call(call).await
    }

    /// Runs the sweeper's timer once, and says whether the sweep was complete.
    pub async fn tick(&self) -> bool {
        let tick = async |instance: Arc<fleet::Instance>| pump::tick(&instance.function.engine).await;
        self.fleet
            .run(Function::Sweeper, tick)
            .await
            .is_some_and(|outcome| outcome.is_ok())
    }
}
