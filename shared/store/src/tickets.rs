//! A sale's tickets, by way of its order book.

use berth_domain::{Sale, reservation::ListedTicket};

use crate::{Cursor, OrderBook, Paged, Paging, Result, Store, orders::ORDERS_A_READ};

impl Store {
    /// The tickets of a sale's orders. The cursor's part also counts those of its next order that have been listed.
    pub async fn tickets(&self, sale: &Sale, paging: &Paging) -> Result<Paged<ListedTicket>> {
        let book = OrderBook::of(sale);
        let shards = book.shards;
        let mut listed = (paging.cursor.part / shards) as usize;
        let mut next = Some(Cursor {
            part: paging.cursor.part % shards,
            ..paging.cursor.clone()
        });
        let mut items = Vec::new();

        for _ in 0..book.max_reads() {
            let Some(mut at) = next.take_if(|_| items.len() < paging.limit) else {
                break;
            };
            let limit = (paging.limit - items.len()).min(ORDERS_A_READ);
            let page = self
                .order_ids(
                    book,
                    &Paging {
                        cursor: at.clone(),
                        limit,
                    },
                )
                .await?;

            for reservation in self.reservations(&page.items).await? {
                let tickets = reservation.listed_tickets(sale.id());
                let room = paging.limit - items.len();
                let is_cut = tickets.len() > listed + room;
                items.extend(tickets.into_iter().skip(listed).take(room));
                if is_cut {
                    at.part += shards * (listed + room) as u32;
                    return Ok(Paged { items, next: Some(at) });
                }
                at.after = reservation.id.to_string();
                listed = 0;
            }
            next = page.next;
        }
        Ok(Paged { items, next })
    }
}
