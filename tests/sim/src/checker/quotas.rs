//! An offer is never sold beyond its quota. This counts items, and takes no notice of the units that the product keeps.

use berth_domain::Timestamp;

use super::{
    Run,
    past::{Life, Version},
};
use crate::{edition::EARLY, journal::Story};

/// How long an instance can be held up between reading and sending its write.
const MAX_DECIDING_SECONDS: i32 = 10;

/// Whether it counts against the same quota as this wish.
fn is_rival(other: &Story, wish: &Story) -> bool {
    other.offer == Some(EARLY) && (other.class.sale, other.class.id) == (wish.class.sale, wish.class.id)
}

fn rivals<'a>(run: &'a Run, wish: &Story) -> impl Iterator<Item = &'a Life> {
    let wins = run.wins().filter(|(story, _)| is_rival(story, wish));
    wins.map(|(_, life)| life)
}

/// The highest quota that the sender of this write can have known.
fn quota_for(run: &Run, seating: &Version) -> usize {
    let editions = run.known_at(&seating.reservation.sale, seating.sent_at);
    let quotas = editions.filter_map(|edition| edition.class(&seating.reservation.class).quota);
    quotas.max().unwrap_or(0)
}

/// Holds for a win and for a late payment. Lowering a quota takes nothing from anyone, so only a taking can break it.
pub(super) fn never_exceeded(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins().filter(|(story, _)| story.offer == Some(EARLY)) {
        for seating in life.seatings() {
            let quota = quota_for(run, seating);
            // A write that was sent before the quota was lowered can land while this one is being decided.
            let deciding = seating.sent_at.plus_seconds(-MAX_DECIDING_SECONDS);
            let has_crossed = |rival: &&Life| {
                let theirs = rival.seatings().filter(|theirs| theirs.commit < seating.commit).last();
                theirs.is_some_and(|theirs| deciding < theirs.visible_at && quota < quota_for(run, theirs))
            };

            let counted = rivals(run, story).filter(|rival| !has_crossed(rival));
            let then = counted.filter_map(|rival| rival.before(seating.commit + 1));
            let taken: usize = then.map(|reservation| reservation.live().count()).sum();
            if taken > quota {
                broken.push(format!(
                    "quota: {} made it {taken} of {quota} at {}",
                    story.name, seating.committed_at
                ));
            }
        }
    }
}

/// How much of a wish's quota was certainly left from `start` to `end`.
pub(super) fn left_throughout(run: &Run, story: &Story, start: Timestamp, end: Timestamp) -> usize {
    if story.offer != Some(EARLY) {
        return usize::MAX;
    }
    let editions = run.log(story.class.sale).editions(start, end);
    let quota = editions.filter_map(|edition| edition.class(story.class.id).quota).min();

    // One that expired and was paid late may have had two sets of units.
    let had = |rival: &Life| {
        let counts: Vec<usize> = rival.during(start, end).map(|then| then.live().count()).collect();
        let tenures = counts.split(|count| *count == 0);
        tenures.filter_map(|tenure| tenure.iter().max()).sum::<usize>()
    };
    // A traveller's train counts with its whole party, for each time that it was seated.
    let by_travellers = run.trips().flat_map(|(booking, life)| {
        let is_live = life.during(start, end).any(|then| then.is_live());
        let parts = booking.parts().filter(move |part| is_live && is_rival(part, story));
        parts.map(|_| life.last().items.len() * life.seatings().count())
    });
    quota
        .unwrap_or(0)
        .saturating_sub(rivals(run, story).map(had).chain(by_travellers).sum())
}
