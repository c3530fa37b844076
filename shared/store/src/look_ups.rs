//! The look-up index. An entry is a hint, and the reservation has the last word.

use berth_domain::{Reservation, ReservationId, look_up::Handle};

use crate::{
    Cursor, Paged, Paging, Result, Store, keys,
    table::{Item, Slice, Write},
};

pub(crate) fn entry(handle: &Handle, id: ReservationId) -> Write {
    Write::put(Item::new(&keys::look_up(handle, id)))
}

impl Store {
    /// Enters them under what they have for good. An email is entered by the [commit](Store::commit) that changes it.
    pub async fn enter_in_look_ups(&self, reservations: &[&Reservation]) -> Result<()> {
        let mut writes = Vec::new();
        for reservation in reservations {
            for handle in reservation.lasting_handles() {
                // One that is there may carry the order's mark.
                writes.push(Write::create(Item::new(&keys::look_up(&handle, reservation.id))));
            }
        }
        self.write_each(writes).await
    }

    pub async fn look_up(&self, handle: &Handle, paging: &Paging) -> Result<Paged<ReservationId>> {
        let (entries, next) = self
            .query(Slice::page(&keys::look_up_partition(handle), paging))
            .await?;
        let items = entries.into_values().map(|entry| entry?.parsed("sk"));
        Ok(Paged {
            items: items.collect::<Result<_>>()?,
            next: next.map(Cursor::after),
        })
    }
}
