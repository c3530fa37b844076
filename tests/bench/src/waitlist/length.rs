//! What one offer costs as a train's list grows.
//!
//! Every waiter needs the middle leg, on one of the 144 journeys that have it, so a seat that comes back makes one offer.

use std::{collections::VecDeque, ops::Range, sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use berth_domain::{
    BuyerId, ReservationId, Sale, Span, Timestamp,
    reservation::Basis,
    waitlist::{WaitState, Waiter, WaiterChange},
    wish,
};
use berth_engine::{Engine, catalog};
use berth_runtime::Function;
use berth_sim::{
    World,
    cloud::{CHORES, Depth},
    in_virtual_time,
};
use berth_store::{Commit, Guard};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::{SALE, cancel, hold_all, with_a_list};
use crate::{
    demand::{self, LEGS, Wish},
    metering::{Cost, compare, weighted},
    report::{Report, Target},
};

const SEATS: usize = 64;
/// How many offers a cost is the mean of.
const SAMPLE: usize = 4;
const JOINS_A_TRANSACTION: usize = 16;
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) fn run(report: &mut Report, waiters: usize) -> anyhow::Result<()> {
    let tenth = waiters / 10;
    ensure!(tenth >= 3 * SAMPLE, "`offers` needs {} waiters or more", 30 * SAMPLE);
    in_virtual_time(async {
        let mut train = Train::sell_out().await?;
        let first_singles = train.load(tenth..2 * tenth, 1).await?;
        let mut next_in_line = VecDeque::from(first_singles);
        let short = train.offer_to(&mut next_in_line).await?;
        let what = format!("{tenth} waiters: an offer");
        report.modelled(&format!("{what}, units"), short.units, Target::None);
        report.modelled(&format!("{what}, seconds"), short.seconds, Target::None);

        train.load(2 * tenth..tenth + waiters, 1).await?;
        let long = train.offer_to(&mut next_in_line).await?;
        compare(report, &format!("{waiters} waiters: an offer"), short, long);

        // Seats come back singly, and these couples are ahead of everyone.
        train.load(0..tenth, 2).await?;
        let blocked = train.offer_to(&mut next_in_line).await?;
        let what = format!("The same behind {tenth} who do not fit");
        compare(report, &what, short, blocked);
        Ok(())
    })
}

struct Train {
    world: Arc<World>,
    engine: Engine,
    sale: Sale,
    /// Of whole seats.
    holds: Vec<Value>,
    sold_out_at: Timestamp,
    rng: StdRng,
}

impl Train {
    async fn sell_out() -> anyhow::Result<Self> {
        let world = World::new(0).await?;
        let wiring = world.wiring(Function::Admin);
        world.deliver();
        demand::define(&wiring, SALE, &with_a_list(demand::train(SEATS))).await?;
        let holds = hold_all(&world, &wiring, &Wish::journey(SALE, 0..LEGS), SEATS).await?;
        let engine = wiring.engine();
        Ok(Self {
            sale: catalog::sale(&engine, &SALE.parse()?).await?,
            sold_out_at: world.clock.now(),
            rng: StdRng::seed_from_u64(0),
            world,
            engine,
            holds,
        })
    }

    fn entry(&mut self, place: usize, quantity: usize) -> anyhow::Result<WaiterChange> {
        let from = self.rng.random_range(0..=LEGS / 2);
        let to = self.rng.random_range(LEGS / 2 + 1..=LEGS);
        let wish = wish::Wish::any("second", Span::new(from, to).context("no such journey")?, quantity);
        let buyer: BuyerId = format!("waiter {place:029}").parse()?;
        let id = ReservationId::keyed(&buyer, self.sale.id(), "wait");
        let joined_at = self.sold_out_at.plus_millis(place as i64);
        Ok(Waiter::join(id, buyer, &self.sale, &wish, joined_at)?)
    }

    /// Stores the entries for these places of the list as joining does, but many to a transaction.
    async fn load(&mut self, places: Range<usize>, quantity: usize) -> anyhow::Result<Vec<ReservationId>> {
        let entries = places.map(|place| self.entry(place, quantity));
        let entries: Vec<WaiterChange> = entries.collect::<anyhow::Result<_>>()?;
        let nothing = Basis::default();
        for waiters in entries.chunks(JOINS_A_TRANSACTION) {
            let guard = Guard {
                waiters,
                ..Guard::default()
            };
            let commit = self.engine.store.commit(&[], &nothing, &nothing, &guard).await?;
            ensure!(matches!(commit, Commit::Done), "some entries were not stored");
        }
        Ok(entries.iter().map(|entry| entry.after.id).collect())
    }

    /// What the matcher uses for a seat that comes back, and how long until it rests. The right entry must get the seat.
    async fn offer_to(&mut self, next_in_line: &mut VecDeque<ReservationId>) -> anyhow::Result<Cost> {
        let world = &self.world;
        let mut mean = Cost::default();
        for id in next_in_line.drain(..SAMPLE) {
            sleep(Duration::from_secs(5)).await;
            world.cloud.take_usage();
            let started = Instant::now();
            cancel(world, &self.holds.pop().context("no hold is left")?).await?;
            while world.cloud.depth(CHORES) != Depth::default() {
                ensure!(started.elapsed() < PATIENCE, "the matcher did not come to rest");
                sleep(Duration::from_millis(1)).await;
            }
            let usage = world.cloud.take_usage().remove(&Function::Sweeper).unwrap_or_default();
            mean.units += weighted(&usage) / SAMPLE as f64;
            mean.seconds += started.elapsed().as_secs_f64() / SAMPLE as f64;

            let state = self.engine.store.waiter(id).await?.map(|waiter| waiter.state);
            ensure!(state == Some(WaitState::Offered), "the next in line is {state:?}");
        }
        Ok(mean)
    }
}
