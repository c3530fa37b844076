//! Changes a sale's settings, so that two operators' changes cannot undo each other.

use berth_domain::{Sale, SaleId, sale::SalePatch};

use crate::{Engine, Error, Result, catalog};

const MAX_TRIES: u32 = 5;

pub async fn amend(engine: &Engine, id: &SaleId, patch: &SalePatch) -> Result<Sale> {
    for tries in 0..MAX_TRIES {
        let mut sale = catalog::current(engine, id).await?.value;
        sale.settings = sale.settings.patched(patch)?;
        if engine.store.replace_settings(id, &sale.settings).await? {
            return Ok(sale);
        }
        engine.dice.back_off(tries).await;
    }
    Err(Error::OutOfTries)
}
