//! The most sales a second that one product sustains, through to their orders, on tables of three sizes.

mod sell_out;
mod shop;
mod sweep;

use std::time::Duration;

use anyhow::anyhow;
use berth_sim::{
    cloud::{TableSize, Usage},
    in_virtual_time,
};
use shop::Seller;
use sweep::Step;

use crate::{
    baselines::counter::{Add, Counter},
    report::{
        Report,
        Target::{self, AtLeast},
    },
};

/// No run comes near selling it out.
const STOCK: u32 = 1_000_000;
/// As many as Berth has blocks, so that two transactions seldom meet on one.
const SHARDS: u32 = STOCK / 64;

const PLAIN: Seller = Seller::Berth {
    stock: STOCK,
    high_volume: false,
};
const HIGH_VOLUME: Seller = Seller::Berth {
    stock: STOCK,
    high_volume: true,
};
const SHARDED: Seller = counter(SHARDS, Add::InTransaction);

const fn counter(shards: u32, add: Add) -> Seller {
    Seller::Counter(Counter {
        stock: STOCK,
        shards,
        add,
    })
}

struct Table {
    name: &'static str,
    size: TableSize,
    /// How long each step is measured. A large table needs less time for as many sales.
    seconds: u64,
}

const NEW: Table = Table {
    name: "New table",
    size: TableSize::NEW,
    seconds: 8,
};
const DEFAULT_QUOTA: Table = Table {
    name: "Default quota",
    size: TableSize::DEFAULT_QUOTA,
    seconds: 2,
};
const RAISED: Table = Table {
    name: "Raised quota",
    size: TableSize::RAISED,
    seconds: 1,
};

pub(crate) fn within_default_quota(report: &mut Report) -> anyhow::Result<()> {
    let one_counter = [Add::InTransaction, Add::Before].map(|add| counter(1, add));
    let sharded = [SHARDED, counter(SHARDS, Add::Before)];
    for seller in one_counter.into_iter().chain(sharded) {
        in_virtual_time(sell_out::check(seller))?;
    }
    NEW.knees(report, [PLAIN])?;

    let [_, berth] = DEFAULT_QUOTA.knees(report, [PLAIN, HIGH_VOLUME])?;
    let by_quota = f64::from(DEFAULT_QUOTA.size.quota) / berth.a_sale(|usage| usage.write_units);
    report.modelled(
        "Default quota, Berth, high volume: % of the quota divided by its write units a sale",
        100.0 * berth.sales_a_second / by_quota,
        AtLeast(90.0),
    );
    DEFAULT_QUOTA.knees(report, one_counter)?;
    DEFAULT_QUOTA.knees(report, sharded).map(drop)
}

pub(crate) fn with_raised_quota(report: &mut Report) -> anyhow::Result<()> {
    let [_, berth, sharded] = RAISED.knees(report, [PLAIN, HIGH_VOLUME, SHARDED])?;
    report.modelled(
        "Raised quota: Berth's sales a second at high volume",
        berth.sales_a_second,
        AtLeast(20_000.0),
    );
    report.modelled(
        "Raised quota: times the sharded counter's",
        berth.sales_a_second / sharded.sales_a_second,
        AtLeast(1.0),
    );
    Ok(())
}

impl Table {
    /// Each seller has a world and a thread to itself.
    fn knees<const N: usize>(&self, report: &mut Report, sellers: [Seller; N]) -> anyhow::Result<[Step; N]> {
        let knee = |seller| in_virtual_time(sweep::knee(seller, self.size, Duration::from_secs(self.seconds)));
        let runs = std::thread::scope(|scope| {
            let threads = sellers.map(|seller| scope.spawn(move || knee(seller)));
            threads.map(|thread| thread.join())
        });

        let mut knees = Vec::new();
        for (seller, run) in sellers.into_iter().zip(runs) {
            let what = format!("{}, {seller}", self.name);
            let knee = run.map_err(|_| anyhow!("{what}: the run panicked"))??;
            describe(report, &what, &knee);
            knees.push(knee);
        }
        knees.try_into().map_err(|_| anyhow!("a run is missing"))
    }
}

fn describe(report: &mut Report, what: &str, knee: &Step) {
    let busiest = format!("% used of the busiest partition, most by `{}`", knee.busiest_key);
    for (name, value) in [
        ("sales a second", knee.sales_a_second),
        ("sellers", knee.sellers as f64),
        ("p99, in milliseconds", 1000.0 * knee.p99_seconds),
        ("table write units a sale", knee.a_sale(Usage::table_write_units)),
        ("index write units a sale", knee.a_sale(|usage| usage.index_write_units)),
        ("read units a sale", knee.a_sale(|usage| usage.read_units)),
        (&busiest, 100.0 * knee.busiest_share),
    ] {
        report.modelled(&format!("{what}: {name}"), value, Target::None);
    }
}
