//! Sells at the counter, or for a shop's own server. It skips the door and the rate limit, and nothing else.

use berth_domain::{
    BuyerId, Reservation, ReservationId, SaleId, Secret,
    wish::{CounterRequest, Priced, SellRequest},
};

use crate::{
    Engine, Result, block, catalog, look_up,
    support::{
        purchase::{Counter, Purchase},
        seating::Tries,
    },
};

pub async fn sell(
    engine: &Engine,
    sale: &SaleId,
    request: &CounterRequest,
    clerk: &BuyerId,
    key: Option<&str>,
    document_key: &Secret,
) -> Result<Reservation> {
    let known = catalog::recent(engine, sale).await?;
    let till = request.till(clerk)?;
    let sell_request = request.sell_request()?;
    let block = match till.block {
        Some(id) => {
            sell_request.check_plain("with `block`")?;
            Some(block::find(engine, sale, id).await?)
        }
        None => None,
    };

    // A payment or a block is used once, so either tells a repeat by itself. No key of a client's has a space.
    let payment = till
        .payment
        .as_ref()
        .map(|payment| format!("payment {}", payment.payment_id));
    let own_key = payment.or_else(|| till.block.map(|id| format!("block {id}")));
    let key = format!(
        "counter {sale} {} {clerk}",
        engine.dice.key_unless(key.or(own_key.as_deref()))
    );
    // Each sale without a buyer has one of its own, so that a busy counter has no hot partition.
    let nobody = || BuyerId::from_stored(format!("counter-{}", BuyerId::from_stored(key.clone()).digest()));
    let buyer = match (request.buyer()?, sell_request.replaces()?) {
        (Some(buyer), _) => buyer,
        (None, Some(old)) => look_up::reservation(engine, old).await?.buyer,
        (None, None) => nobody(),
    };

    let purchase = Purchase {
        engine: &engine.acting_as(clerk),
        buyer: &buyer,
        sales: sell_request.sales(sale)?,
        id: ReservationId::keyed(&buyer, sale, &key),
        is_keyed: true,
        urls_expire_at: Vec::new(),
        document_key,
        request: sell_request,
        counter: Some(Counter { till, key, block }),
        tries: Tries::default(),
    };
    purchase.run(known).await
}

/// Staff may exchange anyone's reservation, and so may see what that costs.
pub async fn quote(engine: &Engine, sale: &SaleId, request: &SellRequest) -> Result<Priced> {
    let buyer = match request.replaces()? {
        Some(old) => Some(look_up::reservation(engine, old).await?.buyer),
        None => None,
    };
    crate::quote::quote(engine, sale, request, buyer.as_ref()).await
}
