//! The demand that is waiting, by journey.

use std::collections::BTreeMap;

use berth_domain::SaleId;
use serde::Deserialize;

use super::section;
use crate::{api::Api, output};

#[derive(Deserialize)]
struct Entry {
    class: String,
    from: Option<Stop>,
    to: Option<Stop>,
    quantity: u64,
    state: String,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Stop {
    index: usize,
    name: String,
}

#[derive(Default)]
struct Demand {
    entries: u64,
    items: u64,
}

/// The rest of a sale is public, so without an operator's token this part is only left out.
pub(super) async fn print(api: &Api, id: &SaleId) -> anyhow::Result<()> {
    match count(api, id).await {
        Ok(rows) if rows.is_empty() => output::line("\nNobody is waiting."),
        Ok(rows) => section(["CLASS", "WAITING", "SEATS OR UNITS", "JOURNEY"], rows),
        Err(error) => {
            output::note(format_args!("the waiting list is not shown: {error:#}"));
            Ok(())
        }
    }
}

/// The largest demand first.
async fn count(api: &Api, id: &SaleId) -> anyhow::Result<Vec<[String; 4]>> {
    let mut journeys = BTreeMap::<_, Demand>::new();
    let path = format!("/v1/admin/sales/{id}/waitlist");
    let mut pages = api.pages(&path);
    while let Some(entries) = pages.next::<Entry>().await? {
        for entry in entries.into_iter().filter(|entry| entry.state == "waiting") {
            let demand = journeys.entry((entry.class, entry.from.zip(entry.to))).or_default();
            demand.entries += 1;
            demand.items += entry.quantity;
        }
    }

    let mut journeys: Vec<_> = journeys.into_iter().collect();
    journeys.sort_by_key(|(_, demand)| std::cmp::Reverse(demand.items));
    let rows = journeys.into_iter().map(|((class, ends), demand)| {
        let journey = ends.map(|(from, to)| format!("{} to {}", from.name, to.name));
        [
            class,
            demand.entries.to_string(),
            demand.items.to_string(),
            journey.unwrap_or_default(),
        ]
    });
    Ok(rows.collect())
}
