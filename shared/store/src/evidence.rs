//! Pages through everything that is stored for one sale, for the audit.
//!
//! A reservation is in `due` until it is in the order book, so reading the two in that order reaches
//! every one of them. An item that cannot be read is evidence too, and hides no other.

use std::collections::{BTreeMap, BTreeSet};

use berth_domain::{
    RefundId, Reservation, ReservationId, Sale, Seat,
    audit::{
        CountFact, Evidence, ExchangeFact, LedgerFact, OrderFact, RefundFact, ReservationFact, SeatFact, SummaryFact,
        UnreadableFact,
    },
    reservation::Segment,
    sale::Stock,
};

use crate::{
    Book, Cursor, Error, FAN_OUT, OrderBook, Paged, Paging, Result, Store, due_shards,
    keys::{self, Key},
    records::{LedgerRecord, OrderRecord, RefundRecord},
    seats,
};

/// How many reads one page may take, before the reservations that they name.
const MAX_READS: usize = 100;

/// The parts of the list: the index's shards, the order book's, the operator's blocks, the ledger, and each class's seats.
#[derive(Clone, Copy)]
struct Parts {
    first_orders: u32,
    block_list: u32,
    first_seats: u32,
    count: u32,
}

impl Parts {
    fn of(sale: &Sale) -> Self {
        let first_orders = due_shards::of_sale(sale);
        let block_list = first_orders + OrderBook::of(sale).shards;
        let ledger = block_list + 1;
        let first_seats = ledger + 1;
        Self {
            first_orders,
            block_list,
            first_seats,
            count: first_seats + sale.stored_stocks().map(|stock| stock.plan.blocks()).sum::<u32>(),
        }
    }
}

/// A page in the making.
struct Gathering<'a> {
    store: &'a Store,
    sale: &'a Sale,
    parts: Parts,
    limit: usize,
    facts: Vec<Evidence>,
    /// Those that the facts name.
    reservations: BTreeSet<ReservationId>,
}

impl Store {
    /// About `limit` facts, with the reservations, counts and owed refunds that they lead to.
    pub async fn evidence(&self, sale: &Sale, paging: &Paging) -> Result<Paged<Evidence>> {
        let parts = Parts::of(sale);
        paging.cursor.check(parts.count)?;
        let mut page = Gathering {
            store: self,
            sale,
            parts,
            limit: paging.limit,
            facts: Vec::new(),
            reservations: BTreeSet::new(),
        };

        let mut next = Some(paging.cursor.clone());
        for _ in 0..MAX_READS {
            let Some(at) = next.take() else { break };
            next = Some(page.read_part(at).await?).filter(|next| next.part < parts.count);
            if page.facts.len() + page.reservations.len() >= paging.limit {
                break;
            }
        }

        let reservations = page.read_reservations().await?;
        page.read_counts(&reservations).await?;
        page.read_owed_refunds(&reservations).await?;
        page.read_exchanges(&reservations).await?;
        Ok(Paged {
            items: page.facts,
            next,
        })
    }
}

impl Gathering<'_> {
    /// What was read, unless its item is damaged, which is noted instead.
    fn readable<T>(&mut self, key: &Key, reservation: Option<ReservationId>, read: Result<T>) -> Result<Option<T>> {
        match read {
            Err(Error::Damaged(detail)) => {
                self.facts.push(Evidence::Unreadable(UnreadableFact {
                    item: key.to_string(),
                    detail,
                    reservation,
                }));
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    /// Makes one read, and says where to go on.
    async fn read_part(&mut self, at: Cursor) -> Result<Cursor> {
        let part = at.part;
        let first_orders = self.parts.first_orders;
        if part < first_orders {
            let page = self.store.due_in_sale(self.sale, &at).await?;
            self.reservations.extend(page.items);
            return Ok(page.next.unwrap_or(Cursor::at(first_orders)));
        }
        if part < self.parts.block_list {
            let next = self.read_orders(at.in_part(part - first_orders)).await?;
            let shifted = |next: Cursor| {
                let shard = next.part;
                next.in_part(first_orders + shard)
            };
            return Ok(next.map_or(Cursor::at(self.parts.block_list), shifted));
        }
        if part < self.parts.first_seats {
            let paging = Paging {
                cursor: at.in_part(0),
                limit: self.limit,
            };
            let next = if part == self.parts.block_list {
                self.read_block_list(&paging).await?
            } else {
                self.read_ledger(&paging).await?
            };
            return Ok(next.map_or(Cursor::at(part + 1), |next| next.in_part(part)));
        }

        let mut block = part - self.parts.first_seats;
        for stock in self.sale.stored_stocks() {
            if block < stock.plan.blocks() {
                return Ok(Cursor::at(part + self.read_blocks(stock, block).await?));
            }
            block -= stock.plan.blocks();
        }
        Err(Cursor::foreign().into())
    }

    async fn read_block_list(&mut self, paging: &Paging) -> Result<Option<Cursor>> {
        let page = self.store.block_ids(self.sale.id(), paging).await?;
        self.reservations.extend(page.items);
        Ok(page.next)
    }

    async fn read_ledger(&mut self, paging: &Paging) -> Result<Option<Cursor>> {
        let (items, next) = self
            .store
            .ledger_items(&Book::Sale(self.sale.id().clone()), paging)
            .await?;
        let mut entries = BTreeMap::new();
        for (key, item) in items {
            if let Some(entry) = self.readable(&key, None, item.and_then(|item| item.doc::<LedgerRecord>()))? {
                entries.insert(keys::ledger_entry(&Book::Day(entry.at.date()), &entry), entry);
            }
        }

        let mut copies = self.store.get_many(entries.keys().cloned().collect()).await?;
        for (key, entry) in entries {
            let copy = copies.remove(&key).map(|item| item?.doc::<LedgerRecord>()).transpose();
            let in_its_day = self.readable(&key, None, copy)?.flatten().as_ref() == Some(&entry);
            self.reservations.insert(entry.reservation);
            self.facts.push(Evidence::Ledger(LedgerFact { entry, in_its_day }));
        }
        Ok(next)
    }

    async fn read_orders(&mut self, cursor: Cursor) -> Result<Option<Cursor>> {
        let (items, next) = self
            .store
            .order_items(
                OrderBook::of(self.sale),
                &Paging {
                    cursor,
                    limit: self.limit,
                },
            )
            .await?;
        for (key, item) in items {
            let order = item.and_then(|item| Ok((item.parsed("sk")?, item.doc::<OrderRecord>()?)));
            let Some((reservation, order)) = self.readable(&key, None, order)? else {
                continue;
            };
            self.reservations.insert(reservation);
            self.facts.push(Evidence::Order(OrderFact {
                reservation,
                item: key.to_string(),
                misplaced: key != keys::order(OrderBook::of(self.sale), reservation),
                content: Some(order.content),
            }));
        }
        Ok(next)
    }

    /// Reads some blocks of one directory page from `first` on, and says how many.
    async fn read_blocks(&mut self, stock: Stock<'_>, first: u32) -> Result<u32> {
        let class = &stock.class.id;
        let page_number = stock.plan.page_of(first);
        // A seat has at most one owner a leg, and each of them is loaded.
        let count = (self.limit / 64 / usize::from(stock.plan.legs()).min(16)).clamp(1, FAN_OUT);
        let numbers: Vec<u32> = (first..stock.plan.blocks_of(page_number).end).take(count).collect();

        let pages = self.store.pages(stock, &[page_number]).await;
        let page = self
            .readable(&keys::page(stock, page_number), None, pages)?
            .and_then(|mut pages| pages.pop());
        let page = page.unwrap_or_default();
        for block in self.store.blocks_through(stock, &numbers, seats::as_stored).await? {
            for (index, seat) in block
                .indexed()
                .filter(|(_, seat)| ![Seat::default(), Seat::FULL].contains(seat))
            {
                let has_list = self.sale.keeps_a_list() && self.sale.stock(Some(class)).is_ok();
                self.facts.push(Evidence::Seat(SeatFact {
                    pooled: has_list && seat.is_pooled(stock.plan.legs()),
                    ..SeatFact::new(class, index, stock.plan.label(index), seat)
                }));
                self.reservations
                    .extend(seat.owners.iter().map(|owner| owner.reservation));
            }
            if let Some(reach) = page.blocks.get(&block.number) {
                self.facts.push(Evidence::Summary(SummaryFact {
                    class: class.clone(),
                    first: block.first,
                    seats: block.seats.len() as u32,
                    releases: page.releases.get(&block.number).copied().unwrap_or(0),
                    reach: reach.0.clone(),
                }));
            }
            for (item, detail) in block.damage {
                self.facts.push(Evidence::Unreadable(UnreadableFact {
                    item,
                    detail,
                    reservation: None,
                }));
            }
        }
        Ok(numbers.len() as u32)
    }

    async fn read_reservations(&mut self) -> Result<Vec<Reservation>> {
        let ids: Vec<ReservationId> = self.reservations.iter().copied().collect();
        let mut reservations = Vec::new();
        for (id, read) in self.store.each_reservation(&ids).await? {
            let Some(reservation) = self.readable(&keys::reservation(id), Some(id), read)? else {
                continue;
            };
            // A block that ended before the sale was numbered anew has nothing to do with its seats now.
            let generation = self.sale.edition().generation;
            let is_current = |segment: &&Segment| segment.items.iter().all(|item| item.slot.generation == generation);
            let Some(segment) = reservation.segments_in(self.sale.id()).find(is_current) else {
                continue;
            };
            self.facts.push(Evidence::Reservation(Box::new(ReservationFact::new(
                &reservation,
                segment,
                self.sale,
            ))));
            reservations.push(reservation);
        }
        Ok(reservations)
    }

    async fn read_counts(&mut self, reservations: &[Reservation]) -> Result<()> {
        let sale = self.sale.id();
        let is_counted = |reservation: &&Reservation| {
            reservation
                .segments_in(sale)
                .any(|segment| segment.terms.limit.is_some())
        };
        let counted = reservations.iter().filter(is_counted);
        let buyers: BTreeMap<_, _> = counted
            .map(|reservation| (keys::count(reservation.id, sale), &reservation.buyer))
            .collect();
        for (key, item) in self.store.get_many(buyers.keys().cloned().collect()).await? {
            let Some(buyer) = buyers.get(&key).copied() else {
                continue;
            };
            let count = item.and_then(|item| {
                Ok(CountFact {
                    buyer: buyer.clone(),
                    items: item.number("items")?,
                    version: item.counter("version")?,
                })
            });
            let count = self.readable(&key, None, count)?;
            self.facts.extend(count.map(Evidence::Count));
        }
        Ok(())
    }

    /// The other side of each exchange that has happened. It may be of another sale, whose own audit speaks of its damage.
    async fn read_exchanges(&mut self, reservations: &[Reservation]) -> Result<()> {
        let others: BTreeSet<ReservationId> = reservations.iter().flat_map(Reservation::exchanged_with).collect();
        let others = self.store.each_reservation(&Vec::from_iter(others)).await?;
        for own in reservations {
            let readable = own.exchanged_with().filter_map(|id| others.get(&id)?.as_ref().ok());
            self.facts
                .extend(readable.map(|other| Evidence::Exchange(ExchangeFact::between(own, other))));
        }
        Ok(())
    }

    async fn read_owed_refunds(&mut self, reservations: &[Reservation]) -> Result<()> {
        let ids: Vec<RefundId> = reservations
            .iter()
            .flat_map(Reservation::identified_refunds)
            .map(|(id, _)| id)
            .collect();
        let mut items = self
            .store
            .get_many(ids.iter().copied().map(keys::refund).collect())
            .await?;
        for id in ids {
            let Some((key, item)) = items.remove_entry(&keys::refund(id)) else {
                continue;
            };
            let refund = self.readable(&key, None, item.and_then(|item| item.doc::<RefundRecord>()))?;
            self.facts
                .extend(refund.map(|refund| Evidence::OwedRefund(RefundFact::new(id, &refund))));
        }
        Ok(())
    }
}
