//! The ledger, by day and by sale.

use berth_domain::{SaleId, ledger::LedgerEntry};
use jiff::civil::Date;

use crate::{
    Paged, Paging, Result, Store,
    keys::{self, LEDGER_SHARDS},
    records::LedgerRecord,
    table::{Item, Merged, Write},
};

#[derive(Debug, Clone)]
pub enum Book {
    /// In UTC.
    Day(Date),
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
        let items = items.into_iter().map(|(_, item)| item?.doc::<LedgerRecord>());
        Ok(Paged {
            items: items.collect::<Result<_>>()?,
            next,
        })
    }

    pub(crate) async fn ledger_items(&self, book: &Book, paging: &Paging) -> Result<Merged> {
        let partitions: Vec<String> = (0..LEDGER_SHARDS)
            .map(|shard| keys::ledger_partition(book, shard))
            .collect();
        self.query_merged(&partitions, paging).await
    }
}
