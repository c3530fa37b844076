//! Changes a sale. The change is one write; lists and reservations follow by a job that is stored with it.

use berth_domain::{
    Sale, SaleId,
    job::{Job, JobId, JobKind, Stage},
    sale::{Amendment, SalePatch},
};

use crate::{
    Engine, Paging, Result, block,
    support::sale_change::{self, Decision, SaleChange},
};

pub async fn amend(engine: &Engine, id: &SaleId, patch: &SalePatch) -> Result<Sale> {
    sale_change::change(engine, id, |sale| decide(engine, sale, patch)).await
}

async fn decide(engine: &Engine, before: Sale, patch: &SalePatch) -> Result<Decision<Sale>> {
    let untouched = !before.is_live(engine.now()) && is_untouched(engine, &before).await?;
    let Some(amendment) = before.amended(patch, untouched, engine.now())? else {
        return keep_last_import(engine, before, patch).await;
    };
    let change = SaleChange {
        settings: amendment.sale.settings.clone(),
        edition: amendment.new_edition.then(|| amendment.sale.edition().clone()),
        job: follow_up(engine, &before, &amendment),
        last_import: patch.last_import()?.cloned(),
    };
    Ok(Decision::Write {
        answer: amendment.sale,
        change: Box::new(change),
    })
}

/// For a patch that changes nothing of the sale itself.
async fn keep_last_import(engine: &Engine, sale: Sale, patch: &SalePatch) -> Result<Decision<Sale>> {
    let record = patch.last_import()?;
    if record.is_none() || record == engine.store.last_import(sale.id()).await?.as_ref() {
        return Ok(Decision::Leave(sale));
    }
    let change = Box::new(SaleChange {
        settings: patch.settings_for_last_import(&sale)?,
        edition: None,
        job: None,
        last_import: record.cloned(),
    });
    Ok(Decision::Write { answer: sale, change })
}

/// An earlier release kept no record of a sale having been open, so the order book is asked too.
async fn is_untouched(engine: &Engine, sale: &Sale) -> Result<bool> {
    if sale.settings.had_blocks && block::has_any(engine, sale).await? {
        return Ok(false);
    }
    let orders = engine.store.orders(sale, &Paging::first(1)).await?;
    Ok(orders.items.is_empty())
}

fn follow_up(engine: &Engine, before: &Sale, amendment: &Amendment) -> Option<Job> {
    let mut stages = Vec::new();
    if amendment.relist {
        stages.push(Stage::Relist);
    }
    if amendment.reaches_reservations {
        stages.extend([Stage::Wait, Stage::Follow]);
    }
    let edition = amendment.sale.edition().number.to_string();
    let id = JobId::new(JobKind::FollowSale, &[before.id().as_str(), &edition]);
    let job = Job::new(id, JobKind::FollowSale, Some(before.id()), &stages, engine.now());
    let old_entries = if amendment.relist {
        berth_store::entry_keys(before)
    } else {
        Vec::new()
    };
    Some(Job { old_entries, ..job }).filter(|job| !job.is_done())
}
