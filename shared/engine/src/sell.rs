//! Sells: win seats in one transaction, and tell the order writer.
//!
//! The commit is the sale. Everything before it may be refused from memory, and nothing after it can
//! turn a win into an error.

use std::time::Duration;

use berth_domain::{
    BuyerId, Invalid, Refusal, Reservation, ReservationId, Sale, SaleId, Secret, Timestamp, json,
    wish::{SellRequest, Wish},
};
use berth_store::Message;
use tokio::time::Instant;
use tracing::{Span, field::display};

use crate::{
    Engine, Error, Metric, Result, catalog,
    support::{
        memory::Aged,
        rate_limit, seat_search,
        seating::{Seated, Seating, Tries},
    },
};

/// `sold_out` promises that nothing fitting stayed free for the last two seconds. A proof that has aged
/// this much while the answer was prepared is no longer good for that.
const MAX_PROOF_AGE: Duration = Duration::from_millis(1900);
/// A round is repeated only if the operator changed the sale under it.
const MAX_ROUNDS: usize = 3;

/// A buyer who has come through the door.
pub struct Entrant<'a> {
    pub buyer: &'a BuyerId,
    pub sale: &'a SaleId,
    pub key: Option<&'a str>,
    pub url_expires_at: Timestamp,
    /// Hashes passengers' documents.
    pub document_key: &'a Secret,
}

/// `body` is a [`SellRequest`] as JSON. It is parsed only once the request has been counted against the rate limit.
pub async fn sell(engine: &Engine, entrant: &Entrant<'_>, body: &[u8]) -> Result<Reservation> {
    let sale = catalog::recent(engine, entrant.sale).await?;
    rate_limit::count(engine, entrant.buyer, &sale.value).await?;
    let request: SellRequest = json::parse(body)?;
    let id = match entrant.key {
        Some(key) => ReservationId::keyed(entrant.buyer, entrant.sale, key),
        None => engine.dice.roll(|rng| ReservationId::random(entrant.buyer, rng)),
    };
    Span::current()
        .record("sale", entrant.sale.as_str())
        .record("reservation", display(id));

    let mut selling = Selling {
        engine,
        entrant,
        request,
        id,
        tries: Tries::default(),
    };
    let outcome = selling.run(sale).await;
    if selling.tries.lost_races > 0 {
        engine.metrics.record(Metric::LostRaces(selling.tries.lost_races));
    }
    outcome
}

struct Selling<'a> {
    engine: &'a Engine,
    entrant: &'a Entrant<'a>,
    request: SellRequest,
    id: ReservationId,
    tries: Tries,
}

impl Selling<'_> {
    async fn run(&mut self, mut sale: Aged<Sale>) -> Result<Reservation> {
        for _ in 0..MAX_ROUNDS {
            let wish = match self.request.resolve(&sale.value, self.entrant.document_key) {
                Ok(wish) => wish,
                Err(invalid) => return self.invalid(&sale.value, invalid).await,
            };
            match self.seat(&sale, &wish).await {
                Ok(Seated::Won(won)) => return Ok(self.announce(*won).await),
                Ok(Seated::ReservationChanged(Some(existing))) => return self.repeat(&wish, *existing),
                Ok(Seated::ReservationChanged(None)) => return self.unless_won(&wish, Error::OutOfTries).await,
                // Stock may have been added since the sale was read.
                Ok(Seated::SoldOut { since }) => return self.sold_out(&wish, since.min(sale.since)).await,
                Ok(Seated::SaleChanged) => sale = catalog::recent(self.engine, self.entrant.sale).await?,
                Err(error @ (Error::Refused(_) | Error::Damaged(_))) => return self.unless_won(&wish, error).await,
                Err(error) => return Err(error),
            }
        }
        Err(Error::OutOfTries)
    }

    async fn seat(&mut self, known: &Aged<Sale>, wish: &Wish) -> Result<Seated> {
        let engine = self.engine;
        let sale = &known.value;
        let now = engine.now();
        if self.entrant.url_expires_at <= now {
            return Err(Refusal::BadUrl("this URL has expired; ask for another").into());
        }
        sale.check_open(wish.span, now)?;
        wish.check(sale)?;
        let stock = sale.stock(Some(&wish.class))?;
        if let Some(since) = seat_search::known_sold_out(engine, stock, wish) {
            return Ok(Seated::SoldOut { since });
        }

        let buyer = self.entrant.buyer.clone();
        let draft = engine
            .dice
            .roll(|rng| Reservation::draft(self.id, buyer, sale, wish, now, rng))?;
        let place = |seats: &[u32]| draft.seated(stock.plan, seats);
        Seating {
            engine,
            sale: known,
            wish,
            before: None,
            place: &place,
        }
        .run(&mut self.tries)
        .await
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
        if self.entrant.key.is_none() && self.tries.commits == 0 {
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
            && let Ok(wish) = self
                .request
                .resolve_as(existing.first(), sale, self.entrant.document_key)
        {
            return self.repeat(&wish, existing);
        }
        Err(invalid.into())
    }

    fn repeat(&self, wish: &Wish, existing: Reservation) -> Result<Reservation> {
        tracing::debug!("a repeat met its reservation");
        let same = existing.buyer == *self.entrant.buyer && existing.fingerprint == wish.fingerprint();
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
