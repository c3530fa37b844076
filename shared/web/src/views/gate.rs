//! What a gate is told.

use berth_domain::{ReservationId, Timestamp, reservation::ScanResult};
use berth_engine::{check_in::CheckIn, ticket_keys::PublicKey};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = CheckIn)]
pub struct CheckInView {
    /// The first that fits of `unknown`, `wrong_sale`, `revoked`, `already_used` and `admitted`.
    #[schema(value_type = String)]
    result: ScanResult,
    #[schema(required)]
    reservation: Option<ReservationId>,
    /// An index into the reservation's `items`.
    #[schema(required)]
    item: Option<usize>,
    #[schema(required)]
    used_at: Option<Timestamp>,
}

impl From<CheckIn> for CheckInView {
    fn from(CheckIn { result, item, used_at }: CheckIn) -> Self {
        let (reservation, item) = item.unzip();
        Self {
            result,
            reservation,
            item,
            used_at,
        }
    }
}

/// A JWK set.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = TicketKeys)]
pub struct TicketKeysView {
    pub keys: Vec<PublicKey>,
}
