//! What one buyer may be told and may have: promise 3, the price, the limit and real names.

use super::{GRACE_SECONDS, Run, reservation::Reservation, seats::overlap};
use crate::journal::{Exchange, Story};

/// A workload that is refused for its own mistakes would keep every promise and prove nothing.
pub(super) fn expected_answers(run: &Run, broken: &mut Vec<String>) {
    for story in &run.journal.stories {
        let all = [&story.sells, &story.news, &story.joins, &story.entry_news];
        for exchange in all.into_iter().flatten() {
            let answer = &exchange.answer;
            if answer.status >= 300 && !answer.is_transient() && !has_cause(run, story, exchange) {
                broken.push(format!("workload: {} was told {}", story.name, answer.body));
            }
        }
    }
}

fn has_cause(run: &Run, story: &Story, refusal: &Exchange) -> bool {
    let log = run.log(story.class.sale);
    let mut editions = log.editions(refusal.sent_at.plus_seconds(-GRACE_SECONDS), refusal.answered_at);
    let may_be_erased = run.journal.may_be_erased_by(&story.buyer, refusal.answered_at);
    match refusal.answer.outcome() {
        "sold_out" | "seat_taken" | "limit_reached" | "passenger_conflict" | "wrong_state" => true,
        "paused" => log.pause.is_some(),
        "closed" => log.ending().is_some_and(|ending| ending.sent_at <= refusal.answered_at),
        "not_found" => may_be_erased || log.may_be_deleted_by(refusal.answered_at),
        "key_reused" => may_be_erased,
        "not_refundable" => !story.scans.is_empty(),
        "price_changed" => editions.any(|edition| story.amount.is_some_and(|shown| shown != story.cost_in(edition))),
        "invalid" => story.names_stops && editions.any(|edition| edition.renamed),
        _ => false,
    }
}

pub(super) fn got_their_wish(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins() {
        let won = life.last();
        let wish = (story.class.sale, story.class.id, story.legs.clone(), story.quantity);
        let got = (won.sale.as_str(), won.class.as_str(), won.legs(), won.items.len());
        let offer = story.offer.map(|offer| offer.id);
        if got != wish || won.offer.as_deref() != offer {
            broken.push(format!(
                "wish: {} asked for {wish:?} at {offer:?}, and got {got:?} at {:?}",
                story.name, won.offer
            ));
        }
    }
}

/// A win costs what was listed at that moment and what its buyer was shown, and that never changes.
pub(super) fn prices(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins() {
        let won = life.first();
        let amount = won.reservation.fares();
        let mut editions = run.known_at(story.class.sale, won.sent_at);
        let was_listed = editions.any(|edition| story.cost_in(edition) == amount);
        let was_shown = story.amount.is_none_or(|shown| shown == amount);
        let last = life.last().fares();
        if !was_listed || !was_shown || last != amount {
            broken.push(format!(
                "price: {} sent {:?}, won at {amount}, and ends at {last}",
                story.name, story.amount
            ));
        }
    }
}

/// Promise 3. A refusal may miss only a win that landed after it was asked for, which takes an earlier
/// request whose outcome was unknown, or one at the same time. A deleted sale has forgotten its wins, and an erased
/// reservation its request.
pub(super) fn repeats(run: &Run, broken: &mut Vec<String>) {
    for story in run.journal.all_stories() {
        let name = &story.name;
        let wins = run.wins_of(story).count();
        if wins > 1 {
            broken.push(format!("promise 3: {name} won {wins} times"));
        }
        let Some(won_at) = run.wins_of(story).map(|life| life.first().committed_at).min() else {
            continue;
        };
        for sell in &story.sells {
            let outcome = sell.answer.outcome();
            let is_refusal = outcome != "won" && !sell.answer.is_transient();
            let is_forgotten = match outcome {
                "not_found" => run.log(story.class.sale).may_be_deleted_by(sell.answered_at),
                "key_reused" => run.wins_of(story).any(|life| life.last().is_erased()),
                _ => false,
            };
            if is_refusal && !is_forgotten && (won_at <= sell.sent_at || story.sells.len() == 1) {
                broken.push(format!("promise 3: {name} had won, and was told {outcome}"));
            }
        }
    }
}

/// The limit is on all classes of a sale together.
pub(super) fn limits(run: &Run, broken: &mut Vec<String>) {
    for story in run.journal.stories.iter().filter(|story| story.class.limit > 0) {
        let sale = story.class.sale;
        let theirs = run.stored.in_sale(sale).filter(|other| other.buyer == story.buyer);
        let held = theirs.flat_map(Reservation::live).count();
        if held > story.class.limit {
            broken.push(format!("limit: {} has {held} of {sale}", story.buyer));
        }
    }
}

/// Nobody is seated or renamed for a time at which their document travels already. Only a retiming can make two
/// journeys overlap.
pub(super) fn real_names(run: &Run, broken: &mut Vec<String>) {
    for (_, life) in run.wins().filter(|(story, _)| story.class.real_name) {
        for version in &life.0 {
            let one = &version.reservation;
            let had: Vec<&str> = life
                .before(version.commit)
                .into_iter()
                .flat_map(Reservation::documents)
                .collect();
            let added: Vec<&str> = one.documents().filter(|own| !had.contains(own)).collect();
            let others = run.past.lives.values().filter_map(|life| life.before(version.commit));
            for other in others.filter(|other| other.documents().any(|theirs| added.contains(&theirs))) {
                let times = one.travel().zip(other.travel());
                if times.is_some_and(|(own, theirs)| overlap(&own, &theirs)) {
                    broken.push(format!("real name: {} and {} share a document", one.id, other.id));
                }
            }
        }
    }
}
