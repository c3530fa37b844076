//! One sale's part of a seating: finding its seats, and its units of a quota.

use berth_domain::{
    Owner, Placement, Refusal, ReservationId, Sale, SeatId, reservation::AtHand, sale::Stock, wish::Wish,
};
use futures_util::future::try_join;
use tokio::time::Instant;

use super::{
    memory::Aged,
    offered::{Chosen, Found},
    quota, seat_changes,
    seat_search::SeatSearch,
};
use crate::{Engine, Result};

#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    /// As it was when the wish was checked against it.
    pub(crate) sale: &'a Aged<Sale>,
    pub(crate) wish: &'a Wish,
    /// The index of the reservation's segment that it is for.
    pub(crate) segment: usize,
}

/// One try's search for one part.
pub(crate) struct PartSearch<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) part: Part<'a>,
    /// As this request may have it.
    pub(crate) stock: Stock<'a>,
    pub(crate) at_hand: &'a AtHand,
    /// The reservation that is being seated, if it is stored.
    pub(crate) stored: Option<ReservationId>,
    pub(crate) trust_from: Instant,
    /// The block in which the last race was lost.
    pub(crate) avoid: Option<u32>,
}

impl PartSearch<'_> {
    /// What it reads of the quota is among the seats that it has read. The ids are the units'.
    pub(crate) async fn run(self) -> Result<(Found, Vec<SeatId>)> {
        let quota = self.part.wish.quota(&self.part.sale.value);
        Ok(match try_join(self.seats(), self.units()).await? {
            (Found::Seats(mut seats), Found::Seats(units)) => {
                seats.read.extend(units.read);
                let ids = units
                    .placements
                    .iter()
                    .filter_map(|unit| Some(quota?.units.seat_id(unit.seat)));
                (Found::Seats(seats), ids.collect())
            }
            (sold_out @ Found::SoldOut { .. }, _) | (_, sold_out) => (sold_out, Vec::new()),
        })
    }

    async fn units(&self) -> Result<Found> {
        let Part { sale, wish, .. } = self.part;
        match wish.quota(&sale.value) {
            // Boxed, so that a sale without a quota does not carry its state.
            Some(quota) => {
                Box::pin(quota::find(
                    self.engine,
                    &sale.value,
                    quota,
                    wish,
                    self.at_hand,
                    self.trust_from,
                ))
                .await
            }
            None => Ok(Found::Seats(Chosen::default())),
        }
    }

    async fn seats(&self) -> Result<Found> {
        let Self {
            engine,
            stock,
            at_hand,
            trust_from,
            ..
        } = *self;
        let wish = self.part.wish;
        if !wish.seats.is_empty() {
            return self.named_seats().await;
        }
        match SeatSearch::new(engine, stock, wish, at_hand, trust_from, self.avoid)
            .run()
            .await?
        {
            Found::SoldOut { .. } if wish.seat_changes > 0 => {
                let calls = self.part.sale.value.calls(wish.span);
                Box::pin(seat_changes::find(engine, stock, wish, &calls, at_hand, trust_from)).await
            }
            found => Ok(found),
        }
    }

    async fn named_seats(&self) -> Result<Found> {
        let stock = self.stock;
        let Wish { seats, span, .. } = self.part.wish;
        let ids = seats.iter().map(|index| stock.seat_id(*index)).collect();
        let read = self.engine.store.basis(ids, Vec::new()).await?.seats;

        for index in seats {
            let seat = read.get(&stock.seat_id(*index)).cloned().unwrap_or_default();
            // A passenger may stay where they are, even if that seat is no longer on sale.
            let is_its_own = |reservation| {
                seat.owners.contains(&Owner {
                    reservation,
                    span: *span,
                })
            };
            if !stock.closed_legs(*index, &seat, self.at_hand).fits(*span) && !self.stored.is_some_and(is_its_own) {
                let (carriage, seat) = stock.plan.label(*index).unwrap_or_default();
                return Err(Refusal::SeatTaken { carriage, seat }.into());
            }
        }
        Ok(Found::Seats(Chosen {
            placements: Placement::throughout(seats),
            read: read.into_iter().collect(),
        }))
    }
}
