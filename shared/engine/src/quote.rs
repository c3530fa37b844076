//! What a sell request would cost now. It reads no stock.

use berth_domain::{
    BuyerId, SaleId,
    wish::{Basket, Priced, SellRequest},
};

use crate::{Engine, Result, catalog, exchange};

/// `buyer` is whose reservation the request replaces, if it does.
pub async fn quote(engine: &Engine, sale: &SaleId, request: &SellRequest, buyer: Option<&BuyerId>) -> Result<Priced> {
    let mut sales = Vec::new();
    for (index, id) in request.sales(sale)?.iter().enumerate() {
        let sale = catalog::sale(engine, id).await;
        sales.push(sale.map_err(|error| error.map_refusal(|refusal| request.blame(index, refusal)))?);
    }
    let basket = Basket::new(request, &Vec::from_iter(&sales), |_, request, sale| {
        request.resolve_stock(sale)
    })?;
    let exchange = match buyer {
        Some(buyer) => exchange::apply(engine, buyer, request, &basket).await?,
        None => None,
    };
    Ok(exchange.map_or(basket, |(_, basket)| basket).quote(engine.now())?)
}
