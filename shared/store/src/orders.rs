//! A sale's order book.

use berth_domain::{Reservation, ReservationId, Sale, SaleId, Timestamp, reservation::Segment};

use crate::{
    Cursor, Paged, Paging, Result, Store, keys,
    records::{OrderRecord, WrittenOrder},
    table::{Found, Item, Slice, Write},
};

/// Orders are loaded this many at a time, so that a page can end before it is too large.
pub(crate) const ORDERS_A_READ: usize = 100;
/// A page of orders ends once it has this many items and refunds, which keeps it well under 6 MB.
const MAX_PAGE_LINES: usize = 2000;
/// Reads may end early, so a page may take this many more than there are shards.
const SPARE_READS: u32 = 48;

const SHARDS: u32 = 16;
/// Two or three of 16 shards often share a partition, which then fills long before the others. So many even out.
const HIGH_VOLUME_SHARDS: u32 = 256;

/// Where a sale's orders are.
#[derive(Debug, Clone, Copy)]
pub struct OrderBook<'a> {
    pub sale: &'a SaleId,
    pub(crate) shards: u32,
}

impl<'a> OrderBook<'a> {
    fn new(sale: &'a SaleId, high_volume: bool) -> Self {
        let shards = if high_volume { HIGH_VOLUME_SHARDS } else { SHARDS };
        Self { sale, shards }
    }

    pub fn of(sale: &'a Sale) -> Self {
        Self::new(sale.id(), sale.definition().high_volume)
    }

    pub fn of_segment(segment: &'a Segment) -> Self {
        Self::new(&segment.sale, segment.high_volume)
    }

    /// Has every order that a release before format 4 wrote, since those refuse a high-volume sale.
    pub fn before_format_4(sale: &'a SaleId) -> Self {
        Self::new(sale, false)
    }

    /// How many reads one page may take.
    pub(crate) fn max_reads(self) -> u32 {
        self.shards + SPARE_READS
    }
}

/// A reservation's order in the book of each of its sales.
pub(crate) fn items(reservation: &Reservation, written_at: Timestamp) -> Result<Vec<Item>> {
    let order = WrittenOrder {
        content: reservation.into(),
        written_at,
    };
    let keys = reservation
        .segments
        .iter()
        .filter(|segment| !segment.sale_deleted)
        .map(|segment| keys::order(OrderBook::of_segment(segment), reservation.id));
    keys.map(|key| Item::new(&key).with_doc::<OrderRecord>(&order))
        .collect()
}

impl Store {
    /// Enters a reservation in the order books, unless it is there.
    pub async fn put_order(&self, reservation: &Reservation, now: Timestamp) -> Result<()> {
        let orders = items(reservation, now)?.into_iter().map(Write::create);
        self.write_each(orders.collect()).await
    }

    /// One read of a sale's order book. The cursor's part is the shard.
    pub(crate) async fn order_items(&self, book: OrderBook<'_>, paging: &Paging) -> Result<(Found, Option<Cursor>)> {
        paging.cursor.check(book.shards)?;
        let pk = keys::order_partition(book.sale, paging.cursor.part);
        let (items, next) = self.query(Slice::page(&pk, paging)).await?;
        Ok((items, paging.cursor.advance(next, book.shards)))
    }

    /// The same as ids. A copy of an order in another shard is no second order.
    pub async fn order_ids(&self, book: OrderBook<'_>, paging: &Paging) -> Result<Paged<ReservationId>> {
        let (entries, next) = self.order_items(book, paging).await?;
        let mut items = Vec::new();
        for (key, entry) in entries {
            let id = entry?.parsed("sk")?;
            if keys::order(book, id) == key {
                items.push(id);
            }
        }
        Ok(Paged { items, next })
    }

    /// The reservations that have an order, as they are now.
    pub async fn orders(&self, sale: &Sale, paging: &Paging) -> Result<Paged<Reservation>> {
        let mut page: Paged<Reservation> = Paged {
            items: Vec::new(),
            next: Some(paging.cursor.clone()),
        };
        let book = OrderBook::of(sale);
        for _ in 0..book.max_reads() {
            let lines: usize = page
                .items
                .iter()
                .map(|order| order.items().count() + order.refunds.len())
                .sum();
            let room = paging.limit.saturating_sub(page.items.len());
            let Some(cursor) = page.next.clone().filter(|_| room > 0 && lines < MAX_PAGE_LINES) else {
                break;
            };

            let ids = self
                .order_ids(
                    book,
                    &Paging {
                        cursor,
                        limit: room.min(ORDERS_A_READ),
                    },
                )
                .await?;
            let reservations = self.reservations(&ids.items).await?;
            page.items
                .extend(reservations.into_iter().filter(Reservation::is_visible));
            page.next = ids.next;
        }
        Ok(page)
    }
}
