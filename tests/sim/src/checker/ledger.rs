//! The ledger has all the money that moved, once, and agrees with the reservations and with the provider.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{Run, money::is_followed, reservation::Receipt};

/// Of one payment.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Balance {
    taken: i64,
    paid_back: i64,
}

/// By sale, reservation, provider and payment id.
type Balances = BTreeMap<[String; 4], Balance>;

fn entered(run: &Run, broken: &mut Vec<String>) -> Balances {
    let mut balances = Balances::new();
    for entry in &run.journal.books.by_sale {
        let text = |field: &str| entry[field].as_str().unwrap_or_default().to_owned();
        let key = ["sale", "reservation", "provider", "payment_id"].map(text);
        let balance = balances.entry(key).or_default();
        let amount = entry["amount"].as_i64().filter(|_| entry["currency"] == "EUR");
        match (entry["kind"].as_str(), amount) {
            (Some("payment"), Some(amount @ 1..)) => balance.taken += amount,
            (Some("refund"), Some(amount @ 1..)) => balance.paid_back += amount,
            (Some("refund_reversed"), Some(amount @ 1..)) => balance.paid_back -= amount,
            _ => broken.push(format!("ledger: {entry} is malformed")),
        }
    }
    balances
}

fn recorded(run: &Run) -> Balances {
    let mut balances = Balances::new();
    for reservation in run.past.lives.values().map(|life| life.last()) {
        for Receipt { payment, brought, .. } in &reservation.payments {
            let refunds = reservation.refunds.iter();
            let done = refunds.filter(|refund| refund.payment_id == payment.id && refund.state == "done");
            let balance = Balance {
                taken: brought.map_or(payment.amount as i64, |_| 0),
                paid_back: done.map(|refund| refund.amount as i64).sum(),
            };
            let key = [&reservation.sale, &reservation.id, &payment.provider, &payment.id];
            balances.insert(key.map(String::clone), balance);
        }
    }
    balances
}

pub(super) fn adds_up(run: &Run, broken: &mut Vec<String>) {
    let entered = entered(run, broken);
    let recorded = recorded(run);
    for key in entered.keys().chain(recorded.keys()).collect::<BTreeSet<_>>() {
        let [ledger, reservation] = [&entered, &recorded].map(|book| book.get(key).copied().unwrap_or_default());
        if ledger != reservation {
            broken.push(format!(
                "ledger: it has {ledger:?} of {key:?}, and the reservation {reservation:?}"
            ));
        }
    }

    let sessions = run.account.sessions.values();
    for session in sessions.filter(|session| session["payment_status"] == "paid") {
        let id = session["payment_intent"]["id"].as_str().unwrap_or_default();
        // After an exchange, its refunds may be under other reservations.
        let entries = entered.iter().filter(|([.., payment], _)| payment == id);
        let Some(([sale, ..], _)) = entries.clone().next() else {
            broken.push(format!("ledger: it lacks the provider's payment {id}"));
            continue;
        };
        let ledger = Balance {
            taken: entries.clone().map(|(_, balance)| balance.taken).sum(),
            paid_back: entries.map(|(_, balance)| balance.paid_back).sum(),
        };
        let paid_back = run.account.paid_back(id) as i64;
        if session["amount_total"] != ledger.taken || (ledger.paid_back != paid_back && is_followed(run, sale, id)) {
            broken.push(format!(
                "ledger: it has {ledger:?} of {id}, and the provider has paid back {paid_back} of {}",
                session["amount_total"]
            ));
        }
    }
}

pub(super) fn is_one_book(run: &Run, broken: &mut Vec<String>) {
    let books = &run.journal.books;
    let sorted = |entries: &[Value]| {
        let mut lines: Vec<String> = entries.iter().map(Value::to_string).collect();
        lines.sort_unstable();
        lines
    };
    if sorted(&books.by_day) != sorted(&books.by_sale) {
        broken.push("ledger: its days and its sales have different entries".to_owned());
    }
    if !books.by_day.is_sorted_by_key(|entry| entry["at"].as_str()) {
        broken.push("ledger: a day is not in order of time".to_owned());
    }

    let mut written = BTreeSet::new();
    for key in run.past.entries_written.iter().filter(|key| !written.insert(*key)) {
        broken.push(format!("ledger: {key} was written again"));
    }
}
