//! A sale's own items.

use berth_domain::{
    Definition, Sale, SaleId,
    event::Event,
    job::Job,
    sale::{Edition, LastImport, Settings},
};

use crate::{
    Error, Result, Store, imports, jobs, keys,
    records::{DefinitionRecord, EditionRecord, SettingsRecord},
    table::{Item, Write, number},
    untold,
};

pub enum SaleItems {
    Absent,
    /// All but its tombstone is gone.
    Deleted,
    /// Its settings may say that it is being deleted.
    Present(Box<StoredSale>),
}

pub struct StoredSale {
    pub sale: Sale,
    /// The definition that it was created with, once another is in force.
    pub first: Option<Definition>,
    /// False if its creation was cut short.
    pub in_every_list: bool,
}

/// A sale's next settings, with the edition that they name and the job that they need.
pub struct SaleChange {
    pub settings: Settings,
    pub edition: Option<Edition>,
    pub job: Option<Job>,
    pub last_import: Option<LastImport>,
}

pub(crate) fn decode_settings(item: &Item) -> Result<Settings> {
    Ok(Settings {
        version: item.counter("revision")?,
        ..item.doc::<SettingsRecord>()?
    })
}

/// Stores the version after the one that was read.
pub(crate) fn settings_write(id: &SaleId, next: &Settings) -> Result<Write> {
    let item = Item::new(&keys::settings(id)).with("revision", number(next.version));
    Ok(Write::replace(
        item.with_doc::<SettingsRecord>(next)?,
        "revision",
        next.version - 1,
    ))
}

impl Store {
    /// [`Error::WriteInProgress`] if the read saw half of a change.
    pub async fn sale(&self, id: &SaleId) -> Result<SaleItems> {
        let mut items = self.query_all(&keys::sale_partition(id)).await?;
        let mut take = |key| items.remove(&key).transpose();
        let settings = take(keys::settings(id))?.as_ref().map(decode_settings).transpose()?;
        let is_deleted = settings.as_ref().is_some_and(|settings| settings.deleted);
        let Some(item) = take(keys::definition(id))? else {
            return Ok(if is_deleted {
                SaleItems::Deleted
            } else {
                SaleItems::Absent
            });
        };

        let created = item.doc::<DefinitionRecord>()?;
        let (edition, first) = match take(keys::edition(id))? {
            Some(item) => (item.doc::<EditionRecord>()?, Some(created)),
            None => (Edition::from(created), None),
        };
        if edition.number != settings.as_ref().map_or(0, |settings| settings.edition) {
            return if is_deleted {
                Ok(SaleItems::Deleted)
            } else {
                Err(Error::WriteInProgress)
            };
        }

        let mut sale = Sale::with_edition(id.clone(), edition).map_err(|invalid| item.damaged("doc", invalid))?;
        if let Some(settings) = settings {
            sale.settings = settings;
        }
        let in_every_list = take(keys::listed(id))?.is_some();
        Ok(SaleItems::Present(Box::new(StoredSale {
            sale,
            first,
            in_every_list,
        })))
    }

    /// The definition that it was created with.
    pub async fn first_definition(&self, id: &SaleId) -> Result<Option<Definition>> {
        let item = self.get(&keys::definition(id)).await?;
        item.map(|item| item.doc::<DefinitionRecord>()).transpose()
    }

    /// `None` if they are still those of the definition.
    pub async fn settings(&self, id: &SaleId) -> Result<Option<Settings>> {
        self.get(&keys::settings(id))
            .await?
            .as_ref()
            .map(decode_settings)
            .transpose()
    }

    /// Stores a definition, the event that tells of it, and its importer's record. False if the id has a definition, or
    /// is being given one.
    pub async fn create_definition(
        &self,
        id: &SaleId,
        definition: &Definition,
        last_import: Option<&LastImport>,
        event: &Event,
    ) -> Result<bool> {
        self.widen_sweep_for(definition).await?;
        let item = Item::new(&keys::definition(id)).with_doc::<DefinitionRecord>(definition)?;
        let mut writes = vec![Write::create(item), untold::write(event)?];
        if let Some(record) = last_import {
            writes.push(imports::write(id, record)?);
        }
        self.all_or_none(writes).await
    }

    /// Stores all of it together, so that no crash parts it. False if someone else got there first.
    pub async fn change_sale(&self, id: &SaleId, change: &SaleChange, event: Option<&Event>) -> Result<bool> {
        let mut writes = vec![settings_write(id, &change.settings)?];
        if let Some(edition) = &change.edition {
            self.widen_sweep_for(&edition.definition).await?;
            writes.push(Write::put(
                Item::new(&keys::edition(id)).with_doc::<EditionRecord>(edition)?,
            ));
        }
        if let Some(job) = &change.job {
            writes.push(Write::create(jobs::encode(job)?));
        }
        if let Some(record) = &change.last_import {
            writes.push(imports::write(id, record)?);
        }
        writes.extend(event.map(untold::write).transpose()?);
        self.all_or_none(writes).await
    }

    /// Says whether this call was the first to.
    pub async fn mark_in_every_list(&self, id: &SaleId) -> Result<bool> {
        Ok(self.write(Write::create(Item::new(&keys::listed(id)))).await?.is_done())
    }
}
