//! What buyers ask for, the requests that they send, and the audit that follows each run.

use std::{ops::Range, time::Duration};

use anyhow::{Context, ensure};
use berth_domain::{
    Definition, Sale, Timestamp,
    audit::{Books, Evidence},
    door,
};
use berth_engine::{Cursor, Engine, Error, Paged, Paging};
use berth_local::{Call, Wiring};
use berth_sim::{
    Answer, OPERATOR, World,
    cloud::{EVENTS, ORDERS},
};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};
use tokio::time::sleep;

pub(crate) const LEGS: usize = 23;
/// So much is sold at thousands a second here.
const HIGH_VOLUME_STOCK: usize = 100_000;
const MAX_REPEATS: usize = 100;
/// Longer than a failed message stays hidden, twice over.
const DRAINING_SECONDS: usize = 400;

#[derive(Debug, Clone)]
pub(crate) struct Wish {
    pub(crate) sale: String,
    /// `None` for goods.
    pub(crate) legs: Option<Range<usize>>,
    pub(crate) offer: Option<&'static str>,
    pub(crate) seat_changes: Option<u8>,
    /// The next train.
    pub(crate) then: Option<Box<Self>>,
}

pub(crate) fn train(seats: usize) -> Value {
    berth_sim::sales::train(seats / 64, 64, LEGS, &json!({"opens_at": Timestamp::from_millis(0)}))
}

pub(crate) fn goods(stock: usize) -> Value {
    let fields = json!({"opens_at": Timestamp::from_millis(0), "high_volume": stock >= HIGH_VOLUME_STOCK});
    berth_sim::sales::goods(stock, &fields)
}

pub(crate) async fn define(wiring: &Wiring, sale: &str, definition: &Value) -> anyhow::Result<()> {
    let definition = Definition::parse(definition.to_string().as_bytes())?;
    berth_engine::define::define(&wiring.engine(), &sale.parse()?, definition).await?;
    Ok(())
}

/// Journeys between random stops, until they add up to 1.2 times the train's seat-legs.
pub(crate) fn journeys(sale: &str, seats: usize, seed: u64) -> Vec<Wish> {
    let mut rng = StdRng::seed_from_u64(seed);
    let mut wishes = Vec::new();
    let mut asked = 0;
    while asked * 10 < seats * LEGS * 12 {
        let one = rng.random_range(0..=LEGS);
        let other = rng.random_range(0..=LEGS);
        asked += one.abs_diff(other);
        wishes.extend((one != other).then(|| Wish::journey(sale, one.min(other)..one.max(other))));
    }
    wishes
}

pub(crate) fn units(sale: &str, requests: usize) -> Vec<Wish> {
    vec![Wish::unit(sale); requests]
}

/// The seat-legs filled by a seller who may reseat everyone, and so refuses only when a leg is full.
pub(crate) fn filled_by_head_count(wishes: &[Wish], seats: usize) -> usize {
    let mut heads = [0; LEGS];
    for legs in wishes.iter().filter_map(|wish| wish.legs.clone()) {
        if heads[legs.clone()].iter().all(|heads| *heads < seats) {
            heads[legs].iter_mut().for_each(|heads| *heads += 1);
        }
    }
    heads.iter().sum()
}

impl Wish {
    pub(crate) fn unit(sale: &str) -> Self {
        Self {
            sale: sale.to_owned(),
            legs: None,
            offer: None,
            seat_changes: None,
            then: None,
        }
    }

    pub(crate) fn journey(sale: &str, legs: Range<usize>) -> Self {
        Self {
            legs: Some(legs),
            ..Self::unit(sale)
        }
    }

    pub(crate) fn leg_count(&self) -> usize {
        self.legs.as_ref().map_or(1, Range::len)
    }

    pub(crate) fn is_on(&self, sale: &str) -> bool {
        self.sale == sale || self.then.as_ref().is_some_and(|next| next.is_on(sale))
    }

    fn url(&self, wiring: &Wiring, buyer: &str) -> anyhow::Result<String> {
        let expires_at = wiring.clock.now().plus_seconds(3600);
        let pass = door::sign_pass(&wiring.keys.url, &buyer.parse()?, &self.sale.parse()?, expires_at);
        Ok(format!("/v1/sales/{}/sell/{pass}", self.sale))
    }

    fn body(&self) -> Value {
        let mut body = self
            .legs
            .as_ref()
            .map_or(json!({}), |legs| json!({"from": legs.start, "to": legs.end}));
        if let Some(offer) = self.offer {
            body["offer"] = offer.into();
        }
        if let Some(changes) = self.seat_changes {
            body["seat_changes"] = changes.into();
        }
        body
    }

    /// The sell request of buyer `number`, whose name is as long as Cognito's are.
    pub(crate) fn call(&self, wiring: &Wiring, number: usize, keyed: bool) -> anyhow::Result<Call> {
        let buyer = format!("{number:036}");
        let mut body = self.body();
        if let Some(next) = &self.then {
            body["then"] = json!([next.body()]);
            body["then"][0]["url"] = next.url(wiring, &buyer)?.into();
        }
        let mut call = World::request(&buyer, &format!("POST {}", self.url(wiring, &buyer)?), &body);
        call.headers
            .extend(keyed.then(|| ("idempotency-key".to_owned(), number.to_string())));
        Ok(call)
    }
}

/// Repeats a request while it is `busy`, and fails if it is refused.
pub(crate) async fn succeed(request: impl AsyncFn() -> Answer) -> anyhow::Result<Value> {
    for _ in 0..MAX_REPEATS {
        let answer = request().await;
        if !answer.is_transient() {
            ensure!(answer.status < 300, "a request was told {}", answer.body);
            return Ok(answer.body);
        }
        sleep(Duration::from_millis(100)).await;
    }
    anyhow::bail!("a request stayed busy")
}

pub(crate) async fn win(world: &World, sell: Call) -> anyhow::Result<Value> {
    succeed(async || world.call(sell.clone()).await).await
}

/// Reports a hold's payment as the operator, which leaves a provider's rate limit aside.
pub(crate) async fn pay(world: &World, hold: &Value) -> anyhow::Result<Value> {
    let id = hold["id"].as_str().context("a win has no id")?;
    let line = format!("POST /v1/admin/reservations/{id}/payments");
    let payment = json!({"payment_id": id, "amount": hold["amount"], "currency": hold["currency"]});
    let paid = succeed(async || world.ask(OPERATOR, &line, &payment).await).await?;
    ensure!(paid["state"] == "confirmed", "a payment confirmed nothing: {paid}");
    Ok(paid)
}

/// The orders and events that are not done with, whether they wait, are being worked on, or have failed.
pub(crate) fn backlog(world: &World) -> usize {
    let depths = [ORDERS, EVENTS].map(|queue| world.cloud.depth(queue));
    depths.iter().map(|depth| depth.visible + depth.in_flight).sum()
}

pub(crate) async fn drain(world: &World) -> anyhow::Result<()> {
    for _ in (0..DRAINING_SECONDS).take_while(|_| backlog(world) > 0) {
        sleep(Duration::from_secs(1)).await;
    }
    ensure!(backlog(world) == 0, "the queues stay full");
    Ok(())
}

/// Fails unless the audit finds no damage and exactly the reservations that buyers were told of.
pub(crate) async fn audit(wiring: &Wiring, sale: &str, wins: usize) -> anyhow::Result<()> {
    let engine = wiring.engine();
    let sale = berth_engine::catalog::sale(&engine, &sale.parse()?).await?;
    let mut books = Books::default();
    let mut next = Some(Cursor::default());
    while let Some(cursor) = next {
        let page = evidence(&engine, &sale, cursor).await?;
        books.extend(page.items);
        next = page.next;
    }
    // Nothing is running, so one pass can stand for both.
    let report = books.report(sale.id().clone(), Some(&books));
    ensure!(report.ok, "the audit found damage: {:?}", report.damage.first());
    ensure!(
        report.reservations == wins,
        "{wins} were told they won, and {} did",
        report.reservations
    );
    Ok(())
}

/// Waits and asks again when a partition is over its capacity, as `berth audit` does.
async fn evidence(engine: &Engine, sale: &Sale, cursor: Cursor) -> anyhow::Result<Paged<Evidence>> {
    let paging = Paging { cursor, limit: 1000 };
    for _ in 0..MAX_REPEATS {
        match berth_engine::audit::evidence(engine, sale, &paging).await {
            Err(Error::Throttled) => sleep(Duration::from_secs(1)).await,
            page => return Ok(page?),
        }
    }
    anyhow::bail!("the audit stayed throttled")
}
