//! Blocks' masks for public answers, from reads that are less than a second old. Selling never uses these.

use std::{collections::BTreeMap, sync::Arc};

use berth_domain::{Block, Mask, Seat, Span, Timestamp, sale::Stock};
use tokio::time::Instant;

use super::memory::{Aged, SeenMasks};
use crate::{Engine, Result};

pub(crate) struct Masks {
    /// By block number. A withdrawn seat is full.
    blocks: BTreeMap<u32, Arc<[Mask]>>,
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

pub(crate) async fn masks(engine: &Engine, stock: Stock<'_>, numbers: &[u32]) -> Result<Masks> {
    let since = Instant::now();
    let now = engine.now();
    let mut masks = Masks {
        blocks: BTreeMap::new(),
        as_of: now,
        read: Vec::new(),
    };

    let mut missing = Vec::new();
    for number in numbers {
        match engine.memory.masks.get(&(stock.into(), *number)).filter(Aged::is_fresh) {
            Some(Aged {
                value: (as_of, known), ..
            }) => {
                masks.as_of = masks.as_of.min(as_of);
                masks.blocks.insert(*number, known);
            }
            None => missing.push(*number),
        }
    }

    masks.read = engine.store.blocks(stock, &missing).await?;
    for block in &masks.read {
        let for_sale = |(index, seat): (u32, &Seat)| {
            if stock.plan.is_on_sale(index) {
                seat.mask
            } else {
                Seat::FULL.mask
            }
        };
        let value: SeenMasks = (now, block.indexed().map(for_sale).collect());
        masks.blocks.insert(block.number, value.1.clone());
        let bytes = size_of_val(&*value.1);
        engine
            .memory
            .masks
            .put((stock.into(), block.number), Aged { value, since }, bytes);
    }
    Ok(masks)
}
