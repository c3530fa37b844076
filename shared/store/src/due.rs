//! The sparse `due` index of reservations that are still owed work. It lags, so its entries are
//! hints: whoever acts on one reads the reservation first.

use std::ops::{Range, RangeInclusive};

use aws_sdk_dynamodb::operation::query::builders::QueryFluentBuilder;
use berth_domain::{ReservationId, Sale, Timestamp};
use futures_util::FutureExt;

use crate::{
    Cursor, Paged, Result, Store, due_shards,
    keys::{self, RESERVATION_PREFIX},
    schema::DUE_INDEX,
    table::{Item, Write, number, text},
};

const ENTRIES_A_READ: i32 = 1000;
const MAX_READS_PER_SHARD: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Due {
    /// Reservations of one group write the same directory page when they are released.
    pub group: String,
    pub reservation: ReservationId,
    pub at: Timestamp,
}

/// A hold that is not due before it expires, and whose order may be missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FreshHold {
    pub reservation: ReservationId,
    pub resend_at: Timestamp,
}

/// What was found in one shard.
#[derive(Debug)]
pub struct Entries<T> {
    pub items: Vec<T>,
    /// False if the reading stopped before the shard's end.
    pub are_all: bool,
}

/// How far the sweeps have queued what is due.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LastSweep {
    /// Everything due by then was queued.
    pub until: Timestamp,
    /// When a sweep last started from the oldest entry.
    pub whole_at: Timestamp,
    /// When a sweep last did that, or found messages still waiting.
    pub busy_at: Timestamp,
}

impl Store {
    pub async fn last_sweep(&self) -> Result<Option<LastSweep>> {
        let Some(item) = self.get(&keys::sweep()).await? else {
            return Ok(None);
        };
        let time = |name| item.number(name).map(Timestamp::from_millis);
        Ok(Some(LastSweep {
            until: time("until")?,
            whole_at: time("whole_at")?,
            busy_at: time("busy_at")?,
        }))
    }

    pub async fn put_last_sweep(&self, sweep: LastSweep) -> Result<()> {
        let item = Item::new(&keys::sweep())
            .with("until", number(sweep.until.millis()))
            .with("whole_at", number(sweep.whole_at.millis()))
            .with("busy_at", number(sweep.busy_at.millis()));
        self.write(Write::put(item)).await.map(drop)
    }

    /// What is due under a shard name of its own: the partition keys, without their `prefix`. Those that have waited
    /// longest come first, and what one read does not hold waits for the next tick.
    pub(crate) async fn due_by_name(&self, shard: &str, prefix: &str, now: Timestamp) -> Result<Vec<String>> {
        let request = self
            .read_index()
            .key_condition_expression("due_shard = :shard AND due_at <= :until")
            .expression_attribute_values(":shard", text(shard))
            .expression_attribute_values(":until", number(now.millis()));
        let entries = request.send().boxed().await?.items.into_iter().flatten().map(Item);
        Ok(entries
            .filter_map(|entry| Some(entry.key().pk.strip_prefix(prefix)?.to_owned()))
            .collect())
    }

    fn read_index(&self) -> QueryFluentBuilder {
        let query = self.client.query().table_name(&*self.table);
        query.index_name(DUE_INDEX).limit(ENTRIES_A_READ)
    }

    /// When the first entry of a shard is due, unless it has none.
    pub async fn first_due(&self, shard: u32) -> Result<Option<Timestamp>> {
        let request = self.read_shard(shard, &(Timestamp::MIN..=Timestamp::MAX));
        let entries = request.limit(1).send().boxed().await?.items.into_iter().flatten();
        entries.map(|entry| Ok(decode(&Item(entry))?.at)).next().transpose()
    }

    /// The entries that are due within these times, oldest first. It reads no further once it has `enough`.
    pub async fn due(&self, shard: u32, times: &RangeInclusive<Timestamp>, enough: usize) -> Result<Vec<Due>> {
        let entries = read_pages(self.read_shard(shard, times), decode, enough).await?;
        Ok(entries.items)
    }

    /// The fresh holds whose order has been late since one of these times. They lie among all that is not yet due, which
    /// it passes over at some 5,000 entries a read, and a fortieth of a read unit each.
    pub async fn fresh_holds(&self, shard: u32, late_since: &Range<Timestamp>) -> Result<Entries<FreshHold>> {
        let request = self
            .read_shard(shard, &(late_since.end..=Timestamp::MAX))
            .set_limit(None)
            .filter_expression("due_group BETWEEN :first AND :last")
            .expression_attribute_values(":first", text(keys::fresh_hold_stamp(late_since.start)))
            .expression_attribute_values(":last", text(keys::fresh_hold_stamp(late_since.end)));
        read_pages(request, decode_fresh, usize::MAX).await
    }

    /// One read of a sale's entries, whenever they are due. The cursor's part is the shard.
    pub async fn due_in_sale(&self, sale: &Sale, at: &Cursor) -> Result<Paged<ReservationId>> {
        let request = self
            .read_shard(at.part, &(Timestamp::MIN..=Timestamp::MAX))
            .filter_expression("begins_with(due_group, :sale) OR contains(due_group, :onward)")
            .expression_attribute_values(":onward", text(keys::due_group_part(sale.id())))
            .expression_attribute_values(":sale", text(keys::due_group_prefix(sale.id())));
        let start = start_key(at)?.map(|start| start.0);
        let (items, last) = read_page(request.set_exclusive_start_key(start), id_of).await?;
        Ok(Paged {
            items,
            next: at.advance(last.as_ref().map(place_of).transpose()?, due_shards::of_sale(sale)),
        })
    }

    fn read_shard(&self, shard: u32, times: &RangeInclusive<Timestamp>) -> QueryFluentBuilder {
        self.read_index()
            .key_condition_expression("due_shard = :shard AND due_at BETWEEN :from AND :until")
            .expression_attribute_values(":shard", text(shard))
            .expression_attribute_values(":from", number(times.start().millis()))
            .expression_attribute_values(":until", number(times.end().millis()))
    }
}

async fn read_pages<T>(
    mut request: QueryFluentBuilder,
    decode: fn(&Item) -> Result<T>,
    enough: usize,
) -> Result<Entries<T>> {
    let mut items = Vec::new();
    for _ in 0..MAX_READS_PER_SHARD {
        let (page, last) = read_page(request.clone(), decode).await?;
        items.extend(page);
        match last {
            None => return Ok(Entries { items, are_all: true }),
            Some(_) if items.len() >= enough => break,
            Some(last) => request = request.set_exclusive_start_key(Some(last.0)),
        }
    }
    Ok(Entries { items, are_all: false })
}

/// With the key after which the next page starts, if there may be one.
async fn read_page<T>(request: QueryFluentBuilder, decode: fn(&Item) -> Result<T>) -> Result<(Vec<T>, Option<Item>)> {
    let output = request.send().boxed().await?;
    let entries = output.items.into_iter().flatten().map(Item);
    let items = entries.map(|entry| decode(&entry)).collect::<Result<_>>()?;
    Ok((items, output.last_evaluated_key.filter(|key| !key.is_empty()).map(Item)))
}

/// An entry's key, as a cursor has it.
fn place_of(entry: &Item) -> Result<String> {
    Ok(format!("{}:{}", entry.number::<i64>("due_at")?, id_of(entry)?))
}

fn start_key(at: &Cursor) -> Result<Option<Item>> {
    if at.after.is_empty() {
        return Ok(None);
    }
    let place = at
        .after
        .split_once(':')
        .and_then(|(due_at, id)| due_at.parse::<i64>().ok().zip(id.parse().ok()));
    let (due_at, id) = place.ok_or_else(Cursor::foreign)?;
    let start = Item(keys::reservation(id).attributes())
        .with("due_shard", text(at.part))
        .with("due_at", number(due_at));
    Ok(Some(start))
}

fn decode_fresh(entry: &Item) -> Result<FreshHold> {
    let (resend_at, _) = keys::split_due_group(entry.text("due_group")?);
    Ok(FreshHold {
        reservation: id_of(entry)?,
        resend_at: resend_at.ok_or_else(|| entry.damaged("due_group", "has no time"))?,
    })
}

fn decode(entry: &Item) -> Result<Due> {
    let (_, group) = keys::split_due_group(entry.text("due_group")?);
    Ok(Due {
        group: group.to_owned(),
        reservation: id_of(entry)?,
        at: Timestamp::from_millis(entry.number("due_at")?),
    })
}

fn id_of(entry: &Item) -> Result<ReservationId> {
    let id = entry
        .text("sk")?
        .strip_prefix(RESERVATION_PREFIX)
        .and_then(|id| id.parse().ok());
    id.ok_or_else(|| entry.damaged("sk", "names no reservation"))
}
