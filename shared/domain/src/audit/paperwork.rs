//! What must hold between a reservation and its order, its sale, its money, its refunds and its tickets.

use std::collections::BTreeMap;

use super::{Books, Findings, OrderContent, ReservationFact, revisions};
use crate::{RefundId, Timestamp};

/// Orders and expiries are promised within three minutes. Later than this, they are not merely in flight.
const OVERDUE_SECONDS: u32 = 300;

pub(super) fn check(books: &Books, found: &mut Findings) {
    for fact in books.reservations.values() {
        expiry(books, fact, found);
        if fact.block {
            continue;
        }
        order(books, fact, found);
        in_step(books, fact, found);
        money(fact, found);
        refunds(books, fact, found);
    }
    for id in books
        .orders
        .keys()
        .filter(|id| !books.reservations.contains_key(id) && !books.is_unreadable(**id))
    {
        found.add(
            "order",
            &format!("reservation {id}"),
            "has an order but does not exist".to_owned(),
            Some(""),
        );
    }
    tickets(books, found);
}

pub(super) fn subject(fact: &ReservationFact) -> String {
    format!("reservation {}", fact.id)
}

pub(super) fn is_overdue(books: &Books, since: Timestamp) -> bool {
    books
        .started_at
        .is_some_and(|now| since.plus_seconds(OVERDUE_SECONDS) < now)
}

fn order(books: &Books, fact: &ReservationFact, found: &mut Findings) {
    let revision = revisions(&[fact]);
    let mut report = |detail: String, witness| found.add("order", &subject(fact), detail, witness);
    let orders = books.orders.get(&fact.id);

    if !fact.ordered && is_overdue(books, fact.created_at) {
        report(format!("has waited for its order since {}", fact.created_at), Some(""));
    } else if !fact.ordered {
        report("its order is queued".to_owned(), None);
    } else if orders.is_none() {
        report("its order is missing from the book".to_owned(), Some(&revision));
    }

    let describe =
        |order: &OrderContent| format!("{} {} of {} as {}", order.amount, order.currency, order.buyer, order.id);
    for order in orders.into_iter().flatten() {
        if order.misplaced {
            report(
                format!("item {} is an order of it that does not belong there", order.item),
                Some(""),
            );
        }
        if let Some((written, wanted)) = order.content.as_ref().zip(fact.order.as_ref())
            && written != wanted
        {
            report(
                format!("its order says {}, not {}", describe(written), describe(wanted)),
                Some(&revision),
            );
        }
    }
}

/// A change reaches a reservation by a job, or with its order.
fn in_step(books: &Books, fact: &ReservationFact, found: &mut Findings) {
    let sale = &books.sale;
    let witness = format!("{} {}", sale.revision, revisions(&[fact]));
    let once = |overdue: bool| (overdue && fact.ordered).then_some(witness.as_str());
    if sale.cancelled && !fact.owns.is_empty() {
        found.add(
            "cancelled",
            &subject(fact),
            "is still valid in a cancelled sale".to_owned(),
            once(sale.cancellation_done),
        );
    } else if let Some(changed_at) = sale.changed_at.filter(|_| fact.out_of_step) {
        let overdue = is_overdue(books, changed_at);
        found.add(
            "revision",
            &subject(fact),
            "shows other stops or times than its sale".to_owned(),
            once(overdue),
        );
    }
}

fn expiry(books: &Books, fact: &ReservationFact, found: &mut Findings) {
    if let Some(expires_at) = fact.expires_at.filter(|at| is_overdue(books, *at)) {
        found.add(
            "expiry",
            &subject(fact),
            format!("is still held, though it expired at {expires_at}"),
            Some(""),
        );
    }
}

fn money(fact: &ReservationFact, found: &mut Findings) {
    for (currency, money) in fact.money.iter().filter(|(_, money)| !money.balances()) {
        let detail = format!(
            "{} {currency} was taken, but {} is kept, {} refunded and {} due",
            money.taken, money.kept, money.refunded, money.due
        );
        found.add("money", &subject(fact), detail, Some(&revisions(&[fact])));
    }
}

/// The operator pays what the list says, so it must say exactly what the reservation owes.
fn refunds(books: &Books, fact: &ReservationFact, found: &mut Findings) {
    let mut report =
        |id: RefundId, detail| found.add("refund", &format!("refund {id}"), detail, Some(&revisions(&[fact])));
    for owed in &fact.owed_refunds {
        match books.listed_refunds.get(&owed.id) {
            None => report(owed.id, format!("{} is owed, and missing from the list", owed.says)),
            Some(listed) if listed != owed => {
                report(
                    owed.id,
                    format!("the list says {}, and the reservation {}", listed.says, owed.says),
                );
            }
            Some(_) => {}
        }
    }

    let numbered = |number| RefundId {
        reservation: fact.id,
        number,
    };
    for (id, listed) in books.listed_refunds.range(numbered(0)..=numbered(usize::MAX)) {
        if fact.owed_refunds.iter().all(|owed| owed.id != *id) {
            report(*id, format!("the list says {}, which is not owed", listed.says));
        }
    }
}

fn tickets(books: &Books, found: &mut Findings) {
    let mut holders = BTreeMap::new();
    for fact in books.reservations.values() {
        for ticket in &fact.tickets {
            if let Some(other) = holders.insert(ticket, fact) {
                let detail = format!(
                    "one of its tickets has the same code as another, of reservation {}",
                    other.id
                );
                found.add("ticket", &subject(fact), detail, Some(&revisions(&[fact, other])));
            }
        }
    }
}
