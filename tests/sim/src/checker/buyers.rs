//! What one buyer may be told and may have: promise 3, the limit and real names.

use super::{Run, seats::overlap, stored::Reservation};

/// A workload that is refused for its own mistakes would keep every promise and prove nothing.
pub(super) fn expected_answers(run: &Run, broken: &mut Vec<String>) {
    const REFUSALS: &[&str] = &[
        "sold_out",
        "seat_taken",
        "limit_reached",
        "passenger_conflict",
        "wrong_state",
    ];
    for story in &run.journal.stories {
        let was_paused = run.journal.pauses.iter().any(|pause| pause.sale == story.offer.sale);
        for exchange in story.sells.iter().chain(&story.news) {
            let answer = &exchange.answer;
            let is_expected = REFUSALS.contains(&answer.outcome()) || (was_paused && answer.outcome() == "paused");
            if answer.status >= 300 && !answer.is_transient() && !is_expected {
                broken.push(format!("workload: {} was told {}", story.name, answer.body));
            }
        }
    }
}

pub(super) fn got_their_wish(run: &Run, broken: &mut Vec<String>) {
    for (story, won) in run.wins() {
        let wish = (story.offer.sale, story.offer.class, story.legs.clone(), story.quantity);
        let got = (won.sale.as_str(), won.class.as_str(), won.legs(), won.items.len());
        if got != wish {
            broken.push(format!("wish: {} asked for {wish:?}, and got {got:?}", story.name));
        }
    }
}

/// Promise 3. A refusal may miss only a win that landed after it was asked for, which takes an earlier
/// request whose outcome was unknown, or one at the same time.
pub(super) fn repeats(run: &Run, broken: &mut Vec<String>) {
    for story in &run.journal.stories {
        let name = &story.name;
        let wins = run.stored.of(story).count();
        if wins > 1 {
            broken.push(format!("promise 3: {name} won {wins} times"));
        }
        let known_at = story.sightings().map(|(exchange, _)| exchange.answered_at).min();
        let only_try_won = wins > 0 && story.sells.len() == 1;
        for sell in &story.sells {
            let is_refusal = sell.answer.status != 202 && !sell.answer.is_transient();
            let was_known = known_at.is_some_and(|known_at| known_at <= sell.sent_at);
            if is_refusal && (was_known || only_try_won) {
                broken.push(format!(
                    "promise 3: {name} had won, and was told {}",
                    sell.answer.outcome()
                ));
            }
        }
    }
}

/// The limit is on all classes of a sale together.
pub(super) fn limits(run: &Run, broken: &mut Vec<String>) {
    for story in run.journal.stories.iter().filter(|story| story.offer.limit > 0) {
        let sale = story.offer.sale;
        let theirs = run.stored.in_sale(sale).filter(|other| other.buyer == story.buyer);
        let held = theirs.flat_map(Reservation::live).count();
        if held > story.offer.limit {
            broken.push(format!("limit: {} has {held} of {sale}", story.buyer));
        }
    }
}

/// One journey at a time for each document.
pub(super) fn real_names(run: &Run, broken: &mut Vec<String>) {
    for (_, one) in run.wins().filter(|(story, _)| story.offer.real_name) {
        let documents: Vec<_> = one.live().map(|item| &item.passenger.document).collect();
        for other in run.stored.in_sale(&one.sale).filter(|other| other.id != one.id) {
            let shared = other.live().any(|item| documents.contains(&&item.passenger.document));
            if shared && overlap(&one.legs(), &other.legs()) {
                broken.push(format!("real name: {} and {} share a document", one.id, other.id));
            }
        }
    }
}
