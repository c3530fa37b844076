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
pub mod check_in;
pub mod checkout;
pub mod chores;
pub mod connections;
pub mod counter;
pub mod define;
pub mod delete_sale;
pub mod deliver;
pub mod edit;
mod exchange;
pub mod expire;
pub mod feed;
pub mod imports;
pub mod jobs;
mod late_orders;
mod late_payment;
pub mod look_up;
pub mod matcher;
pub mod notice;
pub mod pay;
pub mod publish;
pub mod quote;
pub mod refund;
pub mod reseat;
pub mod seat_map;
pub mod sell;
mod send_refunds;
pub mod signed_tickets;
pub mod stations;
mod support;
pub mod sweep;
pub mod waitlist;
pub mod webhooks;
pub mod write_order;

use std::sync::Arc;

use berth_domain::{BuyerId, Timestamp, reservation::Stamp};
pub use berth_store::{Book, Cursor, Error, Paged, Paging, Result, SaleFilter};
use berth_store::{Queue, Store};
pub use support::{
    catalog,
    metrics::{Metric, Metrics},
    outlets, provider, ticket_keys,
    world::{Clock, Dice},
};
use support::{memory::Memories, provider::Provider, ticket_keys::KeySource};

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
    pub events: Option<Queue>,
    pub webhooks: Option<Queue>,
    pub provider: Option<Arc<dyn Provider>>,
    pub ticket_keys: Option<Arc<dyn KeySource>>,
    /// Whether the stack's events also go to an EventBridge bus.
    pub has_bus: bool,
    /// The member of staff whose steps it takes.
    by: Option<BuyerId>,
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
            events: None,
            webhooks: None,
            provider: None,
            ticket_keys: None,
            has_bus: false,
            by: None,
            memory: Arc::default(),
        }
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    /// A copy that names this member of staff in every step that it takes.
    pub fn acting_as(&self, staff: &BuyerId) -> Self {
        Self {
            by: Some(staff.clone()),
            ..self.clone()
        }
    }

    fn stamp(&self) -> Stamp {
        Stamp {
            at: self.now(),
            by: self.by.clone(),
        }
    }

    fn orders(&self) -> Result<&Queue> {
        given(self.orders.as_ref(), "orders")
    }

    fn chores(&self) -> Result<&Queue> {
        given(self.chores.as_ref(), "chores")
    }

    fn events(&self) -> Result<&Queue> {
        given(self.events.as_ref(), "events")
    }

    fn webhooks(&self) -> Result<&Queue> {
        given(self.webhooks.as_ref(), "webhooks")
    }
}

fn given<'a>(queue: Option<&'a Queue>, name: &str) -> Result<&'a Queue> {
    queue.ok_or_else(|| Error::Rejected(format!("this function has no {name} queue")))
}
