//! Checks a ticket at a gate, and admits it once.

use berth_domain::{
    BuyerId, Reservation, SaleId,
    reference::Reference,
    reservation::{RequestMark, Scan, ScanRequest, ScanResult},
};

use crate::{Engine, Error, Result, catalog, jobs::catch_up, look_up, signed_tickets, support::step};

pub struct CheckIn {
    pub result: ScanResult,
    /// The reservation and the index of its item, unless the ticket is unknown.
    pub item: Option<(Reservation, usize)>,
}

const UNKNOWN: CheckIn = CheckIn {
    result: ScanResult::Unknown,
    item: None,
};

pub async fn check_in(
    engine: &Engine,
    sale: &SaleId,
    request: &ScanRequest,
    by: &BuyerId,
    key: Option<&str>,
) -> Result<CheckIn> {
    request.check(engine.now())?;
    let sale = catalog::sale(engine, sale).await?;
    let Some(code) = signed_tickets::code_of(engine, &request.ticket).await? else {
        return Ok(UNKNOWN);
    };
    let Some(mut reservation) = look_up::by_ticket(engine, &code).await? else {
        return unknown(engine, &code).await;
    };
    // A cancelled sale has no valid ticket, though its job may not have got here yet.
    if sale.is_cancelled() && reservation.segments_in(sale.id()).next().is_some() {
        reservation = step::take(engine, reservation, |reservation, now| reservation.follow(&sale, now)).await?;
    }

    // Its time tells an offline scan that is uploaded again.
    let offline_at = request.at.map(|at| at.to_string());
    let key = engine.dice.key_unless(key.or(offline_at.as_deref()));
    let scan = Scan {
        code: &code,
        sale: sale.id(),
        offline_at: request.at,
        mark: RequestMark::new(by, &format!("{key} {} {code}", sale.id()), &()),
    };
    let mut result = ScanResult::Unknown;
    let scanning = |reservation: &mut Reservation, now| result = reservation.scan(&scan, now);
    let scanned = step::take(&engine.acting_as(by), reservation, scanning).await?;

    let index = scanned.item_with_ticket(&code);
    Ok(CheckIn {
        result,
        item: index.map(|index| (scanned, index)),
    })
}

/// Just after an upgrade, a good ticket may not be in the look-ups yet, and its holder must not be turned away.
async fn unknown(engine: &Engine, code: &str) -> Result<CheckIn> {
    if Reference::of_ticket(code).is_none() || catch_up::is_done(engine).await? {
        Ok(UNKNOWN)
    } else {
        Err(Error::Unanswered(
            "the tickets of an earlier release are still being entered".to_owned(),
        ))
    }
}
