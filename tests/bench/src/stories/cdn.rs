//! CloudFront: caches that keep an answer for its `max-age`, and make one request for all who wait for it.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc, time::Duration};

use berth_sim::Answer;
use tokio::{sync::Mutex, time::Instant};

/// The `MaxTTL` of the templates' cache policy.
const LONGEST_KEPT: Duration = Duration::from_secs(300);

type Slot = Rc<Mutex<Option<(Rc<Answer>, Instant)>>>;

#[derive(Default)]
pub(super) struct Cdn {
    /// By cache and target.
    slots: RefCell<BTreeMap<(usize, String), Slot>>,
}

impl Cdn {
    /// An answer is kept for its `max-age`, or for good if `others_renew` it.
    pub(super) async fn get(
        &self,
        cache: usize,
        target: &str,
        others_renew: bool,
        from_origin: impl AsyncFnOnce() -> Answer,
    ) -> Rc<Answer> {
        let key = (cache, target.to_owned());
        let slot = self.slots.borrow_mut().entry(key).or_default().clone();
        let mut slot = slot.lock().await;
        if let Some((kept, until)) = &*slot
            && (others_renew || Instant::now() < *until)
        {
            return kept.clone();
        }

        let answer = Rc::new(from_origin().await);
        *slot = max_age(&answer).map(|age| (answer.clone(), Instant::now() + age.min(LONGEST_KEPT)));
        answer
    }
}

fn max_age(answer: &Answer) -> Option<Duration> {
    let mut directives = answer.headers.get("cache-control")?.split(", ");
    let seconds = directives.find_map(|directive| directive.strip_prefix("max-age="))?;
    seconds.parse().ok().map(Duration::from_secs)
}
