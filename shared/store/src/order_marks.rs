//! The marks that say that a fresh hold's order is written, and how far the sweeper has checked for missing ones.
//!
//! A mark is an attribute of the reference's look-up entry, which has to be written anyway. Earlier releases pass over it.

use std::collections::BTreeMap;

use berth_domain::{Reservation, ReservationId, Timestamp, look_up::Handle, reference::Reference};

use crate::{
    DUE_SHARDS, Result, Store,
    keys::{self, Key},
    table::{Item, Write, binary, number},
};

const ORDERED_AT: &str = "ordered_at";

/// How far the marks of fresh holds have been checked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MarksChecked {
    pub at: Timestamp,
    /// For each shard of the index: every hold whose order was to be sent again before this time has its mark.
    pub until: [Timestamp; DUE_SHARDS as usize],
}

impl Default for MarksChecked {
    fn default() -> Self {
        let never = Timestamp::from_millis(0);
        Self {
            at: never,
            until: [never; DUE_SHARDS as usize],
        }
    }
}

fn key(id: ReservationId) -> Key {
    keys::look_up(&Handle::Reference(Reference::of(id)), id)
}

impl Store {
    /// Also enters the hold in the look-ups. A mark that is there keeps its time.
    pub async fn put_mark(&self, id: ReservationId, now: Timestamp) -> Result<()> {
        let entry = Item::new(&key(id)).with(ORDERED_AT, number(now.millis()));
        let write = Write::put(entry).only_if(&format!("attribute_not_exists(#{ORDERED_AT})"));
        self.write_each(vec![write]).await
    }

    /// The times of those that have one. A mark that cannot be read counts as none, so its order is written again.
    pub async fn marks(&self, ids: &[ReservationId]) -> Result<BTreeMap<ReservationId, Timestamp>> {
        let mut entries = self.get_many(ids.iter().copied().map(key).collect()).await?;
        let mark = |id: &ReservationId| {
            let millis = entries.remove(&key(*id))?.ok()?.number(ORDERED_AT).ok()?;
            Some((*id, Timestamp::from_millis(millis)))
        };
        Ok(ids.iter().filter_map(mark).collect())
    }

    /// Completes reservations that have just been read. It makes no call unless one of them lacks its order.
    pub(crate) async fn take_in_marks(&self, read: Vec<&mut Reservation>) -> Result<()> {
        let unordered: Vec<_> = read.into_iter().filter(|one| one.may_have_a_mark()).collect();
        let marks = self.marks(&Vec::from_iter(unordered.iter().map(|one| one.id))).await?;
        for reservation in unordered {
            if let Some(ordered_at) = marks.get(&reservation.id) {
                reservation.take_in_mark(*ordered_at);
            }
        }
        Ok(())
    }

    pub async fn marks_checked(&self) -> Result<MarksChecked> {
        let mut checked = MarksChecked::default();
        if let Some(item) = self.get(&keys::marks_checked()).await? {
            checked.at = Timestamp::from_millis(item.number("at")?);
            for (until, stored) in checked.until.iter_mut().zip(item.binary("until")?.as_chunks().0) {
                *until = Timestamp::from_millis(i64::from_be_bytes(*stored));
            }
        }
        Ok(checked)
    }

    /// Of two sweepers the later write wins, which at worst has some holds checked again.
    pub async fn put_marks_checked(&self, checked: &MarksChecked) -> Result<()> {
        let until: Vec<u8> = checked
            .until
            .iter()
            .flat_map(|until| until.millis().to_be_bytes())
            .collect();
        let item = Item::new(&keys::marks_checked())
            .with("at", number(checked.at.millis()))
            .with("until", binary(until));
        self.write(Write::put(item)).await.map(drop)
    }
}
