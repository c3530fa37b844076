//! One seed: sales, a crowd in a storm, calm, and then the checker.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    ops::Range,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use anyhow::ensure;
use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::time::sleep;
use tracing_subscriber::layer::SubscriberExt;

use crate::{
    Bug, Fault, OPERATOR, Tally, World,
    buyer::{Buyer, announce},
    checker,
    faults::lock,
    in_virtual_time,
    journal::Offer,
    paths, sales,
};

const STORM: Duration = Duration::from_secs(25);
const TICK_IN_STORM: Duration = Duration::from_secs(6);
/// Once it is calm, the deployed timer's minute applies, and everything must settle within so many ticks.
const TICKS_TO_SETTLE: usize = 6;

#[derive(Debug, Default)]
pub struct Outcome {
    /// Empty if every promise held.
    pub broken: Vec<String>,
    pub tally: Tally,
    /// Of everything that was said and stored. Equal for equal runs.
    pub digest: u64,
}

/// The names under which a long run should have counted something.
pub fn expected_hits() -> Vec<String> {
    let model =
        ["throttle", "throttle inside a cancellation", "transaction conflict"].map(|name| format!("model: {name}"));
    let faults = Fault::ALL.iter().map(|(fault, _)| format!("fault: {fault:?}"));
    faults
        .chain(model)
        .chain(paths::RECOVERY_PATHS.map(|path| format!("recovery: {path}")))
        .collect()
}

pub fn run_seed(seed: u64, bug: Option<Bug>) -> Outcome {
    let outcome = in_virtual_time(async {
        let world = World::new(seed).await?;
        let _counting = crate::listen(tracing_subscriber::registry().with(paths::Counter(world.weather.clone())));
        world.weather.plant(bug);
        play(&world).await
    });
    outcome.unwrap_or_else(|error| Outcome {
        broken: vec![format!("the run failed: {error:#}")],
        ..Outcome::default()
    })
}

/// Runs seeds on every core, and calls `each` as they end, until it returns false.
pub fn run_seeds(seeds: Range<u64>, bug: Option<Bug>, each: impl FnMut(u64, Outcome) -> bool + Send) {
    let next = AtomicU64::new(seeds.start);
    let each = Mutex::new(each);
    let work = || {
        while let Some(seed) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|seed| seeds.contains(seed)) {
            let outcome = run_seed(seed, bug);
            if !lock(&each)(seed, outcome) {
                next.store(seeds.end, Ordering::Relaxed);
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
}

/// Two sales for each seed, small enough to sell out and large enough to span blocks and directory pages.
async fn define(world: &World) -> anyhow::Result<Vec<Offer>> {
    let weather = &world.weather;
    let offer = |id, seats, carriages, legs| Offer {
        id,
        seats,
        carriages,
        legs,
        limit: 0,
        fee_percent: 10,
        real_name: false,
    };
    let large = match weather.between(0..=9) {
        0 => offer("long", 7 * 33, 7, 128),
        1..=4 => offer("train", 2 * 36, 2, 3),
        _ => offer("goods", weather.between(60..=140), 0, 1),
    };
    let small = match weather.between(0..=2) {
        0 => Offer {
            limit: 3,
            ..offer("few", weather.between(3..=8), 0, 1)
        },
        kind => Offer {
            limit: 4,
            real_name: kind == 1,
            ..offer("railcar", 4, 1, 4)
        },
    };
    for offer in [&large, &small] {
        let rate_limit = weather.chance(0.2).then(|| json!({"requests": 3, "seconds": 2}));
        let fields = json!({
            "limit_per_buyer": offer.limit, "hold_seconds": weather.between(2..=8), "rate_limit": rate_limit,
            "refundable": true, "refund_fee_percent": offer.fee_percent, "real_name": offer.real_name,
        });
        let definition = match offer.carriages {
            0 => sales::goods(offer.seats, &fields),
            carriages => sales::train(carriages, offer.seats / carriages, offer.legs, &fields),
        };
        let answer = world
            .insist(OPERATOR, &format!("PUT /v1/admin/sales/{}", offer.id), &definition)
            .await;
        ensure!(
            answer.outcome() == "ok",
            "{} was not defined: {}",
            offer.id,
            answer.body
        );
    }
    Ok(vec![large, small])
}

async fn play(world: &Arc<World>) -> anyhow::Result<Outcome> {
    world.weather.storm();
    world.deliver();
    let offers = define(world).await?;
    let mut buyers = storm(world, &offers).await?;
    let mut broken = Vec::new();
    if !settle(world).await {
        broken.push(format!(
            "liveness: work is still due {TICKS_TO_SETTLE} ticks after the faults stopped"
        ));
    }

    look_up_everything(world, &mut buyers).await;
    sleep(Duration::from_secs(2)).await;
    for offer in &offers {
        buyers.extend(buy_up(world, offer).await);
    }
    sleep(Duration::from_secs(1)).await;

    let stories = buyers.into_iter().map(|buyer| buyer.story).collect::<Vec<_>>();
    let items = world.cloud.scan();
    broken.extend(checker::check(&stories, &items, &world.stripe.account()));
    for offer in &offers {
        let report = world
            .ask(
                OPERATOR,
                &format!("GET /v1/admin/sales/{}/audit", offer.id),
                &Value::Null,
            )
            .await
            .body;
        if report["ok"] != true || report["in_flight"] != json!([]) {
            broken.push(format!("audit: {report}"));
        }
    }
    for sell in stories.iter().flat_map(|story| &story.sells) {
        world
            .weather
            .count(&format!("sell answered: {}", sell.answer.outcome()));
    }
    let tally = world.weather.tally();
    broken.extend(tally.keys().filter(|name| name.starts_with("answered 500")).cloned());

    let mut digest = DefaultHasher::new();
    (format!("{stories:?}"), Value::from(items).to_string(), &tally).hash(&mut digest);
    Ok(Outcome {
        broken,
        tally,
        digest: digest.finish(),
    })
}

/// Most buyers come in two rushes, and the rest as holds expire.
async fn storm(world: &Arc<World>, offers: &[Offer]) -> anyhow::Result<Vec<Buyer>> {
    let weather = &world.weather;
    let second_rush = weather.between(5000..=15_000);
    let start = |number: usize| {
        let buyer = Buyer::random(
            world,
            format!("wish-{number}"),
            &offers[weather.between(0..=offers.len() - 1)],
        );
        let arrival = [1000..=1020, second_rush..=second_rush + 20, 0..=20_000][weather.between(0..=2)].clone();
        tokio::spawn(buyer.live(weather.millis(arrival)))
    };
    let lives: Vec<_> = (0..weather.between(25..=50)).map(start).collect();
    for _ in 0..STORM.as_secs() / TICK_IN_STORM.as_secs() {
        sleep(TICK_IN_STORM).await;
        let sweeping = world.clone();
        tokio::spawn(async move { sweeping.tick().await });
        world
            .stripe
            .move_refunds("pending", "succeeded")
            .into_iter()
            .for_each(|event| announce(world, event));
    }
    weather.calm();
    Ok(join_all(lives).await.into_iter().collect::<Result<_, _>>()?)
}

/// Whether nothing is due any more. No event is sent in this time, so Berth must ask.
async fn settle(world: &World) -> bool {
    for _ in 0..TICKS_TO_SETTLE {
        sleep(Duration::from_secs(40)).await;
        world.stripe.forget_keys();
        world.stripe.move_refunds("pending", "succeeded");
        if world.cloud.scan().iter().all(|item| item.get("due_at").is_none()) {
            return true;
        }
        world.tick().await;
        sleep(Duration::from_secs(20)).await;
    }
    false
}

/// Buyers read what they have, including wins that they were never told of.
async fn look_up_everything(world: &World, buyers: &mut [Buyer]) {
    let names: std::collections::BTreeSet<String> = buyers.iter().map(|buyer| buyer.story.buyer.clone()).collect();
    for name in names {
        let sent_at = world.clock.now();
        let answer = world.ask(&name, "GET /v1/reservations", &Value::Null).await;
        for body in answer.body["items"].as_array().into_iter().flatten() {
            let owner = buyers
                .iter_mut()
                .find(|buyer| body["items"][0]["passenger"]["name"] == buyer.story.name);
            let answer = crate::Answer {
                status: answer.status,
                headers: answer.headers.clone(),
                body: body.clone(),
            };
            let news = crate::journal::Exchange {
                sent_at,
                answered_at: world.clock.now(),
                answer,
            };
            owner.into_iter().for_each(|owner| owner.story.news.push(news.clone()));
        }
    }
}

/// Buys one journey until not a seat is left, which shows whether any stock was stranded.
async fn buy_up(world: &Arc<World>, offer: &Offer) -> Vec<Buyer> {
    let mut buyers = Vec::new();
    let mut quantity = if offer.limit == 0 { 20 } else { 3 };
    while quantity > 0 && buyers.len() < 50 {
        let mut buyer = Buyer::plain(
            world,
            format!("last {} {}", offer.id, buyers.len()),
            offer,
            0..offer.legs,
            quantity,
        );
        if buyer.buy(Duration::ZERO).await.1.outcome() != "won" {
            quantity /= 3;
        }
        buyers.push(buyer);
    }
    buyers
}
