//! What must hold between the two sides of an exchange: each says that it happened, and no money is lost between them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Books, Findings};
use crate::{Reservation, ReservationId};

/// An exchange that at least one of its sides says has happened.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct ExchangeFact {
    pub old: ExchangeSide,
    pub new: ExchangeSide,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct ExchangeSide {
    pub reservation: ReservationId,
    pub revision: u64,
    /// Whether it says so.
    pub agrees: bool,
    /// What it says passed from the old one to the new.
    pub money: u64,
}

impl ExchangeFact {
    pub fn between(one: &Reservation, other: &Reservation) -> Self {
        let is_older = one
            .replacement
            .as_ref()
            .is_some_and(|replacement| replacement.by == other.id);
        let (old, new) = if is_older { (one, other) } else { (other, one) };
        let side = |own: &Reservation, other: &Reservation, money| ExchangeSide {
            reservation: own.id,
            revision: own.revision,
            agrees: own.exchanged_with().any(|id| id == other.id),
            money,
        };
        Self {
            old: side(old, new, old.passed_on()),
            new: side(new, old, new.brought()),
        }
    }
}

pub(super) fn check(books: &Books, found: &mut Findings) {
    for ExchangeFact { old, new } in &books.exchanges {
        let detail = if !old.agrees {
            format!("has replaced {}, which does not say so", old.reservation)
        } else if !new.agrees {
            format!("has not replaced {}, which says that it has", old.reservation)
        } else if old.money != new.money {
            format!(
                "got {} from {}, which passed on {}",
                new.money, old.reservation, old.money
            )
        } else {
            continue;
        };
        let witness = format!("{} {}", old.revision, new.revision);
        found.add(
            "exchange",
            &format!("reservation {}", new.reservation),
            detail,
            Some(&witness),
        );
    }
}
