//! The blocks that a search has read, as its request may have them.

use std::collections::BTreeMap;

use berth_domain::{Block, Placement, Seat, SeatId, reservation::AtHand, sale::Stock};
use tokio::time::Instant;

use crate::{Engine, Error, Metric, Result};

pub(crate) enum Found {
    Seats(Chosen),
    /// Too few fitted at any time since then.
    SoldOut {
        since: Instant,
    },
}

#[derive(Default)]
pub(crate) struct Chosen {
    /// One for each item.
    pub(crate) placements: Vec<Placement>,
    /// The seats as they were read.
    pub(crate) read: Vec<(SeatId, Seat)>,
}

pub(crate) struct Offered<'a> {
    stock: Stock<'a>,
    at_hand: &'a AtHand,
    /// What is not on sale is full here, and what is at hand is free.
    pub(crate) blocks: Vec<Block>,
    /// The seats that are at hand, as they are stored.
    stored: BTreeMap<u32, Seat>,
    /// What is wrong with a seat that was passed over.
    damage: Option<String>,
}

impl<'a> Offered<'a> {
    pub(crate) fn new(stock: Stock<'a>, at_hand: &'a AtHand) -> Self {
        Self {
            stock,
            at_hand,
            blocks: Vec::new(),
            stored: BTreeMap::new(),
            damage: None,
        }
    }

    /// The directory has these as fuller than they are for this request.
    pub(crate) fn blocks_at_hand(&self) -> Vec<u32> {
        let mut blocks: Vec<u32> = self.at_hand.seats_in(self.stock).map(|seat| seat.slot.block).collect();
        blocks.sort_unstable();
        blocks.dedup();
        blocks
    }

    pub(crate) fn add(&mut self, engine: &Engine, block: Block) {
        for damage in block.damage.values() {
            tracing::error!(cause = damage, "a damaged seat is not being sold");
            engine.metrics.record(Metric::Fault);
            self.damage = Some(damage.clone());
        }
        let indexes = self.at_hand.seats_in(self.stock).map(|seat| seat.slot.seat);
        let own: Vec<(u32, Seat)> = indexes
            .filter_map(|index| Some((index, block.seat(index)?.clone())))
            .collect();

        let mut offered = self.stock.on_sale_of(block);
        for (index, seat) in own {
            offered.seats[(index - offered.first) as usize].mask = self.stock.closed_legs(index, &seat, self.at_hand);
            self.stored.insert(index, seat);
        }
        self.blocks.push(offered);
    }

    pub(crate) fn choose(&self, placements: Vec<Placement>) -> Found {
        let read = |index: u32| {
            let seat = self
                .stored
                .get(&index)
                .or_else(|| self.blocks.iter().find_map(|block| block.seat(index)));
            (self.stock.seat_id(index), seat.cloned().unwrap_or_default())
        };
        Found::Seats(Chosen {
            read: placements.iter().flat_map(Placement::seats).map(read).collect(),
            placements,
        })
    }

    /// A damaged seat may well be free, so with one in sight nothing is proved.
    pub(crate) fn check_sound(&self) -> Result<()> {
        self.damage.clone().map_or(Ok(()), |damage| Err(Error::Damaged(damage)))
    }
}
