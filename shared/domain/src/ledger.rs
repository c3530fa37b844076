//! The ledger: money that has moved. An entry never changes, and outlives its sale.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{BuyerId, ReservationId, SaleId, Timestamp};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    Payment,
    Refund,
    RefundReversed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LedgerEntry {
    pub id: String,
    pub at: Timestamp,
    /// An open set: `payment`, `refund` (paid back), `refund_reversed` (a refund that came back).
    #[schema(value_type = String)]
    pub kind: EntryKind,
    /// Always positive.
    pub amount: u64,
    pub currency: String,
    pub provider: String,
    pub payment_id: String,
    pub reservation: ReservationId,
    pub sale: SaleId,
    /// The member of staff who moved it, if one did.
    #[schema(required)]
    pub by: Option<BuyerId>,
    /// The reservation's.
    #[schema(required)]
    pub offer: Option<String>,
    /// The passenger type of each of its items that has one.
    pub types: Vec<String>,
}
