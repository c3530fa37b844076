//! Takes seats or units off sale for the operator, and puts them back.

use berth_domain::{
    BuyerId, Placement, Refusal, Reservation, ReservationId, Sale, SaleId,
    reservation::{BlockTerms, State},
    wish::{BlockRequest, Wish},
};

use crate::{
    Cursor, Engine, Error, Paged, Paging, Result, catalog,
    support::{
        memory::Aged,
        part::Part,
        seating::{Seated, Seating, Tries},
        step,
    },
};

/// Blocks of one sale are stored one at a time, so a round is repeated for each that comes first.
const MAX_ROUNDS: u32 = 40;
/// Of 1,000 blocks each. A sale with more counts as having one in force.
const MAX_PAGES: usize = 20;

/// All of them or none. A repeat with the same key gives the same block, even if it has ended.
pub async fn block(
    engine: &Engine,
    sale: &SaleId,
    by: &BuyerId,
    key: Option<&str>,
    request: &BlockRequest,
) -> Result<Reservation> {
    // No key has a space, so this is never the id of the operator's own purchase.
    let id = match key {
        Some(key) => ReservationId::keyed(by, sale, &format!("block {key}")),
        None => engine.dice.roll(|rng| ReservationId::random(by, rng)),
    };
    for round in 0..MAX_ROUNDS {
        let sale = catalog::current(engine, sale).await?;
        let wish = request.resolve(&sale.value)?;
        let refusal = match try_once(engine, &sale, &wish, id, by, request.into()).await {
            Ok(Seated::Won(block)) => return Ok(*block),
            Ok(Seated::SaleChanged) => {
                engine.dice.back_off(round).await;
                continue;
            }
            Ok(Seated::ReservationChanged(_)) => Error::OutOfTries,
            Ok(Seated::SoldOut { .. }) => Refusal::SoldOut.into(),
            Err(error @ Error::Refused(_)) => error,
            Err(error) => return Err(error),
        };
        let existing = engine.store.find_reservation(id).await?.ok_or(refusal)?;
        let same = existing.fingerprint == wish.fingerprint() && existing.block == Some(request.into());
        return if same {
            Ok(existing)
        } else {
            Err(Refusal::KeyReused.into())
        };
    }
    Err(Error::OutOfTries)
}

async fn try_once(
    engine: &Engine,
    sale: &Aged<Sale>,
    wish: &Wish,
    id: ReservationId,
    by: &BuyerId,
    terms: BlockTerms,
) -> Result<Seated> {
    sale.value.check_not_closed(wish.span, engine.now())?;
    let plan = sale.value.stock(Some(&wish.class))?.plan;
    let draft = Reservation::draft_block(id, by.clone(), &sale.value, wish, terms, engine.now())?;
    let place = |placements: &[Vec<Placement>]| {
        let mut placed = draft.clone();
        placed.segments.head.place(plan, &placements.concat());
        placed
    };
    Seating::new(engine, &[Part { sale, wish, segment: 0 }], &place)
        .run(&mut Tries::default())
        .await
}

/// Puts a block's seats back on sale.
pub async fn lift(engine: &Engine, sale: &Sale, id: ReservationId) -> Result<Reservation> {
    step::try_take(engine, find(engine, sale.id(), id).await?, Reservation::cancel).await
}

/// Also one that has ended.
pub(crate) async fn find(engine: &Engine, sale: &SaleId, id: ReservationId) -> Result<Reservation> {
    let found = engine.store.find_reservation(id).await?;
    let block = found.filter(|found| found.block.is_some() && found.first().sale == *sale);
    Ok(block.ok_or(Refusal::NotFound("block"))?)
}

pub async fn in_force(engine: &Engine, sale: &Sale, paging: &Paging) -> Result<Paged<Reservation>> {
    let ids = engine.store.block_ids(sale.id(), paging).await?;
    let mut items = engine.store.reservations(&ids.items).await?;
    items.retain(|block| block.state == State::Blocked);
    Ok(Paged { items, next: ids.next })
}

pub(crate) async fn has_any(engine: &Engine, sale: &Sale) -> Result<bool> {
    let mut cursor = Cursor::default();
    for _ in 0..MAX_PAGES {
        let page = in_force(engine, sale, &Paging { cursor, limit: 1000 }).await?;
        match page.next {
            Some(next) if page.items.is_empty() => cursor = next,
            _ => return Ok(!page.items.is_empty()),
        }
    }
    Ok(true)
}
