//! Judges a run by what clients were told, what is finally stored and the provider's own books. It
//! shares no rule or decoder with the product.

mod money;
mod seats;
mod stored;

use std::collections::BTreeSet;

use serde_json::Value;
use stored::Stored;

use crate::{journal::Story, stripe::Account};

pub(crate) fn check(stories: &[Story], items: &[Value], account: &Account) -> Vec<String> {
    let stored = Stored::read(items);
    let mut broken = Vec::new();
    expected_answers(stories, &mut broken);
    seats::one_owner(stories, &stored, &mut broken);
    orders(stories, &stored, &mut broken);
    repeats(stories, &stored, &mut broken);
    seats::sold_out(stories, &stored, &mut broken);
    money::check(stories, &stored, account, &mut broken);
    seats::returned(&stored, &mut broken);
    limits(stories, &stored, &mut broken);
    broken
}

/// A workload that is refused for its own mistakes would keep every promise and prove nothing.
fn expected_answers(stories: &[Story], broken: &mut Vec<String>) {
    const REFUSALS: [&str; 5] = [
        "sold_out",
        "seat_taken",
        "limit_reached",
        "passenger_conflict",
        "wrong_state",
    ];
    for story in stories {
        let answers = story.sells.iter().chain(&story.news).map(|exchange| &exchange.answer);
        for answer in answers
            .filter(|answer| answer.status >= 300 && !answer.is_transient() && !REFUSALS.contains(&answer.outcome()))
        {
            broken.push(format!("workload: {} was told {}", story.name, answer.body));
        }
    }
}

/// Promise 2.
fn orders(stories: &[Story], stored: &Stored, broken: &mut Vec<String>) {
    let told = stories
        .iter()
        .flat_map(Story::sightings)
        .filter_map(|(exchange, _)| exchange.answer.body["id"].as_str());
    let kept = stored.reservations.iter().map(|reservation| reservation.id.as_str());
    let all: BTreeSet<&str> = told
        .chain(kept)
        .chain(stored.orders.iter().map(String::as_str))
        .collect();
    for id in all {
        let orders = stored.orders.iter().filter(|order| *order == id).count();
        let exists = stored.reservations.iter().any(|reservation| reservation.id == id);
        if orders != 1 || !exists {
            broken.push(format!("promise 2: {id} has {orders} orders, and is stored: {exists}"));
        }
    }
}

/// Promise 3. A refusal may miss only a win that landed after it was asked for, which takes an earlier
/// request whose outcome was unknown, or one at the same time.
fn repeats(stories: &[Story], stored: &Stored, broken: &mut Vec<String>) {
    for story in stories {
        let wins = stored.of(story).count();
        if wins > 1 {
            broken.push(format!("promise 3: {} won {wins} times", story.name));
        }
        let known_at = story.sightings().map(|(exchange, _)| exchange.answered_at).min();
        for refused in story
            .sells
            .iter()
            .filter(|sell| sell.answer.status != 202 && !sell.answer.is_transient())
        {
            if known_at.is_some_and(|known_at| known_at <= refused.sent_at) || (wins > 0 && story.sells.len() == 1) {
                broken.push(format!(
                    "promise 3: {} had won, and was told {}",
                    story.name,
                    refused.answer.outcome()
                ));
            }
        }
    }
}

/// The buyer's limit, and one journey at a time for each document.
fn limits(stories: &[Story], stored: &Stored, broken: &mut Vec<String>) {
    for story in stories {
        let of_sale = || {
            stored
                .reservations
                .iter()
                .filter(|reservation| reservation.sale == story.offer.id)
        };
        let held: usize = of_sale()
            .filter(|other| other.buyer == story.buyer)
            .map(|other| other.live().count())
            .sum();
        if story.offer.limit > 0 && held > story.offer.limit {
            broken.push(format!("limit: {} has {held} of {}", story.buyer, story.offer.id));
        }
        for one in stored.of(story).filter(|_| story.offer.real_name) {
            let clashes = |other: &&stored::Reservation| {
                let shared = one.live().any(|mine| {
                    other
                        .live()
                        .any(|theirs| mine.passenger.document == theirs.passenger.document)
                });
                other.id != one.id && seats::overlap(&one.legs(), &other.legs()) && shared
            };
            broken.extend(
                of_sale()
                    .filter(clashes)
                    .map(|other| format!("real name: {} and {} share a document", one.id, other.id)),
            );
        }
    }
}
