//! Figures timed on this machine. Client, server and embedded database share its cores, so ratios mean
//! more than rates.

mod client;
pub(crate) mod crowds;
pub(crate) mod import;
pub(crate) mod lambda;
pub(crate) mod rates;
mod runtime_api;
pub(crate) mod timetable;

use std::{path::PathBuf, process::Command, sync::Arc};

use anyhow::{Context, ensure};
use berth_engine::{Clock, Dice, Metrics};
use berth_local::{
    Keys, Payments, Resources, Wiring,
    embedded::{Dynamo, Sqs},
    wire::{Service, Target},
};
use berth_store::sdk;

const SEED: &str = "the seed of the benchmark's own keys";

/// An empty table and queues in memory, with nothing polling them.
struct StandIns {
    wiring: Wiring,
    dynamodb: Arc<dyn Service>,
    sqs: Arc<dyn Service>,
}

impl StandIns {
    async fn new() -> anyhow::Result<Self> {
        let (dynamodb, sqs): (Arc<dyn Service>, Arc<dyn Service>) = (
            Arc::new(Dynamo::start(dynoxide::Database::memory()?)),
            Arc::new(Sqs::default()),
        );
        let clients = (
            sdk::dynamodb(Target::InProcess(dynamodb.clone()).dynamodb()),
            sdk::sqs(Target::InProcess(sqs.clone()).sqs()),
        );
        let wiring = Wiring {
            resources: Resources::create(&clients.0, &clients.1).await?,
            dynamodb: clients.0,
            sqs: clients.1,
            keys: Keys::derive(SEED).context("the seed is too short")?,
            payments: Payments::Pretend,
            allowed_origins: Vec::new(),
            courier: Arc::new(berth_sim::receivers::Receivers::default()),
            bus: None,
            clock: clock(),
            dice: Dice::system(),
            metrics: Metrics::default(),
        };
        Ok(Self { wiring, dynamodb, sqs })
    }
}

/// Runs at the real rate from the simulation's start, so that its trains have not left.
fn clock() -> Clock {
    let started = std::time::Instant::now();
    Clock::new(move || berth_sim::START.plus_millis(started.elapsed().as_millis() as i64))
}

/// Makes a release build of these targets, and returns the folder that has it.
fn build(targets: &[&str]) -> anyhow::Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release"]).args(targets);
    let status = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).status()?;
    ensure!(status.success(), "cannot build {}", targets.join(" "));
    let own = std::env::current_exe()?;
    Ok(own.ancestors().nth(2).context("no build folder")?.join("release"))
}

/// The most memory that a process has had, in MB. Only Linux tells.
fn peak_megabytes(process: &str) -> anyhow::Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).context("peak memory needs Linux")?;
    let kilobytes = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .trim()
            .strip_suffix(" kB")?
            .parse::<f64>()
            .ok()
    });
    Ok(kilobytes.context("no peak is given")? * 1024.0 / 1e6)
}
