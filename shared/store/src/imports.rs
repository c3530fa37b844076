//! What an importer keeps with each sale, and reading it back for many sales at once.

use berth_domain::{
    SaleId,
    sale::{LastImport, Settings},
};

use crate::{
    Cursor, Paged, Paging, Result, Store, keys,
    sales::decode_settings,
    table::{Item, Slice, Write},
};

pub struct ImportedSale {
    pub id: SaleId,
    /// `None` if they are still those of its first definition.
    pub settings: Option<Settings>,
    pub last_import: Option<LastImport>,
}

pub(crate) fn write(id: &SaleId, record: &LastImport) -> Result<Write> {
    let item = Item::new(&keys::last_import(id)).with_doc::<LastImport>(record)?;
    Ok(Write::put(item))
}

impl Store {
    pub async fn last_import(&self, id: &SaleId) -> Result<Option<LastImport>> {
        let item = self.get(&keys::last_import(id)).await?;
        item.map(|item| item.doc::<LastImport>()).transpose()
    }

    /// The ids that start so, in order.
    pub async fn sale_ids(&self, prefix: &str, paging: &Paging) -> Result<Paged<SaleId>> {
        paging.cursor.check(1)?;
        let slice = Slice {
            prefix,
            ..Slice::page(keys::sales_partition(None), paging)
        };
        let (entries, next) = self.query(slice).await?;
        Ok(Paged {
            items: entries.into_keys().map(|key| SaleId::from_stored(key.sk)).collect(),
            next: next.map(Cursor::after),
        })
    }

    /// Those of the sales that have been defined to the end, and not deleted. Their definitions are not read.
    pub async fn imported_sales(&self, ids: &[SaleId]) -> Result<Vec<ImportedSale>> {
        let wanted = ids
            .iter()
            .flat_map(|id| [keys::listed(id), keys::settings(id), keys::last_import(id)]);
        let mut found = self.get_many(wanted.collect()).await?;
        let mut take = |key| found.remove(&key).transpose();

        let mut sales = Vec::new();
        for id in ids {
            let settings = take(keys::settings(id))?.as_ref().map(decode_settings).transpose()?;
            let is_deleted = settings.as_ref().is_some_and(|settings| settings.deleted);
            if take(keys::listed(id))?.is_some() && !is_deleted {
                let record = take(keys::last_import(id))?;
                sales.push(ImportedSale {
                    id: id.clone(),
                    settings,
                    last_import: record.map(|item| item.doc::<LastImport>()).transpose()?,
                });
            }
        }
        Ok(sales)
    }
}
