//! Promise 11: a reservation over several trains or seats is what was asked for, and is taken and given up whole.

use std::collections::BTreeSet;

use super::{
    Run,
    past::{Life, Version},
    reservation::{Item, Segment},
    stored::Seat,
};
use crate::journal::{Booking, Exchange, Story};

/// A workload that is refused for its own mistakes would keep every promise and prove nothing.
pub(super) fn expected_answers(run: &Run, broken: &mut Vec<String>) {
    for booking in &run.journal.bookings {
        let Story { name, sells, news, .. } = &booking.story;
        for told in sells.iter().chain(news) {
            let answer = &told.answer;
            if answer.status >= 300 && !answer.is_transient() && !has_cause(run, booking, told) {
                broken.push(format!("workload: {name} was told {}", answer.body));
            }
        }
    }
}

fn has_cause(run: &Run, booking: &Booking, refusal: &Exchange) -> bool {
    let mut logs = booking.parts().map(|part| run.log(part.class.sale));
    match refusal.answer.outcome() {
        "sold_out" | "seat_taken" | "limit_reached" | "passenger_conflict" | "wrong_state" => true,
        "paused" => logs.any(|log| log.pause.is_some()),
        "closed" => logs.any(|log| log.ending().is_some_and(|ending| ending.sent_at <= refusal.answered_at)),
        "not_refundable" => !booking.story.scans.is_empty(),
        "not_exchangeable" => {
            let old = booking.replaces.as_ref().and_then(|id| run.past.lives.get(id));
            old.is_some_and(|old| is_spent(run, old))
        }
        // A delay has broken the connection.
        "invalid" => {
            let mut changes = logs.flat_map(|log| &log.changes);
            booking.onward.is_some() && changes.any(|change| change.edition.delay_minutes > 0)
        }
        _ => false,
    }
}

/// Whether it ended with anything that forbids an exchange.
fn is_spent(run: &Run, life: &Life) -> bool {
    let last = life.last();
    last.state != "confirmed"
        || last.all_items().any(|item| item.used_at.is_some())
        || last.segments().any(|segment| run.log(&segment.sale).ending().is_some())
}

/// Every train that was asked for, with the whole party at the listed price, and no more seat changes than were allowed.
pub(super) fn as_asked(run: &Run, broken: &mut Vec<String>) {
    for (booking, life) in run.trips() {
        let won = life.first();
        let reservation = &won.reservation;
        let party = reservation.items.len();
        let is_as_asked = |(part, segment): (&Story, &Segment)| {
            let for_the_party = Story {
                quantity: party,
                ..part.clone()
            };
            let mut editions = run.known_at(part.class.sale, won.sent_at);
            (part.class.sale, part.class.id) == (&segment.sale, &segment.class)
                && part.legs == segment.legs()
                && part.offer.map(|offer| offer.id) == segment.offer.as_deref()
                && segment.items.len() == party
                && editions.any(|edition| for_the_party.cost_in(edition) == segment.fares())
        };
        let name = &booking.story.name;
        if booking.parts().count() != reservation.segments().count()
            || !booking.parts().zip(reservation.segments()).all(is_as_asked)
            || booking.replaces.as_deref() != reservation.replaces()
        {
            broken.push(format!("promise 11: {name} did not get what it asked for"));
        }

        let mut items = life.0.iter().flat_map(|version| version.reservation.all_items());
        if items.any(|item| item.moves.len() > booking.seat_changes) {
            broken.push(format!("promise 11: {name} changes seats more often than it would"));
        }
    }
}

/// Each write leaves every seat that the reservation had or has with exactly the legs of its owners.
pub(super) fn seats_change_with_it(run: &Run, broken: &mut Vec<String>) {
    for (booking, life) in run.trips() {
        for version in &life.0 {
            let both = life.before(version.commit).into_iter().chain([&version.reservation]);
            let holdings = both.flat_map(|reservation| reservation.holdings());
            let seats: BTreeSet<Seat> = holdings.map(|(seat, _)| seat).collect();
            if let Some(seat) = seats.iter().find(|seat| !shows_its_owners(run, seat, version)) {
                broken.push(format!(
                    "promise 11: {} was {} without {seat:?}",
                    booking.story.name, version.reservation.state
                ));
            }
        }
    }
}

fn shows_its_owners(run: &Run, seat: &Seat, after: &Version) -> bool {
    let tenures = run.past.tenures.get(seat).into_iter().flatten();
    let current = tenures.filter(|tenure| tenure.commits.contains(&after.transaction));
    let owned = current
        .flat_map(|tenure| tenure.legs.clone())
        .fold(0, |mask, leg| mask | 1 << leg);
    run.past.mask_after(seat, after.transaction) == owned
}

/// An item has a ticket exactly while it is paid for and not given up. A cancelled train leaves none, and takes none
/// from the other train.
pub(super) fn tickets(run: &Run, broken: &mut Vec<String>) {
    for (booking, life) in run.trips() {
        let Story { name, .. } = &booking.story;
        for reservation in life.0.iter().map(|version| &version.reservation) {
            let is_wrong = |item: &Item| item.ticket.is_some() != (reservation.is_paid() && item.remains());
            if reservation.all_items().any(is_wrong) {
                broken.push(format!(
                    "promise 11: {name} is {} with the wrong tickets",
                    reservation.state
                ));
            }
        }

        let last = life.last();
        for segment in last.segments() {
            let is_cancelled = run.log(&segment.sale).cancelling.is_some();
            if is_cancelled && last.live_in(segment).next().is_some() {
                broken.push(format!("promise 7: {name} keeps a seat on {}", segment.sale));
            }
            let was_refunded = segment.items.iter().any(|item| item.fee_kept.is_some());
            if was_refunded && !is_cancelled && booking.story.refunds_asked_at.is_empty() {
                broken.push(format!("promise 11: {name} lost a seat on {}", segment.sale));
            }
        }
    }
}
