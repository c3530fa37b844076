//! Moving passengers to other seats of their class. Price and tickets stay.

use super::{Item, RequestMark, Reservation, Step};
use crate::{Refusal, Timestamp, sale::Plan};

fn names<'a>(items: impl Iterator<Item = &'a Item>) -> String {
    let labels = items.filter_map(|item| item.label.as_ref());
    labels
        .map(|(carriage, seat)| format!("{carriage}/{seat}"))
        .collect::<Vec<_>>()
        .join(", ")
}

impl Reservation {
    pub fn check_seated(&self) -> Result<(), Refusal> {
        if self.state.is_live() {
            Ok(())
        } else {
            Err(self.wrong_state("only one that has seats can be moved"))
        }
    }

    /// The indexes of the items that have a seat.
    pub fn seated_items(&self) -> Vec<usize> {
        let items = self.first().items.iter().enumerate().filter(|_| self.state.is_live());
        items
            .filter(|(_, item)| !item.is_refunded())
            .map(|(index, _)| index)
            .collect()
    }

    /// Those of them that are in a withdrawn carriage.
    pub fn items_to_move_out(&self, plan: &Plan) -> Vec<usize> {
        let mut indexes = self.seated_items();
        indexes.retain(|index| plan.is_in_withdrawn_carriage(self.first().items[*index].slot.seat));
        indexes
    }

    /// A copy with these items on these seats. `request` is kept, to tell a repeat.
    pub fn reseated(
        &self,
        plan: &Plan,
        items: &[usize],
        seats: &[u32],
        request: Option<&RequestMark>,
        now: Timestamp,
    ) -> Self {
        let mut moved = self.clone();
        for (index, seat) in items.iter().zip(seats) {
            moved.segments.head.items[*index].move_to(plan, *seat);
        }
        if moved != *self {
            let detail = format!(
                "from {} to {}",
                names(self.first().unrefunded()),
                names(moved.first().unrefunded())
            );
            moved.record_for(request, now, Step::Reseated, Some(detail));
        }
        moved
    }
}
