//! Holds one call back, so that a test can force the order of a race.

use std::time::Duration;

use berth_runtime::Function;
use tokio::{sync::oneshot, time::timeout};

use super::Cloud;
use crate::faults::lock;

/// In virtual time.
const PATIENCE: Duration = Duration::from_secs(24 * 3600);

pub(super) struct Waiting {
    function: Function,
    operation: &'static str,
    reached: oneshot::Sender<()>,
    opened: oneshot::Receiver<()>,
}

/// The call goes on when this is dropped.
pub struct Gate {
    reached: oneshot::Receiver<()>,
    _open: oneshot::Sender<()>,
}

impl Gate {
    /// Waits until the call has been made and is being held.
    pub async fn reached(mut self) -> Self {
        let reached = timeout(PATIENCE, &mut self.reached).await;
        assert!(reached.is_ok(), "the call that was to be held back was never made");
        self
    }
}

impl Cloud {
    /// Holds the next call of this kind by this function, before it has any effect.
    pub fn gate(&self, function: Function, operation: &'static str) -> Gate {
        let (reached, has_reached) = oneshot::channel();
        let (open, opened) = oneshot::channel();
        lock(&self.gates).push(Waiting {
            function,
            operation,
            reached,
            opened,
        });
        Gate {
            reached: has_reached,
            _open: open,
        }
    }

    /// The same for the call that comes after `calls` others.
    pub fn gate_after(&self, calls: usize, function: Function, operation: &'static str) -> Gate {
        for _ in 0..calls {
            drop(self.gate(function, operation));
        }
        self.gate(function, operation)
    }

    pub(super) async fn pass_gates(&self, function: Function, operation: &str) {
        let mine = |gate: &mut Waiting| (gate.function, gate.operation) == (function, operation);
        let gate = lock(&self.gates).extract_if(.., mine).next();
        if let Some(Waiting { reached, opened, .. }) = gate {
            let _ = reached.send(());
            let _ = opened.await;
        }
    }
}
