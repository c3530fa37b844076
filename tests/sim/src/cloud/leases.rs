//! Matchers' leases: lets some run out too soon, and counts when two matchers work on one list.

use std::collections::BTreeMap;

use berth_domain::Timestamp;
use serde_json::Value;
use tokio::task::Id;

use super::{
    Cloud,
    request::{Target, list},
};
use crate::{Fault, faults::lock};

pub(crate) const TWO_MATCHERS: &str = "list: a matcher wrote seats while another held the lease too";

/// By list: the invocations that were given its lease and have not let go of it, the latest last.
pub(super) type Leases = BTreeMap<String, Vec<Id>>;

/// What a call does to the lease of a list, if it succeeds.
pub(super) enum LeaseStep {
    Take(String),
    LetGo(String),
}

impl Cloud {
    /// Looks at a call as it leaves its invocation.
    pub(super) fn watch_leases(&self, invocation: Id, body: &mut Value) -> Option<LeaseStep> {
        let puts = list(&body["TransactItems"]).iter().map(|action| &action["Put"]);
        if self.has_rival(invocation) && puts.chain([&*body]).any(|put| Target::of(&put["Item"]).is_seat()) {
            self.weather.count(TWO_MATCHERS);
        }

        let list = body["Key"]["pk"]["S"].as_str()?.strip_prefix("matcher#")?.to_owned();
        let update = body["UpdateExpression"].as_str()?;
        if update.contains("REMOVE #leased_until") {
            return Some(LeaseStep::LetGo(list));
        }
        let step = update.contains("#leased_until").then_some(LeaseStep::Take(list))?;
        if let Some(now) = body.pointer_mut("/ExpressionAttributeValues/:now/N")
            && self.weather.strikes(Fault::LeaseRunsOut)
        {
            *now = Timestamp::MAX.millis().to_string().into();
        }
        Some(step)
    }

    /// Whether it holds a lease that another has been given since. An earlier holder does not count: it may be dead.
    fn has_rival(&self, invocation: Id) -> bool {
        let leases = lock(&self.leases);
        let mut lists = leases.values();
        lists.any(|holders| holders.contains(&invocation) && holders.last() != Some(&invocation))
    }

    pub(super) fn note_lease(&self, invocation: Id, step: LeaseStep) {
        let (LeaseStep::Take(list) | LeaseStep::LetGo(list)) = &step;
        let mut leases = lock(&self.leases);
        let holders = leases.entry(list.clone()).or_default();
        holders.retain(|holder| *holder != invocation);
        if matches!(step, LeaseStep::Take(_)) {
            holders.push(invocation);
        }
    }
}
