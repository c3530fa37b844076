//! The ledger, by day and by sale.

use berth_domain::{SaleId, ledger::LedgerEntry};
use chrono::NaiveDate;
use futures_util::future::try_join_all;

use crate::{
    Cursor, Paged, Paging, Result, Store,
    keys::{self, LEDGER_SHARDS},
    records::LedgerRecord,
    table::{Found, Item, Slice, Write},
};

#[derive(Debug, Clone)]
pub enum Book {
    /// In UTC.
    Day(NaiveDate),
    Sale(SaleId),
}

impl Store {
    /// Leaves an entry that is there already as it is.
    pub async fn enter_in_ledger(&self, entries: &[LedgerEntry]) -> Result<()> {
        let mut writes = Vec::new();
        for entry in entries {
            for book in [Book::Day(entry.at.date()), Book::Sale(entry.sale.clone())] {
                let item = Item::new(&keys::ledger_entry(&book, entry));
                writes.push(Write::create(item.with_doc::<LedgerRecord>(entry)?));
            }
        }
        self.write_each(writes).await
    }

    /// In order of time.
    pub async fn ledger(&self, book: &Book, paging: &Paging) -> Result<Paged<LedgerEntry>> {
        let (items, next) = self.ledger_items(book, paging).await?;
        let mut items: Vec<_> = items.into_iter().collect();
        items.sort_by(|(one, _), (other, _)| one.sk.cmp(&other.sk));
        let items = items.into_iter().map(|(_, item)| item?.doc::<LedgerRecord>());
        Ok(Paged {
            items: items.collect::<Result<_>>()?,
            next,
        })
    }

    /// Reads a share of the page from every shard. The page ends where the first of those reads did.
    pub(crate) async fn ledger_items(&self, book: &Book, paging: &Paging) -> Result<(Found, Option<Cursor>)> {
        paging.cursor.check(1)?;
        let partitions: Vec<String> = (0..LEDGER_SHARDS)
            .map(|shard| keys::ledger_partition(book, shard))
            .collect();
        let share = 2 * paging.limit.div_ceil(LEDGER_SHARDS.into()) + 4;
        let read = |pk| {
            self.query(Slice {
                limit: Some(share),
                ..Slice::page(pk, paging)
            })
        };
        let reads: Vec<_> = partitions.iter().map(|pk| read(pk)).collect();
        let (shards, ends): (Vec<Found>, Vec<Option<String>>) = try_join_all(reads).await?.into_iter().unzip();
        let mut items: Found = shards.into_iter().flatten().collect();

        let mut places: Vec<&String> = items.keys().map(|key| &key.sk).collect();
        places.sort_unstable();
        let full_at = places
            .get(paging.limit.saturating_sub(1))
            .filter(|_| places.len() > paging.limit);
        let end = ends
            .into_iter()
            .flatten()
            .chain(full_at.map(|place| place.to_string()))
            .min();

        items.retain(|key, _| end.as_ref().is_none_or(|end| key.sk <= *end));
        Ok((items, end.map(Cursor::after)))
    }
}
