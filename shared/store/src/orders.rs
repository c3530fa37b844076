//! A sale's order book.

use berth_domain::{Reservation, ReservationId, SaleId, Timestamp};

use crate::{
    Cursor, Paged, Paging, Result, Store,
    keys::{self, ORDER_SHARDS},
    records::{OrderRecord, WrittenOrder},
    table::{Found, Item, Slice, Write},
};

/// Orders are loaded this many at a time, so that a page can end before it is too large.
pub(crate) const ORDERS_A_READ: usize = 100;
/// A page of orders ends once it has this many items and refunds, which keeps it well under 6 MB.
const MAX_PAGE_LINES: usize = 2000;
/// How many reads one page may take. Reads may end early, so it is more than there are shards.
pub(crate) const MAX_READS: usize = 64;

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
        .map(|segment| keys::order(&segment.sale, reservation.id));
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
    pub(crate) async fn order_items(&self, sale: &SaleId, paging: &Paging) -> Result<(Found, Option<Cursor>)> {
        paging.cursor.check(ORDER_SHARDS.into())?;
        let pk = keys::order_partition(sale, paging.cursor.part as u8);
        let (items, next) = self.query(Slice::page(&pk, paging)).await?;
        Ok((items, paging.cursor.advance(next, ORDER_SHARDS.into())))
    }

    /// The same as ids. A copy of an order in another shard is no second order.
    pub async fn order_ids(&self, sale: &SaleId, paging: &Paging) -> Result<Paged<ReservationId>> {
        let (entries, next) = self.order_items(sale, paging).await?;
        let mut items = Vec::new();
        for (key, entry) in entries {
            let id = entry?.parsed("sk")?;
            if keys::order(sale, id) == key {
                items.push(id);
            }
        }
        Ok(Paged { items, next })
    }

    /// The reservations that have an order, as they are now.
    pub async fn orders(&self, sale: &SaleId, paging: &Paging) -> Result<Paged<Reservation>> {
        let mut page: Paged<Reservation> = Paged {
            items: Vec::new(),
            next: Some(paging.cursor.clone()),
        };
        for _ in 0..MAX_READS {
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
                    sale,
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
