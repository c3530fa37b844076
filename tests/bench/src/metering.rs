//! What requests use in the simulation's calm world, and how that compares.

use berth_sim::{World, cloud::Usage};
use tokio::time::Instant;

use crate::report::{Report, Target::AtMost};

/// A write unit costs as much as this many read units.
const WRITE_WEIGHT: f64 = 5.0;
/// A partition is throttled when it is a whole second ahead. One that is 10 % over its limit gets this far in 5 s.
const MAX_SECONDS_AHEAD: f64 = 0.5;

#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    /// Weighted by their price.
    pub(crate) units: f64,
    pub(crate) seconds: f64,
}

pub(crate) fn weighted(usage: &Usage) -> f64 {
    usage.write_units * WRITE_WEIGHT + usage.read_units
}

/// What all functions use until `work` is done.
pub(crate) async fn metered<T>(
    world: &World,
    work: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<(T, Cost)> {
    world.cloud.take_usage();
    let started = Instant::now();
    let output = work.await?;
    let cost = Cost {
        units: world.cloud.take_usage().values().map(weighted).sum(),
        seconds: started.elapsed().as_secs_f64(),
    };
    Ok((output, cost))
}

/// `large` is the cost with ten times the data.
pub(crate) fn compare(report: &mut Report, what: &str, small: Cost, large: Cost) {
    report.modelled(&format!("{what}, units, ratio"), large.units / small.units, AtMost(1.3));
    report.modelled(
        &format!("{what}, time, ratio"),
        large.seconds / small.seconds,
        AtMost(1.3),
    );
}

/// A short run can be over a partition's limit without being throttled, so this also says how near one came.
pub(crate) fn check_partitions(report: &mut Report, what: &str, world: &World) {
    let tally = world.weather.tally();
    let throttles = tally.iter().filter(|(name, _)| name.starts_with("model: throttle"));
    let throttled: u64 = throttles.map(|(_, count)| count).sum();
    report.modelled(&format!("{what}: calls throttled"), throttled as f64, AtMost(0.0));

    let all = world.cloud.take_furthest_ahead().into_iter();
    let (kind, ahead) = all.max_by_key(|(_, ahead)| *ahead).unwrap_or_default();
    report.modelled(
        &format!("{what}: seconds of capacity used ahead, by a partition of `{kind}`"),
        ahead.as_secs_f64(),
        AtMost(MAX_SECONDS_AHEAD),
    );
}
