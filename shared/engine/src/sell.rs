//! Sells to a buyer who has come through the door.

use berth_domain::{BuyerId, Reservation, ReservationId, SaleId, Secret, Timestamp, json};

use crate::{
    Engine, Result, catalog,
    support::{purchase::Purchase, rate_limit, seating::Tries},
};

pub struct Entrant<'a> {
    pub buyer: &'a BuyerId,
    pub sale: &'a SaleId,
    pub key: Option<&'a str>,
    pub url_expires_at: Timestamp,
    /// Hashes passengers' documents.
    pub document_key: &'a Secret,
}

/// `body` is a sell request as JSON. It is parsed only once the request has been counted against the rate limit.
pub async fn sell(engine: &Engine, entrant: &Entrant<'_>, body: &[u8]) -> Result<Reservation> {
    let sale = catalog::recent(engine, entrant.sale).await?;
    rate_limit::count(engine, entrant.buyer, &sale.value).await?;

    let purchase = Purchase {
        engine,
        buyer: entrant.buyer,
        sale: entrant.sale,
        id: match entrant.key {
            Some(key) => ReservationId::keyed(entrant.buyer, entrant.sale, key),
            None => engine.dice.roll(|rng| ReservationId::random(entrant.buyer, rng)),
        },
        is_keyed: entrant.key.is_some(),
        url_expires_at: entrant.url_expires_at,
        document_key: entrant.document_key,
        request: json::parse(body)?,
        counter: None,
        tries: Tries::default(),
    };
    purchase.run(sale).await
}
