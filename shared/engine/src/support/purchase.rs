//! One purchase, a buyer's own or at the counter: win seats in one transaction, and tell the order writer.
//!
//! The commit is the sale. Everything before it may be refused from memory, and nothing after it can
//! turn a win into an error.

use std::time::Duration;

use berth_domain::{
    BuyerId, Invalid, Refusal, Reservation, ReservationId, Sale, SaleId, Secret, Timestamp,
    wish::{SellRequest, Till, Wish},
};
use berth_store::Message;
use tokio::time::Instant;
use tracing::{Span, field::display};

use super::{
    memory::Aged,
    quota, seat_search,
    seating::{Seated, Seating, Tries},
};
use crate::{Engine, Error, Metric, Result, catalog};

/// `sold_out` promises that nothing fitting stayed free for the last two seconds. A proof that has aged
/// this much while the answer was prepared is no longer good for that.
const MAX_PROOF_AGE: Duration = Duration::from_millis(1900);
/// A round is repeated only if the operator changed the sale under it.
const MAX_ROUNDS: usize = 3;

pub(crate) struct Purchase<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) buyer: &'a BuyerId,
    pub(crate) sale: &'a SaleId,
    pub(crate) id: ReservationId,
    /// Whether a repeat of the request has the same `id`.
    pub(crate) is_keyed: bool,
    pub(crate) url_expires_at: Timestamp,
    pub(crate) document_key: &'a Secret,
    pub(crate) request: SellRequest,
    pub(crate) counter: Option<Counter>,
    pub(crate) tries: Tries,
}

pub(crate) struct Counter {
    pub(crate) till: Till,
    /// With its caller and sale.
    pub(crate) key: String,
    pub(crate) block: Option<Reservation>,
}

impl Purchase<'_> {
    pub(crate) async fn run(mut self, sale: Aged<Sale>) -> Result<Reservation> {
        Span::current()
            .record("sale", self.sale.as_str())
            .record("reservation", display(self.id));
        let outcome = self.try_rounds(sale).await;
        if self.tries.lost_races > 0 {
            self.engine.metrics.record(Metric::LostRaces(self.tries.lost_races));
        }
        outcome
    }

    async fn try_rounds(&mut self, mut sale: Aged<Sale>) -> Result<Reservation> {
        for _ in 0..MAX_ROUNDS {
            let wish = match self.resolve(&sale.value) {
                Ok(wish) => wish,
                Err(invalid) => return self.invalid(&sale.value, invalid).await,
            };
            match self.seat(&sale, &wish).await {
                Ok(Seated::Won(won)) => return Ok(self.announce(*won).await),
                Ok(Seated::ReservationChanged(Some(existing))) if existing.id == self.id => {
                    return self.repeat(&wish, *existing);
                }
                Ok(Seated::ReservationChanged(Some(_))) => return self.unless_won(&wish, block_has_ended()).await,
                Ok(Seated::ReservationChanged(None)) => return self.unless_won(&wish, Error::OutOfTries).await,
                // Stock may have been added since the sale was read.
                Ok(Seated::SoldOut { since }) => return self.sold_out(&wish, since.min(sale.since)).await,
                Ok(Seated::SaleChanged) => sale = catalog::recent(self.engine, self.sale).await?,
                Err(error @ (Error::Refused(_) | Error::Damaged(_))) => return self.unless_won(&wish, error).await,
                Err(error) => return Err(error),
            }
        }
        Err(Error::OutOfTries)
    }

    fn resolve(&self, sale: &Sale) -> std::result::Result<Wish, Invalid> {
        let wish = match self.block() {
            Some(block) => self.request.resolve_for_block(block.first(), sale, self.document_key)?,
            None => self.request.resolve(sale, self.document_key)?,
        };
        Ok(self.at_the_counter(wish))
    }

    fn at_the_counter(&self, wish: Wish) -> Wish {
        let till = self.counter.as_ref().map(|counter| counter.till.clone());
        Wish { till, ..wish }
    }

    fn block(&self) -> Option<&Reservation> {
        self.counter.as_ref()?.block.as_ref()
    }

    async fn seat(&mut self, known: &Aged<Sale>, wish: &Wish) -> Result<Seated> {
        let engine = self.engine;
        let sale = &known.value;
        let now = engine.now();
        if self.url_expires_at <= now {
            return Err(Refusal::BadUrl("this URL has expired; ask for another").into());
        }
        sale.check_open(wish.span, now)?;
        wish.check(sale, now)?;
        if self.block().is_some_and(|block| !block.state.is_live()) {
            return Err(block_has_ended());
        }
        let stock = sale.stock(Some(&wish.class))?;
        let known_sold_out = seat_search::known_sold_out(engine, stock, wish);
        if let Some(since) = known_sold_out.or_else(|| quota::known_used_up(engine, sale, wish)) {
            return Ok(Seated::SoldOut { since });
        }

        let buyer = self.buyer.clone();
        let draft = engine
            .dice
            .roll(|rng| Reservation::draft(self.id, buyer, sale, wish, now, rng))?;
        let place = |seats: &[u32]| draft.seated(stock.plan, seats);
        let counter = self.counter.as_ref();
        let seating = Seating {
            out_of: counter.and_then(|counter| counter.block.as_ref()),
            counter_key: counter.map(|counter| counter.key.as_str()),
            ..Seating::new(engine, known, wish, &place)
        };
        seating.run(&mut self.tries).await
    }

    async fn sold_out(&self, wish: &Wish, proved_since: Instant) -> Result<Reservation> {
        match self.unless_won(wish, Refusal::SoldOut.into()).await {
            Err(Error::Refused(Refusal::SoldOut)) if proved_since.elapsed() > MAX_PROOF_AGE => {
                tracing::debug!("a sold-out proof grew too old");
                Err(Error::OutOfTries)
            }
            outcome => outcome,
        }
    }

    /// The win that this request has had already: under its key some time ago, or just now in a transaction whose
    /// reply was lost. Without a key or a commit there can be none, and the look-up is saved.
    async fn earlier_win(&self) -> Result<Option<Reservation>> {
        if !self.is_keyed && self.tries.commits == 0 {
            return Ok(None);
        }
        let existing = self.engine.store.find_reservation(self.id).await?;
        if existing.is_some() {
            tracing::debug!("a refusal gave way to an earlier win");
        }
        Ok(existing)
    }

    async fn unless_won(&self, wish: &Wish, refusal: Error) -> Result<Reservation> {
        self.repeat(wish, self.earlier_win().await?.ok_or(refusal)?)
    }

    /// A request that won before the sale was changed may be invalid now.
    async fn invalid(&self, sale: &Sale, invalid: Invalid) -> Result<Reservation> {
        if sale.edition().number > 0
            && let Some(existing) = self.earlier_win().await?
            && let Ok(wish) = self.request.resolve_as(existing.first(), sale, self.document_key)
        {
            return self.repeat(&self.at_the_counter(wish), existing);
        }
        Err(invalid.into())
    }

    fn repeat(&self, wish: &Wish, existing: Reservation) -> Result<Reservation> {
        tracing::debug!("a repeat met its reservation");
        let same = existing.buyer == *self.buyer && existing.fingerprint == wish.fingerprint();
        if same {
            Ok(existing)
        } else {
            Err(Refusal::KeyReused.into())
        }
    }

    async fn announce(&self, won: Reservation) -> Reservation {
        tracing::info!(items = won.items().count(), "won");
        self.engine.metrics.record(Metric::Win);
        let message = Message::Order { reservation: won.id };
        if let Err(error) = async { self.engine.orders()?.send(&message).await }.await {
            tracing::warn!(%error, "the order is left to the sweeper");
        }
        won
    }
}

fn block_has_ended() -> Error {
    Refusal::WrongState("this block has ended".to_owned()).into()
}
