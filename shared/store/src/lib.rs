//! Berth's keys, stored records, conditional writes and queue messages. No other crate calls DynamoDB or SQS.
//!
//! There is no policy here: a [`Store`] remembers nothing, reads no clock, and reports a lost race instead of
//! trying again. What to do next is for the engine to decide.

mod blocks;
mod budget;
mod callings;
mod commit;
mod cursor;
mod departures;
mod directory;
mod due;
mod due_shards;
mod error;
mod evidence;
mod feed;
mod formats;
mod imports;
mod jobs;
mod keys;
mod ledger;
mod lists;
mod look_ups;
mod matchers;
mod order_marks;
mod orders;
mod queue;
mod rate;
pub mod records;
mod refunds;
mod removal;
mod reservations;
mod sales;
mod schema;
pub mod sdk;
mod seats;
mod stations;
mod table;
mod tickets;
mod untold;
mod waiter_rows;
mod waiters;
mod webhooks;

use std::sync::Arc;

pub use budget::Budget;
pub use commit::{Commit, Footprint, Guard};
pub use cursor::{Cursor, Paged, Paging};
pub use departures::Departure;
pub use due::{Due, Entries, FreshHold, LastSweep};
pub use due_shards::MOST_DUE_SHARDS;
pub use error::{Error, Result};
pub use formats::{FORMAT, ItemKind};
pub use imports::ImportedSale;
pub use keys::LIST_SHARDS;
pub use ledger::Book;
pub use lists::{SaleFilter, entry_keys};
pub use matchers::{Calls, ListId};
pub use order_marks::MarksChecked;
pub use orders::OrderBook;
pub use queue::{Depth, Message, Queue};
pub use rate::{Counted, Window};
pub use sales::{SaleChange, SaleItems, StoredSale};
pub use schema::{TTL_ATTRIBUTE, table_schema};
pub use stations::Candidates;
pub use table::BATCH_KEYS;
pub use waiter_rows::Head;
pub use webhooks::LaneId;

/// How many reads or writes one request may have in the air at once.
pub const FAN_OUT: usize = 16;

#[derive(Clone)]
pub struct Store {
    client: aws_sdk_dynamodb::Client,
    table: Arc<str>,
}

impl Store {
    pub fn new(client: aws_sdk_dynamodb::Client, table: &str) -> Self {
        Self {
            client,
            table: table.into(),
        }
    }
}
