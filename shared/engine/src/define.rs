//! Creates a sale. It writes no seats, so it cannot reset one, and a call that was cut short is completed by
//! repeating it.

use berth_domain::{Definition, Refusal, Sale, SaleId, event::Event, sale::LastImport};
use berth_store::{SaleItems, StoredSale};

use crate::{Engine, Error, Result, publish, support::listing};

/// A try is repeated only if someone else was defining the same id.
const MAX_TRIES: u32 = 6;

pub struct Defined {
    pub sale: Sale,
    /// Whether this call completed it.
    pub created: bool,
}

pub async fn define(engine: &Engine, id: &SaleId, mut definition: Definition) -> Result<Defined> {
    let last_import = definition.last_import.take();
    let event = Event::sale_created(id, engine.now());
    let StoredSale {
        sale,
        first,
        in_every_list,
    } = find_or_create(engine, id, &definition, last_import.as_ref(), &event).await?;
    if sale.settings.deleted || *first.as_ref().unwrap_or(sale.definition()) != definition {
        return Err(Refusal::SaleExists.into());
    }
    if in_every_list {
        return Ok(Defined { sale, created: false });
    }

    if !listing::enter(engine, &sale).await? {
        return Err(Refusal::SaleExists.into());
    }
    let created = engine.store.mark_in_every_list(id).await?;
    engine.memory.unknown_sales.forget(id);
    publish::events_soon(engine, &[event]).await;
    Ok(Defined { sale, created })
}

async fn find_or_create(
    engine: &Engine,
    id: &SaleId,
    definition: &Definition,
    last_import: Option<&LastImport>,
    event: &Event,
) -> Result<StoredSale> {
    for tries in 0..MAX_TRIES {
        match engine.store.sale(id).await? {
            SaleItems::Present(stored) => return Ok(*stored),
            SaleItems::Deleted => return Err(Refusal::SaleExists.into()),
            SaleItems::Absent
                if engine
                    .store
                    .create_definition(id, definition, last_import, event)
                    .await? =>
            {
                return Ok(StoredSale {
                    sale: Sale::new(id.clone(), definition.clone())?,
                    first: None,
                    in_every_list: false,
                });
            }
            SaleItems::Absent => engine.dice.back_off(tries).await,
        }
    }
    Err(Error::OutOfTries)
}
