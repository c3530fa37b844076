//! Adds sellers step by step, until the rate stops growing or the orders stop keeping up.
//!
//! Each seller serves one buyer after another. A step is measured from a moment at which every partition has spent its
//! burst, so that none does more in it than its limit allows.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
};

use anyhow::{Context, ensure};
use berth_sim::cloud::{TableSize, Usage};
use tokio::{
    task::{JoinSet, LocalSet},
    time::{Instant, sleep},
};

use super::shop::{Seller, Shop};
use crate::{demand, report::percentile};

const FIRST_SELLERS: usize = 1;
const MAX_STEPS: usize = 20;
/// For new instances to load the sale, and the orders' queue to reach its new length.
const SETTLING: Duration = Duration::from_millis(300);
/// A step has at least this many times the sellers of the last, and at most that many.
const LEAST_GROWTH: f64 = 1.1;
const MOST_GROWTH: f64 = 4.0;
/// The knee: a step must be this much faster than the last.
const LEAST_GAIN: f64 = 1.02;
/// The queues may grow by this share of a step's sales, and by one batch that is still being gathered.
const BACKLOG_SHARE: f64 = 0.02;
const BATCH: f64 = 100.0;

#[derive(Debug, Clone)]
pub(super) struct Step {
    pub(super) sellers: usize,
    pub(super) sales_a_second: f64,
    pub(super) p99_seconds: f64,
    keeps_up: bool,
    /// How much of its capacity the partition used that was nearest to its limit, and the kind of key that used most.
    pub(super) busiest_share: f64,
    pub(super) busiest_key: String,
    sales: f64,
    usage: Usage,
}

impl Step {
    pub(super) fn a_sale(&self, units: impl Fn(&Usage) -> f64) -> f64 {
        units(&self.usage) / self.sales
    }
}

/// What the sellers share.
struct Crowd {
    shop: Shop,
    buyers: Cell<usize>,
    is_over: Cell<bool>,
    /// Of each win since the step began.
    seconds_waited: RefCell<Vec<f64>>,
}

/// The fastest step in which the orders kept up. The whole run is audited.
pub(super) async fn knee(seller: Seller, table: TableSize, measuring: Duration) -> anyhow::Result<Step> {
    let crowd = Rc::new(Crowd {
        shop: Shop::open(seller, table).await?,
        buyers: Cell::new(0),
        is_over: Cell::new(false),
        seconds_waited: RefCell::default(),
    });
    let steps = LocalSet::new().run_until(climb(&crowd, measuring)).await?;
    crowd.shop.audit(crowd.buyers.get()).await?;

    let sustained = steps.into_iter().filter(|step| step.keeps_up);
    let fastest = sustained.max_by(|one, other| one.sales_a_second.total_cmp(&other.sales_a_second));
    fastest.context("the orders never kept up")
}

async fn climb(crowd: &Rc<Crowd>, measuring: Duration) -> anyhow::Result<Vec<Step>> {
    let mut sellers = JoinSet::new();
    let mut wanted = FIRST_SELLERS;
    let mut steps: Vec<Step> = Vec::new();
    for _ in 0..MAX_STEPS {
        for _ in sellers.len()..wanted {
            sellers.spawn_local(serve(crowd.clone()));
        }
        sleep(SETTLING).await;
        let step = measure(crowd, wanted, measuring).await;
        let backlog = if step.keeps_up {
            ""
        } else {
            ", and the orders fall behind"
        };
        eprintln!(
            "{}: {wanted} sellers make {:.0} sales a second{backlog}",
            crowd.shop.seller, step.sales_a_second
        );

        let last_rate = steps.last().map_or(0.0, |last| last.sales_a_second);
        let goes_on = step.keeps_up && step.sales_a_second > LEAST_GAIN * last_rate;
        // Long strides while the busiest partition has room, and short ones near its limit.
        let growth = step.busiest_share.recip().clamp(LEAST_GROWTH, MOST_GROWTH);
        wanted = (wanted + 1).max((wanted as f64 * growth) as usize);
        steps.push(step);
        if !goes_on {
            break;
        }
    }
    crowd.is_over.set(true);
    sellers.join_all().await.into_iter().collect::<anyhow::Result<()>>()?;
    Ok(steps)
}

async fn serve(crowd: Rc<Crowd>) -> anyhow::Result<()> {
    let instance = crowd.shop.instance();
    while !crowd.is_over.get() {
        let buyer = crowd.buyers.replace(crowd.buyers.get() + 1);
        let arrived = Instant::now();
        let answer = crowd.shop.ask(&instance, &crowd.shop.request(buyer)?).await?;
        ensure!(answer.status == 202, "a buyer was told {}", answer.body);
        crowd.seconds_waited.borrow_mut().push(arrived.elapsed().as_secs_f64());
    }
    Ok(())
}

async fn measure(crowd: &Crowd, sellers: usize, measuring: Duration) -> Step {
    let cloud = &crowd.shop.world.cloud;
    let backlog = demand::backlog(&crowd.shop.world) as f64;
    cloud.spend_burst();
    cloud.take_usage();
    cloud.take_busiest();
    crowd.seconds_waited.take();
    sleep(measuring).await;

    let mut seconds_waited = crowd.seconds_waited.take();
    let sales = seconds_waited.len() as f64;
    let busiest = cloud.take_busiest();
    let most = busiest.by_key.iter().max_by(|one, other| one.1.total_cmp(other.1));
    Step {
        sellers,
        sales_a_second: sales / measuring.as_secs_f64(),
        p99_seconds: percentile(&mut seconds_waited, 0.99),
        keeps_up: demand::backlog(&crowd.shop.world) as f64 <= backlog + BACKLOG_SHARE * sales + BATCH,
        busiest_share: busiest.seconds() / measuring.as_secs_f64(),
        busiest_key: most.map(|(key, _)| key.clone()).unwrap_or_default(),
        sales,
        usage: cloud.take_usage().into_values().sum(),
    }
}
