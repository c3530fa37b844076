//! Reading reservations. They are written only by a [commit](Store::commit), and are read together with the
//! [marks](crate::order_marks) of their orders.

use std::collections::BTreeMap;

use berth_domain::{BuyerId, Refusal, Reservation, ReservationId};

use crate::{
    Cursor, Paged, Paging, Result, Store, TTL_ATTRIBUTE, due_shards,
    keys::{self, Key, RESERVATION_PREFIX},
    records::ReservationRecord,
    table::{Item, Slice, number, text},
};

/// It is in the `due` index exactly while it is owed work.
pub(crate) fn encode(reservation: &Reservation) -> Result<Item> {
    let mut item = Item::new(&keys::reservation(reservation.id)).with("revision", number(reservation.revision));
    if let Some(due_at) = reservation.due_at() {
        item = item
            .with("due_shard", text(due_shards::shard_of(reservation)))
            .with("due_at", number(due_at.millis()))
            .with("due_group", text(keys::due_group(reservation)));
    }
    if let Some(forget_at) = reservation.forget_at() {
        item = item.with(TTL_ATTRIBUTE, number(forget_at.seconds()));
    }
    item.with_doc::<ReservationRecord>(reservation)
}

pub(crate) fn decode(item: &Item) -> Result<Reservation> {
    let reservation = Reservation {
        revision: item.counter("revision")?,
        ..item.doc::<ReservationRecord>()?
    };
    if keys::reservation(reservation.id) != item.key() {
        return Err(item.damaged("doc", "is another reservation's"));
    }
    Ok(reservation)
}

pub(crate) fn stored_bytes(reservation: &Reservation) -> usize {
    encode(reservation)
        .and_then(|item| item.text("doc").map(str::len))
        .unwrap_or_default()
}

impl Store {
    pub async fn find_reservation(&self, id: ReservationId) -> Result<Option<Reservation>> {
        let item = self.get(&keys::reservation(id)).await?;
        let mut found = item.as_ref().map(decode).transpose()?;
        self.take_in_marks(found.iter_mut().collect()).await?;
        Ok(found)
    }

    pub async fn reservation(&self, id: ReservationId) -> Result<Reservation> {
        Ok(self
            .find_reservation(id)
            .await?
            .ok_or(Refusal::NotFound("reservation"))?)
    }

    /// Those that exist, in the order of their ids.
    pub async fn reservations(&self, ids: &[ReservationId]) -> Result<Vec<Reservation>> {
        self.each_reservation(ids).await?.into_values().collect()
    }

    /// As [`Self::reservations`], but one that cannot be read does not hide the others.
    pub async fn each_reservation(
        &self,
        ids: &[ReservationId],
    ) -> Result<BTreeMap<ReservationId, Result<Reservation>>> {
        let mut read = self.each_without_mark(ids).await?;
        self.take_in_marks(read.values_mut().flatten().collect()).await?;
        Ok(read)
    }

    /// As they are stored, for the order writer.
    pub async fn each_without_mark(
        &self,
        ids: &[ReservationId],
    ) -> Result<BTreeMap<ReservationId, Result<Reservation>>> {
        let mut items = self
            .get_many(ids.iter().copied().map(keys::reservation).collect())
            .await?;
        let read = |id: &ReservationId| {
            let item = items.remove(&keys::reservation(*id))?;
            Some((*id, item.and_then(|item| decode(&item))))
        };
        Ok(ids.iter().filter_map(read).collect())
    }

    /// The reservation that a payment was recorded on, or for a checkout's payment is about to be.
    pub async fn reservation_paid_by(&self, payment_id: &str) -> Result<Option<ReservationId>> {
        self.get(&keys::payment(payment_id))
            .await?
            .map(|item| item.parsed("reservation"))
            .transpose()
    }

    pub async fn reservations_of(&self, buyer: &BuyerId, paging: &Paging) -> Result<Paged<Reservation>> {
        let page = self.reservations_by_digest(&buyer.digest(), paging).await?;
        let mut items: Vec<Reservation> = page.items.into_iter().map(|(_, read)| read).collect::<Result<_>>()?;
        items.retain(|reservation| {
            reservation.buyer == *buyer && reservation.is_visible() && reservation.erased_at.is_none()
        });
        Ok(Paged { items, next: page.next })
    }

    /// All in a buyer's partition: blocks, remains and erased ones too.
    pub async fn reservations_by_digest(
        &self,
        digest: &str,
        paging: &Paging,
    ) -> Result<Paged<(ReservationId, Result<Reservation>)>> {
        paging.cursor.check(1)?;
        let pk = keys::buyer_partition(digest);
        let slice = Slice {
            prefix: RESERVATION_PREFIX,
            ..Slice::page(&pk, paging)
        };
        let (items, next) = self.query(slice).await?;
        let read = |(key, item): (Key, Result<Item>)| {
            let id = key.sk.strip_prefix(RESERVATION_PREFIX)?.parse().ok()?;
            Some((id, item.and_then(|item| decode(&item))))
        };
        let mut items: Vec<_> = items.into_iter().filter_map(read).collect();
        let readable = items.iter_mut().flat_map(|(_, read)| read);
        self.take_in_marks(readable.collect()).await?;
        Ok(Paged {
            items,
            next: next.map(Cursor::after),
        })
    }
}
