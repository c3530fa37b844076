//! Lists seats in order: whether each is free, for the public, or who owns it, for operators.

use std::{collections::BTreeMap, ops::Range};

use berth_domain::{Owner, Sale, Span, Timestamp, reservation::State, sale::Stock};

use crate::{
    Cursor, Engine, Paged, Paging, Result,
    support::{list_first, memory::fresh_from, stock_reads},
};

/// Seats are cheap, but their owners are loaded too, and a seat can have one for each leg.
const MAX_SEAT_LEGS: usize = 16_000;

#[derive(Debug)]
pub struct MappedSeat<'a, T> {
    pub stock: Stock<'a>,
    pub index: u32,
    pub value: T,
}

/// Neighbouring seats of one class.
struct Run<'a> {
    stock: Stock<'a>,
    seats: Range<u32>,
}

impl Run<'_> {
    fn blocks(&self) -> Vec<u32> {
        let plan = self.stock.plan;
        (plan.slot(self.seats.start).block..=plan.slot(self.seats.end - 1).block).collect()
    }
}

/// The seats on one page of a list that runs through all of `stocks`.
fn runs<'a>(stocks: &[Stock<'a>], cursor: &Cursor, limit: usize) -> Result<Paged<Run<'a>>> {
    let total: u32 = stocks.iter().map(|stock| stock.plan.seats()).sum();
    cursor.check(total)?;
    let mut page = cursor.part..total.min(cursor.part + limit as u32);
    let next = Some(Cursor::at(page.end)).filter(|next| next.part < total);

    let mut items = Vec::new();
    for stock in stocks {
        let size = stock.plan.seats();
        let seats = page.start..page.end.min(size);
        if !seats.is_empty() {
            items.push(Run { stock: *stock, seats });
        }
        page = page.start.saturating_sub(size)..page.end.saturating_sub(size);
    }
    Ok(Paged { items, next })
}

/// Whether each seat is free for a journey, and when the oldest read behind that began.
pub async fn free_seats<'a>(
    engine: &Engine,
    sale: &Sale,
    stocks: &[Stock<'a>],
    span: Span,
    paging: &Paging,
) -> Result<(Paged<MappedSeat<'a, bool>>, Timestamp)> {
    let runs = runs(stocks, &paging.cursor, paging.limit)?;
    let mut items = Vec::new();
    let mut as_of = engine.now();
    for run in runs.items {
        let blocks = run.blocks();
        let stock = list_first::for_showing(engine, sale, run.stock).await?;
        let stock = stock.for_journey(span, engine.now());
        let masks = stock_reads::masks(engine, stock, &blocks, fresh_from()).await?;
        let first = run.stock.plan.seats_of(blocks[0]).start;
        for (index, mask) in (first..)
            .zip(masks.all())
            .filter(|(index, _)| run.seats.contains(index))
        {
            items.push(MappedSeat {
                stock: run.stock,
                index,
                value: mask.fits(span),
            });
        }
        as_of = as_of.min(masks.as_of);
    }
    Ok((Paged { items, next: runs.next }, as_of))
}

/// Each seat's owners, read afresh. One that was released between the two reads is left out.
pub async fn owners<'a>(
    engine: &Engine,
    stocks: &[Stock<'a>],
    paging: &Paging,
) -> Result<Paged<MappedSeat<'a, Vec<(Owner, State)>>>> {
    let legs = stocks.first().map_or(1, |stock| usize::from(stock.plan.legs()));
    let runs = runs(stocks, &paging.cursor, paging.limit.min(MAX_SEAT_LEGS / legs))?;
    let mut seats = Vec::new();
    for run in runs.items {
        for block in engine.store.blocks(run.stock, &run.blocks()).await? {
            let wanted = block.indexed().filter(|(index, _)| run.seats.contains(index));
            seats.extend(wanted.map(|(index, seat)| MappedSeat {
                stock: run.stock,
                index,
                value: seat.owners.clone(),
            }));
        }
    }

    let ids: Vec<_> = seats
        .iter()
        .flat_map(|seat| &seat.value)
        .map(|owner| owner.reservation)
        .collect();
    let reservations = engine.store.reservations(&ids).await?;
    let live = reservations.iter().filter(|reservation| reservation.state.is_live());
    let states: BTreeMap<_, _> = live.map(|reservation| (reservation.id, reservation.state)).collect();
    let with_state = |owner: Owner| Some((owner, *states.get(&owner.reservation)?));
    Ok(Paged {
        items: seats,
        next: runs.next,
    }
    .map(|MappedSeat { stock, index, value }| MappedSeat {
        stock,
        index,
        value: value.into_iter().filter_map(with_state).collect(),
    }))
}
