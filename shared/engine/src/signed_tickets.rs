//! Signs tickets as they are shown. Nothing is stored, so a ticket always names the seat that it has now.

use std::{collections::BTreeMap, sync::Arc};

use berth_domain::{
    Refusal, Reservation, SaleId,
    reference::as_code,
    reservation::{Item, Move, Segment},
};
use serde::{Deserialize, Serialize};

use crate::{Engine, Error, Result, catalog, ticket_keys::TicketKeys};

/// By their codes.
pub type SignedTickets = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
struct Claims {
    ticket: String,
    sale: SaleId,
    class: String,
    #[serde(flatten)]
    journey: Option<Journey>,
}

#[derive(Serialize, Deserialize)]
struct Journey {
    from: usize,
    to: usize,
    carriage: String,
    seat: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    moves: Vec<SeatChange>,
}

#[derive(Serialize, Deserialize)]
struct SeatChange {
    at: usize,
    carriage: String,
    seat: String,
}

impl Claims {
    fn new(code: &str, segment: &Segment, item: &Item) -> Self {
        let change = |next: &Move| {
            let (carriage, seat) = next.label.clone()?;
            Some(SeatChange {
                at: next.at,
                carriage,
                seat,
            })
        };
        Self {
            ticket: code.to_owned(),
            sale: segment.sale.clone(),
            class: segment.class.clone(),
            journey: item.label.clone().map(|(carriage, seat)| Journey {
                from: segment.span.start(),
                to: segment.span.end(),
                carriage,
                seat,
                moves: item.moves.iter().filter_map(change).collect(),
            }),
        }
    }
}

pub async fn keys(engine: &Engine) -> Result<Arc<TicketKeys>> {
    let source = engine.ticket_keys.as_ref();
    source
        .ok_or_else(|| Error::Rejected("this function has no ticket keys".to_owned()))?
        .keys()
        .await
}

/// The tickets of these reservations whose sale has them signed. The keys are not read until there is one.
pub async fn sign(engine: &Engine, reservations: &[Reservation]) -> Result<SignedTickets> {
    let mut signed = SignedTickets::new();
    for reservation in reservations {
        let tickets: Vec<Claims> = (reservation.items_with_segments())
            .filter_map(|(segment, item)| Some(Claims::new(reservation.ticket(item)?, segment, item)))
            .collect();
        for claims in tickets {
            if has_them_signed(engine, &claims.sale).await? {
                signed.insert(claims.ticket.clone(), keys(engine).await?.sign(&claims, engine.now())?);
            }
        }
    }
    Ok(signed)
}

async fn has_them_signed(engine: &Engine, sale: &SaleId) -> Result<bool> {
    match catalog::sale(engine, sale).await {
        Err(Error::Refused(Refusal::NotFound(_)) | Error::Damaged(_)) => Ok(false),
        sale => Ok(sale?.definition().signed_tickets),
    }
}

/// The code that a text stands for: itself, or that of the signed ticket which it is. `None` if it is wrongly signed.
pub(crate) async fn code_of(engine: &Engine, text: &str) -> Result<Option<String>> {
    if text.split('.').count() != 3 || !text.trim().starts_with("ey") {
        return Ok(Some(as_code(text)));
    }
    Ok(keys(engine)
        .await?
        .verify(text.trim())
        .map(|claims: Claims| claims.ticket))
}
