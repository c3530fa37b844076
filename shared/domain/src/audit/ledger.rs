//! What must hold between reservations and the ledger, in both directions.

use std::collections::BTreeMap;

use super::{
    Books, Findings, LedgerFact, ReservationFact, Telling,
    paperwork::{is_overdue, subject},
    revisions,
};
use crate::ledger::EntryKind;

/// By currency: what was taken, and what has been paid back.
type Sums<'a> = BTreeMap<&'a str, (i128, i128)>;

pub(super) fn check(books: &Books, found: &mut Findings) {
    for fact in books.reservations.values().filter(|fact| fact.ordered) {
        match &fact.telling {
            Some(Telling {
                untold_since: Some(since),
                ..
            }) => {
                let detail = format!("its steps since {since} are not in the feed and the ledger yet");
                found.add("event", &subject(fact), detail, is_overdue(books, *since).then_some(""));
            }
            Some(telling) => compare(books, fact, telling, found),
            None => {}
        }
    }

    for (id, entries) in &books.ledger {
        if !books.reservations.contains_key(id) && !books.is_unreadable(*id) {
            let detail = format!(
                "does not exist, but the ledger has {}",
                describe(&sums(entries.values()))
            );
            found.add("ledger", &format!("reservation {id}"), detail, Some(""));
        }
    }
}

fn compare(books: &Books, fact: &ReservationFact, telling: &Telling, found: &mut Findings) {
    let entries = || books.ledger.get(&fact.id).into_iter().flat_map(BTreeMap::values);
    let revision = revisions(&[fact]);
    let witness = (books.sale.caught_up || !telling.is_old).then_some(revision.as_str());

    let entered = sums(entries());
    let mut moved = Sums::new();
    for (currency, money) in &fact.money {
        // The ledger has a payment under the reservation that it was made for, wherever an exchange takes it.
        let (brought, passed_on) = fact.carried.get(currency).copied().unwrap_or_default();
        let paid = i128::from(money.taken) + i128::from(passed_on) - i128::from(brought);
        if paid != 0 || money.refunded > 0 || entered.contains_key(currency.as_str()) {
            moved.insert(currency, (paid, money.refunded.into()));
        }
    }
    if entered != moved {
        let detail = format!("has {}, but the ledger has {}", describe(&moved), describe(&entered));
        found.add("ledger", &subject(fact), detail, witness);
    }

    for LedgerFact { entry, .. } in entries().filter(|fact| !fact.in_its_day) {
        let detail = format!("entry {} is missing from its day's ledger, or differs there", entry.id);
        found.add("ledger", &subject(fact), detail, witness);
    }
}

fn sums<'a>(entries: impl Iterator<Item = &'a LedgerFact>) -> Sums<'a> {
    let mut sums = Sums::new();
    for LedgerFact { entry, .. } in entries {
        let (taken, paid_back) = sums.entry(&entry.currency).or_default();
        match entry.kind {
            EntryKind::Payment => *taken += i128::from(entry.amount),
            EntryKind::Refund => *paid_back += i128::from(entry.amount),
            EntryKind::RefundReversed => *paid_back -= i128::from(entry.amount),
        }
    }
    sums
}

fn describe(sums: &Sums<'_>) -> String {
    let parts = sums
        .iter()
        .map(|(currency, (taken, back))| format!("{taken} {currency} taken and {back} paid back"));
    Some(parts.collect::<Vec<_>>().join(", "))
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| "no money".to_owned())
}
