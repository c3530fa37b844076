//! Joining a waiting list, reading one's place in it, and leaving it. Offers are the [matcher](crate::matcher)'s.

use berth_domain::{
    BuyerId, Refusal, Reservation, ReservationId, Sale, SaleId, json,
    reservation::{Basis, Trip},
    waitlist::{Waiter, WaiterChange},
    wish::{SellRequest, Wish},
};
use berth_store::{Commit, Guard};

use crate::{
    Engine, Error, Paged, Paging, Result, catalog, publish,
    sell::Entrant,
    support::{positions, rate_limit},
};

const MAX_TRIES: u32 = 8;

/// An entry as it is shown.
pub struct Standing {
    pub waiter: Waiter,
    pub sale: Sale,
    /// 1 for the first who is waiting in its class.
    pub position: Option<usize>,
}

/// `body` is a sell request as JSON. Its event calls the matcher, so one that free stock fits is soon offered it.
pub async fn join(engine: &Engine, entrant: &Entrant<'_>, body: &[u8]) -> Result<Standing> {
    let sale = catalog::sale(engine, entrant.sale).await?;
    rate_limit::count(engine, entrant.buyer, &sale).await?;
    let request: SellRequest = json::parse(body)?;
    request.check_plain("on a waiting list")?;
    // No key of a client's has a space, so this is never a reservation's id.
    let id = ReservationId::keyed(
        entrant.buyer,
        entrant.sale,
        &format!("wait {}", engine.dice.key_unless(entrant.key)),
    );

    let wish = request.resolve(&sale, entrant.document_key);
    let joined = match &wish {
        Ok(wish) => try_join(engine, entrant, &sale, id, wish).await,
        Err(invalid) => Err(invalid.clone().into()),
    };
    let waiter = match joined {
        Ok(waiter) => waiter,
        Err(refusal @ (Error::Refused(_) | Error::OutOfTries)) => {
            let earlier = engine.store.waiter(id).await?.ok_or(refusal)?;
            // A request that the sale has since made invalid cannot be compared.
            let is_same = wish.ok().is_none_or(|wish| wish.fingerprint() == earlier.fingerprint);
            Some(earlier)
                .filter(|earlier| is_same && earlier.buyer == *entrant.buyer)
                .ok_or(Refusal::KeyReused)?
        }
        Err(error) => return Err(error),
    };

    // It has joined, so nothing may turn the answer into an error.
    let position = positions::of(engine, &waiter).await.unwrap_or_default();
    Ok(Standing { waiter, sale, position })
}

async fn try_join(
    engine: &Engine,
    entrant: &Entrant<'_>,
    sale: &Sale,
    id: ReservationId,
    wish: &Wish,
) -> Result<Waiter> {
    let now = engine.now();
    if entrant.url_expires_at <= now {
        return Err(Refusal::BadUrl("this URL has expired; ask for another").into());
    }
    let change = Waiter::join(id, entrant.buyer.clone(), sale, wish, now)?;
    let offer = engine.dice.roll(|rng| change.after.draft_offer(sale, now, rng))?;
    check_buyer(engine, &offer).await?;

    for tries in 0..MAX_TRIES {
        match commit(engine, std::slice::from_ref(&change)).await? {
            Commit::Done => return Ok(change.after),
            Commit::ReservationChanged(_) => break,
            _ => engine.dice.back_off(tries).await,
        }
    }
    Err(Error::OutOfTries)
}

/// The limit and the documents, as they would be checked for buying.
async fn check_buyer(engine: &Engine, offer: &Reservation) -> Result<()> {
    let segment = offer.first();
    if segment.terms.limit.is_some() {
        let counts = engine.store.counts(&segment.sale, &[offer.id]).await?;
        segment.check_limit(counts.into_values().sum())?;
    }
    let trips = offer.trips();
    let documents = trips.iter().flat_map(Trip::documents).collect();
    Ok(engine
        .store
        .basis(Vec::new(), documents)
        .await?
        .check_trips(&trips, engine.now())?)
}

async fn commit(engine: &Engine, waiters: &[WaiterChange]) -> Result<Commit> {
    let guard = Guard {
        waiters,
        ..Guard::default()
    };
    let nothing = Basis::default();
    let commit = engine.store.commit(&[], &nothing, &nothing, &guard).await?;
    if matches!(commit, Commit::Done) {
        let events: Vec<_> = waiters.iter().filter_map(|change| change.event.clone()).collect();
        publish::events_soon(engine, &events).await;
    }
    Ok(commit)
}

/// Takes a step, and again on a newer entry whenever someone else got there first.
pub(crate) async fn step(
    engine: &Engine,
    mut waiter: Waiter,
    step: impl Fn(Waiter) -> std::result::Result<Option<WaiterChange>, Refusal>,
) -> Result<Waiter> {
    for tries in 0..MAX_TRIES {
        let Some(change) = step(waiter.clone())? else {
            return Ok(waiter);
        };
        if matches!(commit(engine, std::slice::from_ref(&change)).await?, Commit::Done) {
            return Ok(change.after);
        }
        engine.dice.back_off(tries).await;
        waiter = engine
            .store
            .waiter(waiter.id)
            .await?
            .ok_or(Refusal::NotFound("entry"))?;
    }
    Err(Error::OutOfTries)
}

async fn own(engine: &Engine, buyer: &BuyerId, id: ReservationId) -> Result<Waiter> {
    let found = match id.buyer_digest() == buyer.digest() {
        true => engine.store.waiter(id).await?,
        false => None,
    };
    Ok(found
        .filter(|found| found.buyer == *buyer)
        .ok_or(Refusal::NotFound("entry"))?)
}

async fn standing(engine: &Engine, waiter: Waiter) -> Result<Standing> {
    Ok(Standing {
        sale: catalog::sale(engine, &waiter.sale).await?,
        position: positions::of(engine, &waiter).await?,
        waiter,
    })
}

/// Another buyer's looks like one that does not exist.
pub async fn own_entry(engine: &Engine, buyer: &BuyerId, id: ReservationId) -> Result<Standing> {
    standing(engine, own(engine, buyer, id).await?).await
}

pub async fn own_entries(engine: &Engine, buyer: &BuyerId, paging: &Paging) -> Result<Paged<Standing>> {
    let Paged { items: waiters, next } = engine.store.waiters_by_digest(&buyer.digest(), paging).await?;
    let mut items = Vec::new();
    for waiter in waiters.into_iter().filter(|waiter| waiter.buyer == *buyer) {
        match standing(engine, waiter).await {
            Err(Error::Refused(Refusal::NotFound(_))) => {}
            standing => items.push(standing?),
        }
    }
    Ok(Paged { items, next })
}

pub async fn leave(engine: &Engine, buyer: &BuyerId, id: ReservationId) -> Result<Standing> {
    let waiter = own(engine, buyer, id).await?;
    standing(engine, step(engine, waiter, |waiter| waiter.leave(engine.now())).await?).await
}

/// Every entry of a sale, in the order of joining.
pub async fn entries(engine: &Engine, sale: &SaleId, paging: &Paging) -> Result<Paged<Standing>> {
    let sale = catalog::sale(engine, sale).await?;
    let page = engine.store.roster(sale.id(), paging).await?;
    let mut positions = positions::of_all(engine, &page.items).await?.into_iter();
    Ok(page.map(|waiter| Standing {
        waiter,
        sale: sale.clone(),
        position: positions.next().flatten(),
    }))
}
