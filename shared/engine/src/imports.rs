//! Tells an importer what it left in each sale, so that it can apply only what a new timetable changes.

use berth_domain::{
    Definition, Invalid, Refusal, SaleId,
    sale::{Import, Settings},
};
use berth_store::{FAN_OUT, ImportedSale};
use futures_util::{StreamExt, TryStreamExt, stream};

use crate::{Cursor, Engine, Paged, Paging, Result};

/// Their three items each make one BatchGetItem, and with the largest definitions they take 13 MB.
const SALES_A_READ: usize = 33;
/// A page ends early at this size, because a function's answer may be 6 MB at most.
const MAX_PAGE_BYTES: usize = 3 << 20;

fn row(sale: ImportedSale, first: Option<Definition>) -> Import {
    let settings = sale.settings.as_ref();
    Import {
        revision: settings.map_or(0, Settings::revision),
        cancelled: settings.is_some_and(|settings| settings.cancellation.is_some()),
        sale: sale.id,
        last_import: sale.last_import,
        first,
    }
}

pub async fn one(engine: &Engine, id: &SaleId) -> Result<Import> {
    let (mut found, first) = tokio::try_join!(
        engine.store.imported_sales(std::slice::from_ref(id)),
        engine.store.first_definition(id)
    )?;
    let sale = found.pop().ok_or(Refusal::NotFound("sale"))?;
    Ok(row(sale, first))
}

/// A page of the sales whose ids start so.
pub async fn list(engine: &Engine, prefix: &str, paging: &Paging) -> Result<Paged<Import>> {
    let could_start_an_id = prefix.is_empty() || prefix.parse::<SaleId>().is_ok();
    Invalid::unless(could_start_an_id, "prefix", "must be the start of a sale's id")?;
    let Paged { items: ids, next } = engine.store.sale_ids(prefix, paging).await?;

    let mut items = Vec::new();
    let mut bytes = 0;
    for ids in ids.chunks(SALES_A_READ) {
        for import in several(engine, ids).await? {
            bytes += import.json_bytes();
            let after = Cursor::after(import.sale.to_string());
            items.push(import);
            if bytes > MAX_PAGE_BYTES {
                return Ok(Paged {
                    items,
                    next: Some(after),
                });
            }
        }
    }
    Ok(Paged { items, next })
}

async fn several(engine: &Engine, ids: &[SaleId]) -> Result<Vec<Import>> {
    let sales = engine.store.imported_sales(ids).await?;
    let loads: Vec<_> = sales.into_iter().map(|sale| for_a_list(engine, sale)).collect();
    stream::iter(loads).buffered(FAN_OUT).try_collect().await
}

async fn for_a_list(engine: &Engine, sale: ImportedSale) -> Result<Import> {
    let first = match sale.last_import {
        Some(_) => None,
        None => engine.store.first_definition(&sale.id).await?,
    };
    Ok(row(sale, first))
}
