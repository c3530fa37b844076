//! One buyer's way through a sale: the challenge, the wait for a turn, and the purchase.

use std::sync::Arc;
use std::time::{Duration, Instant};

use altcha::{Challenge, Payload, SolveChallengeOptions};
use anyhow::{Context, ensure};
use berth_domain::{SaleId, Timestamp};
use data_encoding::BASE64;
use reqwest::{Method, RequestBuilder};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use crate::api::{Api, Problem};

/// A buyer needs a knock each for the opening, the lottery, a stale challenge and getting in. The rest are for an
/// operator who moves the opening meanwhile.
const MAX_KNOCKS: u32 = 10;
/// Added to a wait, for servers whose clocks differ a little.
const CLOCK_MARGIN: Duration = Duration::from_millis(50);

/// What all buyers of a rush share.
pub(super) struct Crowd {
    pub(super) api: Api,
    pub(super) sale: SaleId,
    pub(super) challenged: bool,
    pub(super) joins_list: bool,
    pub(super) max_wait: Duration,
    /// Held while talking to the server, not while waiting, so that a late turn keeps nobody else out.
    pub(super) connections: Semaphore,
    /// One for each core: more would only make every challenge take longer.
    pub(super) solvers: Semaphore,
}

pub(super) struct Buyer {
    pub(super) crowd: Arc<Crowd>,
    pub(super) token: String,
    /// The `Idempotency-Key`, the same on every repeat.
    pub(super) key: String,
    pub(super) wish: Value,
}

pub(super) enum Outcome {
    Won,
    /// Joined the waiting list.
    Waiting,
    /// Turned away by the sale's rules, for this cause.
    Refused(String),
    /// Something is wrong with the server, the network or the rush itself.
    Failed(anyhow::Error),
}

pub(super) struct Attempt {
    pub(super) outcome: Outcome,
    /// From first sending the sell request to its final answer, for a buyer who got that far.
    pub(super) latency: Option<Duration>,
    pub(super) repeats: u32,
}

#[derive(Deserialize)]
struct Door {
    url: Option<String>,
    reason: Option<String>,
    now: Timestamp,
    retry_at: Option<Timestamp>,
}

impl Buyer {
    pub(super) async fn buy(self) -> Attempt {
        // Boxed here, so that a large crowd's tasks are cheap to spawn.
        Box::pin(self.enter_and_buy())
            .await
            .unwrap_or_else(|error| Attempt::at_the_door(error.into()))
    }

    async fn enter_and_buy(&self) -> anyhow::Result<Attempt> {
        let crowd = &self.crowd;
        let mut proof = if crowd.challenged {
            self.solve_challenge().await?
        } else {
            json!({})
        };
        let mut proof_renewed = false;
        let mut patience = crowd.max_wait;
        let mut cause = String::new();
        for _ in 0..MAX_KNOCKS {
            let connection = crowd.connections.acquire().await?;
            let knock = self
                .request(Method::POST, &format!("/v1/sales/{}/expose-url", crowd.sale))
                .json(&proof);
            let answer = crowd.api.send(knock).await?;
            // The challenge may have expired during the wait, or been switched on since the rush began.
            if !proof_renewed && answer.problem().and_then(|p| p.code).as_deref() == Some("challenge_failed") {
                drop(connection);
                (proof, proof_renewed) = (self.solve_challenge().await?, true);
                continue;
            }
            let door: Door = answer.json()?;
            if let Some(url) = door.url {
                return self.sell(&url).await;
            }
            drop(connection);
            cause = door.reason.context("the door gave neither a URL nor a reason")?;
            let turn = door
                .retry_at
                .filter(|_| matches!(cause.as_str(), "not_open" | "waiting"));
            let millis = turn.map(|turn| turn.millis_since(door.now).try_into().unwrap_or(0));
            let wait = millis.map(|millis| Duration::from_millis(millis) + CLOCK_MARGIN);
            let Some(wait) = wait.filter(|wait| *wait <= patience) else {
                break;
            };
            patience -= wait;
            tokio::time::sleep(wait).await;
        }
        Ok(Attempt::at_the_door(Outcome::Refused(cause)))
    }

    async fn sell(&self, url: &str) -> anyhow::Result<Attempt> {
        ensure!(url.starts_with('/'), "the sell URL is not a path");
        let started = Instant::now();
        let (mut outcome, repeats) = self.ask(url, Outcome::Won).await?;
        let latency = Some(started.elapsed());
        if self.crowd.joins_list && matches!(&outcome, Outcome::Refused(cause) if cause == "sold_out") {
            (outcome, _) = self.ask(&format!("{url}/wait"), Outcome::Waiting).await?;
        }
        Ok(Attempt {
            outcome,
            latency,
            repeats,
        })
    }

    /// Sends the wish, and also says how often that had to be repeated.
    async fn ask(&self, path: &str, success: Outcome) -> anyhow::Result<(Outcome, u32)> {
        let request = self.request(Method::POST, path).header("Idempotency-Key", &self.key);
        let answer = self.crowd.api.send(request.json(&self.wish)).await?;
        let outcome = answer
            .problem()
            .map_or(success, |problem| anyhow::Error::from(problem).into());
        Ok((outcome, answer.repeats))
    }

    /// The body of a knock that carries a solved challenge.
    async fn solve_challenge(&self) -> anyhow::Result<Value> {
        let crowd = &self.crowd;
        // Taken first, so that the challenge does not age in the queue for a core.
        let _solver = crowd.solvers.acquire().await?;
        let challenge: Challenge = {
            let _connection = crowd.connections.acquire().await?;
            crowd
                .api
                .send(self.request(Method::GET, &format!("/v1/sales/{}/challenge", crowd.sale)))
                .await?
                .json()?
        };
        let solve = move || {
            let solution = altcha::solve_challenge(SolveChallengeOptions::new(&challenge))?;
            let payload = Payload {
                challenge,
                solution: solution.context("the challenge took too long to solve")?,
            };
            Ok(json!({"challenge": BASE64.encode(&serde_json::to_vec(&payload)?)}))
        };
        tokio::task::spawn_blocking(solve).await?
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.crowd.api.request(method, path).bearer_auth(&self.token)
    }
}

impl Attempt {
    fn at_the_door(outcome: Outcome) -> Self {
        Self {
            outcome,
            latency: None,
            repeats: 0,
        }
    }
}

impl From<anyhow::Error> for Outcome {
    fn from(error: anyhow::Error) -> Self {
        match error.downcast_ref::<Problem>() {
            // A throttling gateway gives these statuses too, without a code.
            Some(Problem { status, code, .. }) if matches!(status.as_u16(), 409 | 429 | 503) => {
                Self::Refused(code.clone().unwrap_or_else(|| format!("http_{}", status.as_u16())))
            }
            _ => Self::Failed(error),
        }
    }
}
