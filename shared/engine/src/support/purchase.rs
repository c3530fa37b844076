//! One purchase, a buyer's own or at the counter: win seats in one transaction, and tell the order writer.
//!
//! The commit is the sale. Everything before it may be refused from memory, and nothing after it can
//! turn a win into an error.

use std::time::Duration;

use berth_domain::{
    BuyerId, Invalid, Placement, Refusal, Reservation, ReservationId, Sale, SaleId, Secret, Timestamp,
    reservation::Draft,
    wish::{Basket, SellRequest, Till, Wish},
};
use berth_store::Message;
use tokio::time::Instant;
use tracing::{Span, field::display};

use super::{
    memory::Aged,
    part::Part,
    quota, seat_search,
    seating::{Seated, Seating, Tries},
};
use crate::{Engine, Error, Metric, Result, catalog, exchange};

/// `sold_out` promises that nothing fitting stayed free for the last two seconds. A proof that has aged
/// this much while the answer was prepared is no longer good for that.
const MAX_PROOF_AGE: Duration = Duration::from_millis(1900);
/// A round is repeated only if a sale, or the reservation to replace, changed under it.
const MAX_ROUNDS: usize = 5;

pub(crate) struct Purchase<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) buyer: &'a BuyerId,
    /// [The request's](SellRequest::sales).
    pub(crate) sales: Vec<SaleId>,
    pub(crate) id: ReservationId,
    /// Whether a repeat of the request has the same `id`.
    pub(crate) is_keyed: bool,
    /// When the URL of each sale expires. The counter has none.
    pub(crate) urls_expire_at: Vec<Timestamp>,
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
            .record("sale", sale.value.id().as_str())
            .record("reservation", display(self.id));
        let outcome = self.try_rounds(sale).await;
        if self.tries.lost_races > 0 {
            self.engine.metrics.record(Metric::LostRaces(self.tries.lost_races));
        }
        outcome
    }

    async fn try_rounds(&mut self, first: Aged<Sale>) -> Result<Reservation> {
        let mut sales = self.load_sales(vec![first]).await?;
        for _ in 0..MAX_ROUNDS {
            let basket = match self.resolve(&sales) {
                Ok(basket) => basket,
                Err(invalid) => return self.invalid(&sales, invalid).await,
            };
            match self.seat(&sales, &basket).await {
                Ok(Seated::Won(won)) => return Ok(self.announce(*won).await),
                Ok(Seated::ReservationChanged(Some(existing))) if existing.id == self.id => {
                    return self.repeat(&basket, *existing);
                }
                // Stock may have been added since the sale was read.
                Ok(Seated::SoldOut { since, segment }) => {
                    return self.sold_out(&basket, segment, since.min(sales[segment].since)).await;
                }
                Ok(Seated::ReservationChanged(Some(_))) if self.block().is_some() => {
                    return self.unless_won(&basket, block_has_ended()).await;
                }
                Ok(Seated::ReservationChanged(None)) => return self.unless_won(&basket, Error::OutOfTries).await,
                Ok(Seated::SaleChanged | Seated::ReservationChanged(Some(_))) => {
                    sales = self.load_sales(Vec::new()).await?
                }
                Err(error @ (Error::Refused(_) | Error::Damaged(_))) => return self.unless_won(&basket, error).await,
                Err(error) => return Err(error),
            }
        }
        Err(Error::OutOfTries)
    }

    /// Adds the sales after those that are `known`.
    async fn load_sales(&self, mut known: Vec<Aged<Sale>>) -> Result<Vec<Aged<Sale>>> {
        for (index, id) in self.sales.iter().enumerate().skip(known.len()) {
            let sale = catalog::recent(self.engine, id).await;
            known.push(sale.map_err(|error| error.map_refusal(|refusal| self.request.blame(index, refusal)))?);
        }
        Ok(known)
    }

    fn resolve(&self, sales: &[Aged<Sale>]) -> std::result::Result<Basket, Refusal> {
        self.basket(sales, |_, request, sale| match self.block() {
            Some(block) => request.resolve_for_block(block.first(), sale, self.document_key),
            None => request.resolve(sale, self.document_key),
        })
    }

    fn basket(
        &self,
        sales: &[Aged<Sale>],
        resolve: impl Fn(usize, &SellRequest, &Sale) -> std::result::Result<Wish, Invalid>,
    ) -> std::result::Result<Basket, Refusal> {
        let sales: Vec<&Sale> = sales.iter().map(|sale| &sale.value).collect();
        Basket::new(&self.request, &sales, |index, request, sale| {
            let till = self.counter.as_ref().map(|counter| counter.till.clone());
            Ok(Wish {
                till,
                ..resolve(index, request, sale)?
            })
        })
    }

    fn block(&self) -> Option<&Reservation> {
        self.counter.as_ref()?.block.as_ref()
    }

    async fn seat(&mut self, sales: &[Aged<Sale>], asked: &Basket) -> Result<Seated> {
        let engine = self.engine;
        if let Some(index) = self.urls_expire_at.iter().position(|at| *at <= engine.now()) {
            let expired = Refusal::BadUrl("this URL has expired; ask for another");
            return Err(self.request.blame(index, expired).into());
        }
        // Boxed, so that a plain sale does not carry its state.
        let exchange = if self.request.is_an_exchange() {
            Box::pin(exchange::apply(engine, self.buyer, &self.request, asked)).await?
        } else {
            None
        };
        let basket = exchange.as_ref().map_or(asked, |(_, basket)| basket);
        let now = engine.now();
        basket.check(now)?;

        let wishes = sales.iter().zip(basket.wishes()).enumerate();
        let parts: Vec<Part<'_>> = wishes
            .map(|(segment, (sale, wish))| Part { sale, wish, segment })
            .collect();
        let stocks = parts.iter().map(|part| part.sale.value.stock(Some(&part.wish.class)));
        let stocks = stocks.collect::<std::result::Result<Vec<_>, _>>()?;
        // What is sold out to everyone else may not be to an exchange, which has its old seats at hand.
        for (Part { sale, wish, segment }, stock) in parts.iter().zip(&stocks).filter(|_| exchange.is_none()) {
            let known = seat_search::known_sold_out(engine, *stock, wish);
            if let Some(since) = known.or_else(|| quota::known_used_up(engine, &sale.value, wish)) {
                return Ok(Seated::SoldOut {
                    since,
                    segment: *segment,
                });
            }
        }

        let draft = engine
            .dice
            .roll(|rng| Draft::new(self.id, self.buyer.clone(), basket, now, rng))?;
        let place = |placements: &[Vec<Placement>]| {
            let mut placed = draft.reservation.clone();
            for ((segment, stock), placements) in placed.segments.iter_mut().zip(&stocks).zip(placements) {
                segment.place(stock.plan, placements);
            }
            placed
        };
        let counter = self.counter.as_ref();
        let seating = Seating {
            counter_key: counter.map(|counter| counter.key.as_str()),
            ..Seating::new(engine, &parts, &place)
        };
        let seating = match counter.and_then(|counter| counter.block.as_ref()) {
            Some(block) => seating.replacing(Some(block), Some(ended(block, now)?)),
            None => seating.replacing(exchange.as_ref().map(|(old, _)| old), draft.replaced.clone()),
        };
        // Boxed, so that a refusal from memory does not carry its state.
        Box::pin(seating.run(&mut self.tries)).await
    }

    async fn sold_out(&self, basket: &Basket, segment: usize, proved_since: Instant) -> Result<Reservation> {
        match self
            .unless_won(basket, self.request.blame(segment, Refusal::SoldOut).into())
            .await
        {
            Err(error) if error.refusal() == Some(&Refusal::SoldOut) && proved_since.elapsed() > MAX_PROOF_AGE => {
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

    async fn unless_won(&self, basket: &Basket, refusal: Error) -> Result<Reservation> {
        self.repeat(basket, self.earlier_win().await?.ok_or(refusal)?)
    }

    /// A request that won before a sale was changed may be invalid now.
    async fn invalid(&self, sales: &[Aged<Sale>], invalid: Refusal) -> Result<Reservation> {
        if sales.iter().any(|sale| sale.value.edition().number > 0)
            && let Some(existing) = self.earlier_win().await?
            && let Ok(basket) = self.basket(sales, |index, request, sale| {
                let won = existing.segments.get(index).unwrap_or(existing.first());
                request.resolve_as(won, sale, self.document_key)
            })
        {
            return self.repeat(&basket, existing);
        }
        Err(invalid.into())
    }

    fn repeat(&self, basket: &Basket, existing: Reservation) -> Result<Reservation> {
        tracing::debug!("a repeat met its reservation");
        let same = existing.buyer == *self.buyer && existing.fingerprint == basket.fingerprint();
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

fn ended(block: &Reservation, now: Timestamp) -> Result<Reservation> {
    if !block.state.is_live() {
        return Err(block_has_ended());
    }
    let mut ended = block.clone();
    ended.cancel(now)?;
    Ok(ended)
}

fn block_has_ended() -> Error {
    Refusal::WrongState("this block has ended".to_owned()).into()
}
