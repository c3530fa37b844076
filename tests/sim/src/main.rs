//! Runs any number of seeds, or replays one.

use std::process::ExitCode;

use berth_sim::{Bug, Outcome, Tally, expected_hits, run_seeds, trace_seed};
use clap::Parser;

/// From this many seeds on, a fault or a recovery path that was never hit means that the run is too weak.
const SEEDS_TO_HIT_EVERYTHING: u64 = 5000;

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
    /// Replay only the first seed, and print every request, call and log line
    #[arg(long, conflicts_with = "seeds")]
    trace: bool,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let is_clean = if args.trace { replay(&args) } else { survey(&args) };
    if is_clean { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn replay(args: &Args) -> bool {
    let outcome = trace_seed(args.first_seed, args.bug);
    report(args.first_seed, &outcome);
    outcome.broken.is_empty()
}

fn report(seed: u64, outcome: &Outcome) {
    for broken in outcome.broken.iter().take(5) {
        println!("seed {seed}: {broken}");
    }
}

fn survey(args: &Args) -> bool {
    let &Args {
        first_seed, seeds, bug, ..
    } = args;
    let mut tally: Tally = expected_hits().into_iter().map(|name| (name, 0)).collect();
    let mut done = 0;
    let mut failed = 0;
    run_seeds(first_seed..first_seed.saturating_add(seeds), bug, |seed, outcome| {
        done += 1;
        failed += u64::from(!outcome.broken.is_empty());
        report(seed, &outcome);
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
    failed == 0 && (missed == 0 || seeds < SEEDS_TO_HIT_EVERYTHING)
}
