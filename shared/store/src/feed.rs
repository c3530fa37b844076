//! The feed's pages.

use std::ops::RangeInclusive;

use berth_domain::feed::Page;

use crate::{
    Result, Store, TTL_ATTRIBUTE, keys,
    records::PageRecord,
    table::{Item, Slice, Write, Written, number},
};

impl Store {
    /// Some or all of the pages with these numbers, from the first on.
    pub async fn feed_pages(&self, shard: u8, numbers: RangeInclusive<u64>, limit: Option<usize>) -> Result<Vec<Page>> {
        let first = keys::feed_page(shard, *numbers.start());
        let last = keys::feed_page(shard, *numbers.end());
        let slice = Slice {
            pk: &first.pk,
            between: Some((&first.sk, &last.sk)),
            limit,
            ..Slice::default()
        };
        self.read_pages(slice).await
    }

    pub async fn last_feed_page(&self, shard: u8) -> Result<Option<Page>> {
        let slice = Slice {
            pk: &keys::feed_page(shard, 0).pk,
            backwards: true,
            limit: Some(1),
            ..Slice::default()
        };
        Ok(self.read_pages(slice).await?.pop())
    }

    async fn read_pages(&self, slice: Slice<'_>) -> Result<Vec<Page>> {
        let (items, _) = self.query(slice).await?;
        items.into_values().map(|item| item?.doc::<PageRecord>()).collect()
    }

    /// False if another page has its number.
    pub async fn append_to_feed(&self, shard: u8, page: &Page) -> Result<bool> {
        let item = Item::new(&keys::feed_page(shard, page.first))
            .with(TTL_ATTRIBUTE, number(page.forget_at().seconds()))
            .with_doc::<PageRecord>(page)?;
        Ok(match self.write(Write::create(item)).await? {
            Written::Done(_) => true,
            // It is this very page if the SDK sent it twice.
            Written::Refused(Some(other)) => other.doc::<PageRecord>()? == *page,
            Written::Refused(None) => false,
        })
    }
}
