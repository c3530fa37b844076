//! Holds what a counter design has stored against what its buyers were told.

use anyhow::{Context, ensure};
use berth_sim::World;
use serde_json::{Value, json};

use super::{Add, Counter, items::LIMIT_PER_BUYER};

#[derive(Debug, Default)]
struct Totals {
    sold: u64,
    counted: u64,
    reservations: u64,
    orders: u64,
}

pub(crate) fn audit(world: &World, counter: Counter, wins: u64) -> anyhow::Result<()> {
    let mut totals = Totals::default();
    let mut scan = Some(json!({}));
    while let Some(request) = scan {
        let page: Value = serde_json::from_str(&world.cloud.directly("Scan", request).body)?;
        for item in page["Items"].as_array().context("a scan has no items")? {
            totals.add(counter, item)?;
        }
        scan = page
            .get("LastEvaluatedKey")
            .map(|key| json!({"ExclusiveStartKey": key}));
    }

    let stock_adds_up = match counter.add {
        Add::InTransaction => totals.sold == wins,
        Add::Before => totals.sold >= wins,
    };
    ensure!(
        stock_adds_up && [totals.reservations, totals.counted, totals.orders] == [wins; 3],
        "{wins} were told they won, and {counter:?} has {totals:?}"
    );
    Ok(())
}

impl Totals {
    fn add(&mut self, counter: Counter, item: &Value) -> anyhow::Result<()> {
        let number = |name: &str| item[name]["N"].as_str().and_then(|number| number.parse::<u64>().ok());
        let sk = item["sk"]["S"].as_str().unwrap_or_default();
        if let Some(sold) = number("sold") {
            ensure!(sold <= counter.share(sk.parse()?).into(), "oversold: {item}");
            self.sold += sold;
        }
        if let Some(held) = number("held") {
            ensure!(held <= LIMIT_PER_BUYER, "over the limit: {item}");
            self.counted += held;
        }
        self.reservations += u64::from(sk.starts_with("reservation#"));
        self.orders += u64::from(sk == "order");
        Ok(())
    }
}
