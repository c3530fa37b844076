//! Wins seats for a reservation, on all of its trains at once: read, pick, commit, and on a lost race do it again for the buyer.

use std::time::Duration;

use berth_domain::{
    Placement, Refusal, Reservation, SeatId,
    reservation::{AtHand, Basis, Change, Trip},
    sale::Stock,
};
use berth_store::{Commit, Footprint, Guard};
use futures_util::future::{join_all, try_join};
use tokio::time::Instant;

use super::{
    catalog, list_first,
    memory::fresh_from,
    offered::Found,
    part::{Part, PartSearch},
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

/// Makes the reservation as it would be with these placements for each part. Given none, it leaves the seats alone.
pub(crate) type Place<'a> = dyn Fn(&[Vec<Placement>]) -> Reservation + Send + Sync + 'a;

pub(crate) struct Seating<'a> {
    pub(crate) engine: &'a Engine,
    /// All or none of them are won.
    pub(crate) parts: &'a [Part<'a>],
    /// The stored reservation, unless it is a new one.
    pub(crate) before: Option<&'a Reservation>,
    pub(crate) place: &'a Place<'a>,
    pub(crate) at_hand: AtHand,
    /// The block or the reservation that it is to take the place of.
    pub(crate) old: Option<&'a Reservation>,
    /// What becomes of that in the same transaction, if anything does.
    pub(crate) old_after: Option<Reservation>,
    pub(crate) counter_key: Option<&'a str>,
}

#[derive(Debug)]
pub(crate) enum Seated {
    Won(Box<Reservation>),
    /// Nothing that fits has stayed free since this moment.
    SoldOut {
        since: Instant,
        /// The index of the segment that found nothing.
        segment: usize,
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
    /// For each part, the block that it last chose.
    last_blocks: Vec<u32>,
}

impl<'a> Seating<'a> {
    /// For a new reservation.
    pub(crate) fn new(engine: &'a Engine, parts: &'a [Part<'a>], place: &'a Place<'a>) -> Self {
        Self {
            engine,
            parts,
            before: None,
            place,
            at_hand: AtHand::default(),
            old: None,
            old_after: None,
            counter_key: None,
        }
    }

    /// In place of the `old` block or reservation, if there is one.
    pub(crate) fn replacing(self, old: Option<&'a Reservation>, old_after: Option<Reservation>) -> Self {
        Self {
            at_hand: old.map(Reservation::at_hand).unwrap_or_default(),
            old,
            old_after,
            ..self
        }
    }

    pub(crate) async fn run(&self, tries: &mut Tries) -> Result<Seated> {
        let engine = self.engine;
        let unseated = (self.place)(&[]);
        let mut stocks = Vec::new();
        for part in self.parts {
            let stock = self.stock_for(part, &unseated).await;
            let stock = stock.map_err(|error| blame(error, &unseated, part))?;
            if self.is_behind_the_old_one(part, stock).await? {
                return Ok(Seated::SaleChanged);
            }
            stocks.push(stock);
        }
        let started = Instant::now();
        let is_resting = |stock: &Stock<'_>| {
            engine
                .memory
                .resting
                .get(stock.sale)
                .is_some_and(|until| started < until)
        };
        if stocks.iter().any(is_resting) {
            return Err(Error::Throttled);
        }

        let can_go_elsewhere =
            (self.parts.iter().zip(&stocks)).all(|(part, stock)| part.wish.seats.is_empty() && stock.plan.blocks() > 1);
        let unseated = Change::new(self.before.cloned(), unseated, &engine.stamp());
        for round in 0..MAX_TRIES {
            let outcome = match self.try_once(&unseated, &stocks, started, tries).await {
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

    async fn stock_for(&self, part: &Part<'a>, unseated: &Reservation) -> Result<Stock<'a>> {
        let sale = &part.sale.value;
        let mut stock = sale.stock(Some(&part.wish.class))?;
        let is_out_of_a_block = self.old.is_some_and(|old| old.block.is_some());
        let is_stranded = |before: &Reservation| !before.items_to_move_out(part.segment, stock.plan).is_empty();

        // A move out of a withdrawn carriage comes before the list, and a block's seats are not the list's to have.
        if !is_out_of_a_block && !self.before.is_some_and(is_stranded) {
            stock = list_first::for_taking(self.engine, sale, stock).await?;
        }
        // Protection does not keep an operator from blocking the seats that they name, or from selling that block.
        let is_operators_choice = !part.wish.seats.is_empty() && (is_out_of_a_block || unseated.block.is_some());
        if !is_operators_choice {
            stock = stock.for_journey(part.wish.span, self.engine.now());
        }
        Ok(stock)
    }

    /// What it replaces may have seats that were added since the sale was read.
    async fn is_behind_the_old_one(&self, part: &Part<'_>, stock: Stock<'_>) -> Result<bool> {
        let is_known = |id: &SeatId| id.slot.seat < stock.plan.seats() && stock.seat_id(id.slot.seat) == *id;
        if self.at_hand.seats_in(stock).all(is_known) {
            return Ok(false);
        }
        let current = catalog::current(self.engine, stock.sale).await?;
        Ok(current.value.settings.revision() != part.sale.value.settings.revision())
    }

    async fn after_throttle(&self, tries: &mut Tries) -> Result<()> {
        tries.throttles += 1;
        if tries.throttles < MAX_THROTTLES {
            self.engine.dice.back_off(2).await;
            return Ok(());
        }
        // Of several sales, it is not known which is the hot one.
        if let [only] = self.parts {
            tracing::debug!("resting a throttled sale");
            self.engine
                .memory
                .resting
                .put(only.sale.value.id().clone(), Instant::now() + REST, 0);
        }
        Err(Error::Throttled)
    }

    async fn try_once(
        &self,
        unseated: &Change,
        stocks: &[Stock<'a>],
        started: Instant,
        tries: &mut Tries,
    ) -> Result<Try> {
        let trips = unseated.trips_taken();
        let documents = trips.iter().flat_map(Trip::documents).collect();
        // For a stored reservation nothing is taken from memory: the refund that may follow cannot be taken back.
        let trust_from = if self.before.is_some() { started } else { fresh_from() };
        let search = |place: usize| PartSearch {
            engine: self.engine,
            part: self.parts[place],
            stock: stocks[place],
            at_hand: &self.at_hand,
            stored: self.before.map(|before| before.id),
            trust_from,
            avoid: tries.last_blocks.get(place).copied(),
        };
        let searches: Vec<_> = (0..stocks.len()).map(|place| search(place).run()).collect();
        let searching = async { Ok(join_all(searches).await) };
        let (outcomes, mut basis) = try_join(searching, self.engine.store.basis(Vec::new(), documents)).await?;
        basis.check_trips(&trips, self.engine.now())?;

        let mut placements = Vec::new();
        let mut units = Vec::new();
        tries.last_blocks.clear();
        for (part, outcome) in self.parts.iter().zip(outcomes) {
            match outcome.map_err(|error| blame(error, &unseated.after, part))? {
                (Found::SoldOut { since }, _) => {
                    let segment = part.segment;
                    return Ok(Try::Ended(Seated::SoldOut { since, segment }));
                }
                (Found::Seats(chosen), own_units) => {
                    tries
                        .last_blocks
                        .extend(chosen.read.first().map(|(id, _)| id.slot.block));
                    basis.seats.extend(chosen.read);
                    placements.push(chosen.placements);
                    units.push(own_units);
                }
            }
        }
        self.commit(self.placed(&placements, &units)?, basis, tries).await
    }

    fn placed(&self, placements: &[Vec<Placement>], units: &[Vec<SeatId>]) -> Result<Reservation> {
        let mut placed = (self.place)(placements);
        for (part, units) in self
            .parts
            .iter()
            .zip(units)
            .filter(|(part, _)| part.wish.offer.is_some())
        {
            placed.segments[part.segment].count_against_quota(units);
        }
        if let Some(old) = self.old {
            placed.borrow_from(old);
        }
        // Nothing may be won that could not be given up again.
        let fits = |reservation: &Reservation| Footprint::has_room_for(reservation.writes_to_end());
        if !fits(&placed) || !self.old.is_none_or(fits) {
            return Err(Refusal::TooManyWrites.into());
        }
        Ok(placed)
    }

    async fn commit(&self, placed: Reservation, basis: Basis, tries: &mut Tries) -> Result<Try> {
        let Some(sales_read_at) = self.sales_still_hold().await? else {
            return Ok(Try::Ended(Seated::SaleChanged));
        };
        tries.commits += 1;
        let blocked_in = self
            .parts
            .first()
            .filter(|_| placed.block.is_some())
            .map(|part| &part.sale.value);
        let guard = Guard {
            send_by: Some(sales_read_at + SEND_WITHIN),
            settings: blocked_in.map(|sale| (sale.id(), sale.settings.with_a_block())),
            counter_key: self.counter_key,
            waiters: &[],
        };

        let stamp = self.engine.stamp();
        let ending = self
            .old_after
            .clone()
            .map(|after| Change::new(self.old.cloned(), after, &stamp));
        let change = Change::new(self.before.cloned(), placed, &stamp);
        let won = Box::new(change.after.clone());
        let changes: Vec<Change> = ending.into_iter().chain([change]).collect();
        Ok(match step::commit(self.engine, &changes, basis, &guard).await? {
            Commit::Done => Try::Ended(Seated::Won(won)),
            Commit::ReservationChanged(now) => Try::Ended(Seated::ReservationChanged(now)),
            Commit::SaleChanged => Try::Ended(Seated::SaleChanged),
            Commit::SeatChanged => Try::SeatChanged,
            Commit::SeatWriteInProgress => Try::SeatWriteInProgress,
            Commit::WriteInProgress => Try::WriteInProgress,
        })
    }

    /// When the sales were last seen to be as the wishes were checked against. `None` if one no longer is.
    async fn sales_still_hold(&self) -> Result<Option<Instant>> {
        let mut oldest = Instant::now();
        for Part { sale, .. } in self.parts {
            let mut since = sale.since;
            if since.elapsed() >= REREAD_SALE_AFTER {
                let recent = catalog::recent(self.engine, sale.value.id()).await?;
                if recent.value.settings.revision() != sale.value.settings.revision() {
                    return Ok(None);
                }
                since = recent.since;
            }
            oldest = oldest.min(since);
        }
        Ok(Some(oldest))
    }
}

fn blame(error: Error, reservation: &Reservation, part: &Part<'_>) -> Error {
    error.map_refusal(|refusal| refusal.in_segment(reservation.segment_name(part.segment)))
}

impl Tries {
    fn lose(&mut self) {
        tracing::debug!("lost a race");
        self.lost_races += 1;
    }
}
