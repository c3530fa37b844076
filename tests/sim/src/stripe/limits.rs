//! Stripe's rate limits, and a count of the calls that met them.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use tokio::time::Instant;

const A_SECOND_TO_ONE_ENDPOINT: usize = 25;
const A_SECOND_IN_ALL: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Endpoint {
    CreateSession,
    ListSessions,
    RetrieveSession,
    ExpireSession,
    ListRefunds,
    CreateRefund,
}

/// The calls to one endpoint, whether or not they were let in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Traffic {
    pub calls: usize,
    pub throttled: usize,
    /// The most within any one second.
    pub peak: usize,
}

/// The moments of the last second's calls.
#[derive(Default)]
struct Window(VecDeque<Instant>);

impl Window {
    fn count(&mut self) -> usize {
        while self
            .0
            .pop_front_if(|at| at.elapsed() >= Duration::from_secs(1))
            .is_some()
        {}
        self.0.len()
    }

    fn add(&mut self) {
        self.0.push_back(Instant::now());
    }
}

#[derive(Default)]
pub(super) struct Limits {
    pub(super) lifted: bool,
    pub(super) traffic: BTreeMap<Endpoint, Traffic>,
    arrived: BTreeMap<Endpoint, Window>,
    admitted: BTreeMap<Endpoint, Window>,
    admitted_in_all: Window,
}

impl Limits {
    /// Counts a call, and says whether there is room for it.
    pub(super) fn admit(&mut self, endpoint: Endpoint) -> bool {
        let admitted = self.admitted.entry(endpoint).or_default();
        let has_room = admitted.count() < A_SECOND_TO_ONE_ENDPOINT && self.admitted_in_all.count() < A_SECOND_IN_ALL;
        if has_room {
            admitted.add();
            self.admitted_in_all.add();
        }
        let is_admitted = has_room || self.lifted;

        let arrived = self.arrived.entry(endpoint).or_default();
        arrived.add();
        let traffic = self.traffic.entry(endpoint).or_default();
        traffic.calls += 1;
        traffic.throttled += usize::from(!is_admitted);
        traffic.peak = traffic.peak.max(arrived.count());
        is_admitted
    }
}
