//! Sells to a buyer who has come through the door.

use berth_domain::{
    BuyerId, Reservation, ReservationId, SaleId, Secret, Timestamp, json,
    wish::{OnwardTrain, SellRequest},
};

use crate::{
    Engine, Result, catalog,
    support::{purchase::Purchase, rate_limit, seating::Tries},
};

/// When the pass in an onward train's URL expires, if it was issued to this buyer for that sale.
pub type CheckPass<'a> = dyn Fn(&str, &SaleId) -> Result<Timestamp> + Sync + 'a;

pub struct Entrant<'a> {
    pub buyer: &'a BuyerId,
    pub sale: &'a SaleId,
    pub key: Option<&'a str>,
    pub url_expires_at: Timestamp,
    /// Hashes passengers' documents.
    pub document_key: &'a Secret,
}

/// `body` is a sell request as JSON. It is parsed only once the request has been counted against the rate limit.
pub async fn sell(
    engine: &Engine,
    entrant: &Entrant<'_>,
    check_pass: &CheckPass<'_>,
    body: &[u8],
) -> Result<Reservation> {
    let sale = catalog::recent(engine, entrant.sale).await?;
    rate_limit::count(engine, entrant.buyer, &sale.value).await?;

    let request: SellRequest = json::parse(body)?;
    let sales = request.sales(entrant.sale)?;
    let mut urls_expire_at = vec![entrant.url_expires_at];
    for (index, (train, sale)) in (1..).zip(request.onward().iter().zip(&sales[1..])) {
        let entered = enter(engine, entrant.buyer, check_pass, train, sale).await;
        urls_expire_at.push(entered.map_err(|error| error.map_refusal(|refusal| request.blame(index, refusal)))?);
    }

    let purchase = Purchase {
        engine,
        buyer: entrant.buyer,
        sales,
        id: match entrant.key {
            Some(key) => ReservationId::keyed(entrant.buyer, entrant.sale, key),
            None => engine.dice.roll(|rng| ReservationId::random(entrant.buyer, rng)),
        },
        is_keyed: entrant.key.is_some(),
        urls_expire_at,
        document_key: entrant.document_key,
        request,
        counter: None,
        tries: Tries::default(),
    };
    purchase.run(sale).await
}

/// Each train is behind its own door, with its own rate limit.
async fn enter(
    engine: &Engine,
    buyer: &BuyerId,
    check_pass: &CheckPass<'_>,
    train: &OnwardTrain,
    sale: &SaleId,
) -> Result<Timestamp> {
    let expires_at = check_pass(train.pass()?, sale)?;
    rate_limit::count(engine, buyer, &catalog::sale(engine, sale).await?).await?;
    Ok(expires_at)
}
