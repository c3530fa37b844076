//! Gives one thread a log subscriber while other threads have none.

use std::sync::LazyLock;

use tracing::{
    Dispatch, Subscriber,
    subscriber::{DefaultGuard, NoSubscriber},
};

/// While only one subscriber exists, `tracing` lets the first thread that reaches a log call decide for all
/// whether it is wanted, and a thread without a subscriber says no. With two, it asks both.
static SECOND: LazyLock<Dispatch> = LazyLock::new(|| Dispatch::new(NoSubscriber::new()));

/// Sends this thread's log to `subscriber` until the guard is dropped.
pub fn listen(subscriber: impl Subscriber + Send + Sync) -> DefaultGuard {
    LazyLock::force(&SECOND);
    tracing::subscriber::set_default(subscriber)
}

/// Until a process has had a subscriber, `tracing` works out the fields of spans that nobody wants, and the SDK's draw a
/// random number. So without this, a process's first world would differ from a later one of the same seed.
pub(crate) fn have_listened() {
    drop(listen(NoSubscriber::new()));
}
