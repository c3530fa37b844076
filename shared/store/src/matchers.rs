//! A class's matcher: its lease, its last turn, and how it is known to be needed.
//!
//! It is in the `due` index while it is. So is a directory page that it watches, from a release until it has looked.

use std::collections::BTreeSet;

use berth_domain::{SaleId, Timestamp, waitlist::Turn};
use serde::{Deserialize, Serialize};

use crate::{
    Result, Store, keys,
    table::{Write, Written, number, text},
};

pub(crate) const SHARD: &str = "lists";
const DUE_AT: &str = ", #due_shard = :shard, #due_at = :due_at";

/// The waiting list of one class.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ListId {
    pub sale: SaleId,
    pub class: String,
}

impl ListId {
    pub fn new(sale: &SaleId, class: &str) -> Self {
        Self {
            sale: sale.clone(),
            class: class.to_owned(),
        }
    }
}

/// How often the matcher had been asked for when its lease was taken.
#[derive(Debug, Clone, Copy)]
pub struct Calls(u64);

fn due(write: Write, at: Timestamp) -> Write {
    write.value(":shard", text(SHARD)).value(":due_at", number(at.millis()))
}

/// For an update that does not make the matcher due. If it brought back that of a deleted sale, nobody would remove it.
fn update_existing(list: &ListId, rest: &str) -> Write {
    Write::update(keys::matcher(list), rest).only_if("attribute_exists(#pk)")
}

impl Store {
    /// Makes sure that the matcher runs after now, whatever becomes of any message.
    pub async fn call_matchers(&self, lists: &BTreeSet<ListId>, now: Timestamp) -> Result<()> {
        let call = |list| {
            due(
                Write::update(keys::matcher(list), &format!("{DUE_AT} ADD #calls :one")),
                now,
            )
            .value(":one", number(1))
        };
        self.write_each(lists.iter().map(call).collect()).await
    }

    /// Takes the lease if it is free at `free_at`, or without that, renews it. The timer comes back when it runs out.
    pub async fn lease_matcher(
        &self,
        list: &ListId,
        free_at: Option<Timestamp>,
        until: Timestamp,
    ) -> Result<Option<Calls>> {
        let rest = format!("{DUE_AT}, #leased_until = :due_at, #calls = if_not_exists(#calls, :zero)");
        let mut write = due(Write::update(keys::matcher(list), &rest), until).value(":zero", number(0));
        if let Some(now) = free_at {
            write = write.only_if("attribute_not_exists(#leased_until) OR #leased_until <= :now");
            write = write.value(":now", number(now.millis()));
        }
        match self.write(write).await? {
            Written::Done(Some(item)) => Ok(Some(Calls(item.number("calls")?))),
            _ => Ok(None),
        }
    }

    /// Lets go of the lease, and leaves the matcher due.
    pub async fn hand_matcher_on(&self, list: &ListId) -> Result<()> {
        self.write(update_existing(list, " REMOVE #leased_until"))
            .await
            .map(drop)
    }

    /// Lets go of the lease until `next`, or until it is called. False if it has been called since its lease.
    pub async fn rest_matcher(&self, list: &ListId, calls: Calls, next: Option<Timestamp>) -> Result<bool> {
        let key = keys::matcher(list);
        let write = match next {
            Some(next) => due(Write::update(key, &format!("{DUE_AT} REMOVE #leased_until")), next),
            None => Write::update(key, " REMOVE #leased_until, #due_at"),
        };
        Ok(self
            .write(write.only_if("#calls = :calls").value(":calls", number(calls.0)))
            .await?
            .is_done())
    }

    /// Unless a later one is stored.
    pub async fn note_turn(&self, list: &ListId, turn: Turn) -> Result<()> {
        let write = update_existing(list, ", #openings = :openings, #as_of = :as_of")
            .only_if("attribute_not_exists(#openings) OR #openings < :openings OR (#openings = :openings AND #as_of < :as_of)")
            .value(":openings", number(turn.openings))
            .value(":as_of", number(turn.as_of.millis()));
        self.write(write).await.map(drop)
    }

    pub async fn last_turn(&self, list: &ListId) -> Result<Turn> {
        match self
            .get(&keys::matcher(list))
            .await?
            .filter(|item| item.has("openings"))
        {
            Some(item) => Ok(Turn {
                openings: item.number("openings")?,
                as_of: Timestamp::from_millis(item.number("as_of")?),
            }),
            None => Ok(Turn::NEVER),
        }
    }

    pub async fn remove_matcher(&self, list: &ListId) -> Result<()> {
        self.write_each(vec![Write::delete(keys::matcher(list))]).await
    }

    pub async fn due_lists(&self, now: Timestamp) -> Result<BTreeSet<ListId>> {
        let keys = self.due_by_name(SHARD, "", now).await?;
        Ok(keys.iter().filter_map(|pk| keys::list_of(pk)).collect())
    }
}
