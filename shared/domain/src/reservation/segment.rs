//! The part of a reservation that lies in one sale: a class, its legs and its seats.

use super::{Disruption, Item};
use crate::{
    Invalid, LocalTime, Placement, Refusal, Sale, SaleId, SeatId, Slot, Span, Timestamp,
    passenger::Travel,
    sale::{FareTerms, Plan, Stop, quota::hidden_class},
    wish::Wish,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Segment {
    pub sale: SaleId,
    pub class: String,
    pub offer: Option<String>,
    pub span: Span,
    /// Where a train's passengers board and alight.
    pub stops: Option<[TicketStop; 2]>,
    pub items: Vec<Item>,
    pub terms: Terms,
    /// Every seat that it has given back, once for each time, so that an audit can count versions.
    pub released: Vec<u32>,
    /// The same for the units of its offer's quota.
    pub released_units: Vec<u32>,
    /// The number of the sale's edition that it last followed.
    pub edition: u64,
    /// Its stops as they were bought, once they have changed.
    pub bought: Option<[TicketStop; 2]>,
    pub disruption: Option<Disruption>,
    /// Whether its train now leaves before the one before it arrives.
    pub misses_connection: bool,
    pub sale_cancelled: bool,
    /// Only in a reservation over several trains, which lasts until the last of its sales is deleted.
    pub sale_deleted: bool,
    /// In an exchange: how many items the old reservation has in this sale, which do not count against the limit.
    pub allowance: u32,
    /// Whether its sale had a waiting list when it last looked. A hint, for waking the matcher at once.
    pub has_list: bool,
    /// As its sale is, which decides where its order goes.
    pub high_volume: bool,
}

/// A stop as the ticket shows it.
#[derive(Debug, Clone, PartialEq)]
pub struct TicketStop {
    pub name: String,
    pub code: Option<String>,
    pub station: Option<String>,
    pub at: Option<LocalTime>,
}

/// The sale's rules as they apply to this segment, so that undoing it needs no other item.
#[derive(Debug, Clone, PartialEq)]
pub struct Terms {
    /// The most items that the buyer may have in this sale.
    pub limit: Option<u32>,
    /// `None` if buyers may not refund themselves.
    pub fee_percent: Option<u8>,
    /// `None` if it is as with refunding.
    pub exchangeable: Option<bool>,
    pub exchange_fee: u64,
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
            station: stop.station.clone(),
            at,
        };
        let from = sale.stops().get(span.start())?;
        let to = sale.stops().get(span.end())?;
        Some([end(from, from.leaves()), end(to, to.reached())])
    }
}

impl Terms {
    /// With no right to a refund or an exchange.
    pub(super) const NONE: Self = Self {
        limit: None,
        fee_percent: None,
        exchangeable: None,
        exchange_fee: 0,
        departs_at: None,
        travel: None,
    };

    fn of(sale: &Sale, wish: &Wish, fare: FareTerms) -> Self {
        let mut terms = Self {
            limit: wish.limit_in(sale),
            fee_percent: fare.refundable.then_some(fare.refund_fee_percent),
            exchangeable: Some(fare.exchangeable).filter(|exchangeable| *exchangeable != fare.refundable),
            exchange_fee: fare.exchange_fee,
            ..Self::NONE
        };
        terms.follow_times(sale, wish.span);
        terms
    }

    pub(super) fn follow_times(&mut self, sale: &Sale, span: Span) {
        self.departs_at = sale.departure(span.start()).map(LocalTime::instant);
        self.travel = sale.travel(span).filter(|_| sale.definition().real_name);
    }

    pub fn for_buyer(&self) -> FareTerms {
        FareTerms {
            refundable: self.fee_percent.is_some(),
            refund_fee_percent: self.fee_percent.unwrap_or(0),
            exchangeable: self.exchangeable.unwrap_or(self.fee_percent.is_some()),
            exchange_fee: self.exchange_fee,
        }
    }
}

impl Segment {
    /// What a wish would win. It has yet to be [seated](Self::seat).
    pub(crate) fn draft(sale: &Sale, wish: &Wish) -> Result<Self, Invalid> {
        let stock = sale.stock(Some(&wish.class))?;
        let quote = wish.quote(sale)?;
        let item = |(index, amount): (usize, &u64)| Item {
            slot: stock.plan.slot(0),
            label: None,
            moves: Vec::new(),
            passenger: wish.passengers.get(index).cloned().flatten(),
            kind: wish.types.get(index).cloned().flatten(),
            unit: None,
            amount: *amount,
            ticket: None,
            revoked: Vec::new(),
            used_at: None,
            fee_kept: None,
            exchanged: false,
        };
        Ok(Self {
            sale: sale.id().clone(),
            class: wish.class.clone(),
            span: wish.span,
            stops: TicketStop::ends(sale, wish.span),
            items: quote.items.iter().enumerate().map(item).collect(),
            terms: Terms::of(sale, wish, quote.terms),
            offer: wish.offer.clone(),
            released_units: Vec::new(),
            released: Vec::new(),
            edition: stock.edition,
            bought: None,
            disruption: None,
            misses_connection: false,
            sale_cancelled: false,
            sale_deleted: false,
            allowance: 0,
            has_list: sale.definition().waitlist,
            high_volume: sale.definition().high_volume,
        })
    }

    /// Puts each item on the seat at the same place in `seats`.
    pub fn seat(&mut self, plan: &Plan, seats: &[u32]) {
        self.place(plan, &Placement::throughout(seats));
    }

    /// The same where some may change seats.
    pub fn place(&mut self, plan: &Plan, placements: &[Placement]) {
        for (item, placement) in self.items.iter_mut().zip(placements) {
            item.move_to(plan, placement);
        }
    }

    /// Gives each item the unit at the same place in `units`, or without them, none.
    pub fn count_against_quota(&mut self, units: &[SeatId]) {
        for (index, item) in self.items.iter_mut().enumerate() {
            item.unit = units.get(index).map(|unit| unit.slot);
        }
    }

    /// The hidden class that its offer's quota is.
    pub fn quota_class(&self) -> Option<String> {
        Some(hidden_class(&self.class, self.offer.as_ref()?))
    }

    pub fn unit_of(&self, item: &Item) -> Option<SeatId> {
        Some(SeatId {
            sale: self.sale.clone(),
            slot: item.unit?,
            class: self.quota_class()?,
        })
    }

    /// Passes if its buyer, who `has` so many items in the sale, may have these too.
    pub fn check_limit(&self, has: i64) -> Result<(), Refusal> {
        match self.terms.limit {
            Some(limit) if has + self.items.len() as i64 > limit.into() => Err(Refusal::LimitReached(limit)),
            _ => Ok(()),
        }
    }

    /// The items that have been neither refunded nor exchanged.
    pub fn remaining(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.remains())
    }

    pub fn is_given_up(&self) -> bool {
        self.remaining().next().is_none()
    }

    /// The most seat changes that any of its passengers has.
    pub fn seat_changes(&self) -> usize {
        self.remaining().map(|item| item.moves.len()).max().unwrap_or(0)
    }

    pub fn seat_at(&self, slot: Slot) -> SeatId {
        SeatId {
            sale: self.sale.clone(),
            class: self.class.clone(),
            slot,
        }
    }

    pub(super) fn is_real_name(&self) -> bool {
        self.terms.travel.is_some()
    }

    /// Whether it leaves before the `earlier` one arrives, as far as their times are known.
    pub(crate) fn leaves_before(&self, earlier: &Self) -> bool {
        let arrival = earlier.stops.as_ref().and_then(|[_, to]| to.at).map(LocalTime::instant);
        let times = self.terms.departs_at.zip(arrival.or(earlier.terms.departs_at));
        times.is_some_and(|(leaves, arrives)| leaves < arrives)
    }

    pub(super) fn has_departed(&self, now: Timestamp) -> bool {
        self.terms.departs_at.is_some_and(|departs_at| departs_at <= now)
    }
}
