//! The three ways of reading the table. All are strongly consistent.

use std::collections::{BTreeMap, BTreeSet};

use aws_sdk_dynamodb::types::KeysAndAttributes;
use futures_util::{FutureExt, StreamExt, TryStreamExt, future::try_join_all, stream};

use super::{Attributes, Item, MAX_IDLE_ROUNDS, pause_in_batch, text};
use crate::{
    Cursor, Error, FAN_OUT, Paging, Result, Store,
    keys::{self, Key},
};

/// DynamoDB's limit for one BatchGetItem.
pub const BATCH_KEYS: usize = 100;
/// A page may end early at any item, and no partition that is read whole has more items than this.
const MAX_PAGES: usize = 128;

/// Part of a partition, in key order.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Slice<'a> {
    pub(crate) pk: &'a str,
    pub(crate) prefix: &'a str,
    /// Start after this sort key. Empty for the start.
    pub(crate) after: &'a str,
    /// Only these sort keys and those between them, in place of a prefix.
    pub(crate) between: Option<(&'a str, &'a str)>,
    /// Start with the last item.
    pub(crate) backwards: bool,
    pub(crate) limit: Option<usize>,
}

impl<'a> Slice<'a> {
    pub(crate) fn page(pk: &'a str, paging: &'a Paging) -> Self {
        Self {
            pk,
            after: &paging.cursor.after,
            limit: Some(paging.limit),
            ..Self::default()
        }
    }
}

/// Items in key order. One that is damaged, or of a newer format, does not hide the others.
pub(crate) type Found = BTreeMap<Key, Result<Item>>;

/// Items in the order of their sort keys, and where the next page starts.
pub(crate) type Merged = (Vec<(Key, Result<Item>)>, Option<Cursor>);

fn open_all(items: impl IntoIterator<Item = Attributes>) -> Found {
    items
        .into_iter()
        .map(Item)
        .map(|item| (item.key(), Item::open(item.0)))
        .collect()
}

impl Store {
    pub(crate) async fn get(&self, key: &Key) -> Result<Option<Item>> {
        let request = self
            .client
            .get_item()
            .table_name(&*self.table)
            .set_key(Some(key.attributes()));
        request
            .consistent_read(true)
            .send()
            .boxed()
            .await?
            .item
            .map(Item::open)
            .transpose()
    }

    /// Those of the items that exist. It may show half of a transaction.
    pub(crate) async fn get_many(&self, keys: BTreeSet<Key>) -> Result<Found> {
        let keys: Vec<Attributes> = keys.iter().map(Key::attributes).collect();
        let batches: Vec<_> = keys
            .chunks(BATCH_KEYS)
            .map(|batch| self.get_batch(batch.to_vec()))
            .collect();
        let found: Vec<Attributes> = stream::iter(batches).buffered(FAN_OUT).try_concat().await?;
        Ok(open_all(found))
    }

    async fn get_batch(&self, mut keys: Vec<Attributes>) -> Result<Vec<Attributes>> {
        let mut found = Vec::new();
        let mut idle_rounds = 0;
        while idle_rounds < MAX_IDLE_ROUNDS {
            let asked = keys.len();
            let request = KeysAndAttributes::builder()
                .set_keys(Some(keys))
                .consistent_read(true)
                .build();
            let request = request.map_err(|error| Error::Rejected(error.to_string()))?;
            let output = self
                .client
                .batch_get_item()
                .request_items(&*self.table, request)
                .send()
                .boxed()
                .await?;
            found.extend(output.responses.into_iter().flatten().flat_map(|(_, items)| items));
            keys = output
                .unprocessed_keys
                .into_iter()
                .flatten()
                .flat_map(|(_, rest)| rest.keys)
                .collect();
            if keys.is_empty() {
                return Ok(found);
            }
            idle_rounds += u32::from(keys.len() >= asked);
            pause_in_batch(idle_rounds).await;
        }
        Err(Error::Throttled)
    }

    /// One page, and where the next one starts if there may be more.
    pub(crate) async fn query(&self, slice: Slice<'_>) -> Result<(Found, Option<String>)> {
        let mut request = self.client.query().table_name(&*self.table).consistent_read(true);
        request = request
            .expression_attribute_values(":pk", text(slice.pk))
            .key_condition_expression("pk = :pk");
        if !slice.prefix.is_empty() {
            request = request.expression_attribute_values(":prefix", text(slice.prefix));
            request = request.key_condition_expression("pk = :pk AND begins_with(sk, :prefix)");
        }
        if let Some((first, last)) = slice.between {
            request = request
                .expression_attribute_values(":first", text(first))
                .expression_attribute_values(":last", text(last))
                .key_condition_expression("pk = :pk AND sk BETWEEN :first AND :last");
        }
        if slice.backwards {
            request = request.scan_index_forward(false);
        }
        if !slice.after.is_empty() {
            if !slice.after.starts_with(slice.prefix) {
                return Err(Cursor::foreign().into());
            }
            request = request.set_exclusive_start_key(Some(keys::key(slice.pk, slice.after).attributes()));
        }
        let output = request
            .set_limit(slice.limit.map(|limit| limit.clamp(1, 10_000) as i32))
            .send()
            .boxed()
            .await?;
        let last = output
            .last_evaluated_key
            .filter(|key| !key.is_empty())
            .map(|key| Item(key).key().sk);
        Ok((open_all(output.items.into_iter().flatten()), last))
    }

    /// One page of a list that is spread over shards. Each gives its share, and the page ends where the first of those
    /// reads did.
    pub(crate) async fn query_merged(&self, partitions: &[String], paging: &Paging) -> Result<Merged> {
        paging.cursor.check(1)?;
        let limit = Some(2 * paging.limit.div_ceil(partitions.len().max(1)) + 4);
        let reads: Vec<_> = partitions
            .iter()
            .map(|pk| {
                self.query(Slice {
                    limit,
                    ..Slice::page(pk, paging)
                })
            })
            .collect();
        let (shards, ends): (Vec<Found>, Vec<Option<String>>) = try_join_all(reads).await?.into_iter().unzip();
        let mut items: Vec<_> = shards.into_iter().flatten().collect();
        items.sort_by(|(one, _), (other, _)| one.sk.cmp(&other.sk));

        let full_at = items
            .get(paging.limit.saturating_sub(1))
            .filter(|_| items.len() > paging.limit);
        let end = ends
            .into_iter()
            .flatten()
            .chain(full_at.map(|(key, _)| key.sk.clone()))
            .min();
        items.retain(|(key, _)| end.as_ref().is_none_or(|end| key.sk <= *end));
        Ok((items, end.map(Cursor::after)))
    }

    /// All of a small partition. It may show half of a transaction.
    pub(crate) async fn query_all(&self, pk: &str) -> Result<Found> {
        let mut all = Found::new();
        let mut after = String::new();
        for _ in 0..MAX_PAGES {
            let (items, next) = self
                .query(Slice {
                    pk,
                    after: &after,
                    ..Slice::default()
                })
                .await?;
            all.extend(items);
            match next {
                Some(next) => after = next,
                None => return Ok(all),
            }
        }
        Err(Error::Damaged(format!(
            "partition {pk} has more items than it can have"
        )))
    }
}
