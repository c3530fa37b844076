//! What a gate is told.

use berth_domain::{
    ReservationId, Timestamp,
    reservation::{Item, ScanResult, Segment},
};
use berth_engine::{check_in::CheckIn, ticket_keys::PublicKey};
use serde::Serialize;
use utoipa::ToSchema;

use super::segment::{MoveView, SegmentView};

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
    /// What the ticket is good for now. Only with `admitted` and `already_used`.
    #[schema(required)]
    valid_for: Option<ValidityView>,
}

impl From<CheckIn> for CheckInView {
    fn from(CheckIn { result, item }: CheckIn) -> Self {
        let ticket = item
            .as_ref()
            .and_then(|(reservation, index)| reservation.items_with_segments().nth(*index));
        let is_valid = matches!(result, ScanResult::Admitted | ScanResult::AlreadyUsed);
        Self {
            result,
            reservation: item.as_ref().map(|(reservation, _)| reservation.id),
            item: item.as_ref().map(|(_, index)| *index),
            used_at: ticket.and_then(|(_, item)| item.used_at),
            valid_for: ticket.filter(|_| is_valid).map(Into::into),
        }
    }
}

/// An inspector may not read reservations, so this names nobody.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Validity)]
struct ValidityView {
    segment: SegmentView,
    /// Its passenger type.
    #[serde(rename = "type")]
    #[schema(required)]
    kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    carriage: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seat: Option<String>,
    /// The seats that come after that one.
    moves: Vec<MoveView>,
}

impl From<(&Segment, &Item)> for ValidityView {
    fn from((segment, item): (&Segment, &Item)) -> Self {
        let (carriage, seat) = item.label.clone().unzip();
        Self {
            segment: segment.into(),
            kind: item.kind.clone(),
            carriage,
            seat,
            moves: item.moves.iter().map(Into::into).collect(),
        }
    }
}

/// A JWK set.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = TicketKeys)]
pub struct TicketKeysView {
    pub keys: Vec<PublicKey>,
}
