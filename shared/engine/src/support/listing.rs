//! Enters a sale in every list.

use berth_domain::Sale;

use crate::{Engine, Result, stations};

/// False if it has been deleted meanwhile.
pub(crate) async fn enter(engine: &Engine, sale: &Sale) -> Result<bool> {
    let store = &engine.store;
    stations::enter(engine, sale).await?;
    // Some entries may be written even if others fail.
    let entered = store.list(sale).await;

    // The job that deletes it may have been through the lists already.
    if store
        .settings(sale.id())
        .await?
        .is_some_and(|settings| settings.deleted)
    {
        store.unlist(sale, engine.now()).await?;
        return Ok(false);
    }
    entered.map(|()| true)
}
