//! Enters a sale in the lists.

use berth_domain::Sale;

use crate::{Engine, Result, stations};

/// Also strikes out those of its `old` entries that it no longer has. False if it has been deleted meanwhile.
pub(crate) async fn enter(engine: &Engine, sale: &Sale, old: &[(String, String)]) -> Result<bool> {
    let store = &engine.store;
    stations::enter(engine, sale).await?;
    // Some entries may be written even if others fail.
    let entered = store.relist(sale, old, engine.now()).await;

    // The job that deletes it may have been through the lists already.
    if store
        .settings(sale.id())
        .await?
        .is_some_and(|settings| settings.deleted)
    {
        store.unlist(sale).await?;
        return Ok(false);
    }
    entered.map(|()| true)
}
