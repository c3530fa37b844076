//! Writes steps of reservations together with everything that follows from them, in one transaction.
//!
//! Selling, paying, expiring, cancelling and refunding all come through here. Each reservation is
//! written on its revision and each seat on its version and mask, so the database settles every race,
//! whatever was read before.

use std::collections::{BTreeMap, BTreeSet};

use berth_domain::{
    Invalid, Refusal, Reservation, ReservationId, SaleId, SeatId,
    passenger::Itinerary,
    reservation::{Basis, Change, CountChange},
    sale::Settings,
    waitlist::WaiterChange,
};
use tokio::time::Instant;

use crate::{
    Error, Result, Store, TTL_ATTRIBUTE, directory,
    keys::{self, Key},
    look_ups, orders,
    records::{ItineraryRecord, RefundRecord},
    reservations, sales, seats,
    table::{Cause, Item, MAX_ACTIONS, Write, number, text},
    waiters,
};

/// A transaction may take 4 MB, and a reservation or an itinerary up to a tenth of that.
const MAX_TRANSACTION_BYTES: usize = 3_500_000;
/// What a full itinerary takes.
const ITINERARY_BYTES: usize = 130_000;
const KEEP_COUNTER_KEY_SECONDS: u32 = 30 * 86_400;

/// What became of a transaction.
#[derive(Debug)]
pub enum Commit {
    Done,
    /// A reservation or a list's entry is no longer what it was read as, or already exists. This is the reservation now.
    ReservationChanged(Option<Box<Reservation>>),
    /// The settings in its [`Guard`] are not the next ones.
    SaleChanged,
    /// Someone else changed a seat or an itinerary first.
    SeatChanged,
    /// Someone else was writing a seat at that moment.
    SeatWriteInProgress,
    /// Someone else was writing another of the items at that moment.
    WriteInProgress,
}

/// What else a commit depends on.
#[derive(Debug, Default)]
pub struct Guard<'a> {
    /// After this moment it is not sent.
    pub send_by: Option<Instant>,
    /// A sale's next settings, to be stored with it. Never for a sale to a buyer, or the item would be a hot key.
    pub settings: Option<(&'a SaleId, Settings)>,
    /// A key that must not have made another reservation than the last change's. At the counter the id alone cannot
    /// tell, since it depends on the buyer who is named.
    pub counter_key: Option<&'a str>,
    /// Steps of waiting lists' entries, to be stored with it.
    pub waiters: &'a [WaiterChange],
}

/// What a failed condition on a write means. A cancellation is read in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Reservation,
    Waiter,
    Settings,
    CounterKey,
    Payment,
    Count {
        limit: u32,
        segment: Option<usize>,
    },
    WaitingCount,
    Seat,
    Itinerary,
    /// Has no condition but its format.
    Follower,
}

/// The items that some changes write, to tell how many fit one transaction. They share the writes of equal keys.
#[derive(Default, Clone)]
pub struct Footprint {
    ended_entries: usize,
    keys: BTreeSet<Key>,
    bytes: usize,
}

impl Footprint {
    pub fn add(&mut self, change: &Change) {
        let after = &change.after;
        let trips = [change.trips_taken(), change.trips_released()].concat();
        self.keys.insert(keys::reservation(after.id));
        self.keys
            .extend(change.counts().iter().map(|count| keys::count(after.id, &count.sale)));
        self.keys
            .extend(change.taken().iter().map(|holding| keys::seat(&holding.seat)));
        for holding in change.released() {
            self.keys.extend([
                keys::seat(&holding.seat),
                keys::page(&holding.seat, holding.seat.slot.page),
            ]);
        }
        self.keys
            .extend(trips.iter().map(|trip| keys::itinerary(&trip.document)));
        self.keys
            .extend(change.new_payments().map(|receipt| keys::payment(&receipt.payment.id)));
        self.keys
            .extend(change.changed_refunds().map(|(id, _)| keys::refund(id)));
        self.bytes += reservations::stored_bytes(after) + trips.len() * ITINERARY_BYTES;
    }

    pub fn add_ended_entry(&mut self) {
        self.ended_entries += 1;
    }

    /// Whether so many writes fit one transaction.
    pub fn has_room_for(writes: usize) -> bool {
        writes <= MAX_ACTIONS
    }

    pub fn fits(&self) -> bool {
        self.keys.len() + self.ended_entries * waiters::WRITES_TO_END <= MAX_ACTIONS
            && self.bytes <= MAX_TRANSACTION_BYTES
    }
}

impl Store {
    /// Reads these seats, and the itineraries of these documents, in one round trip.
    pub async fn basis(&self, seats: Vec<SeatId>, documents: Vec<String>) -> Result<Basis> {
        let keys = seats
            .iter()
            .map(keys::seat)
            .chain(documents.iter().map(|document| keys::itinerary(document)));
        let items = self.get_many(keys.collect()).await?;
        let find = |key: Key| items.get(&key).cloned().transpose();

        let mut basis = Basis::default();
        for id in seats {
            let seat = find(keys::seat(&id))?.as_ref().map(seats::sound).transpose()?;
            basis.seats.insert(id, seat.unwrap_or_default());
        }
        for document in documents {
            let itinerary = match find(keys::itinerary(&document))? {
                Some(item) => Itinerary {
                    version: item.counter("version")?,
                    ..item.doc::<ItineraryRecord>()?
                },
                None => Itinerary::default(),
            };
            basis.itineraries.insert(document, itinerary);
        }
        Ok(basis)
    }

    /// Stores the changes, and turns the items that were `read` into the `next`.
    pub async fn commit(&self, changes: &[Change], read: &Basis, next: &Basis, guard: &Guard<'_>) -> Result<Commit> {
        let mut writes = Vec::new();
        for change in changes {
            writes.extend(own_writes(change)?);
        }
        writes.extend(basis_writes(read, next)?);
        writes.extend(count_writes(changes));
        writes.extend(page_writes(changes));
        writes.extend(waiters::writes(guard.waiters)?);
        if let Some((sale, settings)) = &guard.settings {
            writes.push((Role::Settings, sales::settings_write(sale, settings)?));
        }

        if let Some((key, change)) = guard.counter_key.zip(changes.last()) {
            let forget_at = change.after.created_at.plus_seconds(KEEP_COUNTER_KEY_SECONDS);
            let entry = Item::new(&keys::counter_key(key)).with(TTL_ATTRIBUTE, number(forget_at.seconds()));
            writes.push((Role::CounterKey, tie(entry, change.after.id)));
        }
        if writes.len() > MAX_ACTIONS {
            return Err(Refusal::TooManyWrites.into());
        }
        if let ([change], [(Role::Reservation, _), (Role::Payment, entry)]) = (changes, &writes[..])
            && change.is_paid_by_checkout()
            && self.write(entry.clone()).await?.is_done()
        {
            // The entry is true before the step is, and two writes alone cost half of what a transaction does.
            writes.pop();
        }

        let (roles, writes): (Vec<Role>, Vec<Write>) = writes.into_iter().unzip();
        let causes = self.transact(writes, guard.send_by).await?;
        let role = |index: usize| roles.get(index).copied().unwrap_or(Role::Follower);
        let payment_field = if guard.counter_key.is_some() {
            "payment.payment_id"
        } else {
            "payment_id"
        };
        let mut commit = interpret(
            causes.into_iter().map(|(index, cause)| (role(index), cause)),
            payment_field,
        )?;
        if let Commit::ReservationChanged(Some(now)) = &mut commit {
            self.take_in_marks(vec![now]).await?;
        }
        Ok(commit)
    }
}

/// The reservation itself, and the entries that lead to it or copy from it.
fn own_writes(change: &Change) -> Result<Vec<(Role, Write)>> {
    let item = reservations::encode(&change.after)?;
    change.check_size(item.text("doc")?.len())?;
    let mut writes = vec![(
        Role::Reservation,
        Write::replace(item, "revision", change.revision_before()),
    )];

    if change.before.is_none() && change.after.block.is_some() {
        let entry = Item::new(&keys::block_entry(&change.after.first().sale, change.after.id));
        writes.push((Role::Follower, Write::put(entry)));
    }
    for receipt in change.new_payments() {
        let entry = Item::new(&keys::payment(&receipt.payment.id));
        // A payment leads to the newest reservation that an exchange has brought it to.
        let write = match receipt.brought {
            Some(_) => Write::put(entry.with("reservation", text(change.after.id))),
            None => tie(entry, change.after.id),
        };
        writes.push((Role::Payment, write));
    }
    let (old_email, new_email) = change.email_moves();
    writes.extend(old_email.map(|handle| (Role::Follower, Write::delete(keys::look_up(&handle, change.after.id)))));
    writes.extend(new_email.map(|handle| (Role::Follower, look_ups::entry(&handle, change.after.id))));
    if change.erases() {
        let orders = orders::items(&change.after, change.after.created_at)?;
        writes.extend(orders.into_iter().map(|order| (Role::Follower, Write::put(order))));
    }
    for (id, refund) in change.changed_refunds() {
        let key = keys::refund(id);
        let write = if refund.is_owed() {
            Write::put(Item::new(&key).with_doc::<RefundRecord>(refund)?)
        } else {
            Write::delete(key)
        };
        writes.push((Role::Follower, write));
    }
    Ok(writes)
}

/// Gives an entry to a reservation, unless it is another's.
fn tie(entry: Item, id: ReservationId) -> Write {
    Write::put(entry.with("reservation", text(id)))
        .only_if("attribute_not_exists(#pk) OR #reservation = :reservation")
        .value(":reservation", text(id))
}

fn basis_writes(read: &Basis, next: &Basis) -> Result<Vec<(Role, Write)>> {
    let mut writes = Vec::new();
    for (id, next) in &next.seats {
        let read = read.seats.get(id).cloned().unwrap_or_default();
        if read != *next {
            writes.push((Role::Seat, seats::replace(id, &read, next)));
        }
    }
    for (document, next) in &next.itineraries {
        let seen = read.itineraries.get(document).map_or(0, |read| read.version);
        if seen != next.version {
            let item = Item::new(&keys::itinerary(document)).with("version", number(next.version));
            writes.push((
                Role::Itinerary,
                Write::replace(item.with_doc::<ItineraryRecord>(next)?, "version", seen),
            ));
        }
    }
    Ok(writes)
}

/// A count needs no read: the reservation's revision already keeps a step from being counted twice.
fn count_writes(changes: &[Change]) -> Vec<(Role, Write)> {
    let mut counts = BTreeMap::<Key, (i64, Option<CountChange>)>::new();
    for change in changes {
        for count in change.counts() {
            let (added, limited) = counts.entry(keys::count(change.after.id, &count.sale)).or_default();
            *added += count.added;
            if count.limit.is_some() {
                limited.get_or_insert(count);
            }
        }
    }

    let mut writes = Vec::new();
    for (key, (added, limited)) in counts {
        let write = Write::update(key, " ADD #items :added, #version :one")
            .value(":added", number(added))
            .value(":one", number(1));
        writes.push(match limited {
            Some(CountChange {
                limit: Some(limit),
                allowance,
                segment,
                ..
            }) => {
                let room = i64::from(limit) + i64::from(allowance) - added;
                let write = write.only_if("attribute_not_exists(#items) OR #items <= :room");
                (Role::Count { limit, segment }, write.value(":room", number(room)))
            }
            _ => (Role::Follower, write),
        });
    }
    writes
}

fn page_writes(changes: &[Change]) -> impl Iterator<Item = (Role, Write)> {
    let mut pages = BTreeMap::<Key, BTreeMap<u32, u64>>::new();
    for holding in changes.iter().flat_map(Change::released) {
        let slot = holding.seat.slot;
        *pages
            .entry(keys::page(&holding.seat, slot.page))
            .or_default()
            .entry(slot.block)
            .or_default() += 1;
    }
    pages
        .into_iter()
        .map(|(page, releases)| (Role::Follower, directory::reopen(page, &releases)))
}

/// While the reservation's own item is unsettled, no other condition gives a final answer: the count
/// that refuses may be counting this very request.
fn interpret(causes: impl Iterator<Item = (Role, Cause)>, payment_field: &str) -> Result<Commit> {
    let rank = |(role, cause): &(Role, Cause)| match cause {
        Cause::Condition(_) if *role <= Role::Waiter => (0, *role),
        _ if *role <= Role::Waiter => (1, *role),
        Cause::Condition(_) => (2, *role),
        Cause::Throttled => (3, *role),
        Cause::Conflict => (4, *role),
    };
    match causes.min_by_key(rank) {
        None => Ok(Commit::Done),
        Some((_, Cause::Throttled)) => Err(Error::Throttled),
        Some((Role::Seat, Cause::Conflict)) => Ok(Commit::SeatWriteInProgress),
        Some((_, Cause::Conflict)) => Ok(Commit::WriteInProgress),
        Some((Role::Reservation, Cause::Condition(now))) => {
            let now = now.as_ref().map(reservations::decode).transpose()?;
            Ok(Commit::ReservationChanged(now.map(Box::new)))
        }
        Some((Role::Waiter, _)) => Ok(Commit::ReservationChanged(None)),
        Some((Role::WaitingCount, _)) => Err(Refusal::TooManyEntries.into()),
        Some((Role::Settings, _)) => Ok(Commit::SaleChanged),
        Some((Role::CounterKey, _)) => Err(Refusal::KeyReused.into()),
        Some((Role::Payment, _)) => Err(Invalid::new(payment_field, "was already used on another reservation").into()),
        Some((Role::Count { limit, segment }, _)) => Err(Refusal::LimitReached(limit).in_segment(segment).into()),
        Some((Role::Seat | Role::Itinerary | Role::Follower, _)) => Ok(Commit::SeatChanged),
    }
}
