//! The entries of waiting lists. They are written only by a [commit](Store::commit).

use std::collections::BTreeMap;

use berth_domain::{
    ReservationId, SaleId,
    waitlist::{MAX_WAITING, Waiter, WaiterChange},
};

use crate::{
    Cursor, Error, Paged, Paging, Result, Store,
    commit::Role,
    keys::{self, Key, LIST_SHARDS, WAITER_PREFIX},
    records::WaiterRecord,
    table::{Item, Slice, Write, number},
    untold,
    waiter_rows::place_in,
};

/// What the end of an entry writes: itself, two of its rows, its buyer's count and its event.
pub(crate) const WRITES_TO_END: usize = 5;

fn decode(item: &Item) -> Result<Waiter> {
    Ok(Waiter {
        revision: item.counter("revision")?,
        ..item.doc::<WaiterRecord>()?
    })
}

pub(crate) fn writes(changes: &[WaiterChange]) -> Result<Vec<(Role, Write)>> {
    let mut writes = Vec::new();
    let mut counts = BTreeMap::<Key, i64>::new();
    for WaiterChange { after, event } in changes {
        let item = Item::new(&keys::waiter(after.id)).with("revision", number(after.revision));
        writes.push((
            Role::Waiter,
            Write::replace(item.with_doc::<WaiterRecord>(after)?, "revision", after.revision - 1),
        ));

        let Some(event) = event else { continue };
        writes.push((Role::Follower, untold::write(event)?));
        let [queue, line, roster] = keys::waiter_rows(after);
        let rows = if after.is_waiting() {
            [queue, line, roster].map(|row| Write::put(Item::new(&row))).to_vec()
        } else {
            [queue, line].map(Write::delete).to_vec()
        };
        writes.extend(rows.into_iter().map(|row| (Role::Follower, row)));
        *counts.entry(keys::waiting_count(after.id, &after.sale)).or_default() +=
            if after.is_waiting() { 1 } else { -1 };
    }

    for (key, added) in counts {
        let write = Write::update(key, " ADD #entries :added")
            .only_if("attribute_not_exists(#entries) OR #entries <= :room")
            .value(":added", number(added))
            .value(":room", number(i64::from(MAX_WAITING) - added));
        writes.push((Role::WaitingCount, write));
    }
    Ok(writes)
}

impl Store {
    pub async fn waiter(&self, id: ReservationId) -> Result<Option<Waiter>> {
        self.get(&keys::waiter(id)).await?.as_ref().map(decode).transpose()
    }

    /// Those that exist, in the order that they are asked for. One that cannot be read does not hide the others.
    pub async fn each_waiter(&self, ids: &[ReservationId]) -> Result<Vec<Result<Waiter>>> {
        let mut items = self.get_many(ids.iter().copied().map(keys::waiter).collect()).await?;
        let found = ids.iter().filter_map(|id| items.remove(&keys::waiter(*id)));
        Ok(found.map(|item| decode(&item?)).collect())
    }

    /// All in a buyer's partition, erased ones too.
    pub async fn waiters_by_digest(&self, digest: &str, paging: &Paging) -> Result<Paged<Waiter>> {
        paging.cursor.check(1)?;
        let pk = keys::buyer_partition(digest);
        let slice = Slice {
            prefix: WAITER_PREFIX,
            ..Slice::page(&pk, paging)
        };
        let (items, next) = self.query(slice).await?;
        Ok(Paged {
            items: items.into_values().map(|item| decode(&item?)).collect::<Result<_>>()?,
            next: next.map(Cursor::after),
        })
    }

    /// Every entry of a sale, in the order of joining.
    pub async fn roster(&self, sale: &SaleId, paging: &Paging) -> Result<Paged<Waiter>> {
        let partitions: Vec<String> = (0..LIST_SHARDS)
            .map(|shard| keys::roster_partition(sale, shard))
            .collect();
        let (rows, next) = self.query_merged(&partitions, paging).await?;
        let ids: Vec<ReservationId> = rows.iter().filter_map(|(key, _)| Some(place_in(key)?.1)).collect();
        let items = self.each_waiter(&ids).await?.into_iter().collect::<Result<_>>()?;
        Ok(Paged { items, next })
    }

    /// For entries of a deleted sale that have ended.
    pub async fn remove_waiters(&self, waiters: &[Waiter]) -> Result<()> {
        for waiter in waiters {
            let [.., roster] = keys::waiter_rows(waiter);
            let all = [
                keys::waiter(waiter.id),
                keys::waiting_count(waiter.id, &waiter.sale),
                roster,
            ];
            if !self.all_or_none(all.map(Write::delete).into()).await? {
                return Err(Error::WriteInProgress);
            }
        }
        Ok(())
    }

    /// How many items the buyers of these entries have in the sale, by their digests.
    pub async fn counts(&self, sale: &SaleId, ids: &[ReservationId]) -> Result<BTreeMap<String, i64>> {
        let items = self
            .get_many(ids.iter().map(|id| keys::count(*id, sale)).collect())
            .await?;
        let count = |id: &ReservationId| {
            let items = items
                .get(&keys::count(*id, sale))
                .cloned()
                .map(|item| item?.number("items"));
            Ok((id.buyer_digest(), items.transpose()?.unwrap_or(0)))
        };
        ids.iter().map(count).collect()
    }
}
