//! What a matcher should have done by now: offered what fits, and put the rest back on sale.

use std::collections::BTreeMap;

use super::{Books, Findings, SeatFact, WaiterFact, paperwork::is_overdue, stock::mask_of};
use crate::{Span, Timestamp};

/// By class and index: the last step of anyone who has given the seat back.
type Returns<'a> = BTreeMap<(&'a str, u32), Timestamp>;

pub(super) fn check(books: &Books, found: &mut Findings) {
    let Some(offering_since) = books.sale.offering_since else {
        return;
    };
    let mut returns = Returns::new();
    for fact in books.reservations.values() {
        for (index, at) in fact
            .released
            .iter()
            .filter_map(|index| Some((*index, fact.stepped_at?)))
        {
            let last = returns.entry((&fact.class, index)).or_insert(at);
            *last = at.max(*last);
        }
    }
    // A reservation that cannot be found has its own finding.
    let is_settled = |seat: &SeatFact| {
        returns
            .get(&(seat.class.as_str(), seat.index))
            .is_some_and(|at| is_overdue(books, *at))
    };
    let has_had_time = is_overdue(books, offering_since);

    for seat in books.seats.values().filter(|seat| seat.pooled) {
        let version = seat.version.to_string();
        let witness = (has_had_time && is_settled(seat)).then_some(version.as_str());
        let detail = "has come back, and is neither offered to a waiter nor on sale".to_owned();
        found.add("pool", &format!("{} {}", seat.class, seat.name), detail, witness);
    }

    for waiter in &books.waiters {
        let Some(span) = Span::new(waiter.from, waiter.to) else {
            continue;
        };
        let fits = |seat: &SeatFact| mask_of(Some(seat)).fits(span);
        if count(books, waiter, fits) >= waiter.quantity {
            let long_free =
                |seat: &SeatFact| fits(seat) && (seat.version as usize == seat.owners.len() || is_settled(seat));
            let is_late =
                has_had_time && is_overdue(books, waiter.since) && count(books, waiter, long_free) >= waiter.quantity;
            let detail = "is still waiting, though free stock fits it".to_owned();
            found.add(
                "waitlist",
                &format!("entry {}", waiter.id),
                detail,
                is_late.then_some(""),
            );
        }
    }
}

/// Of the seats on sale for a waiter: those that were never sold, and the others that `count`.
fn count(books: &Books, waiter: &WaiterFact, counts: impl Fn(&SeatFact) -> bool) -> usize {
    let key = |index| (waiter.class.clone(), index);
    let in_run = |first: u32, seats: u32| {
        let stored = books.seats.range(key(first)..key(first.saturating_add(seats)));
        seats as usize - stored.filter(|(_, seat)| !counts(seat)).count()
    };
    waiter.on_sale.iter().map(|run| in_run(run.first, run.seats)).sum()
}
