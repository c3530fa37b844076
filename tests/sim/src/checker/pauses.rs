//! No stock is taken, by a win or a late payment, later than two seconds after its sale was paused, cancelled or
//! deleted. Closing stops wins alone.

use std::ops::Range;

use berth_domain::Timestamp;

use super::{GRACE_SECONDS, Run};

/// A write is judged by when it was sent, since no function can call back one that the network delays.
pub(super) fn nothing_taken(run: &Run, broken: &mut Vec<String>) {
    for (story, life, _) in run.segments() {
        let log = run.log(story.class.sale);
        let mut judge = |what: &str, shut: Range<Timestamp>, sent_at: Timestamp| {
            if shut.start.plus_seconds(GRACE_SECONDS) < sent_at && sent_at < shut.end {
                let late = sent_at.millis_since(shut.start);
                broken.push(format!("{what}: {} took stock {late} ms after it", story.name));
            }
        };

        for seating in life.seatings() {
            if let Some(pause) = &log.pause {
                judge("pause", pause.answered_at..pause.lifted_at, seating.sent_at);
            }
            for (what, request) in [("cancelling", &log.cancelling), ("deleting", &log.deleting)] {
                if let Some(request) = request {
                    judge(what, request.answered_at..Timestamp::MAX, seating.sent_at);
                }
            }
        }
        // A hold that was won before its sale closed may still be paid late.
        if let Some(closing) = &log.closing {
            judge("closing", closing.answered_at..Timestamp::MAX, life.first().sent_at);
        }
    }
}
