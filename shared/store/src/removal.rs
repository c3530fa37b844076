//! Removes what a deleted sale or an erased buyer has stored. Whatever leads to an item goes after it, so each of these can be cut short
//! and repeated.

use std::{collections::BTreeSet, ops::Range};

use berth_domain::{
    Reservation, ReservationId, Sale, SaleId, Timestamp,
    job::{JobId, JobKind},
    reservation::Holding,
    sale::Stock,
};
use futures_util::future::try_join_all;

use crate::{
    Error, OrderBook, Result, Store, TTL_ATTRIBUTE,
    keys::{self, Key},
    reservations,
    table::{Item, Write, number},
};

impl Store {
    async fn remove_all(&self, keys: impl IntoIterator<Item = Key>) -> Result<()> {
        self.write_each(keys.into_iter().map(Write::delete).collect()).await
    }

    /// Removes a reservation or puts its `remains` in its place, and leaves its seats alone. False if it has changed.
    pub async fn remove_reservation(&self, reservation: &Reservation, remains: Option<&Reservation>) -> Result<bool> {
        let payments = reservation
            .payments
            .iter()
            .filter(|receipt| receipt.passed_on == 0)
            .map(|receipt| keys::payment(&receipt.payment.id));
        let counted = reservation
            .segments
            .iter()
            .filter(|segment| segment.terms.limit.is_some() || reservation.erased_at.is_some());
        let counts = counted.map(|segment| keys::count(reservation.id, &segment.sale));
        let handles = reservation
            .lasting_handles()
            .into_iter()
            .chain(reservation.email_handle());
        let look_ups = handles.map(|handle| keys::look_up(&handle, reservation.id));
        self.remove_all(payments.chain(counts).chain(look_ups).collect::<Vec<_>>())
            .await?;

        let write = match remains {
            Some(remains) => Write::put(reservations::encode(remains)?),
            None => Write::delete(keys::reservation(reservation.id)),
        };
        let write = write
            .only_if("#revision = :seen")
            .value(":seen", number(reservation.revision));
        Ok(self.write(write).await?.is_done())
    }

    /// Removes the itineraries of these documents that hold no journey.
    pub async fn remove_empty_itineraries(&self, documents: Vec<String>) -> Result<()> {
        let read = self.basis(Vec::new(), documents).await?.itineraries;
        let empty = read
            .iter()
            .filter(|(_, itinerary)| itinerary.version > 0 && itinerary.journeys.is_empty());
        let removals = empty.map(|(document, itinerary)| {
            let write = Write::delete(keys::itinerary(document)).only_if("#version = :seen");
            write.value(":seen", number(itinerary.version))
        });
        self.write_each(removals.collect()).await
    }

    /// One that has been [emptied](Self::empty_order) is left to expire.
    pub async fn remove_order(&self, book: OrderBook<'_>, id: ReservationId) -> Result<()> {
        let write = Write::delete(keys::order(book, id)).only_if(&format!("attribute_not_exists(#{TTL_ATTRIBUTE})"));
        self.write_each(vec![write]).await
    }

    /// Keeps only its key, which turns away a slow write of the order.
    pub async fn empty_order(&self, book: OrderBook<'_>, id: ReservationId, now: Timestamp) -> Result<()> {
        self.write_each(vec![Write::put(Item::emptied(&keys::order(book, id), now))])
            .await
    }

    /// The count of this reservation's buyer.
    pub async fn remove_count(&self, sale: &SaleId, id: ReservationId) -> Result<()> {
        self.remove_all([keys::count(id, sale)]).await
    }

    pub async fn remove_block_entry(&self, sale: &SaleId, id: ReservationId) -> Result<()> {
        self.remove_all([keys::block_entry(sale, id)]).await
    }

    /// For seats that the sale's own plan does not lead to, or that were taken after it had been gone through.
    pub async fn remove_seats_of(&self, sale: &SaleId, reservation: &Reservation, now: Timestamp) -> Result<()> {
        let mut seats = BTreeSet::new();
        let mut pages = BTreeSet::new();
        for segment in reservation.segments_in(sale) {
            for Holding { seat, .. } in segment.items.iter().flat_map(|item| segment.holdings_of(item)) {
                seats.insert(keys::seat(&seat));
                pages.insert(keys::page(&seat, seat.slot.page));
            }
        }
        self.remove_all(seats).await?;
        self.empty_pages(pages, now).await
    }

    /// Removes the seats of these blocks, and empties the directory pages that they are on.
    pub async fn remove_stock(&self, stock: Stock<'_>, blocks: Range<u32>, now: Timestamp) -> Result<()> {
        let partitions: Vec<String> = blocks
            .clone()
            .map(|block| keys::block_partition(stock, block))
            .collect();
        let reads: Vec<_> = partitions.iter().map(|pk| self.query_all(pk)).collect();
        let seats: Vec<Key> = try_join_all(reads)
            .await?
            .into_iter()
            .flatten()
            .map(|(key, _)| key)
            .collect();
        self.remove_all(seats).await?;

        let pages = blocks.map(|block| keys::page(stock, stock.plan.page_of(block)));
        self.empty_pages(pages.collect(), now).await
    }

    /// Every other write of a page is an update. So one that lands after this keeps the time to live, where it would
    /// bring a deleted page back for good.
    async fn empty_pages(&self, pages: BTreeSet<Key>, now: Timestamp) -> Result<()> {
        let emptied = pages.iter().map(|page| Write::put(Item::emptied(page, now)));
        self.write_each(emptied.collect()).await
    }

    /// Leaves its settings, as the tombstone that keeps the id from being used again.
    pub async fn remove_sale(&self, sale: &Sale, now: Timestamp) -> Result<()> {
        let id = sale.id();
        self.unlist(sale, now).await?;
        let cancelling = keys::job(&JobId::of_sale(JobKind::CancelSale, id));
        self.remove_all([cancelling, keys::listed(id), keys::last_import(id)])
            .await?;
        let both = [keys::definition(id), keys::edition(id)].map(Write::delete);
        let causes = self.transact(both.into(), None).await?;
        if causes.is_empty() {
            Ok(())
        } else {
            Err(Error::WriteInProgress)
        }
    }
}
