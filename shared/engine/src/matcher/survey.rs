//! Reads what is free in a class: all of it, or enough to fit anyone.

use std::collections::BTreeMap;

use berth_domain::{Block, Sale, directory::Page, sale::Stock, waitlist::Vacancy, wish::MAX_ITEMS};

use crate::{Engine, Result, support::directory};

/// With this many seats that fit any journey, a pass has enough to do, and the rest is left to the next.
const PLENTY: usize = 256;
const BLOCKS_A_READ: usize = 16;
/// While releases keep coming, the stock is never seen at rest.
const MAX_READS: usize = 3;

/// What a pass leaves to do.
pub(super) enum Left {
    Nothing,
    More,
    /// A release that has not shown yet. If its seat is lost it never will, so that is for the timer.
    Unseen,
}

pub(super) struct Survey<'a> {
    pub(super) vacancy: Vacancy<'a>,
    /// As they were before the blocks were read.
    pages: Vec<Page>,
    /// Whether every block that may have room was read.
    is_whole: bool,
    list_goes_on: bool,
}

pub(super) async fn pages(engine: &Engine, stock: Stock<'_>) -> Result<Vec<Page>> {
    engine
        .store
        .pages(stock, &(0..stock.plan.pages()).collect::<Vec<_>>())
        .await
}

impl<'a> Survey<'a> {
    /// A group's seats come back together. Half of that would fit a smaller group that joined later, so a read that a
    /// release has cut across is made again.
    pub(super) async fn read(engine: &Engine, sale: &Sale, stock: Stock<'a>) -> Result<Self> {
        let mut survey = Self::of(engine, sale, stock, pages(engine, stock).await?).await?;
        for _ in 1..MAX_READS {
            if !survey.is_whole || survey.vacancy.blocks.is_empty() {
                break;
            }
            let pages = pages(engine, stock).await?;
            if survey.agrees_with(&pages) {
                break;
            }
            survey = Self::of(engine, sale, stock, pages).await?;
        }
        Ok(survey)
    }

    async fn of(engine: &Engine, sale: &Sale, stock: Stock<'a>, pages: Vec<Page>) -> Result<Self> {
        let mut survey = Self {
            vacancy: Vacancy {
                stock,
                as_of: engine.now(),
                blocks: Vec::new(),
            },
            pages,
            is_whole: true,
            list_goes_on: sale.keeps_a_list(),
        };
        for numbers in survey.worth_reading().chunks(BLOCKS_A_READ) {
            if survey.vacancy.wholly_free() >= PLENTY {
                survey.is_whole = false;
                break;
            }
            let mut blocks = engine.store.blocks(stock, numbers).await?;
            blocks.sort_by_key(|block| block.number);
            let is_full = |block: &&Block| block.seats.iter().all(|seat| seat.is_full(stock.plan.legs()));
            directory::summarise(engine, stock, blocks.iter().filter(is_full)).await;

            blocks.retain(|block| !is_full(&block) || survey.page_of(block.number).has_pooled_seats(block.number));
            survey.vacancy.blocks.extend(blocks);
        }
        Ok(survey)
    }

    fn page_of(&self, block: u32) -> &Page {
        &self.pages[self.vacancy.stock.plan.page_of(block) as usize]
    }

    /// Those with pooled seats first, so that what came back is offered before what is on sale anyway.
    fn worth_reading(&self) -> Vec<u32> {
        let stock = self.vacancy.stock;
        let all = (0..stock.plan.blocks()).filter(|_| self.list_goes_on);
        let (mut pooled, others): (Vec<u32>, Vec<u32>) =
            all.partition(|block| self.page_of(*block).has_pooled_seats(*block));
        let has_room = |block: &u32| self.page_of(*block).may_have_room(*block) && stock.has_seats_on_sale(*block);
        pooled.extend(others.into_iter().filter(has_room));
        pooled
    }

    fn counted_releases(&self, block: &Block) -> u64 {
        self.page_of(block.number)
            .releases
            .get(&block.number)
            .copied()
            .unwrap_or(0)
    }

    /// Whether its page knows of a release that its seats do not show. A damaged seat never will.
    fn lags(&self, block: &Block) -> bool {
        block.releases() < self.counted_releases(block) && block.damage.is_empty()
    }

    fn agrees_with(&self, pages: &[Page]) -> bool {
        let is_current = |block: &Block| block.releases() <= self.counted_releases(block) && !self.lags(block);
        self.pages
            .iter()
            .zip(pages)
            .all(|(before, after)| before.returns == after.returns)
            && self.vacancy.blocks.iter().all(is_current)
    }

    /// Whether a waiter whom it does not fit would not fit the rest of the class either.
    pub(super) fn can_refuse(&self) -> bool {
        self.is_whole || self.vacancy.wholly_free() >= MAX_ITEMS
    }

    pub(super) async fn put_back_on_sale(&self, engine: &Engine) -> Result<Left> {
        if !engine.store.clear_seats(&self.vacancy.pooled()).await? {
            return Ok(Left::More);
        }
        let plan = self.vacancy.stock.plan;
        let mut cleared: Vec<BTreeMap<u32, u64>> = self.pages.iter().map(|page| page.cleared.clone()).collect();
        let mut left = Left::Nothing;
        for block in self
            .vacancy
            .blocks
            .iter()
            .filter(|block| self.counted_releases(block) > 0)
        {
            if self.lags(block) {
                left = Left::Unseen;
            } else {
                cleared[plan.page_of(block.number) as usize].insert(block.number, self.counted_releases(block));
            }
        }

        let is_unread = |number: &u32| self.vacancy.blocks.iter().all(|block| block.number != *number);
        let mut pooled = self
            .worth_reading()
            .into_iter()
            .filter(|block| self.page_of(*block).has_pooled_seats(*block));
        let is_settled = self.settle_pages(engine, &cleared).await? && !pooled.any(|block| is_unread(&block));
        Ok(if is_settled { left } else { Left::More })
    }

    /// For a sale that makes no offers now. Resuming it calls the matcher again.
    pub(super) async fn leave_pooled(&self, engine: &Engine) -> Result<Left> {
        let cleared: Vec<_> = self.pages.iter().map(|page| page.cleared.clone()).collect();
        Ok(if self.settle_pages(engine, &cleared).await? {
            Left::Nothing
        } else {
            Left::More
        })
    }

    async fn settle_pages(&self, engine: &Engine, cleared: &[BTreeMap<u32, u64>]) -> Result<bool> {
        let goes_on = self.list_goes_on;
        let mut is_settled = true;
        for ((number, page), cleared) in (0..).zip(&self.pages).zip(cleared) {
            if page.is_watched != goes_on || (goes_on && (page.is_due || page.cleared != *cleared)) {
                is_settled &= engine
                    .store
                    .settle_page(self.vacancy.stock, number, page, cleared, goes_on)
                    .await?;
            }
        }
        Ok(is_settled)
    }
}
