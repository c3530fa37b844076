//! A sale's own items.

use berth_domain::{
    Definition, Sale, SaleId,
    job::Job,
    sale::{Edition, Settings},
};

use crate::{
    Error, Result, Store, jobs, keys,
    records::{DefinitionRecord, EditionRecord, SettingsRecord},
    table::{Cause, Item, Write, Written, number},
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

fn decode_settings(item: &Item) -> Result<Settings> {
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

    /// `None` if they are still those of the definition.
    pub async fn settings(&self, id: &SaleId) -> Result<Option<Settings>> {
        self.get(&keys::settings(id))
            .await?
            .as_ref()
            .map(decode_settings)
            .transpose()
    }

    /// Stores a definition unless the id has one, and returns the one that it has now.
    pub async fn create_definition(&self, id: &SaleId, definition: &Definition) -> Result<Definition> {
        let item = Item::new(&keys::definition(id)).with_doc::<DefinitionRecord>(definition)?;
        match self.write(Write::create(item)).await? {
            Written::Done(_) => Ok(definition.clone()),
            Written::Refused(old) => old.ok_or(Error::WriteInProgress)?.doc::<DefinitionRecord>(),
        }
    }

    /// Stores a sale's next settings together with the edition that they name and the job that they need, so that no
    /// crash parts them. False if someone else got there first.
    pub async fn change_sale(
        &self,
        id: &SaleId,
        next: &Settings,
        edition: Option<&Edition>,
        job: Option<&Job>,
    ) -> Result<bool> {
        let mut writes = vec![settings_write(id, next)?];
        if let Some(edition) = edition {
            writes.push(Write::put(
                Item::new(&keys::edition(id)).with_doc::<EditionRecord>(edition)?,
            ));
        }
        if let Some(job) = job {
            writes.push(Write::create(jobs::encode(job)?));
        }
        let causes = self.transact(writes, None).await?;
        if causes.iter().any(|(_, cause)| matches!(cause, Cause::Throttled)) {
            return Err(Error::Throttled);
        }
        Ok(causes.is_empty())
    }

    /// Says whether this call was the first to.
    pub async fn mark_in_every_list(&self, id: &SaleId) -> Result<bool> {
        Ok(self.write(Write::create(Item::new(&keys::listed(id)))).await?.is_done())
    }
}
