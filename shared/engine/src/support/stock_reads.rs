//! Blocks' masks for public answers, from recent reads. Selling never uses these.

use std::collections::BTreeMap;

use berth_domain::{Block, Mask, Seat, Span, Timestamp, sale::Stock};
use tokio::time::Instant;

use super::memory::{Aged, SeenMasks};
use crate::{Engine, Result};

pub(crate) struct Masks {
    /// By block number. A seat that is not on sale is full.
    blocks: BTreeMap<u32, Vec<Mask>>,
    /// When the oldest read behind them began.
    pub(crate) as_of: Timestamp,
    /// Those that had to be read.
    pub(crate) read: Vec<Block>,
}

impl Masks {
    /// In seat order.
    pub(crate) fn all(&self) -> impl Iterator<Item = Mask> {
        self.blocks.values().flat_map(|masks| masks.iter().copied())
    }

    pub(crate) fn count_free(&self, span: Span) -> u32 {
        self.all().filter(|mask| mask.fits(span)).count() as u32
    }
}

/// None of them was read before `trust_from`.
pub(crate) async fn masks(engine: &Engine, stock: Stock<'_>, numbers: &[u32], trust_from: Instant) -> Result<Masks> {
    let since = Instant::now();
    let now = engine.now();
    let mut masks = Masks {
        blocks: BTreeMap::new(),
        as_of: now,
        read: Vec::new(),
    };

    let mut missing = Vec::new();
    for number in numbers {
        let known = engine.memory.masks.get(&(stock.into(), *number));
        match known.filter(|known| known.since > trust_from) {
            Some(Aged {
                value: (as_of, known), ..
            }) => {
                masks.as_of = masks.as_of.min(as_of);
                masks.blocks.insert(*number, on_sale(stock, *number, &known));
            }
            None => missing.push(*number),
        }
    }

    masks.read = engine.store.blocks(stock, &missing).await?;
    for block in &masks.read {
        let is_pooled = |seat: &Seat| stock.is_behind_a_list() && seat.is_pooled(stock.plan.legs());
        let shown = |seat: &Seat| if is_pooled(seat) { Seat::FULL.mask } else { seat.mask };
        let value: SeenMasks = (now, block.seats.iter().map(shown).collect());
        masks
            .blocks
            .insert(block.number, on_sale(stock, block.number, &value.1));
        let bytes = size_of_val(&*value.1);
        engine
            .memory
            .masks
            .put((stock.into(), block.number), Aged { value, since }, bytes);
    }
    Ok(masks)
}

fn on_sale(stock: Stock<'_>, block: u32, masks: &[Mask]) -> Vec<Mask> {
    let shown = |(seat, mask): (u32, &Mask)| if stock.is_on_sale(seat) { *mask } else { Seat::FULL.mask };
    stock.plan.seats_of(block).zip(masks).map(shown).collect()
}
