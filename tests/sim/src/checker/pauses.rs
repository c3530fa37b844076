//! No stock is taken from a sale, by a win or a late payment, later than two seconds after its pause was answered.

use super::{Run, past::Taking};

const GRACE_SECONDS: i32 = 2;

/// A write is judged by when it was sent, since no function can call back one that the network delays.
pub(super) fn nothing_taken(run: &Run, broken: &mut Vec<String>) {
    for pause in &run.journal.pauses {
        let in_force_at = pause.answered_at.plus_seconds(GRACE_SECONDS);
        for Taking { seat, sent_at } in &run.past.takings {
            if seat.sale == pause.sale && in_force_at < *sent_at && *sent_at < pause.lifted_at {
                let late = sent_at.millis_since(pause.answered_at);
                broken.push(format!("pause: {seat:?} was taken {late} ms after the pause"));
            }
        }
    }
}
