//! People who search for a journey, at random moments. Every other one needs to change trains.

use std::time::Duration;

use anyhow::ensure;
use futures_util::{TryStreamExt, stream::FuturesUnordered};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use tokio::time::Instant;

use super::{
    Replay,
    recording::Recording,
    stack::{Front, Stack},
    trains::{self, JUNCTION},
    visitor::Visitor,
};
use crate::{demand::LEGS, timetable::FIRST_TRAIN};

const TRAINS_A_DAY: usize = 20;

/// How many search, for the trains of how many days.
pub(super) struct Searches {
    pub(super) a_second: f64,
    pub(super) days: i32,
    /// Searches go on for both, and what they use is metered for the second.
    pub(super) warm_up_and_window: [Duration; 2],
}

pub(super) async fn replay(story: &Recording, front: Front, searches: &Searches) -> anyhow::Result<Replay> {
    let stack = Stack::deploy(trains::running(searches.days, TRAINS_A_DAY).await?, front).await;
    let [warm_up, window] = searches.warm_up_and_window;
    let started = Instant::now();
    let mut rng = StdRng::seed_from_u64(0);
    let search = |number: usize| {
        let (from, to) = ends(number, &mut rng);
        let day = FIRST_TRAIN.plus_seconds(86_400 * rng.random_range(0..searches.days));
        let visitor = Visitor::new(&stack, [("from", from), ("to", to), ("date", day.date().to_string())]);
        let start = started + Duration::from_secs_f64((number as f64 + rng.random::<f64>()) / searches.a_second);
        async move {
            let answers = visitor.play(&story.steps, start).await?;
            let ways = answers.iter().map(|answer| &answer.body["items"][0]);
            let found = ways.filter(|way| way["sale"].is_string() || way["segments"].is_array());
            ensure!(found.count() == 1, "a search found no way, or both kinds");
            Ok(())
        }
    };

    let all = ((warm_up + window).as_secs_f64() * searches.a_second) as usize;
    let crowd: FuturesUnordered<_> = (0..all).map(search).collect();
    if warm_up.is_zero() {
        crowd.try_collect::<()>().await?;
        return Ok(Replay::of(&stack, all as f64));
    }
    let metered = window.as_secs_f64() * searches.a_second;
    Replay::while_steady(&stack, crowd.try_collect(), [warm_up, window], metered).await
}

/// From before the junction to after it, on the same line or on the other.
fn ends(number: usize, rng: &mut StdRng) -> (String, String) {
    let line = rng.random_range(0..2);
    (
        trains::station(line, rng.random_range(0..JUNCTION)),
        trains::station((line + number) % 2, rng.random_range(JUNCTION + 1..=LEGS)),
    )
}
