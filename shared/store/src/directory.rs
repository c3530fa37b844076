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
    matchers,
    table::{Item, Write, Written, binary, number, text},
};

fn name(block: u32) -> String {
    format!("{:02x}", block % 256)
}

/// The part of a release that puts its blocks back in play. `releases` counts them by block.
///
/// An index takes only an item that has both of its keys. So the page becomes due if a matcher has given it a shard, and
/// a release need not know whether its sale has a waiting list.
pub(crate) fn reopen(page: Key, releases: &BTreeMap<u32, u64>) -> Write {
    let names: Vec<String> = releases.keys().map(|block| name(*block)).collect();
    let counts: Vec<String> = names.iter().map(|name| format!("#r{name} :r{name}")).collect();
    let summaries: Vec<String> = names.iter().map(|name| format!("#{name}")).collect();

    let mut write = Write::update(
        page,
        &format!(
            ", #due_at = :zero ADD #returns :one, {} REMOVE {}",
            counts.join(", "),
            summaries.join(", ")
        ),
    )
    .value(":zero", number(0))
    .value(":one", number(1));
    for (name, count) in names.iter().zip(releases.values()) {
        write = write.value(&format!(":r{name}"), number(*count));
    }
    write
}

fn decode(stock: Stock<'_>, number: u32, item: &Item) -> Result<Page> {
    let mut page = Page {
        is_watched: item.has("due_shard"),
        is_due: item.has("due_at"),
        ..Page::default()
    };
    if item.has("returns") {
        page.returns = item.counter("returns")?;
    }
    if item.has("cleared") {
        page.cleared = serde_json::from_str(item.text("cleared")?).map_err(|error| item.damaged("cleared", error))?;
    }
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

    /// A matcher has looked at a page as it was `read`, and has `cleared` so much of it. The page stops being due unless
    /// it has had a release since, and stays watched if the list `goes_on`.
    pub async fn settle_page(
        &self,
        stock: Stock<'_>,
        page: u32,
        read: &Page,
        cleared: &BTreeMap<u32, u64>,
        goes_on: bool,
    ) -> Result<bool> {
        let key = keys::page(stock, page);
        let write = match goes_on {
            true => Write::update(key, ", #cleared = :cleared, #due_shard = :shard REMOVE #due_at")
                .value(":cleared", text(serde_json::json!(cleared)))
                .value(":shard", text(matchers::SHARD)),
            false => Write::update(key, " REMOVE #due_shard"),
        };
        let unchanged = write.only_if("attribute_not_exists(#returns) OR #returns = :returns");
        Ok(self
            .write(unchanged.value(":returns", number(read.returns)))
            .await?
            .is_done())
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
