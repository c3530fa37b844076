//! How reservations are spread over the `due` index.
//!
//! A shard takes 1,000 writes a second, and less where it shares its partition. A sale makes one, and its payment three more.
//! Each tick reads every shard, so a table has the further shards of a high-volume sale only once it has had such a sale.

use berth_domain::{Definition, Reservation, Sale};

use crate::{
    Result, Store, keys,
    table::{Item, Write},
};

const USUAL: u32 = 64;
/// These include the usual ones.
pub const MOST_DUE_SHARDS: u32 = 256;

fn count(high_volume: bool) -> u32 {
    if high_volume { MOST_DUE_SHARDS } else { USUAL }
}

/// So many have all the reservations of this sale.
pub(crate) fn of_sale(sale: &Sale) -> u32 {
    count(sale.definition().high_volume)
}

/// A journey on several trains is in a shard that each of their sales reads.
pub(crate) fn shard_of(reservation: &Reservation) -> u32 {
    let high_volume = reservation.segments.iter().all(|segment| segment.high_volume);
    u32::from(reservation.id.shard_of_256()) % count(high_volume)
}

impl Store {
    /// So many have all the reservations of the table.
    pub async fn due_shards(&self) -> Result<u32> {
        Ok(count(self.get(&keys::wide_sweep()).await?.is_some()))
    }

    /// Comes before the definition is stored, so that no reservation can be in a shard that nobody sweeps.
    pub(crate) async fn widen_sweep_for(&self, definition: &Definition) -> Result<()> {
        if definition.high_volume {
            self.write(Write::create(Item::new(&keys::wide_sweep()))).await?;
        }
        Ok(())
    }
}
