//! Promise 2: a win gets exactly one order, which says what was bought.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Run, past::Life};
use crate::journal::Story;

/// An order counts each time that it is written, in whichever shard, even over itself. A block gets none, and a
/// connection one in each train's book.
pub(super) fn exactly_one(run: &Run, broken: &mut Vec<String>) {
    let Run {
        journal, stored, past, ..
    } = run;
    let sightings = journal.all_stories().flat_map(Story::sightings);
    let told = sightings.filter_map(|(exchange, _)| exchange.answer.body["id"].as_str());
    let won = past.lives.keys().map(String::as_str);
    let ordered = stored.orders.iter().map(|order| order.reservation.as_str());

    for id in told.chain(won).chain(ordered).collect::<BTreeSet<_>>() {
        let reservation = past.lives.get(id).map(Life::last);
        if reservation.is_some_and(|reservation| run.log(&reservation.sale).deleting.is_some()) {
            continue;
        }
        if !stored.reservations.iter().any(|reservation| reservation.id == id) {
            broken.push(format!("promise 2: {id} is not stored"));
        }
        let right = match reservation {
            Some(reservation) if reservation.block.is_some() => 0,
            reservation => reservation.map_or(1, |reservation| reservation.segments().count()),
        };
        let orders = stored.orders.iter().filter(|order| order.reservation == id).count();
        let writes = past.orders_written.iter().filter(|written| *written == id).count();
        let listed = journal.orders.iter().filter(|order| order["reservation"] == id).count();
        for (count, how) in [(orders, "stored"), (writes, "written"), (listed, "listed")] {
            if count != right {
                broken.push(format!("promise 2: an order is {how} {count} times, for {id}"));
            }
        }
    }
}

/// Both as it is stored and as the operator reads it, an order is what the buyer asked for, at the price that it won with.
pub(super) fn content(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins() {
        let reservation = life.last();
        let id = reservation.id.as_str();
        let sale = story.class.sale;
        let entry = json!({
            "id": format!("o-{id}"),
            "sale": sale,
            "buyer": if reservation.is_erased() { "erased" } else { &story.buyer },
            "amount": life.first().reservation.fares(),
            "currency": "EUR",
        });
        for order in run.stored.orders.iter().filter(|order| order.reservation == id) {
            compare(id, &order.content, &entry, broken);
        }

        let mut line = entry;
        line["class"] = story.class.id.into();
        line["state"] = reservation.state.as_str().into();
        for order in run.journal.orders.iter().filter(|order| order["reservation"] == id) {
            compare(id, order, &line, broken);
        }
    }
}

fn compare(id: &str, order: &Value, expected: &Value, broken: &mut Vec<String>) {
    for (field, right) in expected.as_object().into_iter().flatten() {
        let found = &order[field];
        if found != right {
            broken.push(format!(
                "promise 2: an order's {field} is {found}, not {right}, for {id}"
            ));
        }
    }
}
