//! Walks a list in the order of joining, over those of its queues whose need is of interest.

use berth_domain::waitlist::{Needs, Queued};
use berth_store::{Head, LIST_SHARDS, ListId};
use futures_util::future::try_join_all;

use crate::{Engine, Result};

/// They take one read unit.
const ROWS_A_READ: usize = 30;

pub(super) struct Queues<'a> {
    engine: &'a Engine,
    list: &'a ListId,
    heads: Vec<Head>,
}

impl<'a> Queues<'a> {
    pub(super) async fn read(engine: &'a Engine, list: &'a ListId, needs: &Needs) -> Result<Self> {
        let reads: Vec<_> = (0..LIST_SHARDS)
            .map(|shard| engine.store.queue_heads(list, shard, needs))
            .collect();
        let heads = try_join_all(reads).await?.into_iter().flatten().collect();
        Ok(Self { engine, list, heads })
    }

    /// The first of each queue.
    pub(super) fn heads(&self) -> impl Iterator<Item = &Queued> {
        self.heads.iter().filter_map(|head| head.rows.first())
    }

    pub(super) fn keep(&mut self, is_of_interest: impl Fn(&Queued) -> bool) {
        self.heads.retain(|head| head.rows.first().is_some_and(&is_of_interest));
    }

    /// Takes up to `count` of the earliest.
    pub(super) async fn next(&mut self, count: usize) -> Result<Vec<Queued>> {
        let mut taken = Vec::new();
        while taken.len() < count
            && let Some(place) = (0..self.heads.len()).min_by_key(|place| self.heads[*place].rows.first())
        {
            let earliest = self.heads[place].rows.remove(0);
            taken.push(earliest);
            if self.heads[place].rows.is_empty() {
                let head = self.heads.swap_remove(place);
                if head.has_more {
                    let behind = self
                        .engine
                        .store
                        .queue_behind(self.list, head.shard, &earliest, ROWS_A_READ);
                    self.heads.extend(behind.await?);
                }
            }
        }
        Ok(taken)
    }
}
