//! The orders in which a class's waiters stand. A row is all key.

use berth_domain::{
    ReservationId, Span, Timestamp,
    waitlist::{Need, Needs, Queued},
};

use crate::{
    Cursor, ListId, Paging, Result, Store,
    keys::{self, Key, LIST_SHARDS},
    table::Slice,
};

/// Few, since a read that looks for the heads of the queues wants only the first of each.
const ROWS_A_LOOK: usize = 4;

/// The start of those in one shard who have one need.
#[derive(Debug)]
pub struct Head {
    pub shard: u8,
    /// Never empty.
    pub rows: Vec<Queued>,
    pub has_more: bool,
}

pub(crate) fn place_in(key: &Key) -> Option<(Timestamp, ReservationId)> {
    let mut parts = key.sk.rsplit('#');
    let id = parts.next()?.parse().ok()?;
    Some((Timestamp::from_millis(parts.next()?.parse().ok()?), id))
}

fn queued_in(key: &Key) -> Option<Queued> {
    let mut numbers = key.sk.split('#').map(|part| part.parse().ok());
    let span = Span::new(numbers.next()??, numbers.next()??)?;
    let quantity = numbers.next()??;
    let (joined_at, id) = place_in(key)?;
    Some(Queued {
        joined_at,
        id,
        need: Need { span, quantity },
    })
}

impl Store {
    /// The head of every queue in a shard that has one of these needs. It skips from one need to the next, so it costs
    /// the same however many stand behind the heads, or have other needs.
    pub async fn queue_heads(&self, list: &ListId, shard: u8, needs: &Needs) -> Result<Vec<Head>> {
        let pk = keys::queue_partition(list, shard);
        let mut heads = Vec::new();
        let mut wanted = needs.next_after(None);
        while let Some(need) = wanted {
            let slice = Slice {
                pk: &pk,
                after: &keys::need_prefix(need),
                limit: Some(ROWS_A_LOOK),
                ..Slice::default()
            };
            let (found, next) = self.query(slice).await?;
            let rows: Vec<Queued> = found.keys().filter_map(queued_in).collect();
            let cut_at = next.map(|_| rows.last().map_or(need, |last| last.need));

            let queues = rows.chunk_by(|one, other| one.need == other.need);
            heads.extend(queues.filter(|rows| needs.contains(rows[0].need)).map(|rows| Head {
                shard,
                rows: rows.to_vec(),
                has_more: Some(rows[0].need) == cut_at,
            }));
            wanted = cut_at.and_then(|need| needs.next_after(Some(need)));
        }
        Ok(heads)
    }

    /// Those who stand behind `last`, if any do.
    pub async fn queue_behind(&self, list: &ListId, shard: u8, last: &Queued, limit: usize) -> Result<Option<Head>> {
        let prefix = keys::need_prefix(last.need);
        let slice = Slice {
            pk: &keys::queue_partition(list, shard),
            prefix: &prefix,
            after: &format!("{prefix}{}", keys::by_time(last)),
            limit: Some(limit),
            ..Slice::default()
        };
        let (found, next) = self.query(slice).await?;
        let head = Head {
            shard,
            rows: found.keys().filter_map(queued_in).collect(),
            has_more: next.is_some(),
        };
        Ok(Some(head).filter(|head| !head.rows.is_empty()))
    }

    /// The first `count` who wait in a class, or in one shard of it, or all if there are fewer.
    pub async fn line(
        &self,
        list: &ListId,
        shard: Option<u8>,
        count: usize,
    ) -> Result<Vec<(Timestamp, ReservationId)>> {
        let shards = (0..LIST_SHARDS).filter(|each| shard.is_none_or(|only| only == *each));
        let partitions: Vec<String> = shards.map(|shard| keys::line_partition(list, shard)).collect();
        let mut line = Vec::new();
        let mut next = Some(Cursor::default());
        while let Some(cursor) = next.filter(|_| line.len() < count) {
            let limit = count - line.len();
            let (rows, after) = self.query_merged(&partitions, &Paging { cursor, limit }).await?;
            line.extend(rows.iter().filter_map(|(key, _)| place_in(key)));
            next = after;
        }
        Ok(line)
    }
}
