//! Moving passengers to other seats of their class. Price and tickets stay.
//!
//! A move is on one train: `segment` is its index, and items are named by their places in it.

use super::{AtHand, Item, RequestMark, Reservation, Segment, Step};
use crate::{Placement, Refusal, Timestamp, sale::Plan};

fn names(segment: &Segment) -> String {
    let seats: Vec<String> = segment.remaining().filter_map(Item::seat_names).collect();
    seats.join(", ")
}

impl Reservation {
    pub fn check_seated(&self, segment: usize) -> Result<(), Refusal> {
        if self.seated_items(segment).is_empty() {
            Err(self.wrong_state("only one that has seats can be moved"))
        } else {
            Ok(())
        }
    }

    /// The items that have a seat.
    pub fn seated_items(&self, segment: usize) -> Vec<usize> {
        let segment = self.segments.get(segment).filter(|_| self.state.is_live());
        let items = segment.into_iter().flat_map(|segment| &segment.items).enumerate();
        items
            .filter(|(_, item)| item.remains())
            .map(|(index, _)| index)
            .collect()
    }

    /// Those of them that are in a withdrawn carriage, on any part of the way.
    pub fn items_to_move_out(&self, segment: usize, plan: &Plan) -> Vec<usize> {
        let mut indexes = self.seated_items(segment);
        indexes.retain(|index| {
            let mut slots = self.segments[segment].items[*index].slots();
            slots.any(|slot| plan.is_in_withdrawn_carriage(slot.seat))
        });
        indexes
    }

    /// The seats that these items leave if they are moved.
    pub fn seats_left_by(&self, segment: usize, items: &[usize]) -> AtHand {
        let segment = &self.segments[segment];
        let holdings = items
            .iter()
            .flat_map(|index| segment.holdings_of(&segment.items[*index]));
        AtHand::new(self.id, holdings)
    }

    /// A copy with each of these items in its new place. `request` is kept, to tell a repeat.
    pub fn reseated<'a>(
        &self,
        segment: usize,
        plan: &Plan,
        places: impl Iterator<Item = (&'a usize, &'a Placement)>,
        request: Option<&RequestMark>,
        now: Timestamp,
    ) -> Self {
        let mut moved = self.clone();
        for (index, placement) in places {
            moved.segments[segment].items[*index].move_to(plan, placement);
        }
        if moved != *self {
            moved.return_unneeded();
            let detail = format!(
                "from {} to {}",
                names(&self.segments[segment]),
                names(&moved.segments[segment])
            );
            moved.record_for(request, now, Step::Reseated, Some(detail));
        }
        moved
    }
}
