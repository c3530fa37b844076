//! One class of one sale: the unit in which stock is stored and searched, and which of its seats are on sale.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Class, Plan};
use crate::{Block, Mask, SaleId, Seat, SeatId, Span, Timestamp, reservation::AtHand, waitlist::Turn};

/// Keeps a carriage's seats for long journeys.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Protect {
    /// Its seats fit only journeys of this many legs or more,
    #[schema(minimum = 1, maximum = 128)]
    pub min_legs: u32,
    /// until this long before the train leaves its first stop.
    pub until_seconds_before_departure: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct Stock<'a> {
    pub sale: &'a SaleId,
    pub class: &'a Class,
    pub plan: &'a Plan,
    /// The number of the edition that it is from.
    pub edition: u64,
    pub(super) sets_out_at: Option<Timestamp>,
    pub(super) filter: Filter,
    /// Set where a waiting list comes first: the time of its last turn.
    pub(super) list_first: Option<Timestamp>,
}

/// What keeps seats off sale, beside being withdrawn.
#[derive(Debug, Clone, Copy)]
pub(super) enum Filter {
    Nothing,
    Protection {
        legs: usize,
        now: Timestamp,
    },
    /// Of a quota, only these.
    Units {
        first: u32,
        end: u32,
    },
}

/// The units of one offer's quota.
#[derive(Debug, Clone, Copy)]
pub struct QuotaStock<'a> {
    pub class: &'a str,
    pub offer: &'a str,
    pub size: u32,
    /// If so, units above it may be taken, and those that are on sale start at a [floor](super::quota::floor).
    pub is_lowered: bool,
    pub units: Stock<'a>,
}

impl<'a> QuotaStock<'a> {
    pub fn units_from(&self, first: u32) -> Stock<'a> {
        Stock {
            filter: Filter::Units { first, end: self.size },
            ..self.units
        }
    }
}

impl Stock<'_> {
    pub fn seat_id(&self, seat: u32) -> SeatId {
        SeatId {
            sale: self.sale.clone(),
            class: self.class.id.clone(),
            slot: self.plan.slot(seat),
        }
    }

    /// Without the seats that are kept for longer journeys at that time.
    pub fn for_journey(self, span: Span, now: Timestamp) -> Self {
        let legs = span.end() - span.start();
        Self {
            filter: Filter::Protection { legs, now },
            ..self
        }
    }

    /// Without the seats that its waiting list has not had its turn at.
    pub fn behind_the_list(self, turn: Turn) -> Self {
        Self {
            list_first: Some(turn.as_of),
            ..self
        }
    }

    pub fn is_behind_a_list(&self) -> bool {
        self.list_first.is_some()
    }

    /// When each of its protected carriages opens.
    pub fn protection_ends(&self) -> impl Iterator<Item = Timestamp> {
        let protections = self.class.carriages.iter().filter_map(|carriage| carriage.protect);
        protections.filter_map(|protect| {
            Some(
                self.sets_out_at?
                    .plus_seconds(-i64::from(protect.until_seconds_before_departure)),
            )
        })
    }

    /// Whether a seat in this state may be sold, if its legs fit.
    pub fn offers(&self, index: u32, seat: &Seat) -> bool {
        self.is_on_sale(index) && !(self.is_behind_a_list() && seat.is_pooled(self.plan.legs()))
    }

    pub fn is_on_sale(&self, seat: u32) -> bool {
        let passes = match self.filter {
            Filter::Nothing => true,
            Filter::Units { first, end } => (first..end).contains(&seat),
            Filter::Protection { legs, now } => self.plan.protection(seat).is_none_or(|protect| {
                let now = self.list_first.map_or(now, |as_of| as_of.min(now));
                let soon = now.plus_seconds(protect.until_seconds_before_departure);
                legs >= protect.min_legs as usize || self.sets_out_at.is_some_and(|at| at <= soon)
            }),
        };
        passes && self.plan.is_on_sale(seat)
    }

    /// Small carriages share a block, so some of its seats may be on sale and others not.
    pub fn has_seats_on_sale(&self, block: u32) -> bool {
        self.plan.seats_of(block).any(|seat| self.is_on_sale(seat))
    }

    /// The legs of a seat that a request cannot have.
    pub fn closed_legs(&self, index: u32, seat: &Seat, at_hand: &AtHand) -> Mask {
        let closed = if self.offers(index, seat) {
            seat.mask
        } else {
            Seat::FULL.mask
        };
        let id = self.seat_id(index);
        let own = at_hand.legs_of(&id, seat).filter(|_| self.is_on_sale(index));
        own.fold(closed, Mask::without)
    }

    /// The block as a buyer may have it: a seat that is not on sale is full.
    pub fn on_sale_of(&self, mut block: Block) -> Block {
        for (index, seat) in (block.first..).zip(&mut block.seats) {
            if !self.offers(index, seat) {
                *seat = Seat::FULL;
            }
        }
        block
    }
}
