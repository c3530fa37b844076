//! A simulated deployment with what stands in front of it, and the meters of both.

use std::{
    cell::{Cell, RefCell},
    io,
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use berth_local::Call;
use berth_sim::{Answer, World};
use berth_web::{Access, Route};
use serde_json::json;
use tokio::time::sleep;
use tracing::{Level, subscriber::DefaultGuard};

use super::{bill::Used, cdn::Cdn};

/// CloudFront has this many regional caches behind its edges. Visitors are spread evenly over all of them.
const CACHES: usize = 13;
const TICK: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Front {
    /// No CDN, and each request meets an instance that remembers nothing.
    Cold,
    Cdn,
    /// The same, while so many watch the sale that whatever can be cached is. Their minutes pay for that.
    CdnAmidWatchers,
}

pub(super) struct Stack {
    pub(super) world: Arc<World>,
    front: Front,
    cdn: Cdn,
    used: RefCell<Used>,
    visitors: Cell<usize>,
    log: ByteCount,
    _logging: DefaultGuard,
}

#[derive(Clone, Default)]
struct ByteCount(Arc<AtomicUsize>);

impl io::Write for ByteCount {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.fetch_add(bytes.len(), Ordering::Relaxed);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stack {
    /// Starts the pollers, and the meters once the pollers have worked off what was waiting.
    pub(super) async fn deploy(world: Arc<World>, front: Front) -> Self {
        world.stripe.use_real_lengths();
        world.deliver_as_deployed();
        sleep(TICK).await;
        world.recycle();

        let log = ByteCount::default();
        let writer = log.clone();
        let logger = berth_runtime::lambda::logger(move || writer.clone(), Level::INFO);
        let stack = Self {
            world,
            front,
            cdn: Cdn::default(),
            used: RefCell::default(),
            visitors: Cell::new(0),
            log,
            _logging: tracing::subscriber::set_default(logger),
        };
        stack.take_used();
        stack
    }

    /// Runs the sweeper's timer from now on.
    pub(super) fn start_ticking(&self) {
        let world = self.world.clone();
        tokio::spawn(async move {
            loop {
                sleep(TICK).await;
                world.tick().await;
            }
        });
    }

    /// A new visitor's number.
    pub(super) fn admit(&self) -> usize {
        self.visitors.replace(self.visitors.get() + 1)
    }

    pub(super) async fn send(&self, visitor: usize, route: &Route, call: Call) -> Rc<Answer> {
        self.used.borrow_mut().requests += 1;
        let is_public_read = route.access == Access::Public && call.method == "GET";
        if self.front == Front::Cold || !is_public_read {
            return Rc::new(self.through_gateway(route, call).await);
        }

        let target = call.target.clone();
        let from_origin = async || self.through_gateway(route, call).await;
        match self.front {
            Front::CdnAmidWatchers => self.cdn.get(0, &target, true, from_origin).await,
            _ => self.cdn.get(visitor % CACHES, &target, false, from_origin).await,
        }
    }

    async fn through_gateway(&self, route: &Route, call: Call) -> Answer {
        if self.front == Front::Cold {
            self.world.recycle();
        }
        let logged = access_log_line(route, &call).len();
        let answer = self.world.call(call).await;

        let mut used = self.used.borrow_mut();
        used.gateway_requests += 1;
        used.logged_bytes += logged;
        answer
    }

    /// All that has been used since this was last called.
    pub(super) fn take_used(&self) -> Used {
        let mut used = self.used.take();
        used.logged_bytes += self.log.0.swap(0, Ordering::Relaxed);
        used.store = self.world.cloud.take_usage().into_values().sum();
        used.invocations = self.world.take_invocations();
        used
    }
}

/// In the format that the templates give the stage.
fn access_log_line(route: &Route, call: &Call) -> String {
    let signed_in = call.identity.as_ref().filter(|_| route.access != Access::Public);
    let line = json!({
        "request": "Jk2pQhT0IAMEb3w=",
        "route": route.key(),
        "status": "200",
        "ms": "25",
        "ip": "203.0.113.200",
        "sub": signed_in.map_or("-", |identity| &identity.sub),
        "error": "-",
        "authorizer_error": "-",
        "integration_error": "-",
    });
    line.to_string()
}
