//! Withdrawn seats are given to nobody, protected ones to no short journey, and reseating changes nothing but seats.

use super::{
    Run, blocks,
    past::Version,
    reservation::{Item, Reservation, Segment},
    seats::free_throughout,
};
use crate::{
    edition::Edition,
    fleet::MAX_SKEW_MILLIS,
    journal::{Exchange, SaleLog, Story},
};

fn seats(reservation: &Reservation) -> Vec<usize> {
    seats_on(reservation, 0)
}

fn seats_on(reservation: &Reservation, segment: usize) -> Vec<usize> {
    let items = (reservation.segments().nth(segment).into_iter()).flat_map(|segment| reservation.live_in(segment));
    items.flat_map(Item::seats).collect()
}

pub(super) fn only_seats_on_sale(run: &Run, broken: &mut Vec<String>) {
    for (id, life) in &run.past.lives {
        for version in &life.0 {
            let fastest_clock = version.sent_at.plus_millis(MAX_SKEW_MILLIS as i64);
            for (place, segment) in version.reservation.segments().enumerate() {
                let Segment { sale, class, .. } = segment;
                let legs = segment.legs().len();
                let had = life.before(version.commit).map(|before| seats_on(before, place));
                for seat in seats_on(&version.reservation, place) {
                    let sells_for = |legs| {
                        let mut editions = run.known_at(sale, version.sent_at);
                        editions.any(|edition| edition.sells(class, seat, legs, fastest_clock))
                    };
                    // A delay can protect a block's seats again, and it may be sold all the same.
                    let is_on_sale =
                        || sells_for(legs) || (blocks::is_sale_of_one(run, version) && sells_for(usize::MAX));
                    let is_new = had.as_ref().is_none_or(|had| !had.contains(&seat));
                    if is_new && !is_on_sale() {
                        broken.push(format!(
                            "not on sale: {id} was given seat {seat} of {sale}, {class}, for {legs} legs"
                        ));
                    }
                }
            }
        }
    }
}

pub(super) fn reseats(run: &Run, broken: &mut Vec<String>) {
    let all_but_seats = |reservation: &Reservation| {
        let item = |item: &Item| (item.amount, item.ticket.clone(), item.fee_kept);
        let items: Vec<_> = reservation.items.iter().map(item).collect();
        (reservation.state.clone(), items)
    };
    for (story, life) in run.wins() {
        for (before, version) in life.steps() {
            let after = &version.reservation;
            let mut pairs = before.items.iter().zip(&after.items);
            if !before.is_live() || pairs.all(|(old, new)| old.slot.seat == new.slot.seat) {
                continue;
            }
            if all_but_seats(before) != all_but_seats(after) {
                broken.push(format!("reseat: {} had its price or tickets changed", story.name));
            }
            if !is_whole(run, story, before, version) {
                let (from, to) = (seats(before), seats(after));
                broken.push(format!("reseat: {} moved in part, from {from:?} to {to:?}", story.name));
            }
        }
    }
}

/// Everyone moves, or for want of room everyone who is in a withdrawn carriage, or they get the seats that were named.
fn is_whole(run: &Run, story: &Story, before: &Reservation, version: &Version) -> bool {
    let after = &version.reservation;
    let old = seats(before);
    let moved: Vec<bool> = old.iter().zip(seats(after)).map(|(old, new)| *old != new).collect();
    let are_the_stranded = |edition: &Edition| {
        let class = edition.class(&after.class);
        let stranded = old.iter().map(|seat| class.is_in_withdrawn_carriage(*seat));
        stranded.eq(moved.iter().copied())
    };
    let labels: Vec<_> = after.live().filter_map(|item| item.label.clone()).collect();

    !moved.contains(&false)
        || run.known_at(&after.sale, version.sent_at).any(are_the_stranded)
        || story.seats_named.contains(&labels)
}

/// The last job that emptied carriages, unless more were withdrawn after it.
fn last_emptying(log: &SaleLog) -> Option<&Exchange> {
    let job = log.reseat_jobs.last()?;
    let withdrawn = |edition: &Edition| -> usize {
        let classes = edition.classes.iter();
        classes.map(|class| class.withdrawn_carriages.len()).sum()
    };
    let then = log.editions(job.sent_at, job.sent_at).next()?;
    (withdrawn(then) == withdrawn(log.last_edition()) && log.deleting.is_none()).then_some(job)
}

/// Whoever is left in a withdrawn carriage did not fit, and is in `failed` unless they were won too late for the job.
pub(super) fn carriages_emptied(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins() {
        let log = run.log(story.class.sale);
        let class = log.last_edition().class(story.class.id);
        let is_stranded = |item: &&Item| class.is_in_withdrawn_carriage(item.slot.seat);
        let reservation = life.last();
        let Some(asked) = last_emptying(log).filter(|_| reservation.live().any(|item| is_stranded(&item))) else {
            continue;
        };
        let Some(job) = run.stored.job(asked) else { continue };

        let ordered_at = run.past.ordered(life).map_or(life.first().committed_at, |(_, at)| at);
        let is_failed = job.failed.iter().any(|failure| failure.reservation == reservation.id);
        let ended_at = run.past.jobs_ended_at[&job.id].max(ordered_at);
        let free = free_throughout(run, story, asked.sent_at, ended_at).len();
        let would_fit = free >= reservation.items.iter().filter(is_stranded).count();
        if would_fit || (!is_failed && ordered_at < asked.sent_at) {
            broken.push(format!(
                "reseat: {} stays in a withdrawn carriage with {free} seats free, and is in `failed`: {is_failed}",
                story.name
            ));
        }
    }
}
