//! Wins seats for a reservation: read, pick, commit, and on a lost race do it again for the buyer.

use std::time::Duration;

use berth_domain::{
    Owner, Refusal, Reservation, ReservationId, Sale, SeatId,
    reservation::{Basis, Change},
    sale::Stock,
    wish::Wish,
};
use berth_store::{Commit, Guard};
use futures_util::future::try_join3;
use tokio::time::Instant;

use super::{
    catalog, list_first,
    memory::{Aged, fresh_from},
    quota,
    seat_search::{Found, SeatSearch},
    step,
};
use crate::{Engine, Error, Result};

const MAX_TRIES: u32 = 24;
/// No new try starts after this, which leaves time to answer before the function's timeout.
const PATIENCE: Duration = Duration::from_millis(2500);
/// One throttle may be one hot block. A second one means that retries only add to the load.
const MAX_THROTTLES: u32 = 2;
/// How long an instance then answers `busy` for that sale without trying.
const REST: Duration = Duration::from_millis(250);

/// A pause is in force within two seconds. So a sale is read again before a commit if its last read is this old,
const REREAD_SALE_AFTER: Duration = Duration::from_millis(1200);
/// and the commit is neither sent nor repeated by the SDK once that read is this old.
const SEND_WITHIN: Duration = Duration::from_millis(1800);

/// Makes the reservation as it would be on these seats.
pub(crate) type Place<'a> = dyn Fn(&[u32]) -> Reservation + Send + Sync + 'a;

pub(crate) struct Seating<'a> {
    pub(crate) engine: &'a Engine,
    /// As it was when the wish was checked against it.
    pub(crate) sale: &'a Aged<Sale>,
    pub(crate) wish: &'a Wish,
    /// The stored reservation, unless it is a new one.
    pub(crate) before: Option<&'a Reservation>,
    pub(crate) place: &'a Place<'a>,
    /// The block whose seats it takes, which ends in the same transaction.
    pub(crate) out_of: Option<&'a Reservation>,
    pub(crate) counter_key: Option<&'a str>,
}

#[derive(Debug)]
pub(crate) enum Seated {
    Won(Box<Reservation>),
    /// Nothing that fits has stayed free since this moment.
    SoldOut {
        since: Instant,
    },
    /// The reservation is no longer what it was read as, or already exists. This is what it is now.
    ReservationChanged(Option<Box<Reservation>>),
    /// The wish must be checked against the sale again.
    SaleChanged,
}

/// What came of one try.
enum Try {
    Ended(Seated),
    SeatChanged,
    SeatWriteInProgress,
    WriteInProgress,
    Throttled,
}

/// What a seating went through, whatever came of it.
#[derive(Debug, Default)]
pub(crate) struct Tries {
    pub(crate) commits: u32,
    pub(crate) lost_races: u32,
    throttles: u32,
    last_block: Option<u32>,
}

impl<'a> Seating<'a> {
    /// For a new reservation.
    pub(crate) fn new(engine: &'a Engine, sale: &'a Aged<Sale>, wish: &'a Wish, place: &'a Place<'a>) -> Self {
        Self {
            engine,
            sale,
            wish,
            before: None,
            place,
            out_of: None,
            counter_key: None,
        }
    }

    pub(crate) async fn run(&self, tries: &mut Tries) -> Result<Seated> {
        let Self { engine, wish, .. } = self;
        let mut stock = self.sale.value.stock(Some(&wish.class))?;
        if !self.comes_before_the_list(stock) {
            stock = list_first::for_taking(engine, &self.sale.value, stock).await?;
        }
        if !self.is_operators_choice() {
            stock = stock.for_journey(wish.span, engine.now());
        }
        let started = Instant::now();
        if engine
            .memory
            .resting
            .get(stock.sale)
            .is_some_and(|until| started < until)
        {
            return Err(Error::Throttled);
        }

        let can_go_elsewhere = wish.seats.is_empty() && stock.plan.blocks() > 1;
        for round in 0..MAX_TRIES {
            let outcome = match self.try_once(stock, started, tries).await {
                Err(Error::Throttled) => Try::Throttled,
                outcome => outcome?,
            };
            match outcome {
                Try::Ended(seated) => return Ok(seated),
                Try::Throttled => self.after_throttle(tries).await?,
                Try::SeatChanged if round < 4 => tries.lose(),
                Try::SeatWriteInProgress if round < 2 && can_go_elsewhere => tries.lose(),
                Try::SeatChanged | Try::SeatWriteInProgress | Try::WriteInProgress => {
                    tries.lose();
                    engine.dice.back_off(round + 1).await;
                }
            }
            if started.elapsed() > PATIENCE {
                break;
            }
        }
        Err(Error::OutOfTries)
    }

    /// Protection does not keep an operator from blocking the seats that they name, or from selling that block.
    fn is_operators_choice(&self) -> bool {
        !self.wish.seats.is_empty() && (self.out_of.is_some() || (self.place)(&[]).block.is_some())
    }

    /// A move out of a withdrawn carriage does, and a block's seats are not the list's to have.
    fn comes_before_the_list(&self, stock: Stock<'_>) -> bool {
        self.out_of.is_some()
            || self
                .before
                .is_some_and(|before| !before.items_to_move_out(stock.plan).is_empty())
    }

    async fn after_throttle(&self, tries: &mut Tries) -> Result<()> {
        tries.throttles += 1;
        if tries.throttles >= MAX_THROTTLES {
            tracing::debug!("resting a throttled sale");
            self.engine
                .memory
                .resting
                .put(self.sale.value.id().clone(), Instant::now() + REST, 0);
            return Err(Error::Throttled);
        }
        self.engine.dice.back_off(2).await;
        Ok(())
    }

    async fn try_once(&self, stock: Stock<'_>, started: Instant, tries: &mut Tries) -> Result<Try> {
        let unseated = self.change(&[], &[]);
        let trips = unseated.trips_taken();
        let documents = trips.iter().flat_map(|trip| trip.documents()).collect();
        // For a stored reservation nothing is taken from memory: the refund that may follow cannot be taken back.
        let trust_from = if self.before.is_some() { started } else { fresh_from() };

        let (seats, units, mut basis) = try_join3(
            self.find_seats(stock, unseated.after.id, trust_from, tries.last_block),
            self.find_units(trust_from),
            self.engine.store.basis(Vec::new(), documents),
        )
        .await?;
        basis.check_trips(&trips, self.engine.now())?;
        let (seats, units) = match (seats, units) {
            (Found::Seats(seats), Found::Seats(units)) => (seats, units),
            (Found::SoldOut { since }, _) | (_, Found::SoldOut { since }) => {
                return Ok(Try::Ended(Seated::SoldOut { since }));
            }
        };

        let indexes: Vec<u32> = seats.iter().map(|(id, _)| id.slot.seat).collect();
        let unit_ids: Vec<SeatId> = units.iter().map(|(id, _)| id.clone()).collect();
        tries.last_block = seats.first().map(|(id, _)| id.slot.block);
        basis.seats.extend(seats.into_iter().chain(units));
        self.commit(self.change(&indexes, &unit_ids), basis, tries).await
    }

    fn change(&self, seats: &[u32], units: &[SeatId]) -> Change {
        let mut placed = (self.place)(seats);
        if self.wish.offer.is_some() {
            placed.segments.head.count_against_quota(units);
        }
        Change::new(self.before.cloned(), placed, &self.engine.stamp())
    }

    async fn find_units(&self, trust_from: Instant) -> Result<Found> {
        match self.wish.quota(&self.sale.value) {
            // Boxed, so that a sale without a quota does not carry its state.
            Some(quota) => Box::pin(quota::find(self.engine, &self.sale.value, quota, self.wish, trust_from)).await,
            None => Ok(Found::Seats(Vec::new())),
        }
    }

    async fn commit(&self, change: Change, basis: Basis, tries: &mut Tries) -> Result<Try> {
        let Some(sale_read_at) = self.sale_still_holds().await? else {
            return Ok(Try::Ended(Seated::SaleChanged));
        };
        tries.commits += 1;
        let sale = &self.sale.value;
        let is_block = change.after.block.is_some();
        let guard = Guard {
            send_by: Some(sale_read_at + SEND_WITHIN),
            settings: is_block.then(|| (sale.id(), sale.settings.with_a_block())),
            counter_key: self.counter_key,
            waiters: &[],
        };
        let won = Box::new(change.after.clone());
        let changes: Vec<Change> = self.end_of_block()?.into_iter().chain([change]).collect();
        Ok(match step::commit(self.engine, &changes, basis, &guard).await? {
            Commit::Done => Try::Ended(Seated::Won(won)),
            Commit::ReservationChanged(now) => Try::Ended(Seated::ReservationChanged(now)),
            Commit::SaleChanged => Try::Ended(Seated::SaleChanged),
            Commit::SeatChanged => Try::SeatChanged,
            Commit::SeatWriteInProgress => Try::SeatWriteInProgress,
            Commit::WriteInProgress => Try::WriteInProgress,
        })
    }

    fn end_of_block(&self) -> Result<Option<Change>> {
        let Some(block) = self.out_of else { return Ok(None) };
        let mut ended = block.clone();
        ended.cancel(self.engine.now())?;
        Ok(Some(Change::new(Some(block.clone()), ended, &self.engine.stamp())))
    }

    /// When the sale was last seen to be as the wish was checked against. `None` if it no longer is.
    async fn sale_still_holds(&self) -> Result<Option<Instant>> {
        if self.sale.since.elapsed() < REREAD_SALE_AFTER {
            return Ok(Some(self.sale.since));
        }
        let recent = catalog::recent(self.engine, self.sale.value.id()).await?;
        Ok((recent.value.settings.revision() == self.sale.value.settings.revision()).then_some(recent.since))
    }

    async fn find_seats(
        &self,
        stock: Stock<'_>,
        id: ReservationId,
        trust_from: Instant,
        avoid: Option<u32>,
    ) -> Result<Found> {
        if !self.wish.seats.is_empty() {
            return self
                .chosen_seats(
                    stock,
                    Owner {
                        reservation: id,
                        span: self.wish.span,
                    },
                )
                .await;
        }
        SeatSearch::new(self.engine, stock, self.wish, trust_from, avoid)
            .run()
            .await
    }

    async fn chosen_seats(&self, stock: Stock<'_>, owner: Owner) -> Result<Found> {
        let ids = self.wish.seats.iter().map(|index| stock.seat_id(*index)).collect();
        let mut read = self.engine.store.basis(ids, Vec::new()).await?.seats;

        let mut seats = Vec::new();
        for index in &self.wish.seats {
            let seat = read.remove(&stock.seat_id(*index)).unwrap_or_default();
            let is_its_own = self.before.is_some() && seat.owners.contains(&owner);
            let is_the_blocks = |block: &Reservation| seat.owners.iter().any(|owner| owner.reservation == block.id);
            let is_free =
                (seat.mask.fits(owner.span) || self.out_of.is_some_and(is_the_blocks)) && stock.offers(*index, &seat);
            if !is_free && !is_its_own {
                let (carriage, seat) = stock.plan.label(*index).unwrap_or_default();
                return Err(Refusal::SeatTaken { carriage, seat }.into());
            }
            seats.push((stock.seat_id(*index), seat));
        }
        Ok(Found::Seats(seats))
    }
}

impl Tries {
    fn lose(&mut self) {
        tracing::debug!("lost a race");
        self.lost_races += 1;
    }
}
