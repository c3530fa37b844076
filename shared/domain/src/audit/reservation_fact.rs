//! What an audit is told of a reservation.

use std::collections::BTreeMap;

use data_encoding::HEXLOWER;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::{OrderContent, RefundFact, evidence::seat_name};
use crate::{
    BuyerId, Reservation, ReservationId, Sale, Timestamp,
    reservation::{Holding, Item, Segment, State, TicketStop, Totals},
};

/// A reservation, and its segment in this sale.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReservationFact {
    pub id: ReservationId,
    pub revision: u64,
    pub buyer: BuyerId,
    pub class: String,
    pub from: usize,
    pub to: usize,
    pub created_at: Timestamp,
    /// Set while it is a hold, or a block that ends by itself.
    pub expires_at: Option<Timestamp>,
    /// The first seat of each item that it has.
    pub owns: Vec<u32>,
    /// The seats that it has given back, once for each time.
    pub released: Vec<u32>,
    /// The buyer's limit, if the sale has one.
    pub limit: Option<u32>,
    pub ordered: bool,
    /// By currency. That of a reservation over several trains is the first sale's.
    pub money: BTreeMap<String, Totals>,
    /// What its tickets call the seats in `owns`.
    #[serde(default)]
    pub seat_names: Vec<String>,
    /// A hash of each valid ticket's code.
    #[serde(default)]
    pub tickets: Vec<String>,
    /// What its order should say.
    #[serde(default)]
    pub order: Option<OrderContent>,
    /// What the operator's list should have.
    #[serde(default)]
    pub owed_refunds: Vec<RefundFact>,
    /// Whether it is a block, which has no order.
    #[serde(default)]
    pub block: bool,
    /// Whether it has seats, and shows other stops or times than the sale has.
    #[serde(default)]
    pub out_of_step: bool,
    #[serde(default)]
    pub telling: Option<Telling>,
    #[serde(default)]
    pub offer: Option<OfferUse>,
    /// When it took its last step.
    #[serde(default)]
    pub stepped_at: Option<Timestamp>,
    /// The legs that it owns, unless those are all of its journey on each seat in `owns`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stretches: Option<Vec<Stretch>>,
    /// While it waits to replace another: how many of that one's items do not count against the limit.
    #[serde(default)]
    pub allowance: u32,
    /// The money that exchanges have brought to it, and taken from it, by currency.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(value_type = Object)]
    pub carried: BTreeMap<String, (u64, u64)>,
}

impl ReservationFact {
    pub fn new(reservation: &Reservation, segment: &Segment, sale: &Sale) -> Self {
        let owned: Vec<&Item> = segment.remaining().filter(|_| reservation.state.is_live()).collect();
        let tickets = segment.items.iter().filter_map(|item| item.ticket.as_ref());
        let owed = reservation.identified_refunds().filter(|(_, refund)| refund.is_owed());
        let holdings = reservation.holdings();
        let held_in = |class: Option<String>| -> Vec<Stretch> {
            let is_there = |held: &&Holding| held.seat.sale == segment.sale && Some(&held.seat.class) == class.as_ref();
            holdings.iter().filter(is_there).map(Stretch::from).collect()
        };
        let units = held_in(segment.quota_class());
        let is_waiting = reservation.state == State::Held && reservation.exchange.is_some();
        let has_the_money = reservation.first().sale == segment.sale;
        let carried = (reservation.brought(), reservation.passed_on());
        Self {
            stretches: (is_waiting || segment.seat_changes() > 0).then(|| held_in(Some(segment.class.clone()))),
            allowance: if is_waiting { segment.allowance } else { 0 },
            carried: BTreeMap::from_iter((carried != (0, 0)).then(|| (reservation.currency.clone(), carried))),
            id: reservation.id,
            revision: reservation.revision,
            buyer: reservation.buyer.clone(),
            class: segment.class.clone(),
            from: segment.span.start(),
            to: segment.span.end(),
            created_at: reservation.created_at,
            expires_at: reservation.ends_at(),
            block: reservation.block.is_some(),
            out_of_step: !owned.is_empty() && segment.stops != TicketStop::ends(sale, segment.span),
            owns: owned.iter().map(|item| item.slot.seat).collect(),
            released: segment.released.clone(),
            limit: segment.terms.limit,
            ordered: reservation.is_ordered(),
            money: if has_the_money {
                reservation.money()
            } else {
                BTreeMap::new()
            },
            seat_names: owned
                .iter()
                .map(|item| seat_name(item.slot.seat, item.label.as_ref()))
                .collect(),
            tickets: tickets
                .map(|code| HEXLOWER.encode(&Sha256::digest(code)[..16]))
                .collect(),
            order: Some(reservation.into()),
            offer: segment.offer.clone().map(|id| OfferUse {
                id,
                owns: units.iter().map(|unit| unit.seat).collect(),
                borrowed: owned
                    .iter()
                    .filter(|item| item.unit.is_some())
                    .count()
                    .saturating_sub(units.len()),
                released: segment.released_units.clone(),
            }),
            stepped_at: reservation.history.last().map(|entry| entry.at),
            telling: has_the_money.then(|| Telling {
                untold_since: reservation.untold_since(),
                is_old: reservation.outbox.is_none(),
            }),
            owed_refunds: owed.map(|(id, refund)| RefundFact::new(id, refund)).collect(),
        }
    }

    /// The legs that it owns.
    pub(super) fn claims(&self) -> Vec<Stretch> {
        let throughout = |seat: &u32| Stretch {
            seat: *seat,
            from: self.from,
            to: self.to,
        };
        self.stretches
            .clone()
            .unwrap_or_else(|| self.owns.iter().map(throughout).collect())
    }
}

/// A reservation's offer, and its units of that offer's quota.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct OfferUse {
    pub id: String,
    pub owns: Vec<u32>,
    pub released: Vec<u32>,
    /// How many of its units are still those of the reservation that it is to replace.
    #[serde(default)]
    pub borrowed: usize,
}

/// How far a reservation's steps have been told.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Telling {
    /// When the oldest step that is not in the feed and the ledger was taken.
    pub untold_since: Option<Timestamp>,
    /// Whether an earlier release wrote it last, so that its money reaches the ledger by a job.
    pub is_old: bool,
}

/// Some legs of one seat.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Stretch {
    pub seat: u32,
    pub from: usize,
    pub to: usize,
}

impl From<&Holding> for Stretch {
    fn from(holding: &Holding) -> Self {
        Self {
            seat: holding.seat.slot.seat,
            from: holding.span.start(),
            to: holding.span.end(),
        }
    }
}
