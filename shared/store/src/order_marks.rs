//! The marks that say that a fresh hold's order is written, and how far the sweeper has checked for missing ones.
//!
//! A mark is an attribute of the reference's look-up entry, which has to be written anyway. Earlier releases pass over it.

use std::collections::BTreeMap;

use berth_domain::{Reservation, ReservationId, Timestamp, look_up::Handle, reference::Reference};

use crate::{
    Error, Result, Store,
    keys::{self, Key},
    table::{Item, Write, binary, number, text},
};

const ORDERED_AT: &str = "ordered_at";

const NEVER: Timestamp = Timestamp::from_millis(0);

/// How far the marks of fresh holds have been checked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MarksChecked {
    pub at: Timestamp,
    /// By the index's shards, as far as any has been checked.
    until: Vec<Timestamp>,
}

impl MarksChecked {
    const NONE: Self = Self {
        at: NEVER,
        until: Vec::new(),
    };

    /// Every hold of the shard whose order was to be sent again before this time has its mark.
    pub fn until(&self, shard: u32) -> Timestamp {
        self.until.get(shard as usize).copied().unwrap_or(NEVER)
    }

    pub fn set_until(&mut self, shard: u32, until: Timestamp) {
        let shard = shard as usize;
        self.until.resize(self.until.len().max(shard + 1), NEVER);
        self.until[shard] = until;
    }

    fn decode(item: &Item) -> Result<Self> {
        let (times, _) = item.binary("until")?.as_chunks();
        let time = |bytes: &[u8; 8]| Timestamp::from_millis(i64::from_be_bytes(*bytes));
        Ok(Self {
            at: Timestamp::from_millis(item.number("at")?),
            until: times.iter().map(time).collect(),
        })
    }
}

/// Any number is a time, since a write's condition can tell no more than that.
fn ordered_at(entry: &Item) -> Option<Timestamp> {
    let millis: f64 = entry.number(ORDERED_AT).ok()?;
    Some(Timestamp::from_millis(millis as i64))
}

fn key(id: ReservationId) -> Key {
    keys::look_up(&Handle::Reference(Reference::of(id)), id)
}

impl Store {
    /// Also enters the hold in the look-ups. A mark that is there keeps its time, if that can be read.
    pub async fn put_mark(&self, id: ReservationId, now: Timestamp) -> Result<()> {
        let entry = Item::new(&key(id)).with(ORDERED_AT, number(now.millis()));
        let unmarked = format!("NOT attribute_type(#{ORDERED_AT}, :number)");
        let write = Write::put(entry).only_if(&unmarked).value(":number", text("N"));
        self.write_each(vec![write]).await
    }

    /// The times of those that have one. A mark that cannot be read counts as none, so its order is written again.
    pub async fn marks(&self, ids: &[ReservationId]) -> Result<BTreeMap<ReservationId, Timestamp>> {
        let mut entries = self.get_many(ids.iter().copied().map(key).collect()).await?;
        let mark = |id: &ReservationId| Some((*id, ordered_at(&entries.remove(&key(*id))?.ok()?)?));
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

    /// If the item is damaged, every hold is checked again.
    pub async fn marks_checked(&self) -> Result<MarksChecked> {
        let item = self.get(&keys::marks_checked()).await;
        match item.and_then(|item| item.as_ref().map(MarksChecked::decode).transpose()) {
            Ok(Some(checked)) => Ok(checked),
            Ok(None) | Err(Error::Damaged(_)) => Ok(MarksChecked::NONE),
            Err(error) => Err(error),
        }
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
