//! One passenger's place on one train, or one unit of goods.

use crate::{Placement, Slot, Span, Timestamp, passenger::Passenger, sale::Plan};

#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    pub slot: Slot,
    /// A train's carriage and seat.
    pub label: Option<(String, String)>,
    /// The seats that come after the first.
    pub moves: Vec<Move>,
    pub passenger: Option<Passenger>,
    /// Its passenger type.
    pub kind: Option<String>,
    /// Its unit of its offer's quota, which it owns for as long as its seat.
    pub unit: Option<Slot>,
    pub amount: u64,
    /// Drawn on confirmation.
    pub ticket: Option<String>,
    /// The tickets that it had before a refund, an exchange or a change of passenger.
    pub revoked: Vec<String>,
    /// When it was admitted, or handed over.
    pub used_at: Option<Timestamp>,
    /// Once the item is refunded: the fee that was kept.
    pub fee_kept: Option<u64>,
    /// Whether another reservation has taken its place.
    pub exchanged: bool,
}

/// A change of seats on the way.
#[derive(Debug, Clone, PartialEq)]
pub struct Move {
    /// A stop's index.
    pub at: usize,
    pub slot: Slot,
    pub label: Option<(String, String)>,
}

impl Item {
    pub fn is_refunded(&self) -> bool {
        self.fee_kept.is_some()
    }

    /// Whether it has been neither refunded nor exchanged.
    pub fn remains(&self) -> bool {
        !self.is_refunded() && !self.exchanged
    }

    /// Its seats, in order.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        [self.slot].into_iter().chain(self.moves.iter().map(|next| next.slot))
    }

    /// Each of its seats with its part of the `journey`.
    pub fn stretches(&self, journey: Span) -> impl Iterator<Item = (Slot, Span)> {
        let changes = || self.moves.iter().map(|next| next.at);
        let starts = [journey.start()].into_iter().chain(changes());
        let ends = changes().chain([journey.end()]);
        let spans = starts.zip(ends).map(|(from, to)| Span::new(from, to));
        self.slots().zip(spans).filter_map(|(slot, span)| Some((slot, span?)))
    }

    /// As `carriage/seat`, or several of those. `None` for goods.
    pub(super) fn seat_names(&self) -> Option<String> {
        let later = self.moves.iter().filter_map(|next| next.label.as_ref());
        let labels = [self.label.as_ref()?].into_iter().chain(later);
        let names: Vec<String> = labels.map(|(carriage, seat)| format!("{carriage}/{seat}")).collect();
        Some(names.join(" then "))
    }

    /// Says whether it had one.
    pub(super) fn revoke_ticket(&mut self) -> bool {
        let had_one = self.ticket.is_some();
        self.revoked.extend(self.ticket.take());
        had_one
    }

    pub(super) fn move_to(&mut self, plan: &Plan, placement: &Placement) {
        let next = |&(at, seat): &(usize, u32)| Move {
            at,
            slot: plan.slot(seat),
            label: plan.label(seat),
        };
        self.slot = plan.slot(placement.seat);
        self.label = plan.label(placement.seat);
        self.moves = placement.moves.iter().map(next).collect();
    }
}
