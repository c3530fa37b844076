//! Finds the units of an offer's quota. They are searched like seats, once it is known which of them are on sale.

use berth_domain::{
    Block, Placement, Sale, Span,
    reservation::AtHand,
    sale::{QuotaStock, Stock, quota},
    wish::Wish,
};
use tokio::time::Instant;

use super::{
    directory,
    memory::Aged,
    offered::{Chosen, Found},
    seat_search::{self, SeatSearch},
};
use crate::{Engine, Result};

/// By then no instance sells under the quota as it was before a change, whatever the clocks say.
const SETTLES_AFTER_SECONDS: u32 = 6;

/// What this instance last worked out for a lowered quota.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Floor {
    first_on_sale: u32,
    /// How many releases its units had had. Only another can lower it.
    releases: u64,
    /// Whether no unit above the quota could still be taken when it was read.
    is_settled: bool,
}

fn units_for(wish: &Wish, quota: QuotaStock<'_>) -> Wish {
    Wish::any(&quota.units.class.id, Span::UNIT, wish.quantity)
}

/// Since when too few have stayed free, if this instance proved that within the last second.
pub(crate) fn known_used_up(engine: &Engine, sale: &Sale, wish: &Wish) -> Option<Instant> {
    let quota = wish.quota(sale).filter(|quota| !quota.is_lowered)?;
    seat_search::known_sold_out(engine, quota.units, &units_for(wish, quota))
}

/// One unit for each item. Those at hand come first, even above a lowered quota, since taking them over sells no more.
pub(crate) async fn find(
    engine: &Engine,
    sale: &Sale,
    quota: QuotaStock<'_>,
    wish: &Wish,
    at_hand: &AtHand,
    trust_from: Instant,
) -> Result<Found> {
    let own: Vec<u32> = at_hand
        .seats_in(quota.units)
        .map(|unit| unit.slot.seat)
        .take(wish.quantity)
        .collect();
    let mut rest = units_for(wish, quota);
    rest.quantity -= own.len();
    let mut found = match rest.quantity {
        0 => Found::Seats(Chosen::default()),
        _ => find_free(engine, sale, quota, &rest, trust_from).await?,
    };
    if let Found::Seats(chosen) = &mut found {
        chosen.placements.extend(Placement::throughout(&own));
    }
    Ok(found)
}

async fn find_free(
    engine: &Engine,
    sale: &Sale,
    quota: QuotaStock<'_>,
    wish: &Wish,
    trust_from: Instant,
) -> Result<Found> {
    let nothing = AtHand::default();
    let search = |units| SeatSearch::new(engine, units, wish, &nothing, trust_from, None).run();

    // An old floor is safe to sell from. Only a refusal needs today's.
    let old = remembered(engine, quota).map(|floor| quota.units_from(floor.value.first_on_sale));
    if let Some(units) = old
        && let found @ Found::Seats(_) = search(units).await?
    {
        return Ok(found);
    }
    let units = on_sale(engine, sale, quota, trust_from).await?;
    Ok(match search(units.value).await? {
        Found::SoldOut { since } => Found::SoldOut {
            since: since.min(units.since),
        },
        found => found,
    })
}

/// Those that are on sale, by what was read since `trust_from`.
pub(crate) async fn on_sale<'a>(
    engine: &Engine,
    sale: &Sale,
    quota: QuotaStock<'a>,
    trust_from: Instant,
) -> Result<Aged<Stock<'a>>> {
    if !quota.is_lowered || quota.size == 0 {
        return Ok(Aged {
            value: quota.units_from(0),
            since: Instant::now(),
        });
    }
    let floor = match remembered(engine, quota) {
        Some(floor) if floor.since >= trust_from => floor,
        known => {
            let floor = read_floor(engine, sale, quota, known.map(|known| known.value)).await?;
            engine.memory.floors.put(quota.units.into(), floor.clone(), 0);
            floor
        }
    };
    Ok(Aged {
        value: quota.units_from(floor.value.first_on_sale),
        since: floor.since,
    })
}

fn remembered(engine: &Engine, quota: QuotaStock<'_>) -> Option<Aged<Floor>> {
    let floor = engine.memory.floors.get(&quota.units.into())?;
    (floor.value.is_settled || floor.is_fresh()).then_some(floor)
}

/// Reads all the units, unless the directory shows that none has come back since the `known` floor.
async fn read_floor(engine: &Engine, sale: &Sale, quota: QuotaStock<'_>, known: Option<Floor>) -> Result<Aged<Floor>> {
    let since = Instant::now();
    let plan = quota.units.plan;
    if let Some(known) = known.filter(|known| known.is_settled) {
        let pages = directory::read(engine, quota.units, &(0..plan.pages()).collect::<Vec<_>>()).await?;
        if pages.iter().flat_map(|page| page.value.releases.values()).sum::<u64>() == known.releases {
            return Ok(Aged { value: known, since });
        }
    }

    let changed_at = sale.edition().made_at;
    let is_settled = changed_at.is_none_or(|at| at.plus_seconds(SETTLES_AFTER_SECONDS) <= engine.now());
    let blocks = engine
        .store
        .blocks(quota.units, &(0..plan.blocks()).collect::<Vec<_>>())
        .await?;
    let value = Floor {
        first_on_sale: quota::floor(&blocks, quota.size),
        releases: blocks.iter().map(Block::releases).sum(),
        is_settled,
    };
    Ok(Aged { value, since })
}
