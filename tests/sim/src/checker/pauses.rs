//! No stock is taken, by a win or a late payment, later than two seconds after its sale was paused or ended.

use berth_domain::Timestamp;

use super::{GRACE_SECONDS, Run};

/// A write is judged by when it was sent, since no function can call back one that the network delays.
pub(super) fn nothing_taken(run: &Run, broken: &mut Vec<String>) {
    for (story, life) in run.wins() {
        let log = run.log(story.offer.sale);
        let paused = log
            .pause
            .iter()
            .map(|pause| ("pause", pause.answered_at..pause.lifted_at));
        let ended = log.ending().map(|ending| ("end", ending.answered_at..Timestamp::MAX));
        for (what, shut) in paused.chain(ended) {
            let in_force_at = shut.start.plus_seconds(GRACE_SECONDS);
            for sent_at in life.seatings().map(|seating| seating.sent_at) {
                if in_force_at < sent_at && sent_at < shut.end {
                    let late = sent_at.millis_since(shut.start);
                    broken.push(format!("{what}: {} took stock {late} ms after it", story.name));
                }
            }
        }
    }
}
