//! The storefront's requests, as `tests/browser/specs/stories.spec.ts` recorded them.

use serde::Deserialize;
use serde_json::Value;

pub(super) const PURCHASE: &str = include_str!("../../stories/purchase.json");
pub(super) const ABANDONED: &str = include_str!("../../stories/abandoned.json");
pub(super) const LOSER: &str = include_str!("../../stories/loser.json");
pub(super) const WATCHING: &str = include_str!("../../stories/watching.json");
pub(super) const SEARCH: &str = include_str!("../../stories/search.json");

#[derive(Deserialize)]
pub(super) struct Recording {
    /// How many of the page's own files were fetched.
    pub(super) files: usize,
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Deserialize)]
pub(super) struct Step {
    #[serde(rename = "at")]
    pub(super) at_millis: u64,
    /// A method and a target, with names in braces for what differs between visitors.
    pub(super) request: String,
    #[serde(default)]
    pub(super) body: Value,
    #[serde(default)]
    pub(super) keyed: bool,
    pub(super) status: u16,
}

impl Step {
    /// Whether the page had both on their way at once.
    pub(super) fn goes_with(&self, next: &Self) -> bool {
        self.at_millis == next.at_millis && [self, next].iter().all(|step| step.request.starts_with("GET"))
    }
}
