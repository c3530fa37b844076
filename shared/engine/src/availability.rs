//! Counts what is free, for the public.

use std::{collections::BTreeSet, time::Duration};

use berth_domain::{Sale, Span, Timestamp, sale::Stock, search::MaxAge, seat_changes};
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::time::Instant;

use crate::{
    Engine, Result,
    support::{
        directory, list_first,
        memory::{fresh_from, older_from},
        quota, stock_reads,
    },
};

/// Up to here a class is counted seat by seat.
const EXACT_SEATS: u32 = 2000;
/// Above it, this many blocks stand for the rest.
const SAMPLE_BLOCKS: usize = 32;
/// A sample with nothing free is summarised and another drawn, so that a sold-out class soon shows 0.
const MAX_SAMPLES: usize = 8;
/// How many classes are counted at once. Each reads its own blocks side by side.
const CLASSES_AT_ONCE: usize = 4;

#[derive(Debug, Clone, Copy)]
pub struct Availability {
    pub available: u32,
    /// Always true of 0.
    pub exact: bool,
    /// When the oldest read behind it began.
    pub as_of: Timestamp,
}

#[derive(Debug, Clone)]
pub struct ClassCount {
    pub seats: Availability,
    /// Whether no seat is free throughout, and one change of seats would do.
    pub with_seat_change: bool,
    /// For each of its offers, what is left of its quota if it has one.
    pub quotas: Vec<Option<Availability>>,
}

impl ClassCount {
    pub fn as_of(&self) -> Timestamp {
        let quotas = self.quotas.iter().flatten().map(|quota| quota.as_of);
        quotas.fold(self.seats.as_of, Timestamp::min)
    }
}

/// One count for each class.
pub async fn count(
    engine: &Engine,
    sale: &Sale,
    stocks: &[Stock<'_>],
    span: Span,
    max_age: MaxAge,
) -> Result<Vec<ClassCount>> {
    let older = max_age.for_count(sale.settings.opens_at.instant(), engine.now());
    let counts: Vec<_> = stocks
        .iter()
        .map(|stock| count_class(engine, sale, *stock, span, older))
        .collect();
    stream::iter(counts).buffered(CLASSES_AT_ONCE).try_collect().await
}

async fn count_class(
    engine: &Engine,
    sale: &Sale,
    stock: Stock<'_>,
    span: Span,
    older: Duration,
) -> Result<ClassCount> {
    let stock = list_first::for_showing(engine, sale, stock).await?;
    let stock = stock.for_journey(span, engine.now());
    let seats = count_free(engine, stock, span, older).await?;
    let with_seat_change =
        seats.available == 0 && one_change_would_do(engine, stock, &sale.calls(span), older_from(older)).await?;
    let mut quotas = Vec::new();
    for offer in &stock.class.offers {
        quotas.push(match sale.quota(&stock.class.id, &offer.id) {
            Some(quota) => {
                let units = quota::on_sale(engine, sale, quota, fresh_from()).await?;
                Some(count_free(engine, units.value, Span::UNIT, older).await?)
            }
            None => None,
        });
    }
    Ok(ClassCount {
        seats,
        with_seat_change,
        quotas,
    })
}

/// Of a large class it reads only the blocks that may have a seat for the first or the last part of the journey.
async fn one_change_would_do(engine: &Engine, stock: Stock<'_>, calls: &[usize], trust_from: Instant) -> Result<bool> {
    if calls.len() < 3 {
        return Ok(false);
    }
    let mut blocks = BTreeSet::from_iter(0..stock.plan.blocks());
    if stock.plan.seats() > EXACT_SEATS {
        blocks.clear();
        for part in [&calls[..2], &calls[calls.len() - 2..]]
            .into_iter()
            .filter_map(|ends| Span::new(ends[0], ends[1]))
        {
            blocks.extend(open_blocks(engine, stock, part, trust_from).await?.0);
        }
    }
    let masks = stock_reads::masks(engine, stock, &Vec::from_iter(blocks), trust_from).await?;
    Ok(seat_changes::one_change_would_do(
        &Vec::from_iter(masks.all()),
        calls,
        stock.plan.legs(),
    ))
}

/// It may be so much `older` than usual, unless it is of the last few.
async fn count_free(engine: &Engine, stock: Stock<'_>, span: Span, older: Duration) -> Result<Availability> {
    let count = count_from(engine, stock, span, older_from(older)).await?;
    if !older.is_zero() && MaxAge::is_of_the_last_few(count.available) {
        return count_from(engine, stock, span, fresh_from()).await;
    }
    Ok(count)
}

async fn count_from(engine: &Engine, stock: Stock<'_>, span: Span, trust_from: Instant) -> Result<Availability> {
    if stock.plan.seats() > EXACT_SEATS {
        return estimate(engine, stock, span, trust_from).await;
    }
    let all: Vec<u32> = (0..stock.plan.blocks()).collect();
    let masks = stock_reads::masks(engine, stock, &all, trust_from).await?;
    Ok(Availability {
        available: masks.count_free(span),
        exact: true,
        as_of: masks.as_of,
    })
}

async fn estimate(engine: &Engine, stock: Stock<'_>, span: Span, trust_from: Instant) -> Result<Availability> {
    let (mut open, mut as_of) = open_blocks(engine, stock, span, trust_from).await?;
    for _ in 0..MAX_SAMPLES {
        // The same blocks each time, so that they come from memory.
        let sample: Vec<u32> = open
            .iter()
            .copied()
            .step_by(open.len().div_ceil(SAMPLE_BLOCKS).max(1))
            .collect();
        let masks = stock_reads::masks(engine, stock, &sample, trust_from).await?;
        let full: Vec<_> = masks.read.iter().filter(|block| block.count_free(span) == 0).collect();
        directory::summarise(engine, stock, full).await;
        as_of = as_of.min(masks.as_of);

        let free = masks.count_free(span);
        let exact = sample.len() == open.len();
        if exact || free > 0 {
            let seats: usize = open.iter().map(|block| stock.plan.seats_of(*block).len()).sum();
            let available = (free as usize * seats / masks.all().count().max(1)) as u32;
            return Ok(Availability {
                available,
                exact,
                as_of,
            });
        }
        open.retain(|block| !sample.contains(block));
    }
    Ok(Availability {
        available: 1,
        exact: false,
        as_of,
    })
}

/// The blocks that the directory does not rule out, and when its oldest page was read.
async fn open_blocks(
    engine: &Engine,
    stock: Stock<'_>,
    span: Span,
    trust_from: Instant,
) -> Result<(Vec<u32>, Timestamp)> {
    let pages = directory::all(engine, stock, trust_from).await?;
    let may_fit = |block: &u32| {
        stock.has_seats_on_sale(*block) && pages[stock.plan.page_of(*block) as usize].value.may_fit(*block, span)
    };
    let as_of = pages.iter().map(|page| page.as_of).fold(engine.now(), Timestamp::min);
    Ok(((0..stock.plan.blocks()).filter(may_fit).collect(), as_of))
}
