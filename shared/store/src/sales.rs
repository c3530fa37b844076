//! A sale's own items, and the lists of sales.

use berth_domain::{
    Definition, Sale, SaleId,
    sale::{Kind, Settings},
};

use crate::{
    Cursor, Error, Paged, Paging, Result, Store, keys,
    records::{DefinitionRecord, SettingsRecord},
    table::{Item, Slice, Write, Written, number},
};

pub struct StoredSale {
    pub sale: Sale,
    /// False if its creation was cut short.
    pub in_every_list: bool,
}

fn settings(item: &Item) -> Result<Settings> {
    Ok(Settings {
        version: item.counter("revision")?,
        ..item.doc::<SettingsRecord>()?
    })
}

impl Store {
    pub async fn sale(&self, id: &SaleId) -> Result<Option<StoredSale>> {
        let mut items = self.query_all(&keys::sale_partition(id)).await?;
        let Some(item) = items.remove(&keys::definition(id)).transpose()? else {
            return Ok(None);
        };
        let definition = item.doc::<DefinitionRecord>()?;
        let mut sale = Sale::new(id.clone(), definition).map_err(|invalid| item.damaged("doc", invalid))?;
        if let Some(item) = items.remove(&keys::settings(id)).transpose()? {
            sale.settings = settings(&item)?;
        }
        let in_every_list = items.remove(&keys::listed(id)).transpose()?.is_some();
        Ok(Some(StoredSale { sale, in_every_list }))
    }

    /// `None` if they are still those of the definition.
    pub async fn settings(&self, id: &SaleId) -> Result<Option<Settings>> {
        self.get(&keys::settings(id)).await?.as_ref().map(settings).transpose()
    }

    /// Stores a definition unless the id has one, and returns the one that it has now.
    pub async fn create_definition(&self, id: &SaleId, definition: &Definition) -> Result<Definition> {
        let item = Item::new(&keys::definition(id)).with_doc::<DefinitionRecord>(definition)?;
        match self.write(Write::create(item)).await? {
            Written::Done(_) => Ok(definition.clone()),
            Written::Refused(old) => old.ok_or(Error::WriteInProgress)?.doc::<DefinitionRecord>(),
        }
    }

    /// Stores the version after the one that was read. False if someone else did so first.
    pub async fn replace_settings(&self, id: &SaleId, next: &Settings) -> Result<bool> {
        let item = Item::new(&keys::settings(id)).with("revision", number(next.version));
        let write = Write::replace(item.with_doc::<SettingsRecord>(next)?, "revision", next.version - 1);
        Ok(self.write(write).await?.is_done())
    }

    /// Enters a sale in the lists of sales and of departures.
    pub async fn add_to_lists(&self, sale: &Sale) -> Result<()> {
        let lists = [None, Some(sale.definition().kind)].map(keys::sales_partition);
        let entries = lists.map(|list| Item::new(&keys::key(list, sale.id().as_str())));
        self.write_each(
            entries
                .into_iter()
                .chain(crate::departures::entries(sale))
                .map(Write::put)
                .collect(),
        )
        .await
    }

    /// Says whether this call was the first to.
    pub async fn mark_in_every_list(&self, id: &SaleId) -> Result<bool> {
        Ok(self.write(Write::create(Item::new(&keys::listed(id)))).await?.is_done())
    }

    /// In the order of their ids.
    pub async fn sale_ids(&self, kind: Option<Kind>, paging: &Paging) -> Result<Paged<SaleId>> {
        paging.cursor.check(1)?;
        let (entries, next) = self.query(Slice::page(keys::sales_partition(kind), paging)).await?;
        let ids = entries
            .into_values()
            .map(|entry| Ok(SaleId::from_stored(entry?.key().sk)));
        Ok(Paged {
            items: ids.collect::<Result<_>>()?,
            next: next.map(Cursor::after),
        })
    }
}
