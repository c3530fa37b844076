//! One product on sale in the simulation's calm world, by Berth or by a counter design.

use std::{fmt, sync::Arc, time::Duration};

use anyhow::bail;
use axum::Router;
use berth_local::{Call, Wiring};
use berth_runtime::Function;
use berth_sim::{Answer, World, cloud::TableSize};
use tokio::time::sleep;

use crate::{
    baselines::{
        self, Design,
        counter::{self, Add, Counter},
    },
    demand::{self, Wish},
};

const SALE: &str = "s";
const MAX_REPEATS: usize = 1000;
const REPEAT_AFTER: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy)]
pub(super) enum Seller {
    Berth { stock: u32, high_volume: bool },
    Counter(Counter),
}

impl fmt::Display for Seller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Berth { high_volume: false, .. } => write!(f, "Berth"),
            Self::Berth { high_volume: true, .. } => write!(f, "Berth, high volume"),
            Self::Counter(Counter { shards, add, .. }) => {
                let name = if shards == 1 { "one counter" } else { "sharded counter" };
                let how = if add == Add::Before { ", ADD first" } else { "" };
                write!(f, "{name}{how}")
            }
        }
    }
}

pub(super) struct Shop {
    pub(super) world: Arc<World>,
    pub(super) seller: Seller,
    wiring: Wiring,
}

/// What one buyer at a time is served by. Berth's instances are the world's own.
pub(super) struct Instance(Option<Router>);

impl Shop {
    /// The templates' pollers deliver its orders, at the strength that they reach within ten seconds.
    pub(super) async fn open(seller: Seller, table: TableSize) -> anyhow::Result<Self> {
        let world = World::new(0).await?;
        world.cloud.resize_table(table);
        let wiring = world.wiring(Function::Admin);
        match seller {
            Seller::Berth { stock, high_volume } => {
                let mut definition = demand::goods(stock as usize);
                definition["high_volume"] = high_volume.into();
                demand::define(&wiring, SALE, &definition).await?;
                world.deliver_at_full_strength();
            }
            Seller::Counter(_) => {
                let writer = world.wiring(Function::OrderWriter);
                world.deliver_orders_to(move |messages| {
                    let writer = writer.clone();
                    async move { counter::write_orders(&writer, &messages).await.is_ok() }
                });
            }
        }
        Ok(Self { world, seller, wiring })
    }

    pub(super) fn instance(&self) -> Instance {
        Instance(match self.seller {
            Seller::Berth { .. } => None,
            Seller::Counter(counter) => {
                let wiring = self.world.wiring(Function::Sell);
                let seller = counter::Seller::new(counter, wiring.clone());
                Some(baselines::router(Design::Counter(Arc::new(seller)), wiring))
            }
        })
    }

    pub(super) fn request(&self, buyer: usize) -> anyhow::Result<Call> {
        Wish::unit(SALE).call(&self.wiring, buyer, true)
    }

    /// Repeats the request while it is told `busy`.
    pub(super) async fn ask(&self, instance: &Instance, request: &Call) -> anyhow::Result<Answer> {
        for _ in 0..MAX_REPEATS {
            let answer = match &instance.0 {
                Some(router) => Answer::read(request.clone().send(router).await).await,
                None => self.world.call(request.clone()).await,
            };
            if !answer.is_transient() {
                return Ok(answer);
            }
            sleep(REPEAT_AFTER).await;
        }
        bail!("a buyer was told `busy` {MAX_REPEATS} times")
    }

    /// Once the queues are empty. Fails unless exactly those who were told so have won.
    pub(super) async fn audit(&self, wins: usize) -> anyhow::Result<()> {
        demand::drain(&self.world).await?;
        match self.seller {
            Seller::Berth { .. } => demand::audit(&self.wiring, SALE, wins).await,
            Seller::Counter(counter) => counter::audit(&self.world, counter, wins as u64),
        }
    }
}
