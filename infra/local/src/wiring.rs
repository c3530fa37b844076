//! What the functions' settings would say.

use std::sync::Arc;

use berth_domain::{Secret, Timestamp};
use berth_engine::{
    Clock, Dice, Engine, Metrics,
    outlets::{Bus, Courier, Outlets},
    ticket_keys::TicketKeys,
};
use berth_money::stripe::Stripe;
use berth_store::{Queue, Store};
use berth_web::Origins;

use crate::{Resources, pretend::Pretend};

#[derive(Clone)]
pub struct Keys {
    pub url: Secret,
    pub hash: Secret,
    tickets: Arc<TicketKeys>,
    pub(crate) token: String,
}

impl Keys {
    /// `None` if the seed is too short.
    pub fn derive(seed: &str) -> Option<Self> {
        let key = |purpose: &str| Secret::new(seed).and(Secret::new(&format!("{seed}/{purpose}")));
        Some(Self {
            url: key("url")?,
            hash: key("hash")?,
            tickets: TicketKeys::parse(&format!("{seed}/ticket"), Timestamp::MIN)
                .ok()?
                .into(),
            token: format!("{seed}/token"),
        })
    }
}

#[derive(Clone)]
pub enum Payments {
    /// A checkout page on which nothing is charged.
    Pretend,
    Stripe(Arc<Stripe>),
}

#[derive(Clone)]
pub struct Wiring {
    pub dynamodb: aws_sdk_dynamodb::Client,
    pub sqs: aws_sdk_sqs::Client,
    pub resources: Resources,
    pub keys: Keys,
    pub payments: Payments,
    /// Where a checkout may return to.
    pub allowed_origins: Vec<String>,
    pub courier: Arc<dyn Courier>,
    pub bus: Option<Arc<dyn Bus>>,
    pub clock: Clock,
    pub dice: Dice,
    pub metrics: Metrics,
}

impl Wiring {
    pub(crate) fn origins(&self) -> Origins {
        Origins::of(self.allowed_origins.iter().map(String::as_str))
    }

    pub(crate) fn outlets(&self) -> Outlets {
        Outlets {
            courier: self.courier.clone(),
            key: self.keys.hash.clone(),
            bus: self.bus.clone(),
        }
    }

    /// A new instance's view, with a memory of its own.
    pub fn engine(&self) -> Engine {
        let store = Store::new(self.dynamodb.clone(), &self.resources.table);
        let mut engine = Engine::new(store, self.clock.clone(), self.dice.clone());
        engine.metrics = self.metrics.clone();
        engine.orders = Some(Queue::new(self.sqs.clone(), &self.resources.orders_url));
        engine.chores = Some(Queue::new(self.sqs.clone(), &self.resources.chores_url));
        engine.events = Some(Queue::new(self.sqs.clone(), &self.resources.events_url));
        engine.webhooks = Some(Queue::new(self.sqs.clone(), &self.resources.webhooks_url));
        engine.ticket_keys = Some(Arc::new(self.keys.tickets.clone()));
        engine.has_bus = self.bus.is_some();
        engine.provider = Some(match &self.payments {
            Payments::Pretend => Arc::new(Pretend),
            Payments::Stripe(stripe) => stripe.clone(),
        });
        engine
    }
}
