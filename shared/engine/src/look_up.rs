//! Finds reservations for those who ask.

use berth_domain::{BuyerId, Refusal, Reservation, ReservationId, look_up::Handle, reference::Reference, text};

use crate::{Cursor, Engine, Paged, Paging, Result, signed_tickets};

/// So many of the largest reservations still fit a function's answer.
const MAX_FOUND: usize = 20;
/// A list is the few that a code names, then an email's, then a buyer's. These are its cursor's parts.
const BY_CODE: u32 = 0;
const BY_EMAIL: u32 = 1;
const BY_BUYER: u32 = 2;

/// For an operator.
pub async fn reservation(engine: &Engine, id: ReservationId) -> Result<Reservation> {
    let found = engine.store.find_reservation(id).await?;
    Ok(found
        .filter(Reservation::is_visible)
        .ok_or(Refusal::NotFound("reservation"))?)
}

/// Another buyer's looks like one that does not exist.
pub async fn own_reservation(engine: &Engine, buyer: &BuyerId, id: ReservationId) -> Result<Reservation> {
    if id.buyer_digest() == buyer.digest() {
        let found = reservation(engine, id).await?;
        if found.buyer == *buyer {
            return Ok(found);
        }
    }
    Err(Refusal::NotFound("reservation").into())
}

pub async fn own_reservations(engine: &Engine, buyer: &BuyerId, paging: &Paging) -> Result<Paged<Reservation>> {
    engine.store.reservations_of(buyer, paging).await
}

/// Those whose id, reference, ticket, buyer, email or payment id is `query`, each once.
pub async fn find(engine: &Engine, query: &str, paging: &Paging) -> Result<Paged<Reservation>> {
    text::check("q", query, 4000)?;
    paging.cursor.check(BY_BUYER + 1)?;
    let email = Handle::email(query);
    let is_buyers = |found: &Reservation| found.buyer.as_str() == query && found.erased_at.is_none();
    let is_emails = |found: &Reservation| email.is_some() && found.email_handle() == email;

    let mut items = Vec::new();
    let mut at = paging.cursor.clone();
    while at.part <= BY_BUYER {
        let room = paging.limit.min(MAX_FOUND) - items.len();
        if room == 0 {
            return Ok(Paged { items, next: Some(at) });
        }
        let part = at.part;
        let within = Paging {
            cursor: at.in_part(0),
            limit: room,
        };
        let mut page = match (part, &email, query.parse()) {
            (BY_CODE, ..) => page_of(by_code(engine, query).await?, &within),
            (BY_EMAIL, Some(email), _) => by_handle(engine, email, &within).await?,
            (BY_BUYER, _, Ok(buyer)) => engine.store.reservations_of(&buyer, &within).await?,
            _ => page_of(Vec::new(), &within),
        };
        page.items.retain(|found| match part {
            BY_CODE => !is_emails(found) && !is_buyers(found),
            BY_EMAIL => is_emails(found) && !is_buyers(found),
            _ => true,
        });
        items.extend(page.items.into_iter().filter(Reservation::is_visible));

        match page.next {
            Some(next) => {
                return Ok(Paged {
                    items,
                    next: Some(next.in_part(part)),
                });
            }
            None => at = Cursor::at(part + 1),
        }
    }
    Ok(Paged { items, next: None })
}

fn page_of(mut items: Vec<Reservation>, paging: &Paging) -> Paged<Reservation> {
    items.retain(|reservation| paging.cursor.is_before(&reservation.id.to_string()));
    let last = items.get(paging.limit - 1).filter(|_| items.len() > paging.limit);
    let next = last.map(|last| Cursor::after(last.id.to_string()));
    items.truncate(paging.limit);
    Paged { items, next }
}

async fn by_code(engine: &Engine, query: &str) -> Result<Vec<Reservation>> {
    let store = &engine.store;
    let paid = store.reservation_paid_by(query).await?;
    let ids: Vec<ReservationId> = paid.into_iter().chain(query.trim().to_lowercase().parse()).collect();
    let mut found = store.reservations(&ids).await?;

    if let Some(reference) = Reference::heard(query) {
        found.extend(all_by_handle(engine, &Handle::Reference(reference)).await?);
    }
    if let Some(code) = signed_tickets::code_of(engine, query).await? {
        found.extend(by_ticket(engine, &code).await?);
    }
    found.sort_by_key(|reservation| reservation.id);
    found.dedup_by_key(|reservation| reservation.id);
    Ok(found)
}

/// The one that has this ticket, or had it.
pub(crate) async fn by_ticket(engine: &Engine, code: &str) -> Result<Option<Reservation>> {
    for handle in Handle::of_ticket(code) {
        let mut found = all_by_handle(engine, &handle).await?.into_iter();
        if let Some(holder) = found.find(|reservation| reservation.item_with_ticket(code).is_some()) {
            return Ok(Some(holder));
        }
    }
    Ok(None)
}

/// For a handle that reservations share only by chance.
async fn all_by_handle(engine: &Engine, handle: &Handle) -> Result<Vec<Reservation>> {
    let mut found = Vec::new();
    let mut next = Some(Cursor::default());
    while let Some(cursor) = next.filter(|_| found.len() < MAX_FOUND) {
        let page = by_handle(
            engine,
            handle,
            &Paging {
                cursor,
                limit: MAX_FOUND,
            },
        )
        .await?;
        found.extend(page.items);
        next = page.next;
    }
    Ok(found)
}

async fn by_handle(engine: &Engine, handle: &Handle, paging: &Paging) -> Result<Paged<Reservation>> {
    let Paged { items: ids, next } = engine.store.look_up(handle, paging).await?;
    let items = engine.store.reservations(&ids).await?;
    Ok(Paged { items, next })
}
