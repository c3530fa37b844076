//! The part of a reservation that lies in one sale: a class, its legs and its seats.

use super::Disruption;
use crate::{
    Invalid, LocalTime, Sale, SaleId, SeatId, Slot, Span, Timestamp,
    passenger::{Passenger, Travel},
    sale::{Plan, Stop},
    wish::Wish,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Segment {
    pub sale: SaleId,
    pub class: String,
    pub span: Span,
    /// Where a train's passengers board and alight.
    pub stops: Option<[TicketStop; 2]>,
    pub items: Vec<Item>,
    pub terms: Terms,
    /// Every seat that it has given back, once for each time, so that an audit can count versions.
    pub released: Vec<u32>,
    /// The number of the sale's edition that it last followed.
    pub edition: u64,
    /// Its stops as they were bought, once they have changed.
    pub bought: Option<[TicketStop; 2]>,
    pub disruption: Option<Disruption>,
    pub sale_cancelled: bool,
}

/// A stop as the ticket shows it.
#[derive(Debug, Clone, PartialEq)]
pub struct TicketStop {
    pub name: String,
    pub code: Option<String>,
    pub at: Option<LocalTime>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    pub slot: Slot,
    /// A train's carriage and seat.
    pub label: Option<(String, String)>,
    pub passenger: Option<Passenger>,
    pub amount: u64,
    /// Drawn on confirmation.
    pub ticket: Option<String>,
    /// The tickets that it had before a refund or a change of passenger.
    pub revoked: Vec<String>,
    /// When it was admitted, or handed over.
    pub used_at: Option<Timestamp>,
    /// Once the item is refunded: the fee that was kept.
    pub fee_kept: Option<u64>,
}

/// The sale's rules as they apply to this segment, so that undoing it needs no other item.
#[derive(Debug, Clone, PartialEq)]
pub struct Terms {
    /// The most items that the buyer may have in this sale.
    pub limit: Option<u32>,
    /// `None` if buyers may not refund themselves.
    pub fee_percent: Option<u8>,
    pub departs_at: Option<Timestamp>,
    /// In a real-name sale: the time that the passengers' documents are held for.
    pub travel: Option<Travel>,
}

impl TicketStop {
    /// The two ends of a journey. `None` for goods.
    pub fn ends(sale: &Sale, span: Span) -> Option<[Self; 2]> {
        let end = |stop: &Stop, at| Self {
            name: stop.name.clone(),
            code: stop.code.clone(),
            at,
        };
        let from = sale.stops().get(span.start())?;
        let to = sale.stops().get(span.end())?;
        Some([end(from, from.leaves()), end(to, to.reached())])
    }
}

impl Terms {
    pub(super) fn of(sale: &Sale, span: Span) -> Self {
        let definition = sale.definition();
        Self {
            limit: definition.limit(),
            fee_percent: definition.is_refundable().then_some(definition.refund_fee_percent),
            departs_at: sale.departure(span.start()).map(LocalTime::instant),
            travel: sale.travel(span).filter(|_| definition.real_name),
        }
    }
}

impl Item {
    pub fn is_refunded(&self) -> bool {
        self.fee_kept.is_some()
    }

    /// Says whether it had one.
    pub(super) fn revoke_ticket(&mut self) -> bool {
        let had_one = self.ticket.is_some();
        self.revoked.extend(self.ticket.take());
        had_one
    }

    pub(super) fn move_to(&mut self, plan: &Plan, seat: u32) {
        self.slot = plan.slot(seat);
        self.label = plan.label(seat);
    }
}

impl Segment {
    /// What a wish would win. It has yet to be [seated](Self::seat).
    pub(super) fn draft(sale: &Sale, wish: &Wish) -> Result<Self, Invalid> {
        let stock = sale.stock(Some(&wish.class))?;
        let item = |index: usize| Item {
            slot: stock.plan.slot(0),
            label: None,
            passenger: wish.passengers.get(index).cloned().flatten(),
            amount: stock.price(wish.span),
            ticket: None,
            revoked: Vec::new(),
            used_at: None,
            fee_kept: None,
        };
        Ok(Self {
            sale: sale.id().clone(),
            class: wish.class.clone(),
            span: wish.span,
            stops: TicketStop::ends(sale, wish.span),
            items: (0..wish.quantity).map(item).collect(),
            terms: Terms {
                limit: wish.limit_in(sale),
                ..Terms::of(sale, wish.span)
            },
            released: Vec::new(),
            edition: stock.edition,
            bought: None,
            disruption: None,
            sale_cancelled: false,
        })
    }

    /// Puts each item on the seat at the same place in `seats`.
    pub fn seat(&mut self, plan: &Plan, seats: &[u32]) {
        for (item, seat) in self.items.iter_mut().zip(seats) {
            item.move_to(plan, *seat);
        }
    }

    pub fn unrefunded(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| !item.is_refunded())
    }

    pub fn seat_of(&self, item: &Item) -> SeatId {
        SeatId {
            sale: self.sale.clone(),
            class: self.class.clone(),
            slot: item.slot,
        }
    }

    pub(super) fn is_real_name(&self) -> bool {
        self.terms.travel.is_some()
    }

    pub(super) fn has_departed(&self, now: Timestamp) -> bool {
        self.terms.departs_at.is_some_and(|departs_at| departs_at <= now)
    }
}
