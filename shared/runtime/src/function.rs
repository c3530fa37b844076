//! Each function, and what it needs of AWS. `infra/manifest.json` is made from this.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Function {
    ExposeUrl,
    Sell,
    OrderWriter,
    Query,
    Payment,
    Sweeper,
    Admin,
    Publisher,
    Webhooks,
}

#[derive(Debug, Serialize)]
pub struct Spec {
    #[serde(skip)]
    pub name: &'static str,
    pub timeout_seconds: u64,
    /// IAM actions on the table, and on its index.
    pub table: &'static [&'static str],
    pub index: &'static [&'static str],
    /// The queues that it sends to.
    pub sends: &'static [&'static str],
    pub secrets: &'static [&'static str],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub consumes: Option<&'static str>,
}

const NOTHING: Spec = Spec {
    name: "",
    timeout_seconds: 0,
    table: &[],
    index: &[],
    sends: &[],
    secrets: &[],
    consumes: None,
};
/// What it takes to commit any step of a reservation.
const STEPS: &[&str] = &[
    "BatchGetItem",
    "DeleteItem",
    "GetItem",
    "PutItem",
    "Query",
    "UpdateItem",
];

impl Function {
    pub const ALL: [Self; 9] = [
        Self::ExposeUrl,
        Self::Sell,
        Self::OrderWriter,
        Self::Query,
        Self::Payment,
        Self::Sweeper,
        Self::Admin,
        Self::Publisher,
        Self::Webhooks,
    ];

    pub fn spec(self) -> Spec {
        match self {
            Self::ExposeUrl => Spec {
                name: "expose-url",
                timeout_seconds: 10,
                table: &["GetItem", "Query"],
                secrets: &["url", "hash", "origin"],
                ..NOTHING
            },
            Self::Sell => Spec {
                name: "sell",
                timeout_seconds: 10,
                table: &["BatchGetItem", "GetItem", "PutItem", "Query", "UpdateItem"],
                sends: &["events", "orders"],
                secrets: &["url", "hash", "ticket", "origin"],
                ..NOTHING
            },
            Self::OrderWriter => Spec {
                name: "order-writer",
                timeout_seconds: 30,
                table: STEPS,
                sends: &["chores", "events", "webhooks"],
                consumes: Some("orders"),
                ..NOTHING
            },
            Self::Query => Spec {
                name: "query",
                timeout_seconds: 15,
                table: &["BatchGetItem", "GetItem", "Query", "UpdateItem"],
                secrets: &["ticket", "origin"],
                ..NOTHING
            },
            Self::Payment => Spec {
                name: "payment",
                timeout_seconds: 25,
                table: STEPS,
                sends: &["chores", "events"],
                secrets: &["stripe", "ticket", "origin"],
                ..NOTHING
            },
            Self::Sweeper => Spec {
                name: "sweeper",
                timeout_seconds: 60,
                table: STEPS,
                index: &["Query"],
                sends: &["chores", "events", "orders", "webhooks"],
                secrets: &["stripe"],
                consumes: Some("chores"),
            },
            Self::Admin => Spec {
                name: "admin",
                timeout_seconds: 29,
                table: STEPS,
                sends: &["chores", "events", "orders", "webhooks"],
                index: &["Query"],
                secrets: &["hash", "ticket", "origin"],
                ..NOTHING
            },
            Self::Publisher => Spec {
                name: "publisher",
                timeout_seconds: 30,
                table: STEPS,
                sends: &["chores", "webhooks"],
                consumes: Some("events"),
                ..NOTHING
            },
            Self::Webhooks => Spec {
                name: "webhooks",
                timeout_seconds: 60,
                table: &["BatchGetItem", "DeleteItem", "PutItem", "Query"],
                sends: &["webhooks"],
                secrets: &["hash"],
                consumes: Some("webhooks"),
                ..NOTHING
            },
        }
    }
}
