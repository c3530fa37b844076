//! Finds seats for passengers who may change on the way, once too few have turned out to be free throughout.
//!
//! The directory's summaries say how far any seat of a block is free from each stop, so they can prove that not even one
//! passenger gets through. Otherwise every block with a free leg on the journey is read: a train's class has 10,000 seats
//! at most, and they are nearly all sold by then.

use berth_domain::{
    Block,
    directory::Reach,
    reservation::AtHand,
    sale::Stock,
    seat_changes::{gets_through, pick},
    wish::Wish,
};
use tokio::time::Instant;

use super::{
    directory::{self, KnownPage},
    memory::Aged,
    offered::{Found, Offered},
};
use crate::{Engine, Result};

/// `calls` are the journey's. Pages that were read before `trust_from` prove nothing.
pub(crate) async fn find(
    engine: &Engine,
    stock: Stock<'_>,
    wish: &Wish,
    calls: &[usize],
    at_hand: &AtHand,
    trust_from: Instant,
) -> Result<Found> {
    let started = Instant::now();
    let pages = directory::all(engine, stock, trust_from).await?;
    let since = pages.iter().map(|page| page.since).fold(started, Instant::min);
    let mut offered = Offered::new(stock, at_hand);
    let numbers = blocks_to_read(stock, wish, calls, &pages, &offered.blocks_at_hand());
    let blocks = engine.store.blocks(stock, &numbers).await?;
    for block in &blocks {
        offered.add(engine, block.clone());
    }

    if let Some(placements) = engine
        .dice
        .roll(|rng| pick(stock.plan, &offered.blocks, wish, calls, rng))
    {
        return Ok(offered.choose(placements));
    }
    offered.check_sound()?;
    let is_overstated = |block: &&Block| {
        let known = pages[stock.plan.page_of(block.number) as usize]
            .value
            .blocks
            .get(&block.number);
        known != Some(&Reach::of(block, stock.plan.legs()))
    };
    directory::summarise(engine, stock, blocks.iter().filter(is_overstated).collect::<Vec<_>>()).await;
    let too_many = Aged {
        value: wish.quantity,
        since,
    };
    engine
        .memory
        .sold_out
        .put((stock.into(), wish.span, wish.seat_changes), too_many, 0);
    Ok(Found::SoldOut { since })
}

/// None, if the directory shows that nobody gets through.
fn blocks_to_read(stock: Stock<'_>, wish: &Wish, calls: &[usize], pages: &[KnownPage], at_hand: &[u32]) -> Vec<u32> {
    let farthest = |block: u32, from: usize| match at_hand.contains(&block) {
        true => usize::MAX,
        false => pages[stock.plan.page_of(block) as usize].value.farthest(block, from),
    };
    let has_a_free_leg = |block: &u32| (wish.span.start()..wish.span.end()).any(|from| from < farthest(*block, from));
    let on_sale = (0..stock.plan.blocks()).filter(|block| stock.has_seats_on_sale(*block));
    let blocks: Vec<u32> = on_sale.filter(has_a_free_leg).collect();

    let farthest_of_all = |from| blocks.iter().map(|block| farthest(*block, from)).fold(from, usize::max);
    if gets_through(calls, wish.seat_changes, farthest_of_all) {
        blocks
    } else {
        Vec::new()
    }
}
