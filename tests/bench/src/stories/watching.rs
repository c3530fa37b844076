//! A crowd that has one train's page open, each for a journey between random stops.

use std::time::Duration;

use futures_util::{TryStreamExt, stream::FuturesUnordered};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use tokio::time::Instant;

use super::{
    Replay,
    recording::{Recording, Step},
    stack::{Front, Stack},
    trains,
    visitor::Visitor,
};
use crate::demand::LEGS;

const MINUTE_MILLIS: u64 = 60_000;

/// Each watcher is somewhere in the recorded minute. What they use is metered for a `window`, after a `warm_up`.
pub(super) async fn replay(
    story: &Recording,
    front: Front,
    watchers: usize,
    [warm_up, window]: [Duration; 2],
) -> anyhow::Result<Replay> {
    let stack = Stack::deploy(trains::running(1, 1).await?, front).await;
    let started = Instant::now();
    let mut rng = StdRng::seed_from_u64(0);
    let watch = |_| {
        let steps = excerpt(story, rng.random_range(0..MINUTE_MILLIS), warm_up + window);
        let one = rng.random_range(0..=LEGS);
        let other = (one + rng.random_range(1..=LEGS)) % (LEGS + 1);
        let known = [
            ("sale", trains::FIRST_TRAIN.to_owned()),
            ("from", one.min(other).to_string()),
            ("to", one.max(other).to_string()),
        ];
        let visitor = Visitor::new(&stack, known);
        async move { visitor.play(&steps, started).await.map(drop) }
    };

    let crowd: FuturesUnordered<_> = (0..watchers).map(watch).collect();
    let minutes = watchers as f64 * window.as_secs_f64() / 60.0;
    Replay::while_steady(&stack, crowd.try_collect(), [warm_up, window], minutes).await
}

/// The steps of a minute that is played over and over, from one of its moments on.
fn excerpt(story: &Recording, from_millis: u64, length: Duration) -> Vec<Step> {
    let shifted = |step: &Step| (step.at_millis + MINUTE_MILLIS - from_millis) % MINUTE_MILLIS;
    let within = story
        .steps
        .iter()
        .filter(|step| Duration::from_millis(shifted(step)) < length);
    let mut steps: Vec<Step> = within
        .map(|step| Step {
            at_millis: shifted(step),
            ..step.clone()
        })
        .collect();
    steps.sort_by_key(|step| step.at_millis);
    steps
}
