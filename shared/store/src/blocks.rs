//! The list of a sale's blocks. A [commit](Store::commit) enters each new one.

use berth_domain::{ReservationId, SaleId};

use crate::{Cursor, Paged, Paging, Result, Store, keys, table::Slice};

impl Store {
    /// Those that have ended too.
    pub async fn block_ids(&self, sale: &SaleId, paging: &Paging) -> Result<Paged<ReservationId>> {
        paging.cursor.check(1)?;
        let (entries, next) = self.query(Slice::page(&keys::blocks_partition(sale), paging)).await?;
        let items = entries
            .into_values()
            .map(|entry| entry?.parsed("sk"))
            .collect::<Result<_>>()?;
        Ok(Paged {
            items,
            next: next.map(Cursor::after),
        })
    }
}
