//! Berth's use cases, one to a file. Each loads from the store, lets the domain decide, commits, and tries again
//! if someone else got there first.
//!
//! An [`Engine`] is one instance's view: the store, a clock, dice, and a bounded memory of what it has read.
//! Instances share nothing but the table. What several use cases need is in `support`.

pub mod amend;
pub mod audit;
pub mod availability;
pub mod block;
pub mod browse;
pub mod cancel;
pub mod cancel_sale;
pub mod chase;
pub mod checkout;
pub mod chores;
pub mod define;
pub mod delete_sale;
pub mod expire;
pub mod jobs;
pub mod look_up;
pub mod notice;
pub mod pay;
pub mod refund;
pub mod reseat;
pub mod seat_map;
pub mod sell;
mod send_refunds;
mod support;
pub mod sweep;
pub mod write_order;

use std::sync::Arc;

use berth_domain::Timestamp;
pub use berth_store::{Cursor, Error, Paged, Paging, Result, SaleFilter};
use berth_store::{Queue, Store};
pub use support::{
    catalog,
    metrics::{Metric, Metrics},
    provider,
    world::{Clock, Dice},
};
use support::{memory::Memories, provider::Provider};

/// Cheap to clone: copies share their memory.
#[derive(Clone)]
pub struct Engine {
    pub store: Store,
    pub clock: Clock,
    pub dice: Dice,
    pub metrics: Metrics,
    /// Only the functions that send to a queue, or call the provider, are given it.
    pub orders: Option<Queue>,
    pub chores: Option<Queue>,
    pub provider: Option<Arc<dyn Provider>>,
    memory: Arc<Memories>,
}

impl Engine {
    pub fn new(store: Store, clock: Clock, dice: Dice) -> Self {
        Self {
            store,
            clock,
            dice,
            metrics: Metrics::default(),
            orders: None,
            chores: None,
            provider: None,
            memory: Arc::default(),
        }
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    fn orders(&self) -> Result<&Queue> {
        self.orders
            .as_ref()
            .ok_or_else(|| Error::Rejected("this function has no orders queue".to_owned()))
    }

    fn chores(&self) -> Result<&Queue> {
        self.chores
            .as_ref()
            .ok_or_else(|| Error::Rejected("this function has no chores queue".to_owned()))
    }
}
