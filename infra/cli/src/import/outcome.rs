//! What became of one trip on one day.

use super::update::Changes;

pub(super) struct Outcome {
    pub(super) sale: Option<String>,
    pub(super) verdict: Verdict,
    pub(super) warnings: Vec<String>,
    pub(super) is_renumbered: bool,
    /// Whether the record of its last import has been replaced.
    pub(super) has_new_record: bool,
}

pub(super) enum Verdict {
    Created,
    Unchanged,
    /// Unchanged, though `--update` would add or correct something.
    Outdated,
    /// The sale is not what the feed and the template say, and was left so.
    Changed,
    Updated {
        /// `None` if nothing could be applied, or all was so already.
        changes: Option<Changes>,
        /// Why some or all of it cannot be applied.
        held_back: Option<String>,
    },
    Unsellable(String),
}

impl Outcome {
    pub(super) fn new(sale: Option<String>, verdict: Verdict) -> Self {
        Self {
            sale,
            verdict,
            warnings: Vec::new(),
            is_renumbered: false,
            has_new_record: false,
        }
    }

    pub(super) fn warn(&mut self, text: &str) {
        self.warnings.push(text.to_owned());
    }
}
