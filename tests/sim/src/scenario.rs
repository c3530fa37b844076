//! One seed: sales, a crowd in a storm, calm, and then the checker.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    ops::Range,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
};

use serde_json::{Value, json};
use tracing_subscriber::layer::SubscriberExt;

use crate::{
    Bug, Fault, OPERATOR, Tally, World, checker,
    faults::lock,
    in_virtual_time, paths,
    settle::settle,
    trace,
    workload::{JOURNEY_PATHS, LIST_PATHS, OPERATIONS, Workload},
};

#[derive(Debug, Default)]
pub struct Outcome {
    /// Empty if every promise held.
    pub broken: Vec<String>,
    pub tally: Tally,
    /// Of everything that was said and stored. Equal for equal runs.
    pub digest: u64,
}

impl Outcome {
    fn failed(error: anyhow::Error) -> Self {
        Self {
            broken: vec![format!("the run failed: {error:#}")],
            ..Self::default()
        }
    }
}

/// The names under which a long run should have counted something.
pub fn expected_hits() -> Vec<String> {
    let model = [
        "throttle",
        "throttle inside a cancellation",
        "transaction conflict",
        "transaction repeated",
        "transaction still in progress",
    ]
    .map(|name| format!("model: {name}"));
    let refusals = ["closed", "invalid", "paused", "price_changed"].map(|code| format!("sell answered: {code}"));
    let scans = ["admitted", "already_used", "revoked"].map(|result| format!("gate answered: {result}"));
    let faults = Fault::ALL.iter().map(|(fault, _)| format!("fault: {fault:?}"));
    faults
        .chain(model)
        .chain(refusals)
        .chain(scans)
        .chain(LIST_PATHS.iter().chain(JOURNEY_PATHS).map(|path| path.to_string()))
        .chain(OPERATIONS.iter().map(|what| format!("operator: {what}")))
        .chain(paths::RECOVERY_PATHS.iter().map(|path| format!("recovery: {path}")))
        .collect()
}

pub fn run_seed(seed: u64, bug: Option<Bug>) -> Outcome {
    run(seed, bug, false)
}

/// The same run, printed as it goes.
pub fn trace_seed(seed: u64, bug: Option<Bug>) -> Outcome {
    run(seed, bug, true)
}

fn run(seed: u64, bug: Option<Bug>, is_traced: bool) -> Outcome {
    let outcome = in_virtual_time(async {
        let world = World::new(seed).await?;
        let printer = is_traced.then(|| trace::printer(world.clock.clone()));
        let counter = paths::Counter(world.weather.clone());
        let _listening = crate::listen(tracing_subscriber::registry().with(printer).with(counter));
        world.weather.plant(bug);
        let mut outcome = play(&world, seed).await.unwrap_or_else(Outcome::failed);
        outcome.tally = world.weather.tally();
        let errors = outcome.tally.keys().filter(|name| name.starts_with("answered 500"));
        outcome.broken.extend(errors.cloned());
        Ok(outcome)
    });
    outcome.unwrap_or_else(Outcome::failed)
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

async fn play(world: &Arc<World>, seed: u64) -> anyhow::Result<Outcome> {
    world.cloud.keep_history();
    world.weather.storm();
    world.deliver();
    let mut workload = Workload::define(world, seed).await?;
    workload.storm().await?;

    let mut broken = Vec::from_iter(settle(world).await);
    let journal = workload.finish().await?;

    let items = world.cloud.scan();
    let history = world.cloud.take_history();
    broken.extend(checker::check(&journal, &items, &history, &world.stripe.account()));
    for (sale, _) in journal.sales.iter().filter(|(_, log)| log.deleting.is_none()) {
        broken.extend(audit(world, sale).await);
    }
    for sell in journal.all_stories().flat_map(|story| &story.sells) {
        world
            .weather
            .count(&format!("sell answered: {}", sell.answer.outcome()));
    }
    let tally = world.weather.tally();

    let mut digest = DefaultHasher::new();
    (format!("{journal:?}"), Value::from(items).to_string(), &tally).hash(&mut digest);
    Ok(Outcome {
        broken,
        tally,
        digest: digest.finish(),
    })
}

/// What the product's own audit objects to, if anything.
async fn audit(world: &World, sale: &str) -> Option<String> {
    let line = format!("GET /v1/admin/sales/{sale}/audit");
    let report = world.ask(OPERATOR, &line, &Value::Null).await.body;
    let is_sound = report["ok"] == true && report["in_flight"] == json!([]);
    (!is_sound).then(|| format!("audit: {report}"))
}
