//! Promise 10: stock that comes back or is added goes to the earliest waiter whom it fits, and otherwise on sale.

use std::ops::Range;

use berth_domain::Timestamp;

use super::{
    GRACE_SECONDS, Run,
    lists::{Entry, Waiter},
    past::{Life, Tenure, Version},
    reservation::{Item, Reservation, Segment},
    seats::overlap,
    stored::Seat,
};
use crate::{
    edition::{Edition, LONG_JOURNEY},
    fleet::MAX_SKEW_MILLIS,
    journal::Story,
};

const SKEW: i64 = MAX_SKEW_MILLIS as i64;

/// The moment at which a seat came back or was added, after which a matcher must have had its turn.
struct Opening<'a> {
    /// Whoever had joined by then comes first.
    began_at: Timestamp,
    /// From then on every reader saw it.
    seen_at: Timestamp,
    /// The time that protection is judged at.
    as_of: Timestamp,
    /// Those that the matcher may have gone by.
    editions: Vec<&'a Edition>,
}

fn seats_of(reservation: &Reservation) -> impl Iterator<Item = usize> {
    reservation.live().flat_map(Item::seats)
}

/// Whether enough seats were on sale, and without any of the tenures that `count`.
fn fits(run: &Run, waiter: &Waiter, opening: &Opening, counts: impl Fn(&Tenure) -> bool) -> bool {
    let Waiter { sale, class, need, .. } = waiter;
    let is_on_sale = |index: &usize| {
        let mut editions = opening.editions.iter();
        editions.all(|edition| edition.sells(class, *index, need.legs().len(), opening.as_of))
    };
    let is_free = |index: &usize| {
        let tenures = run.past.tenures.get(&Seat::new(sale, class, *index));
        let mut tenures = tenures.into_iter().flatten();
        !tenures
            .any(|tenure| overlap(&tenure.legs, &need.legs()) && opening.seen_at < tenure.time.end && counts(tenure))
    };
    let seats = 0..run.log(sale).last_edition().class(class).seats;
    seats.filter(is_on_sale).filter(is_free).count() >= need.quantity
}

/// The last time that any leg of the seat was given up.
fn release<'a>(run: &'a Run, taking: &Version, seat: usize) -> Option<Opening<'a>> {
    let Segment { sale, class, .. } = &*taking.reservation;
    let has_it =
        |other: &Reservation| (&other.sale, &other.class) == (sale, class) && seats_of(other).any(|own| own == seat);
    let steps = run.past.lives.values().flat_map(Life::steps);
    let (_, release) = steps
        .filter(|(before, after)| {
            after.committed_at < taking.committed_at && has_it(before) && !has_it(&after.reservation)
        })
        .max_by_key(|(_, after)| after.commit)?;

    let known_since = release.committed_at.min(taking.sent_at.plus_seconds(-GRACE_SECONDS));
    Some(Opening {
        began_at: release.committed_at,
        seen_at: release.visible_at,
        as_of: release.committed_at.plus_millis(-SKEW),
        editions: run.log(sale).editions(known_since, taking.committed_at).collect(),
    })
}

/// The change that first put the seat on sale, or that put its class back.
fn addition<'a>(run: &'a Run, taking: &Version, seat: usize) -> Option<Opening<'a>> {
    let Segment { sale, class, .. } = &*taking.reservation;
    let changes = &run.log(sale).changes;
    let changes = &changes[..changes.partition_point(|change| change.sent_at <= taking.committed_at)];
    let sells = |edition: &Edition| edition.sells(class, seat, LONG_JOURNEY, taking.sent_at);
    // The taker may have gone by any edition that was in force two seconds before it sent its write.
    let is_surely_known = |place: usize| {
        let earlier = changes[..place].iter().zip(&changes[1..]);
        let mut selling = earlier.filter(|(change, _)| sells(&change.edition));
        selling.all(|(_, next)| next.answered_at.plus_seconds(GRACE_SECONDS) < taking.sent_at)
    };
    let adds = |place: &usize| !sells(&changes[place - 1].edition) && sells(&changes[*place].edition);
    let place = (1..changes.len()).rfind(|place| adds(place) && is_surely_known(*place))?;

    let began_at = changes[place].sent_at;
    Some(Opening {
        began_at,
        seen_at: began_at,
        as_of: began_at.plus_millis(-SKEW),
        editions: changes[place..].iter().map(|change| &change.edition).collect(),
    })
}

/// The end of the protection that kept this journey out of the seat, unless the sale has changed about then or since.
fn end_of_protection<'a>(run: &'a Run, taking: &Version, seat: usize) -> Option<Opening<'a>> {
    let Segment { sale, class, .. } = &*taking.reservation;
    let edition = run.known_at(sale, taking.committed_at).last()?;
    let ends_at = edition
        .stop_time(0)
        .plus_seconds(-edition.class(class).protected_until?);
    let began_at = ends_at.plus_millis(-SKEW);

    let was_protected = !edition.sells(class, seat, taking.reservation.legs().len(), began_at);
    let known_since = began_at.min(taking.sent_at).plus_seconds(-GRACE_SECONDS);
    let editions: Vec<_> = run.log(sale).editions(known_since, taking.committed_at).collect();
    (was_protected && editions.len() == 1).then_some(Opening {
        began_at,
        seen_at: began_at,
        as_of: ends_at,
        editions,
    })
}

/// A block's own seats are not given up when it is sold, and a move out of a withdrawn carriage comes first.
fn goes_before_the_list(run: &Run, before: Option<&Reservation>, taking: &Version) -> bool {
    let Segment { sale, class, .. } = &*taking.reservation;
    let log = run.log(sale);
    let Some(before) = before else {
        let mut buyers = log.blocks.iter().filter_map(|block| block.offered_to.as_ref());
        return buyers.any(|name| taking.reservation.is_for(name));
    };
    let mut editions = run.known_at(sale, taking.sent_at);
    editions.any(|edition| seats_of(before).any(|seat| edition.class(class).is_in_withdrawn_carriage(seat)))
}

/// Someone who comes before the taker, had joined before the seat opened, and fitted from then until it was taken.
fn passed_over<'a>(run: &'a Run, taking: &Version, seat: usize, own: Option<&Entry>) -> Option<&'a Entry> {
    let Segment { sale, class, .. } = &*taking.reservation;
    let taken_at = taking.committed_at;
    let is_in_the_way = |tenure: &Tenure| tenure.time.start <= taken_at && tenure.commits.start != taking.commit;
    let openings = [release, addition, end_of_protection].map(|opening| opening(run, taking, seat));

    let entries = run.lists.in_class(sale, class);
    let mut earlier = entries.filter(|entry| own.is_none_or(|own| entry.place() < own.place()));
    earlier.find(|entry| {
        (openings.iter().flatten())
            .any(|opening| entry.waited(opening.began_at, taken_at) && fits(run, entry.first(), opening, is_in_the_way))
    })
}

/// Judges every write that takes a seat: a win, an offer, a late payment, a block and a move.
pub(super) fn nobody_gets_ahead(run: &Run, broken: &mut Vec<String>) {
    for (id, life) in &run.past.lives {
        let log = run.log(&life.last().sale);
        let has_list = |taking: &&Version| {
            let cancelling = log.cancelling.as_ref();
            log.last_edition().terms().has_list && cancelling.is_none_or(|asked| taking.committed_at < asked.sent_at)
        };
        for taking in life.0.iter().filter(has_list) {
            let before = life.before(taking.commit);
            if goes_before_the_list(run, before, taking) {
                continue;
            }
            let own = run.lists.offered(id).filter(|_| before.is_none());
            // An exchange may keep a seat of the reservation that it replaces.
            let replaced = taking.reservation.replaces().and_then(|id| run.past.lives.get(id));
            let olds = replaced
                .into_iter()
                .flat_map(|old| &old.0)
                .flat_map(|old| old.reservation.all_items());
            let had: Vec<usize> = before
                .into_iter()
                .flat_map(seats_of)
                .chain(olds.flat_map(Item::seats))
                .collect();
            let mut taken = seats_of(&taking.reservation).filter(|seat| !had.contains(seat));
            if let Some((seat, entry)) = taken.find_map(|seat| Some((seat, passed_over(run, taking, seat, own)?))) {
                let who = if own.is_some() { "a later entry" } else { "a newcomer" };
                broken.push(format!(
                    "promise 10: {who} got ahead: {id} took seat {seat} at {}, and {} fitted",
                    taking.committed_at,
                    entry.first().id
                ));
            }
        }
    }
}

/// Once all has settled, and before the last buyers come: nobody waits in vain, and nothing is pooled.
pub(super) fn nothing_is_stranded(run: &Run, broken: &mut Vec<String>) {
    let Some(at) = run.journal.settled_at else { return };
    for (sale, log) in &run.journal.sales {
        let edition = log.last_edition();
        let now = Opening {
            began_at: at,
            seen_at: at,
            as_of: at.plus_millis(-SKEW),
            editions: vec![edition],
        };
        for class in edition.classes.iter().filter(|class| class.has_list) {
            for entry in run.lists.in_class(sale, class.id).filter(|entry| entry.waited(at, at)) {
                let id = &entry.first().id;
                if log.ending().is_some() {
                    broken.push(format!("promise 10: {id} still waits in {sale}, which has ended"));
                } else if fits(run, entry.first(), &now, |tenure| tenure.time.start < at) {
                    broken.push(format!("promise 10: {id} still waits, and fits free stock"));
                }
            }

            let seats = (0..class.seats).map(|index| Seat::new(sale, class.id, index));
            let mut pooled = seats.filter(|seat| run.lists.was_pooled(seat, class.legs, at, at));
            if let Some(seat) = pooled.next().filter(|_| log.ending().is_none()) {
                broken.push(format!("promise 10: stock stays pooled: {seat:?}"));
            }
        }
    }
}

/// For promise 4: whether a list may have kept a free seat from this newcomer at some time in `window`.
pub(super) fn is_kept_for_the_list(run: &Run, story: &Story, seat: usize, window: Range<Timestamp>) -> bool {
    let class = &story.class;
    // Protection ends for newcomers only once a matcher has passed that time.
    let has_had_its_turn = run.journal.settled_at.is_some_and(|at| {
        let edition = run.log(class.sale).last_edition();
        at <= window.start && edition.sells(class.id, seat, story.legs.len(), at)
    });
    let may_be_protected = class.protected_until.is_some()
        && class.carriage_of(seat) == Some(1)
        && story.legs.len() < LONG_JOURNEY
        && !has_had_its_turn;
    let seat = Seat::new(class.sale, class.id, seat);
    class.has_list && (may_be_protected || run.lists.was_pooled(&seat, class.legs, window.start, window.end))
}
