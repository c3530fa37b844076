//! The lists that a sale is entered in: all sales, by kind, by date, by word, and each station's departures.
//!
//! An entry is a hint, and the sale has the last word. One that a change made carries its edition, so that a slow
//! worker does not overwrite what a later change has entered, or emptied.

use std::collections::BTreeSet;

use berth_domain::{
    Sale, SaleId, Timestamp,
    sale::{Kind, Words},
};
use jiff::civil::Date;

use crate::{
    Cursor, Paged, Paging, Result, Store, TTL_ATTRIBUTE, departures,
    keys::{self, FINDABLE},
    table::{Item, Slice, Write, binary, number, text},
};

/// The last format that added to the lists. An earlier release that enters a sale again drops it from the sale's mark.
const LISTS_FORMAT: u64 = 3;
/// Where entries are passed over for their words, this many are read at once.
const ENTRIES_A_READ: usize = 1000;
const AFTER_EVERY_EDITION: u64 = u64::MAX;

#[derive(Debug, Clone, Default)]
pub struct SaleFilter {
    pub kind: Option<Kind>,
    /// The local date on which a train sets out.
    pub date: Option<Date>,
    pub words: Words,
}

impl SaleFilter {
    pub fn matches(&self, sale: &Sale) -> bool {
        self.kind.is_none_or(|kind| kind == sale.definition().kind)
            && self.date.is_none_or(|date| Some(date) == sets_out_on(sale))
            && sale.words().match_query(&self.words)
    }
}

fn sets_out_on(sale: &Sale) -> Option<Date> {
    sale.departure(0).map(|time| time.date())
}

/// The entries by date and word. Each has all the sale's words, so that a search loads only the sales that match.
fn finder_entries(sale: &Sale) -> Vec<Item> {
    let words = sale.words();
    let by_date = sets_out_on(sale).map(|date| keys::key(keys::day_partition(date), sale.id().as_str()));
    let by_word = words.iter().map(|word| keys::word(word, sale.id()));
    let all_words = words.iter().collect::<Vec<_>>().join(" ");
    by_word
        .chain(by_date)
        .map(|key| Item::new(&key).with("words", text(&all_words)))
        .collect()
}

/// The entries that a change can move.
fn changing_entries(sale: &Sale) -> Vec<Item> {
    finder_entries(sale)
        .into_iter()
        .chain(departures::entries(sale))
        .collect()
}

/// Their keys, for a job to empty those that a change leaves behind.
pub fn entry_keys(sale: &Sale) -> Vec<(String, String)> {
    changing_entries(sale)
        .iter()
        .map(Item::key)
        .map(|key| (key.pk, key.sk))
        .collect()
}

fn fixed_keys(sale: &Sale) -> [keys::Key; 2] {
    [None, Some(sale.definition().kind)].map(|kind| keys::key(keys::sales_partition(kind), sale.id().as_str()))
}

fn put(entry: Item, edition: u64) -> Write {
    let entry = match edition {
        0 => entry,
        edition => entry.with("edition", number(edition)).needing(2),
    };
    Write::put(entry)
        .only_if("attribute_not_exists(#edition) OR #edition <= :edition")
        .value(":edition", number(edition))
}

/// What it leaves matches no search of any release, and turns away a slow write of an earlier edition.
fn empty(key: &keys::Key, edition: u64, now: Timestamp) -> Write {
    let emptied = Item::emptied(key, now)
        .with("onward", binary([]))
        .with("words", text(""));
    put(emptied, edition)
}

impl Store {
    /// Enters a sale in every list.
    pub async fn list(&self, sale: &Sale) -> Result<()> {
        let entries = changing_entries(sale).into_iter();
        let mut writes: Vec<Write> = entries.map(|entry| put(entry, sale.edition().number)).collect();
        writes.extend(fixed_keys(sale).map(|key| Write::put(Item::new(&key))));
        self.write_each(writes).await?;

        let mark = Item::new(&keys::key(FINDABLE, sale.id().as_str())).with("lists", number(LISTS_FORMAT));
        self.write_each(vec![Write::put(mark)]).await
    }

    /// After a change: writes the entries that can move, and empties those of the `old` ones that it no longer has.
    pub async fn relist(&self, sale: &Sale, old: &[(String, String)], now: Timestamp) -> Result<()> {
        let edition = sale.edition().number;
        let entries = changing_entries(sale);
        let current: BTreeSet<_> = entries.iter().map(Item::key).collect();
        let left_behind = old
            .iter()
            .map(|(pk, sk)| keys::key(pk, sk))
            .filter(|key| !current.contains(key));

        let mut writes: Vec<Write> = left_behind.map(|key| empty(&key, edition, now)).collect();
        writes.extend(entries.into_iter().map(|entry| put(entry, edition)));
        self.write_each(writes).await
    }

    /// Of one page of all sales, those that may not be findable yet.
    pub async fn unfindable_sales(&self, paging: &Paging) -> Result<Paged<SaleId>> {
        let mut page = self.find_sales(&SaleFilter::default(), paging).await?.map(|(id, _)| id);
        let (findable, _) = self.query(Slice::page(FINDABLE, paging)).await?;
        let is_current = |mark: &Item| mark.number::<u64>("lists").is_ok_and(|format| format >= LISTS_FORMAT);
        page.items
            .retain(|id| match findable.get(&keys::key(FINDABLE, id.as_str())) {
                Some(Ok(mark)) => !is_current(mark),
                Some(Err(_)) => false,
                None => true,
            });
        Ok(page)
    }

    /// For entries of a sale that has been deleted.
    pub async fn empty_entries_for_good(&self, entries: &[(String, String)], now: Timestamp) -> Result<()> {
        let for_good = |(pk, sk): &(String, String)| empty(&keys::key(pk, sk), AFTER_EVERY_EDITION, now);
        self.write_each(entries.iter().map(for_good).collect()).await
    }

    /// Only a sale that has been changed can have a job that still writes its entries. Any other leaves nothing.
    pub async fn unlist(&self, sale: &Sale, now: Timestamp) -> Result<()> {
        let mut gone = Vec::from(fixed_keys(sale));
        gone.push(keys::key(FINDABLE, sale.id().as_str()));
        if sale.edition().number == 0 {
            gone.extend(changing_entries(sale).iter().map(Item::key));
        } else {
            self.empty_entries_for_good(&entry_keys(sale), now).await?;
        }
        self.write_each(gone.into_iter().map(Write::delete).collect()).await
    }

    /// The sales that may match, from the shortest list that has them all. They are in the order of their ids, but for
    /// a search by words alone, which is in the order of the word that matched. Each comes with the place after it.
    pub async fn find_sales(&self, filter: &SaleFilter, paging: &Paging) -> Result<Paged<(SaleId, Cursor)>> {
        paging.cursor.check(1)?;
        let longest = filter.words.iter().max_by_key(|word| word.len());
        let (pk, prefix) = match (filter.date, longest) {
            (Some(date), _) => (keys::day_partition(date), ""),
            (None, Some(word)) => (keys::word_partition(word), word),
            (None, None) => (keys::sales_partition(filter.kind).to_owned(), ""),
        };
        let limit = Some(if longest.is_some() {
            ENTRIES_A_READ
        } else {
            paging.limit
        });
        let (entries, next) = self
            .query(Slice {
                prefix,
                limit,
                ..Slice::page(&pk, paging)
            })
            .await?;

        let mut items: Vec<(SaleId, Cursor)> = Vec::new();
        for (key, entry) in entries {
            let entry = entry?;
            if entry.has(TTL_ATTRIBUTE) {
                continue;
            }
            let (word, id) = key.sk.split_once('#').unwrap_or(("", &key.sk));
            if longest.is_some() {
                // A sale with two words that start so is listed under the first.
                let words = Words::from_stored(entry.text("words")?);
                let is_first = prefix.is_empty() || words.first_starting(prefix) == Some(word);
                if !is_first || !words.match_query(&filter.words) {
                    continue;
                }
            }
            if items.len() == paging.limit {
                let next = items.last().map(|(_, after)| after.clone());
                return Ok(Paged { items, next });
            }
            items.push((SaleId::from_stored(id.to_owned()), Cursor::after(key.sk)));
        }
        Ok(Paged {
            items,
            next: next.map(Cursor::after),
        })
    }
}
