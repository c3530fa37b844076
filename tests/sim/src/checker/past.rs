//! What the history of writes shows, and the final table does not.

use std::collections::BTreeMap;

use berth_domain::Timestamp;

use super::stored::{Row, Seat};
use crate::cloud::Put;

#[derive(Default)]
pub(super) struct Past {
    /// A reservation's id for each time that its order was put.
    pub(super) orders_written: Vec<String>,
    pub(super) takings: Vec<Taking>,
}

/// A write that gave a seat a leg which had been free.
pub(super) struct Taking {
    pub(super) seat: Seat,
    pub(super) sent_at: Timestamp,
}

impl Past {
    pub(super) fn read(history: &[Put]) -> Self {
        let mut past = Self::default();
        let mut masks = BTreeMap::new();
        for Put { sent_at, item } in history {
            match Row::read(item) {
                Some(Row::Order(order)) => past.orders_written.push(order.reservation),
                Some(Row::Seat(seat, mask)) => {
                    let before = masks.insert(seat.clone(), mask).unwrap_or(0);
                    if mask & !before != 0 {
                        past.takings.push(Taking {
                            seat,
                            sent_at: *sent_at,
                        });
                    }
                }
                _ => {}
            }
        }
        past
    }
}
