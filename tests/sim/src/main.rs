//! Runs any number of seeds, or replays one.

use std::process::ExitCode;

use berth_sim::{Bug, Tally, expected_hits, run_seeds};
use clap::Parser;

/// From this many seeds on, a fault or a recovery path that was never hit means that the run is too weak.
const SEEDS_TO_HIT_EVERYTHING: u64 = 1000;

/// Berth under seeded faults. Fails if a promise broke.
#[derive(Parser)]
struct Args {
    #[arg(long, default_value_t = 0)]
    first_seed: u64,
    #[arg(long, default_value_t = 100)]
    seeds: u64,
    /// Plant a bug, to see the checker catch it
    #[arg(long)]
    bug: Option<Bug>,
}

fn main() -> ExitCode {
    let Args { first_seed, seeds, bug } = Args::parse();
    let mut tally: Tally = expected_hits().into_iter().map(|name| (name, 0)).collect();
    let mut done = 0;
    let mut failed = 0;
    run_seeds(first_seed..first_seed.saturating_add(seeds), bug, |seed, outcome| {
        done += 1;
        failed += u64::from(!outcome.broken.is_empty());
        outcome
            .broken
            .iter()
            .take(5)
            .for_each(|broken| println!("seed {seed}: {broken}"));
        outcome
            .tally
            .into_iter()
            .for_each(|(name, count)| *tally.entry(name).or_default() += count);
        if done % 250 == 0 {
            eprintln!("{done} of {seeds} seeds");
        }
        true
    });

    tally.iter().for_each(|(name, count)| println!("{count:>10}  {name}"));
    let missed = tally.values().filter(|count| **count == 0).count();
    println!("{done} seeds from {first_seed}: {failed} broke a promise; {missed} faults or paths were never hit");
    if failed > 0 || (missed > 0 && seeds >= SEEDS_TO_HIT_EVERYTHING) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}
