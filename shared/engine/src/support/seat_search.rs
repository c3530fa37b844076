//! Finds seats that fit while reading as little as it can, or proves that there are none.
//!
//! The first try is one block, chosen at random and read afresh. What memory says of the directory
//! guides the choice at any age, but only pages and blocks read just now can prove a sale sold out.

use std::collections::{BTreeMap, BTreeSet};

use berth_domain::{
    Block, Placement,
    picking::{self, Pick},
    reservation::AtHand,
    sale::Stock,
    wish::Wish,
};
use rand::{RngExt, seq::IndexedRandom};
use tokio::time::Instant;

use super::{
    directory,
    memory::Aged,
    offered::{Found, Offered},
};
use crate::{Engine, Error, Result};

/// How many blocks each round reads. A search that needs more answers `busy`, and has by then
/// summarised what it read, so the next one gets further.
const ROUNDS: [usize; 16] = [1, 1, 2, 4, 8, 8, 16, 16, 32, 32, 32, 32, 32, 32, 32, 32];
/// How many blocks to look at for seats that are closer together, or at a window.
const LOOK_AROUND: usize = 8;

pub(crate) struct SeatSearch<'a> {
    engine: &'a Engine,
    stock: Stock<'a>,
    wish: &'a Wish,
    /// Pages read before this prove nothing.
    trust_from: Instant,
    started: Instant,
    /// The block in which the last race was lost.
    avoid: Option<u32>,
    seen: BTreeSet<u32>,
    /// Those of the blocks seen that have a seat that fits.
    useful: Offered<'a>,
}

/// Since when nothing that fits has stayed free, if this instance proved that within the last second.
pub(crate) fn known_sold_out(engine: &Engine, stock: Stock<'_>, wish: &Wish) -> Option<Instant> {
    let known = engine
        .memory
        .sold_out
        .get(&(stock.into(), wish.span, wish.seat_changes))?;
    (wish.seats.is_empty() && known.is_fresh() && known.value <= wish.quantity).then_some(known.since)
}

impl<'a> SeatSearch<'a> {
    pub(crate) fn new(
        engine: &'a Engine,
        stock: Stock<'a>,
        wish: &'a Wish,
        at_hand: &'a AtHand,
        trust_from: Instant,
        avoid: Option<u32>,
    ) -> Self {
        Self {
            engine,
            stock,
            wish,
            trust_from,
            started: Instant::now(),
            avoid,
            seen: BTreeSet::new(),
            useful: Offered::new(stock, at_hand),
        }
    }

    pub(crate) async fn run(mut self) -> Result<Found> {
        let mut best: Option<Pick> = None;
        for (round, width) in ROUNDS.into_iter().enumerate() {
            let mut blocks = self.choose(if best.is_some() {
                LOOK_AROUND - self.seen.len()
            } else {
                width
            });
            if round == 0 {
                blocks.extend(self.useful.blocks_at_hand());
                blocks.sort_unstable();
                blocks.dedup();
            }
            if !blocks.is_empty() {
                self.read(&blocks, round).await?;
                best = self
                    .engine
                    .dice
                    .roll(|rng| picking::pick(self.stock.plan, &self.useful.blocks, self.wish, rng));
            }
            if let Some(pick) = &best {
                if pick.ideal || blocks.is_empty() || self.seen.len() >= LOOK_AROUND {
                    return Ok(self.seats(pick));
                }
            } else if blocks.is_empty()
                && let Some(since) = self.prove().await?
            {
                return self.sold_out(since);
            }
        }
        best.map(|pick| self.seats(&pick)).ok_or(Error::OutOfTries)
    }

    fn sold_out(self, since: Instant) -> Result<Found> {
        self.useful.check_sound()?;
        let fitting: usize = self
            .useful
            .blocks
            .iter()
            .map(|block| block.count_free(self.wish.span))
            .sum();
        let too_many = Aged {
            value: fitting + 1,
            since,
        };
        self.engine
            .memory
            .sold_out
            .put((self.stock.into(), self.wish.span, 0), too_many, 0);
        Ok(Found::SoldOut { since })
    }

    /// Up to `count` blocks that have not been read and are not known to be useless.
    fn choose(&self, count: usize) -> Vec<u32> {
        let pages = self.stock.plan.pages();
        let first = self.engine.dice.roll(|rng| rng.random_range(0..pages));
        let mut chosen = Vec::new();
        let mut last_resort = None;
        for page in (first..pages).chain(0..first) {
            let mut open = self.open_blocks(page);
            if let Some(place) = open.iter().position(|block| Some(*block) == self.avoid) {
                last_resort = Some(open.remove(place));
            }
            self.engine
                .dice
                .roll(|rng| chosen.extend(open.sample(rng, count - chosen.len())));
            if chosen.len() == count {
                break;
            }
        }
        chosen.extend(last_resort.filter(|_| chosen.len() < count));
        chosen.sort_unstable();
        chosen
    }

    fn open_blocks(&self, page: u32) -> Vec<u32> {
        let known = directory::known(self.engine, self.stock, page);
        let may_fit = |block: &u32| {
            known
                .as_ref()
                .is_none_or(|known| known.value.may_fit(*block, self.wish.span))
        };
        self.unseen_blocks(page).filter(may_fit).collect()
    }

    /// Those that have a seat on sale and have not been read.
    fn unseen_blocks(&self, page: u32) -> impl Iterator<Item = u32> {
        let blocks = self.stock.plan.blocks_of(page);
        blocks.filter(|block| !self.seen.contains(block) && self.stock.has_seats_on_sale(*block))
    }

    async fn read(&mut self, numbers: &[u32], round: usize) -> Result<()> {
        let blocks = self.engine.store.blocks(self.stock, numbers).await?;
        self.seen.extend(numbers);
        // A summary speaks of withdrawn seats too, since they may come back on sale.
        let full: Vec<&Block> = blocks
            .iter()
            .filter(|block| block.count_free(self.wish.span) == 0)
            .collect();
        directory::summarise(self.engine, self.stock, full).await;
        for block in blocks {
            self.useful.add(self.engine, block);
        }
        self.useful.blocks.retain(|block| block.count_free(self.wish.span) > 0);

        // Two blank rounds in a row: what memory says of the other pages is out of date too.
        if round == 1 && self.useful.blocks.is_empty() {
            let stale = |page: &u32| self.since(*page).is_none() && !self.open_blocks(*page).is_empty();
            let stale: Vec<u32> = (0..self.stock.plan.pages()).filter(stale).collect();
            directory::read(self.engine, self.stock, &stale).await?;
        }
        Ok(())
    }

    /// When a page was read, if that is recent enough to count.
    fn since(&self, page: u32) -> Option<Instant> {
        directory::known(self.engine, self.stock, page)
            .map(|known| known.since)
            .filter(|since| *since >= self.trust_from)
    }

    /// The start of the oldest read in a proof that no block is left, if there is one.
    async fn prove(&self) -> Result<Option<Instant>> {
        let unseen = |page: &u32| self.unseen_blocks(*page).next().is_some();
        // Judged on copies, since another request of this instance may replace a page meanwhile.
        let mut pages = BTreeMap::new();
        let mut stale = Vec::new();
        for page in (0..self.stock.plan.pages()).filter(unseen) {
            match directory::known(self.engine, self.stock, page).filter(|known| known.since >= self.trust_from) {
                Some(known) => drop(pages.insert(page, known)),
                None => stale.push(page),
            }
        }
        pages.extend(
            stale
                .iter()
                .copied()
                .zip(directory::read(self.engine, self.stock, &stale).await?),
        );

        let ruled_out = pages.iter().all(|(number, page)| {
            self.unseen_blocks(*number)
                .all(|block| !page.value.may_fit(block, self.wish.span))
        });
        Ok(ruled_out.then(|| pages.values().map(|page| page.since).fold(self.started, Instant::min)))
    }

    fn seats(&self, pick: &Pick) -> Found {
        self.useful.choose(Placement::throughout(&pick.seats))
    }
}
