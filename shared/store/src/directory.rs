//! The directory pages that summarise blocks.
//!
//! On a page, a block is named by its number modulo 256 in hexadecimal: `2f` holds its summary and
//! `r2f` its count of releases.

use std::collections::BTreeMap;

use berth_domain::{
    Block,
    directory::{Page, Reach},
    sale::Stock,
};

use crate::{
    Result, Store,
    keys::{self, Key},
    table::{Item, Write, Written, binary, number},
};

fn name(block: u32) -> String {
    format!("{:02x}", block % 256)
}

/// The part of a release that puts its blocks back in play. `releases` counts them by block.
pub(crate) fn reopen(page: Key, releases: &BTreeMap<u32, u64>) -> Write {
    let names: Vec<String> = releases.keys().map(|block| name(*block)).collect();
    let counts: Vec<String> = names.iter().map(|name| format!("#r{name} :r{name}")).collect();
    let summaries: Vec<String> = names.iter().map(|name| format!("#{name}")).collect();

    let mut write = Write::update(
        page,
        &format!(" ADD {} REMOVE {}", counts.join(", "), summaries.join(", ")),
    );
    for (name, count) in names.iter().zip(releases.values()) {
        write = write.value(&format!(":r{name}"), number(*count));
    }
    write
}

fn decode(stock: Stock<'_>, number: u32, item: &Item) -> Result<Page> {
    let mut page = Page::default();
    for block in stock.plan.blocks_of(number) {
        let summary = name(block);
        if item.has(&summary) {
            page.blocks.insert(block, Reach(item.binary(&summary)?.to_vec()));
        }
        let count = format!("r{summary}");
        if item.has(&count) {
            page.releases.insert(block, item.counter(&count)?);
        }
    }
    Ok(page)
}

impl Store {
    /// In the order that they are asked for.
    pub async fn pages(&self, stock: Stock<'_>, numbers: &[u32]) -> Result<Vec<Page>> {
        let mut items = self
            .get_many(numbers.iter().map(|number| keys::page(stock, *number)).collect())
            .await?;
        let page = |number: &u32| match items.remove(&keys::page(stock, *number)) {
            Some(item) => decode(stock, *number, &item?),
            None => Ok(Page::default()),
        };
        numbers.iter().map(page).collect()
    }

    /// Writes the summaries of some blocks of one page, unless one has had a release since it was read. Returns the
    /// page as it now is, if the answer shows it.
    pub async fn write_summaries(&self, stock: Stock<'_>, page: u32, blocks: &[&Block]) -> Result<Option<Page>> {
        let sets: String = blocks
            .iter()
            .map(|block| format!(", #{0} = :s{0}", name(block.number)))
            .collect();
        let mut write = Write::update(keys::page(stock, page), &sets);
        let mut conditions = Vec::new();
        for block in blocks {
            let name = name(block.number);
            write = write.value(&format!(":s{name}"), binary(Reach::of(block, stock.plan.legs()).0));
            if block.releases() == 0 {
                conditions.push(format!("attribute_not_exists(#r{name})"));
            } else {
                conditions.push(format!("#r{name} = :r{name}"));
                write = write.value(&format!(":r{name}"), number(block.releases()));
            }
        }

        let item = match self.write(write.only_if(&conditions.join(" AND "))).await? {
            Written::Done(item) => item,
            Written::Refused(item) => {
                tracing::debug!("a summary lost to a release");
                item
            }
        };
        item.map(|item| decode(stock, page, &item)).transpose()
    }
}
